"""The material of an SVG is what resvg, an independent renderer, paints in a colour other than white."""

import gzip
import io

import numpy as np
import pytest
import resvg_py
import shapely
from drawings import LINE, area_of, notes_of, region_of, size_of, svg
from PIL import Image
from scipy import ndimage

from jigsawstudio.model.asset import Asset
from jigsawstudio.model.errors import InputError
from jigsawstudio.readers.drawing import read_drawing
from jigsawstudio.regions.silhouette import load_silhouette, read_outline

DISC = '<circle cx="100" cy="100" r="80"/>'
BAR = 'x="10" y="80" width="180" height="40"'
PLATE = 'x="20" y="20" width="160" height="160"'
WEDGE = 'd="M20 20H180L20 150Z"'
PIXEL = (
    "data:image/png;base64,iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNgAAAAAgABSK+kcQAAAABJRU5ErkJggg=="
)

PAINTINGS = {
    "descendant selector": f"<style>#aids rect {{display: none}}</style>{DISC}<g id='aids'><rect {BAR}/></g>",
    "child and attribute": f"<style>svg > [x] {{fill: white}}</style>{DISC}<rect {BAR}/>",
    "important": f"<style>rect {{fill: white !important}}</style>{DISC}<rect {BAR} style='fill: red'/>",
    "specificity": f"<style>#b {{fill: white}} .b {{fill: red}}</style>{DISC}<rect {BAR} id='b' class='b'/>",
    "comment in a style": f"{DISC}<rect {BAR} style='/* a;b */ fill: white'/>",
    "hsl": f"{DISC}<rect {BAR} fill='hsl(0, 0%, 100%)'/>",
    "fractions in rgb": "<circle cx='100' cy='100' r='80' fill='rgb(12.5,127.5,0)'/>",
    "no alpha": f"{DISC}<rect {BAR} fill='#f000'/>",
    "current colour": f"{DISC}<g color='white'><rect {BAR} fill='currentColor'/></g>",
    "a highlight": f"{DISC}<rect {BAR} fill='white' opacity='0.5'/>",
    "a white swatch": f"<linearGradient id='g'><stop stop-color='#fff'/></linearGradient>"
    f"{DISC}<rect {BAR} fill='url(#g)'/>",
    "fallback paint": f"{DISC}<rect {BAR} fill='url(#lost) white'/>",
    "context paint": f"{DISC}<defs><rect id='b' {BAR} fill='context-fill'/></defs><use href='#b' fill='white'/>",
    "no stroke width": f"<rect x='5' y='5' width='190' height='190' {LINE} stroke-width='0'/>{DISC}",
    "a zero radius": f"<rect {PLATE} rx='0' ry='60'/>",
    "one radius": f"<rect {PLATE} ry='60'/>",
    "ems and percentages": "<g font-size='20'><rect x='1em' y='10%' width='8em' height='50%'/></g>",
    "transform origin": f"<rect {BAR} transform='rotate(60)' transform-origin='center'/>",
    "transform list": f"<path {WEDGE} transform='translate (60,10)skewX(-10) scale(.6.8)rotate(20 50 50)'/>",
    "clip by bounding box": "<clipPath id='c' clipPathUnits='objectBoundingBox'><circle cx='.5' cy='.5' r='.5'/>"
    f"</clipPath><rect {BAR} clip-path='url(#c)' transform='rotate(20 100 100)'/>",
    "clip on a clip": f"<clipPath id='a'>{DISC}</clipPath><clipPath id='b' clip-path='url(#a)'><rect {BAR}/></clipPath>"
    f"<rect {PLATE} clip-path='url(#b)'/>",
    "a group in a clip": f"<clipPath id='c'><g>{DISC}</g><rect {BAR}/></clipPath><rect {PLATE} clip-path='url(#c)'/>",
    "a clipped page": f"<clipPath id='c'>{DISC}</clipPath><g clip-path='url(#c)'>"
    f"<rect width='200' height='200' fill='blue'/><rect {BAR} fill='white'/></g>",
    "a clipped bitmap": f"<clipPath id='c'>{DISC}</clipPath><image {PLATE} href='{PIXEL}' clip-path='url(#c)'/>",
    "luminance mask": f"<mask id='m'><rect {PLATE} fill='white'/><rect {BAR}/></mask><path {WEDGE} mask='url(#m)'/>",
    "alpha mask": f"<mask id='m' style='mask-type: alpha'>{DISC}</mask><path {WEDGE} mask='url(#m)'/>",
    "mask region": f"<mask id='m' width='60%'><rect {PLATE} fill='white'/></mask><path {WEDGE} mask='url(#m)'/>",
    "nested svg": "<svg x='50' y='50' width='100' height='100'><circle cx='50' cy='50' r='60'/></svg>",
    "overflow": "<svg x='50' y='50' width='9' height='9' overflow='visible'><circle cx='50' cy='50' r='60'/></svg>",
    "sliced symbol": f"<symbol id='s' viewBox='0 0 200 200' preserveAspectRatio='xMaxYMid slice'>{DISC}</symbol>"
    f"<use href='#s' {BAR}/>",
    "switch": f"<switch><g requiredExtensions='x'>{DISC}</g><rect {BAR}/>{DISC}</switch>",
    "another namespace": f"<rect {BAR}/><circle xmlns='urn:other' cx='100' cy='100' r='80'/>",
    "a name like a mark": f"{DISC}<rect id='Markham' {BAR}/>",
    "a damaged path": "<path d='M20 20H180V180L#20 180'/>",
}


@pytest.mark.parametrize("name", PAINTINGS)
def test_the_material_is_what_resvg_paints(name):
    asset = svg(PAINTINGS[name])
    png = resvg_py.svg_to_bytes(asset.data.decode(), background="white", width=200, dpi=96, skip_system_fonts=True)
    painted = np.asarray(Image.open(io.BytesIO(bytes(png))).convert("RGB")).min(axis=2) < 200

    silhouette = load_silhouette(asset)
    left, top = silhouette.drawing.page[:2]
    y, x = np.mgrid[:200, :200] + 0.5
    material = shapely.contains_xy(shapely.multipolygons(silhouette.material.parts), left + x, top + y)
    assert painted.sum() > 2000
    assert not ndimage.binary_erosion(painted != material, np.ones((2, 2))).any()  # edges may differ by a pixel


@pytest.mark.parametrize(
    "white",
    [
        "fill='rgb(255 255 255)'",
        "style='fill: red; fill: color(display-p3 1 1 1)'",
        "style='--paper: white; fill: var(--paper)'",
        "fill='var(--missing, white)'",
        "fill='#fff icc-color(x, 0, 0, 0, 0)'",
        "style='fill: white; fill: nonsense'",
    ],
)
def test_colours_that_only_browsers_read(white):
    assert area_of(region_of(svg(f"<rect {PLATE}/><rect x='50' y='50' width='20' height='20' {white}/>"))) == 25_200


def test_a_transform_about_the_shape_itself():
    style = "transform: rotate(.25turn); transform-box: fill-box; transform-origin: center"
    assert size_of(region_of(svg(f"<rect {BAR}/><rect {BAR} style='{style}'/>"))) == pytest.approx((180, 180))


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("<text>Hi</text>", "live text"),
        (f"<image {PLATE} href='{PIXEL}'/>", "bitmap is not read"),
        (f"<pattern id='p'/><rect {BAR} fill='url(#p)'/>", "pattern"),
        (f"<rect {BAR} filter='url(#blur)'/>", "filter"),
        (f"<path {WEDGE} marker-end='url(#arrow)'/>", "markers"),
        (f"<rect {BAR} stroke='red' stroke-width='9'/>", "wide stroke"),
        (f"<rect {BAR} stroke='red' stroke-dasharray='3 1'/>", "dashed"),
        ("<path d='M9 9z' stroke='red' stroke-linecap='round'/>", "dot"),
        (f"<rect {BAR} style='mix-blend-mode: difference'/>", "blend mode"),
        (f"<mask id='m'><image {PLATE} href='{PIXEL}'/></mask><rect {BAR} mask='url(#m)'/>", "in a mask"),
        (f"<rect {BAR} clip-path='circle(40%)'/>", "not understood"),
        (f"<rect {BAR} transform='spin(3)'/>", "not understood"),
        (f"<rect {BAR} fill='oklch(1 0 0)'/>", "outside RGB"),
        ("<style>@import 'other.css';</style>", "style sheet"),
        ("<use href='#lost'/>", "missing"),
        ("<path d='M50 50h9v9L'/>", "damaged path"),
        (f"<g id='Guides'><rect {BAR}/></g>", "named as a guide"),
        ("<rect x='100' y='90' width='150' height='20'/>", "past the page"),
    ],
)
def test_what_is_left_out_is_named(body, words):
    assert words in notes_of(region_of(svg(DISC + body)))


def test_a_plain_drawing_has_only_the_note_on_its_size():
    assert [note.code for note in region_of(svg(DISC)).notes] == ["size"]


def test_a_compressed_file_is_read_within_the_limit():
    assert size_of(region_of(Asset("a.svgz", gzip.compress(svg(DISC).data)))) == pytest.approx((160, 160))
    with pytest.raises(InputError, match="unpacked, it is larger"):
        read_outline(Asset("a.svgz", gzip.compress(svg(DISC + " " * 2**25).data, 1)))
    with pytest.raises(InputError, match="cut short"):
        read_outline(Asset("a.svgz", gzip.compress(svg(DISC).data)[:-20]))


def test_shapes_carry_their_colours():
    drawing = read_drawing(svg(f"<rect {BAR} fill='none' stroke='#c00'/><rect {PLATE} fill='teal'/>"))
    assert [(shape.fill, shape.stroke) for shape in drawing.shapes] == [(None, "#cc0000"), ("#008080", None)]


@pytest.mark.parametrize(
    ("listing", "layers"), [("holes:1 seams:2", [("holes",), ("seams",)]), ("holes:1 seams:5", [()]), ("3", [()])]
)
def test_one_path_may_list_the_layers_of_its_subpaths(listing, layers):
    drawing = read_drawing(svg(f"<path {LINE} data-layers='{listing}' d='M0 0H90M0 9H90M0 20H90'/>"))
    assert [shape.layers for shape in drawing.shapes] == layers
    assert len(drawing.cuts) == 3
