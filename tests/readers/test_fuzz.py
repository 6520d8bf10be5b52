"""Damaged files may be read or refused, but nothing else. Run this file with a seed and a count to try more."""

import random
import re
import subprocess
import sys
import warnings
from contextlib import suppress
from pathlib import Path

import pytest

SECONDS, GIGABYTES = 120, 3
NUMBERS = (b"0", b"-1", b"1e-300", b"1e11", b"1e308", b"nan", b"", b"99999", b"0.0001", b"-", b"7", b"50%")


def samples():
    from drawings import LINE, dxf, svg

    def entities(space):
        space.doc.blocks.new("b").add_circle((0, 0), 5)
        space.add_lwpolyline([(0, 0, 0), (150, 0, 0.4), (150, 90, 0), (0, 90, 0)], "xyb", close=True)
        space.add_blockref("b", (20, 20)).grid((2, 2), (20, 20))
        space.add_open_spline([(80, 20), (130, 10), (130, 70), (100, 60), (80, 20)])
        space.add_ellipse((70, 70), (10, 0), 0.5)
        space.add_arc((20, 70), 8, 0, 180)
        space.add_line((12, 70), (28, 70))

    return [
        svg(
            '<style>.a{fill:#fff;opacity:1}</style><clipPath id="c"><circle cx="90" cy="90" r="88"/></clipPath>'
            '<symbol id="s" viewBox="0 0 4 4"><rect width="4" height="3" rx="1"/></symbol><g clip-path="url(#c)" '
            'transform="rotate(5 9 9) matrix(1 0 0 1 2 2)"><path fill="rgb(9,9,9)" d="M9 9h150q30 60 0 90t-9 30a60 40 '
            '10 0 1-99 9C0 99 30 50 9 9z"/><use class="a" href="#s" x="50" y="50" width="30" height="30"/></g>'
        ),
        svg(
            f'<g {LINE}><polyline points="0,0 150,0 150,90"/><path d="M150 90S70 160 0 90V0"/>'
            '<circle cx="50" cy="50" r="20"/></g>'
        ),
        dxf(entities),
    ]


def damage(data, rng):
    first = max(data.find(b"ENTITIES"), 0)
    last = data.find(b"ENDSEC", first) if first else len(data)
    for _ in range(rng.randint(1, 3)):
        at = rng.randrange(first, last) if rng.random() < 0.85 else rng.randrange(len(data) + 1)
        kind, span = rng.random(), rng.randint(1, 30)
        if kind < 0.7:
            data = data[:at] + re.sub(rb"\d+\.?\d*", rng.choice(NUMBERS), data[at:], count=1)
        else:
            data = data[:at] + rng.choice([b"", rng.randbytes(2), data[at : at + span] * 3]) + data[at + span :]
    return data


def fuzz(seed, count):
    from drawings import region_of

    from jigsawstudio.model.asset import Asset
    from jigsawstudio.model.errors import InputError
    from jigsawstudio.model.outline import Whimsy
    from jigsawstudio.regions.whimsies.motifs import motif_of

    rng, originals, read = random.Random(seed), samples(), 0
    warnings.simplefilter("error", RuntimeWarning)
    for _ in range(count):
        original = rng.choice(originals)
        asset = Asset(original.name, damage(original.data, rng))
        with suppress(InputError):
            motif_of(Whimsy(file=asset))
            region_of(asset, size=300)
            read += 1
    return read


@pytest.mark.skipif(sys.platform != "linux", reason="caps memory the Linux way")
def test_damaged_files_are_read_or_refused_within_time_and_memory():
    result = subprocess.run([sys.executable, __file__, "1", "400"], capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (0, "")
    assert 50 < int(result.stdout) < 400


if __name__ == "__main__":
    import resource

    sys.path.append(str(Path(__file__).parents[1]))
    resource.setrlimit(resource.RLIMIT_CPU, (SECONDS, SECONDS))
    resource.setrlimit(resource.RLIMIT_DATA, (GIGABYTES << 30, GIGABYTES << 30))
    print(fuzz(int(sys.argv[1]), int(sys.argv[2])))
