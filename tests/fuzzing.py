"""Damages files and reads them, under a cap on time and memory: python tests/fuzzing.py KIND FIRST_SEED COUNT

A reader must give something usable or one clear line. Each seed is printed, then whether its file was read or refused.
"""

import io
import json
import logging
import os
import random
import re
import resource
import sys
import tempfile
import warnings
import zipfile
from functools import cache
from pathlib import Path

from cut_files import SOUND, svg_of
from drawings import LINE, dxf, region_of, svg
from pdf_files import pdf

import jigsawstudio as js
from jigsawstudio.cam.planning import lay_out
from jigsawstudio.model.asset import Asset
from jigsawstudio.orders.naming import choose_stems
from jigsawstudio.regions.whimsies.motifs import motif_of

MOST_BYTES = 3 * 2**30
SECONDS_EACH = 10
SECONDS_AT_FIRST, FIRST_FILES = 100, 20
"""The first files also pay for compiling and loading."""

DESIGNS = Path(__file__).parent / "storage/format-1"
NUMBER = re.compile(rb"-?\d+\.?\d*")
ODD_VALUES = b"0 -1 1e-9 1e-300 0.05 40 1e4 1e11 1e308 99999999999999999999 nan null [] {} true - 50%".split()
ORDER_LIST = 'name,picture,text,seed,pieces,size\nAnn,a.jpg,"Ann, 12",4,250,300x200\nZoë,b.jpg,"A\nB",7,"1,000",12in\n'
BEAM = {"material": "3mm ply", "thickness": 3, "operation": "cut", "speed": "150 mm/min", "power": 80, "passes": 2}
MACHINE = {"name": "Shed", "bed": "400x400", "top_power": 255, "acceleration": 500, "air": True, "beams": [BEAM]}
PDF_PAGES = (
    "10 10 m 110 10 l 140 60 120 110 60 110 c 10 110 l h 40 40 20 20 re f* q 1 0 0 1 5 5 cm /Form Do Q",
    "q 10 10 150 120 re W n /Fade sh Q 1 g 50 50 30 30 re f 2 w 20 20 m 60 25 l S BT /Sans 30 Tf 20 60 Td (ab) Tj ET",
)


def overwrite_bytes(data, chance):
    data = bytearray(data)
    for _ in range(chance.randint(1, 3)):
        at, size = chance.randrange(len(data) + 1), chance.choice((1, 1, 8, 64))
        data[at : at + size] = chance.choice((chance.randbytes(size), bytes(size), b"\xff" * size, b"", data[:size]))
    return bytes(data)


def change_numbers(text, chance):
    for _ in range(chance.randint(1, 4)):
        number = chance.choice(list(NUMBER.finditer(text)) or [re.match(b"", text)])
        value = chance.choice((chance.choice(ODD_VALUES), b"%.2f" % chance.uniform(-5, 85)))
        text = text[: number.start()] + value + text[number.end() :]
    return text


def damage(text, chance):
    """Mostly numbers, since a file with wrong bytes seldom gets past its parser."""
    return (change_numbers if chance.random() < 0.75 else overwrite_bytes)(text, chance)


def damage_entities(data, chance):
    """Most of a DXF is tables that nothing reads."""
    start = max(data.find(b"ENTITIES"), 0) if chance.random() < 0.85 else 0
    stop = data.find(b"ENDSEC", start) if start else len(data)
    return data[:start] + damage(data[start:stop], chance) + data[stop:]


@cache
def make_outline_files():
    def draw(space):
        space.doc.blocks.new("b").add_circle((0, 0), 5)
        space.add_lwpolyline([(0, 0, 0), (150, 0, 0.4), (150, 90, 0), (0, 90, 0)], "xyb", close=True)
        space.add_blockref("b", (20, 20)).grid((2, 2), (20, 20))
        space.add_open_spline([(80, 20), (130, 10), (130, 70), (100, 60), (80, 20)])
        space.add_ellipse((70, 70), (10, 0), 0.5)
        space.add_arc((20, 70), 8, 0, 180)
        space.add_line((12, 70), (28, 70))

    filled = svg(
        '<style>.a{fill:#fff;opacity:1}</style><clipPath id="c"><circle cx="90" cy="90" r="88"/></clipPath>'
        '<symbol id="s" viewBox="0 0 4 4"><rect width="4" height="3" rx="1"/></symbol><g clip-path="url(#c)" '
        'transform="rotate(5 9 9) matrix(1 0 0 1 2 2)"><path fill="rgb(9,9,9)" d="M9 9h150q30 60 0 90t-9 30a60 40 '
        '10 0 1-99 9C0 99 30 50 9 9z"/><use class="a" href="#s" x="50" y="50" width="30" height="30"/></g>'
    )
    stroked = svg(
        f'<g {LINE}><polyline points="0,0 150,0 150,90"/><path d="M150 90S70 160 0 90V0"/>'
        '<circle cx="50" cy="50" r="20"/></g>'
    )
    return filled, stroked, dxf(draw)


@cache
def make_cut_dxf(folder):
    (folder / "sound.svg").write_text(svg_of(SOUND))
    js.export(js.check(folder / "sound.svg"), folder / "sound.dxf", machine=js.Machine(dxf="r12"))
    return (folder / "sound.dxf").read_bytes()


def use_puzzle(puzzle, folder):
    assert len(puzzle.cut.polygons()) == len(puzzle.cut.pieces)
    assert lay_out(puzzle).cut_length > 0
    js.save(puzzle, folder / "saved.jigsaw")
    try:
        assert js.load(folder / "saved.jigsaw").cut.length == puzzle.cut.length
    except js.InputError as error:
        raise AssertionError("what was saved does not open") from error


def use_outline(asset):
    motif_of(js.Whimsy(file=asset))
    region_of(asset, size=300)


def try_design(chance, folder):
    data = chance.choice(sorted(DESIGNS.glob("*.jigsaw"))).read_bytes()
    path = folder / "a.jigsaw"
    if chance.random() < 0.2:
        path.write_bytes(overwrite_bytes(data, chance))
    else:
        source = zipfile.ZipFile(io.BytesIO(data))
        damaged = chance.choice([*source.namelist(), *["design.json", "cut.json", "cut/seams.curves"] * 3])
        change = damage if damaged.endswith(".json") else overwrite_bytes
        with zipfile.ZipFile(path, "w") as archive:
            for name in source.namelist():
                archive.writestr(name, change(source.read(name), chance) if name == damaged else source.read(name))
    use_puzzle(js.load(path), folder)


def try_cut(chance, folder):
    if chance.random() < 0.3:
        path, data = folder / "a.dxf", make_cut_dxf(folder)
    else:
        path, data = folder / "a.svg", svg_of(SOUND + tuple(chance.sample(SOUND, chance.randint(0, 2)))).encode()
    path.write_bytes(damage_entities(data, chance))
    use_puzzle(js.check(path), folder)


def try_outline(chance, _):
    original = chance.choice(make_outline_files())
    use_outline(Asset(original.name, damage_entities(original.data, chance)))


def try_pdf(chance, _):
    content = chance.choice(PDF_PAGES)
    if chance.random() < 0.6:  # the page's content is compressed, so it is damaged first
        use_outline(pdf(damage(content.encode(), chance).decode("latin-1")))
    else:
        use_outline(Asset("art.pdf", damage(pdf(content).data, chance)))


def try_orders(chance, folder):
    text = ORDER_LIST.replace(",", chance.choice(",,;\t")).encode(chance.choice(("utf-8", "cp1252", "utf-16")))
    (folder / "a.csv").write_bytes(chance.choice((change_numbers, overwrite_bytes))(text, chance))
    stems = choose_stems([order.name for order in js.read_orders(folder / "a.csv")])
    assert len(set(stems)) == len(stems) and all((folder / stem).resolve().parent == folder for stem in stems)


def try_machines(chance, folder):
    (folder / "machines.json").write_bytes(damage(json.dumps([MACHINE]).encode(), chance))
    for machine in js.own_machines():
        assert js.save_machine(machine) == js.machine_named(machine.name)


KINDS = {
    "design": try_design,
    "cut": try_cut,
    "outline": try_outline,
    "pdf": try_pdf,
    "orders": try_orders,
    "machines": try_machines,
}


def fuzz(try_file, seeds, folder):
    os.environ["JIGSAWSTUDIO_HOME"] = str(folder)
    resource.setrlimit(resource.RLIMIT_AS, (MOST_BYTES, MOST_BYTES))
    logging.disable(logging.WARNING)
    warnings.simplefilter("error", RuntimeWarning)
    for index, seed in enumerate(seeds):
        allowed = int(sum(os.times()[:2])) + (SECONDS_AT_FIRST if index < FIRST_FILES else SECONDS_EACH)
        resource.setrlimit(resource.RLIMIT_CPU, (allowed, resource.getrlimit(resource.RLIMIT_CPU)[1]))
        print(seed, end=" ", flush=True)
        try:
            try_file(random.Random(seed), folder)
        except js.InputError as error:
            assert "\n" not in str(error), repr(error)
            print("refused")
        else:
            print("read")


if __name__ == "__main__":
    kind, first, count = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
    with tempfile.TemporaryDirectory() as scratch:
        fuzz(KINDS[kind], range(first, first + count), Path(scratch).resolve())
