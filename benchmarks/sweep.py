"""Draw random designs, and show that each exports with no fault or is refused for a true cause.

python benchmarks/sweep.py [--designs 1000] [--first 0] [--keep FOLDER] [--steered] [--processes N]

A design's number stands for another design once a style, a shape or a figure is added. To keep one as a test, copy the
line that is printed for it into tests/pipeline/designs.jsonl.
"""

import argparse
import json
import math
import multiprocessing
import random
import sys
import tempfile
import time
import traceback
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import msgspec
import numpy as np
import shapely

import jigsawstudio as studio
from jigsawstudio import Asset, Design, FaultsRemain, Guides, InputError, Machine, Outline, Picture, Whimsy
from jigsawstudio.model.guides import Stroke
from jigsawstudio.model.settings import describe
from jigsawstudio.pictures import gallery
from jigsawstudio.pipeline.capacity import TooManyPieces
from jigsawstudio.pipeline.warmup import warm_up
from jigsawstudio.regions.building import build_region
from jigsawstudio.regions.shapes import SHAPES
from jigsawstudio.regions.whimsies.motifs import library_names
from jigsawstudio.storage.materials import preset_materials
from jigsawstudio.styles.registry import STYLES

SENSIBLE_NECKS = (8, 25)
"""A sensible piece is this many minimum necks wide: 16 to 50 mm in 3 mm plywood."""
SMALL_NECKS = (3, 8)
PIECES_PER_WHIMSY = 25


@dataclass(frozen=True)
class Outcome:
    number: int
    style: str
    sensible: bool
    verdict: str
    detail: str = ""
    count_error: float = 0.0
    seconds: float = 0.0


def draw_island(chooser: random.Random) -> Asset:
    """An outline file with bays and headlands, and sometimes a rough coast, a lake or a second island."""
    waves = chooser.choice([12, 12, 900])

    def draw_coast(x: float, y: float, radius: float) -> str:
        angles = np.linspace(0, math.tau, 220 + 2 * waves, endpoint=False)
        heights = {k: chooser.uniform(0, 0.4) / k / max(1, k / 12) ** 0.3 for k in range(2, waves)}
        swell = sum(height * np.cos(k * angles + chooser.uniform(0, math.tau)) for k, height in heights.items())
        points = complex(x, y) + radius * (1 + swell) * np.exp(1j * angles)
        return "M" + " ".join(f"{point.real:.2f},{point.imag:.2f}" for point in points) + "Z"

    loops = [draw_coast(200, 200, 100)]
    loops += [draw_coast(200, 200, chooser.uniform(4, 18))] * (chooser.random() < 0.5)
    loops += [draw_coast(450, 200, chooser.uniform(15, 40))] * (chooser.random() < 0.3)
    path = f'<path fill-rule="evenodd" d="{" ".join(loops)}"/>'
    return Asset("island.svg", f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 600 400">{path}</svg>'.encode())


def random_settings(chooser: random.Random, style: str) -> dict:
    """Up to three settings, each anywhere in its range; lengths and step counts in the part of it that people use."""
    fields = [field for field in describe(type(STYLES[style].defaults)) if field.kind != "text"]
    values = {}
    for field in chooser.sample(fields, min(len(fields), chooser.randint(1, 3))):
        if field.kind in ("switch", "choice"):
            values[field.name] = chooser.choice(field.choices or (False, True))
        else:
            high = min(field.high, 12 if field.unit == "mm" else 100 if field.kind == "whole" else math.inf)
            value = chooser.choice(
                [field.low, high, chooser.uniform(field.low, high), chooser.uniform(field.low, high)]
            )
            values[field.name] = round(value) if field.kind == "whole" else value
    return values


def random_design(number: int) -> tuple[Design, bool]:
    """The design with this number, and whether it has default settings and a sensible piece size."""
    chooser = random.Random(number)
    style, material = chooser.choice(list(STYLES)), chooser.choice(preset_materials())
    shape = chooser.choice([*SHAPES, "file", "file"])
    outline = Outline(
        shape=shape if shape != "file" else "rectangle",
        file=draw_island(chooser) if shape == "file" else None,
        corner_radius=chooser.choice([0, 0, 8, 30]),
        text=chooser.choice(["JOY", "Ada", "2030", "B"]),
        frame=chooser.choice([0, 0, 0, 15]),
    )
    pieces = round(math.exp(chooser.uniform(math.log(12), math.log(600))))
    settings = random_settings(chooser, style) if chooser.random() < 0.4 else {}
    small = chooser.random() < 0.15
    pitch = chooser.uniform(*(SMALL_NECKS if small else SENSIBLE_NECKS)) * material.min_neck

    sides = np.array([1000, 1000 / chooser.uniform(1, 2)])
    trial = Design(size=tuple(sides.tolist()), outline=outline, material=material)
    sides *= math.sqrt(pieces * pitch**2 / build_region(trial)[0].area.area)
    whimsies = min(chooser.choice([0, 0, 1, 3, 8]), pieces // PIECES_PER_WHIMSY)
    design = trial.but(
        style=style,
        settings=settings,
        seed=chooser.randrange(2**31),
        size=tuple(sides.round(1).tolist()),
        pieces=pieces,
        whimsies=tuple(Whimsy(name=chooser.choice(library_names())) for _ in range(whimsies)),
    )
    return design, not settings and not small


def with_steering(design: Design, number: int) -> Design:
    """The design following a picture, and sometimes with its middle kept whole."""
    chooser, (width, height) = random.Random(number + 1), design.size
    whole = (Stroke(points=((width / 2, height / 2),), radius=height / 12),) * (chooser.random() < 0.3)
    picture = Picture(gallery.gallery_asset(chooser.choice(gallery.names())))
    guides = Guides(follow=chooser.choice([0.3, 0.7, 1]), keep_whole=whole)
    return design.but(picture=picture, guides=guides, machine=Machine(marks="off"))


def write_as_data(number: int, steered: bool) -> str:
    """The design as one line of JSON. A gallery picture is given by its name."""
    design = random_design(number)[0]
    design = with_steering(design, number) if steered else design
    picture = Path(design.picture.file.name).stem if design.picture else None
    saved = {"picture": picture, "design": design.but(picture=None)}
    return msgspec.json.encode(saved, enc_hook=lambda asset: [asset.name, asset.data.decode()]).decode()


def flaw_in_export(puzzle: studio.Puzzle, path: Path) -> str:
    """Write the puzzle and read it back from its lines alone."""
    design, cut = puzzle.design, puzzle.cut
    polygons = cut.polygons(tolerance=0.005)
    if not shapely.is_valid(polygons).all():
        return "a piece is not a simple polygon"
    if not math.isclose(cut.areas.sum(), cut.chains.swept_areas[cut.seams.on_boundary].sum(), rel_tol=1e-9):
        return "the pieces do not add up to the outline"
    studio.export(puzzle, path)
    again = studio.check(path, design.material)
    faults = [fault for fault in again.faults if STYLES[design.style].locks or fault.kind != "unlocked"]
    if faults:
        return f"read back, it has a {faults[0]}"
    if len(again.cut.pieces) != len(cut.pieces):
        return f"read back, it has {len(again.cut.pieces)} pieces, not {len(cut.pieces)}"
    return ""


def flaw_in_refusal(design: Design, refusal: Exception) -> str:
    """A refusal that names a count is true if that count works; one that names faults, if the cut has them."""
    if isinstance(refusal, FaultsRemain) and refusal.puzzle:
        return "" if studio.check(refusal.puzzle).faults else "the refused cut has no fault"
    if isinstance(refusal, TooManyPieces):
        try:
            studio.generate(design.but(pieces=refusal.most))
        except (FaultsRemain, InputError) as again:
            return f"the count that it names is refused too: {again}"
    return ""


def judge(number: int, keep: Path | None = None, steered: bool = False) -> Outcome:
    design, sensible = random_design(number)
    design = with_steering(design, number) if steered else design
    outcome = partial(Outcome, number, design.style, sensible)
    started = time.process_time()
    try:
        try:
            puzzle = studio.generate(design)
        except (FaultsRemain, InputError) as refusal:
            flaw = "a sensible design was refused" if sensible else flaw_in_refusal(design, refusal)
            return outcome("failed", f"{flaw} ({refusal})") if flaw else outcome("refused", str(refusal))
        seconds = time.process_time() - started
        with tempfile.TemporaryDirectory() as scratch:
            flaw = flaw_in_export(puzzle, (keep or Path(scratch)) / f"{number}.svg")
        if keep:
            studio.save(puzzle, keep / f"{number}.jigsaw")
        return outcome("failed" if flaw else "sound", flaw, puzzle.cut.piece_count / design.pieces - 1, seconds)
    except Exception:
        return outcome("failed", traceback.format_exc(limit=-2))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--designs", type=int, default=1000)
    parser.add_argument("--first", type=int, default=0, help="the number of the first design")
    parser.add_argument("--keep", type=Path, help="a folder for every export and outcome")
    parser.add_argument("--steered", action="store_true", help="let every design follow a picture")
    parser.add_argument("--processes", type=int, help="by default, one for each core")
    arguments = parser.parse_args()
    if arguments.keep:
        arguments.keep.mkdir(parents=True, exist_ok=True)
    warm_up()
    outcomes = []
    with ProcessPoolExecutor(arguments.processes, mp_context=multiprocessing.get_context("spawn")) as pool:
        numbers = range(arguments.first, arguments.first + arguments.designs)
        for outcome in pool.map(partial(judge, keep=arguments.keep, steered=arguments.steered), numbers):
            outcomes.append(outcome)
            if outcome.verdict == "failed":
                print(f"design {outcome.number} ({outcome.style}): {outcome.detail}", flush=True)
                print(write_as_data(outcome.number, arguments.steered), flush=True)
    if arguments.keep:
        (arguments.keep / "outcomes.json").write_text(json.dumps(msgspec.to_builtins(outcomes)))
    for sensible, title in ((True, "default settings, sensible size"), (False, "random settings or small pieces")):
        group = [outcome for outcome in outcomes if outcome.sensible == sensible]
        near = sum(outcome.verdict == "sound" and abs(outcome.count_error) <= 0.1 for outcome in group)
        print(f"{title}: {dict(Counter(outcome.verdict for outcome in group))}; count within 10%: {near}")
    return any(outcome.verdict == "failed" for outcome in outcomes)


if __name__ == "__main__":
    sys.exit(main())
