"""Whatever a design or a cut file holds, its reader gives a usable puzzle or one clear line.

Each test runs this file as a program, under a cap on time and memory. For a longer run:
`PYTHONPATH=tests python tests/shipping/test_fuzz.py design|cut FIRST_SEED COUNT`.
"""

import io
import logging
import os
import random
import re
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import pytest
from cut_files import SOUND, svg_of

import jigsawstudio
from jigsawstudio.cam.planning import lay_out

resource = pytest.importorskip("resource")

SAMPLES = Path(__file__).parents[1] / "storage/format-1"
MOST_BYTES = 3 * 2**30
SECONDS_EACH = 10
NUMBER = re.compile(rb"-?\d+\.?\d*")
ODD_VALUES = b"0 -1 1e-9 0.05 40 80 1e4 1e9 1e308 99999999999999999999 nan null [] {} true".split()


def damaged(data, chance):
    data = bytearray(data)
    for _ in range(chance.randint(1, 3)):
        at, size = chance.randrange(len(data) + 1), chance.choice((1, 1, 8, 64))
        data[at : at + size] = chance.choice((chance.randbytes(size), bytes(size), b"\xff" * size, b"", data[:size]))
    return bytes(data)


def renumbered(text, chance):
    for _ in range(chance.randint(1, 4)):
        number = chance.choice(list(NUMBER.finditer(text)) or [re.match(b"", text)])
        value = chance.choice((chance.choice(ODD_VALUES), b"%.2f" % chance.uniform(-5, 85)))
        text = text[: number.start()] + value + text[number.end() :]
    return text


def fuzzed_design(chance, folder):
    data = chance.choice(sorted(SAMPLES.glob("*.jigsaw"))).read_bytes()
    if chance.random() < 0.2:
        return "a.jigsaw", damaged(data, chance)
    source, buffer = zipfile.ZipFile(io.BytesIO(data)), io.BytesIO()
    victim = chance.choice([*source.namelist(), *["design.json", "cut.json", "cut/seams.curves"] * 3])
    with zipfile.ZipFile(buffer, "w") as archive:
        for name in source.namelist():
            change = renumbered if name.endswith(".json") and chance.random() < 0.8 else damaged
            archive.writestr(name, change(source.read(name), chance) if name == victim else source.read(name))
    return "a.jigsaw", buffer.getvalue()


def fuzzed_cut(chance, folder):
    name, data = "a.svg", svg_of(SOUND + tuple(chance.sample(SOUND, chance.randint(0, 2)))).encode()
    if chance.random() < 0.3:
        if not (folder / "sound.dxf").exists():
            (folder / "sound.svg").write_text(svg_of(SOUND))
            sound = jigsawstudio.check(folder / "sound.svg")
            jigsawstudio.export(sound, folder / "sound.dxf", machine=jigsawstudio.Machine(dxf="r12"))
        name, data = "a.dxf", (folder / "sound.dxf").read_bytes()
    return name, (renumbered if chance.random() < 0.85 else damaged)(data, chance)


def fuzz(kind, seeds):
    """Prints each seed, then whether its file was read or refused."""
    resource.setrlimit(resource.RLIMIT_AS, (MOST_BYTES, MOST_BYTES))
    logging.disable(logging.WARNING)
    make, read = (fuzzed_design, jigsawstudio.load) if kind == "design" else (fuzzed_cut, jigsawstudio.check)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for seed in seeds:
            # The first file of each kind also pays for compiling and loading.
            spent = int(sum(os.times()[:2])) + (SECONDS_EACH if seed > seeds[0] + 20 else 100)
            resource.setrlimit(resource.RLIMIT_CPU, (spent, resource.getrlimit(resource.RLIMIT_CPU)[1]))
            print(seed, end=" ", flush=True)
            file, data = make(random.Random(seed), folder)
            (folder / file).write_bytes(data)
            try:
                puzzle = read(folder / file)
                assert len(puzzle.cut.polygons()) == len(puzzle.cut.pieces)
                assert lay_out(puzzle).cut_length > 0
                jigsawstudio.save(puzzle, folder / "saved.jigsaw")
            except jigsawstudio.InputError as error:
                assert "\n" not in str(error)
                print("refused")
            else:
                assert jigsawstudio.load(folder / "saved.jigsaw").cut.length == puzzle.cut.length
                print("read")


@pytest.mark.parametrize(("kind", "count"), [("design", 300), ("cut", 150)])
def test_a_fuzzed_file_is_read_or_refused(kind, count):
    environment = os.environ | {"PYTHONPATH": str(Path(__file__).parents[1]), "OPENBLAS_NUM_THREADS": "1"}
    done = subprocess.run(
        [sys.executable, __file__, kind, "0", str(count)], env=environment, capture_output=True, text=True, timeout=600
    )
    assert (done.returncode, done.stderr) == (0, ""), f"at seed {done.stdout.splitlines()[-1:]}"
    assert min(done.stdout.count("read"), done.stdout.count("refused")) > count / 20


if __name__ == "__main__":
    fuzz(sys.argv[1], range(int(sys.argv[2]), int(sys.argv[2]) + int(sys.argv[3])))
