"""Sound cuts, damaged as drawing programs damage them, come back with the same pieces."""

from functools import cache

import numpy as np
import pytest

import jigsawstudio
from jigsawstudio import Design, Material, Outline
from jigsawstudio.geometry import bezier
from jigsawstudio.geometry.arclength import arclength_table
from jigsawstudio.pipeline.importing import import_cut
from jigsawstudio.pipeline.repairing import repair_puzzle

DESIGNS = (
    Design(style="classic", size=(120, 90), pieces=12, seed=1),
    Design(style="voronoi", size=130, pieces=12, seed=2, outline=Outline(shape="circle")),
    Design(style="starfish", size=(110, 90), pieces=9, seed=3),
    Design(style="brick", size=(120, 90), pieces=12, seed=4),
)


@cache
def sound_cut(index):
    return jigsawstudio.generate(DESIGNS[index]).cut


def parameter_at(chain, distance):
    parameters, along = arclength_table(chain)
    return np.interp(distance, along, parameters)


def turn(vector, angle):
    return np.cos(angle) * vector + np.sin(angle) * bezier.to_left(vector)


def insert_detour(chain, random, steps, skipped):
    """Replace a short stretch of the chain by a polyline, whose steps are given along it and across it."""
    distance = random.uniform(0.1, 0.8) * bezier.lengths(chain).sum()
    before = bezier.between(chain, 0, parameter_at(chain, distance))
    after = bezier.between(chain, parameter_at(chain, distance + skipped), len(chain))
    if not len(before) or not len(after):
        return [chain]
    along = bezier.units(before[-1, 3] - before[-1, 2])
    points = before[-1, 3] + np.array(steps) @ np.array([along, bezier.to_left(along)])
    return [np.concatenate([before, bezier.polyline([before[-1, 3], *points, after[0, 0]]), after])]


def hook(chain, random):
    """The line starts off sideways, along whatever it ends on, and doubles back."""
    start = chain[0, 0]
    aside = turn(bezier.units(chain[0, 1] - start), random.choice([-1, 1]) * random.uniform(1.4, 1.7))
    out = start + random.uniform(0.05, 1.2) * aside
    back = out - random.uniform(0.1, 1) * (out - start) + random.uniform(-0.03, 0.03, 2)
    rest = bezier.between(chain, parameter_at(chain, min(1.5, bezier.lengths(chain).sum() / 3)), len(chain))
    return [np.concatenate([bezier.polyline([start, out, back, rest[0, 0]]), rest])]


def zigzag(chain, random):
    length, sway = random.uniform(0.1, 1.5), random.uniform(-0.04, 0.04, 2)
    return insert_detour(chain, random, [(length, sway[0]), (length * random.uniform(0, 0.8), sway[1])], length + 0.2)


def cusp(chain, random):
    size = random.uniform(0.005, 0.2)
    return insert_detour(chain, random, size * random.uniform(-1, 1, (3, 2)), size)


def overshoot(chain, random):
    tip = chain[0, 0] - random.uniform(0.02, 1.5) * bezier.units(chain[0, 1] - chain[0, 0])
    return [np.concatenate([bezier.lines(tip, chain[0, 0]), chain])]


def undershoot(chain, random):
    gap = min(random.uniform(0.02, 0.6), bezier.lengths(chain).sum() / 4)
    return [bezier.between(chain, parameter_at(chain, gap), len(chain))]


def double(chain, random):
    start, stop = np.sort(random.uniform(-0.5, 1.5, 2)).clip(0, 1) * len(chain)
    copy = bezier.between(chain, start, stop) + random.uniform(-0.03, 0.03, 2)
    return [chain, copy] if len(copy) else [chain]


DAMAGES = {damage.__name__: damage for damage in (hook, zigzag, cusp, overshoot, undershoot, double)}


def write_damaged(cut, kinds, random, path):
    """About half the lines get one of the damages, and then all are rounded, some as polylines.

    A quarter of the files have a closed path for each piece, so that two differently damaged copies lie together.
    """
    lines = zip(cut.chains, cut.seams.inner, strict=True)
    if random.random() < 0.25:
        lines = ((ring, False) for ring in cut.outlines()[0])
    chains = []
    for chain, inner in lines:
        chain = bezier.reverse(chain) if random.random() < 0.5 else chain
        kind = random.choice(kinds)
        # The outline is damaged only where that leaves its shape as it was.
        hit = random.random() < 0.5 and (inner or kind in ("zigzag", "cusp", "double", "undershoot"))
        chains += DAMAGES[kind](chain, random) if hit else [chain]
    digits = random.choice([2, 3, 5])
    paths = []
    for chain in chains:
        if random.random() < 0.3:
            chain = bezier.polyline(bezier.flatten(chain, 0.01))
        points = [f"{x:.{digits}f} {y:.{digits}f}" for x, y in [chain[0, 0], *chain[:, 1:].reshape(-1, 2)]]
        paths.append(f'<path d="M{points[0]} C{" ".join(points[1:])}"/>')
    path.write_text(
        '<svg xmlns="http://www.w3.org/2000/svg" width="200mm" height="200mm" viewBox="-9 -9 200 200">'
        f'<g fill="none" stroke="red" stroke-width="0.1">{"".join(paths)}</g></svg>'
    )
    return path


def assert_pieces_come_back(kinds, seed, folder):
    cut = sound_cut(seed % len(DESIGNS))
    path = write_damaged(cut, kinds, np.random.default_rng(seed), folder / "damaged.svg")
    repaired = repair_puzzle(import_cut(path, Material()))
    assert repaired.faults == ()
    assert len(repaired.cut.pieces) == len(cut.pieces)
    apart = bezier.norms(cut.centroids[:, None] - repaired.cut.centroids)
    assert repaired.cut.areas[apart.argmin(axis=1)] == pytest.approx(cut.areas, rel=0.01)
    assert repaired.cut.areas.sum() == pytest.approx(cut.areas.sum(), rel=0.001)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("kind", DAMAGES)
def test_each_damage_leaves_the_pieces_and_their_areas(tmp_path, kind, seed):
    assert_pieces_come_back([kind], seed, tmp_path)


@pytest.mark.parametrize("seed", range(16))
def test_all_damages_together_leave_the_pieces_and_their_areas(tmp_path, seed):
    assert_pieces_come_back(list(DAMAGES), seed, tmp_path)
