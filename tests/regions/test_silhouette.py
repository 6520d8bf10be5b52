import math

import numpy as np
import pytest
import shapely
from drawings import LINE, area_of, counts_of, dxf, notes_of, region_of, size_of, svg

from jigsawstudio.geometry import bezier
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.whimsy import Whimsy
from jigsawstudio.readers.drawing import read_drawing
from jigsawstudio.regions.whimsies.motifs import library_names, motif_of

OUTER, INNER = "M10 10H110V110H10Z", "M40 40H60V60H40Z"
ART = {
    "nonzero": (f'<path d="{OUTER}{INNER}"/>', 10000, (1, 0)),
    "even-odd": (f'<path fill-rule="evenodd" d="{OUTER}{INNER}"/>', 9600, (1, 1)),
    "wound back": (f'<path d="{OUTER}M40 40V60H60V40Z"/>', 9600, (1, 1)),
    "overlaps": (f'<path d="{OUTER}"/><rect fill="red" x="100" y="10" width="30" height="10"/>', 10200, (1, 0)),
    "white on top": (f'<path d="{OUTER}"/><path fill="#FEFEFE" d="{INNER}"/>', 9600, (1, 1)),
    "white beneath": (f'<path fill="#fff" d="{INNER}"/><path d="{OUTER}"/>', 10000, (1, 0)),
    "white alone": (f'<path fill="#fff" d="{OUTER}"/>', 10000, (1, 0)),
    "on black": (f'<path d="M0 0H200V200H0"/><path fill="#fff" d="{OUTER}"/><path d="{INNER}"/>', 9600, (1, 1)),
    "the page itself": ('<rect width="200" height="200"/>', 40000, (1, 0)),
    "off the page": (f'<path d="{OUTER}"/><circle cx="-90" r="20"/>', 10000, (1, 0)),
    "clipped": (f'<clipPath id="c"><path d="{INNER}"/></clipPath><path clip-path="url(#c)" d="{OUTER}"/>', 400, (1, 0)),
    "hairline": (f'<path d="{OUTER}"/><path d="M110.02 10h50v100h-50z"/>', 15002, (1, 0)),
    "corners touch": (f'<path d="{OUTER}"/><path d="M110 110h50v50h-50z"/>', 12500, (2, 0)),
    "bow tie": ('<path d="M0 0L100 100V0L0 100Z"/>', 5000, (2, 0)),
    "keyhole": ('<path d="M0 0H100V100H0V50.0000001H40V60H60V40H40V50H0Z"/>', 9600, (1, 1)),
    "nested lines": (f'<path {LINE} d="{OUTER}{INNER}M45 45h10v10h-10z"/>', 9700, (2, 1)),
    "crossing lines": (f'<path {LINE} d="{OUTER}M100 20h30v10h-30zM0 70H120"/>', 10200, (1, 0)),
    "loose lines": (f'<path {LINE} d="M0 0H100M100.02 0V100M0 100H99.98M0 0V100"/>', 10000, (1, 0)),
    "short of a line": (f'<path {LINE} d="M0 0H120M100 0.02V100H0V0"/>', 10000, (1, 0)),
    "lines on a fill": (f'<path d="{OUTER}"/><path {LINE} d="{INNER}"/>', 10000, (1, 0)),
    "a spot in a line": (f'<path {LINE} d="{OUTER}"/><path d="{INNER}"/>', 9600, (1, 1)),
    "a centre line": (f'<path {LINE} d="{OUTER}{INNER}M0 50H120"/>', 9600, (1, 1)),
    "doubled": (f'<path {LINE} d="{OUTER}{INNER}M10.1 10.1h99.8v99.8H10.1zM39.9 39.9h20.2v20.2H39.9z"/>', 9600, (1, 1)),
    "an enclave": (f'<path {LINE} d="{OUTER}{INNER}"/><path {LINE} d="{INNER}"/>', 10000, (1, 0)),
    "a hole in a frame": (f'<path {LINE} d="M5 5H115V115H5Z"/><path {LINE} d="{INNER}"/>', 11700, (1, 1)),
    "each line's clip": (
        '<clipPath id="a"><rect width="30" height="200"/></clipPath>'
        '<clipPath id="b"><rect x="80" width="99" height="60"/>'
        f'</clipPath><path {LINE} clip-path="url(#a)" d="{OUTER}"/><path {LINE} clip-path="url(#b)" d="{OUTER}"/>',
        3500,
        (2, 0),
    ),
    "art in a line": (f'<path {LINE} d="{OUTER}"/><circle cx="60" cy="60" r="45"/>', 10000, (1, 0)),
}


@pytest.mark.parametrize("name", ART)
def test_art_is_read_as_it_paints_or_encloses(name):
    body, area, counts = ART[name]
    region = region_of(svg(body))
    assert area_of(region) == pytest.approx(area, abs=2)
    assert counts_of(region) == counts


def test_loose_dxf_lines_and_arcs_join_into_a_loop():
    def slot(space):
        space.add_line((0, 0), (100, 0))
        space.add_line((0, 40), (100, 40.01))
        space.add_arc((100, 20), 20, -90, 90)
        space.add_arc((0, 20), 20, 90, 270)

    assert area_of(region_of(dxf(slot))) == pytest.approx(4000 + math.pi * 400, abs=1)


@pytest.mark.parametrize(
    ("data", "place"),
    [
        ("M50 0H100V100H0V0H47", (48.5, 0)),
        (f"M50 0H100V100H0V0H47{INNER}", (48.5, 0)),
        ("M0 0H100V100H0ZM50 40H60V60H40V40H48", (49, 40)),
        ("M0 0H100V50M100 52V100H0V9", (100, 51)),
    ],
)
def test_a_real_gap_is_refused_with_its_place(data, place):
    with pytest.raises(InputError, match="gap of") as refusal:
        region_of(svg(f'<path {LINE} d="{data}"/>'))
    assert refusal.value.place == pytest.approx(place)


def test_united_circles_stay_a_few_true_arcs():
    region = region_of(svg('<circle cx="50" cy="50" r="50"/><circle cx="117" cy="50" r="50"/>'), size=1670)
    points = region.walls.chains.flatten(0.001).points
    radii = np.minimum(bezier.norms(points - 500), bezier.norms(points - (1170, 500)))
    assert np.abs(radii - 500).max() < 0.02
    assert len(region.walls.chains.curves) <= 28


def test_a_hole_that_grazes_the_edge_does_not_touch_it():
    region = region_of(svg('<circle cx="50" cy="50" r="50"/><circle fill="white" cx="70" cy="50" r="30"/>'))
    assert area_of(region) == pytest.approx(math.pi * 1600, abs=2)


@pytest.mark.parametrize("seed", range(30))
def test_random_art_gives_sound_walls_on_the_drawn_curves(seed):
    random = np.random.default_rng(seed)
    body = '<rect width="120" height="120"/>'
    for _ in range(6):
        x, y, size = random.integers(3, 12, 3) * (10, 10, 3)
        blob = " ".join(map(str, random.integers(0, 160, 18)))
        shape = random.choice(
            [f'circle cx="{x}" cy="{y}" r="{size}"', f'path d="M{x} {y}h30v{size}h-30z"', f'path d="M{x} {y}C{blob}z"']
        )
        body += f'<{shape} fill="{random.choice(["red", "red", "white"])}"/>'
    asset = svg(body + '<path d="M-10 -10H5V5H-10Z"/>')
    walls = region_of(asset).walls.chains
    drawn = shapely.multilinestrings(read_drawing(asset).cuts.flatten(0.001).linestrings())
    shapely.prepare(drawn)
    on_source = shapely.dwithin(drawn, shapely.points(walls.flatten(0.005).resample(0.5).points), 0.02)
    assert on_source.mean() > 0.995  # all but the notches where shapes touch
    assert len(walls.curves) < 200


def test_specks_are_left_out_with_a_note_and_slots_are_kept():
    marks = '<circle cx="150" cy="50" r="0.8"/>'
    marks += '<g fill="#fff"><circle cx="30" cy="30" r="0.5"/><path d="M50 50h1v40h-1z"/></g>'
    asset = svg(f'<path d="{OUTER}"/>{marks}')
    region = region_of(asset)
    assert counts_of(region) == (1, 1)
    assert "2 specks narrower than 2 mm are left out, and the size is that of what remains" in notes_of(region)
    assert size_of(region) == pytest.approx((100, 100))
    assert counts_of(region_of(asset, size=600)) == (2, 2)


def test_a_heap_of_shapes_is_refused():
    with pytest.raises(InputError, match="on top of each other"):
        region_of(svg("".join(f'<rect {LINE} width="{side}" height="{side}"/>' for side in range(1, 900))))


def test_a_scribble_is_refused():
    points = " ".join(map(str, np.random.default_rng(1).uniform(0, 200, 20_000).round(2)))
    with pytest.raises(InputError, match="cross more than"):
        region_of(svg(f'<polygon points="{points}"/>'))


def test_the_size_asked_for_is_met_without_the_specks():
    region = region_of(svg(f'<path d="{OUTER}"/><circle cx="150" cy="50" r="0.1"/>'), size=600)
    assert size_of(region) == pytest.approx((600, 600))


def test_a_short_crack_between_adjoining_shapes_is_closed():
    region = region_of(svg('<path d="M0 0H99.98L100 0.5V100H0z"/><path d="M100.01 0H200V100H100V0.5z"/>'))
    assert region.walls.chains.lengths.sum() == pytest.approx(600, abs=0.2)


def test_a_figure_names_what_its_file_loses_but_not_the_lines_that_it_engraves():
    figure = svg(f'<path d="{OUTER}"/><path {LINE} stroke-width="5" d="M20 20H90"/><text>Anna</text>')
    assert [note.code for note in motif_of(Whimsy(file=figure)).notes] == ["text"]
    assert not any(motif_of(Whimsy(name=name)).notes for name in library_names())
