import json
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
import shapely
import svgelements
from picture_files import asset_of
from PIL import Image
from scipy.ndimage import binary_erosion

from jigsawstudio.model.asset import Asset
from jigsawstudio.model.design import Design
from jigsawstudio.model.engraving import Engraving
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.outline import Outline
from jigsawstudio.model.picture import Picture
from jigsawstudio.model.progress import Cancelled, silent
from jigsawstudio.model.whimsy import Whimsy
from jigsawstudio.pictures.rendering.piece_images import piece_images
from jigsawstudio.pipeline.checking import ensure_checked
from jigsawstudio.pipeline.generation import generate
from jigsawstudio.regions.whimsies.motifs import library_names
from jigsawstudio.writers.exporting import export_files
from jigsawstudio.writers.registry import PieceImages

PIXELS = np.random.default_rng(0).integers(256, size=(451, 601, 3), dtype=np.uint8)
PICTURE = Picture(file=asset_of(Image.fromarray(PIXELS)))
OPPOSITE = {"tab": "blank", "blank": "tab", "flat": "flat"}


@pytest.fixture(scope="module")
def grid():
    return generate(Design(grid=(4, 3), picture=PICTURE))


def write_sprites(puzzle, folder, progress=silent, **options):
    return export_files(ensure_checked(puzzle), [PieceImages(folder, **options)], progress=progress, force=True).paths


def exported(puzzle, folder, **options):
    write_sprites(puzzle, folder, **options)
    index = json.loads((folder / "pieces.json").read_text())
    for piece in index["pieces"]:
        pixels = np.asarray(Image.open(folder / piece["file"]))
        piece["pixels"] = pixels[piece["file_y"] :, piece["file_x"] :][: piece["height"], : piece["width"]]
    return index


def added_up(index):
    """Premultiplied."""
    board = np.zeros((index["height"], index["width"], 4))
    for piece in index["pieces"]:
        pixels = piece["pixels"].astype(float)
        pixels[..., :3] *= pixels[..., 3:] / 255
        board[piece["y"] : piece["y"] + piece["height"], piece["x"] : piece["x"] + piece["width"]] += pixels
    return board


@pytest.mark.parametrize("atlas", [False, True])
@pytest.mark.parametrize("style", ["classic", "hex", "starfish"])
def test_pieces_add_up_to_the_picture(tmp_path, style, atlas):
    design = Design(style=style, pieces=40, picture=PICTURE, whimsies=(Whimsy(name=library_names()[0]),))
    index = exported(generate(design), tmp_path, atlas=atlas)
    board = added_up(index)
    assert np.abs(board[..., 3] - 255).max() <= 2
    assert np.abs(board[..., :3] - PIXELS).max() <= 2
    assert len(list(tmp_path.glob("*.png"))) == (1 if atlas else len(index["pieces"]))


@pytest.mark.parametrize("side", ["front", "back"])
def test_pieces_show_what_is_engraved_on_the_front(tmp_path, side):
    ell = b'<svg xmlns="http://www.w3.org/2000/svg"><path d="M0 0V20H10" fill="none" stroke="red"/></svg>'
    engraving = Engraving(file=Asset("ell.svg", ell), height=60.0, centre=(40.0, 50.0), side=side)
    white = Picture(file=asset_of(Image.new("RGB", (1500, 1000), "white")))
    puzzle = generate(Design(size=(150.0, 100.0), grid=(3, 2), picture=white, engravings=(engraving,)))
    rows, columns = np.nonzero(added_up(exported(puzzle, tmp_path))[..., 2] < 128)
    if side == "back":
        assert not len(rows)
    else:
        assert (columns.min(), rows.min(), columns.max(), rows.max()) == pytest.approx((250, 200, 550, 800), abs=2)
        assert np.diff(np.unique(rows)).max() == 1
        assert len(rows) == pytest.approx(2 * (600 + 300), rel=0.05)


def test_a_cropped_picture_keeps_its_own_pixels(tmp_path):
    board = added_up(exported(generate(Design(size=(150.0, 150.0), pieces=9, picture=PICTURE)), tmp_path))
    assert np.abs(board[..., :3] - PIXELS[:, 75:526]).max() <= 2


def test_alpha_is_the_exact_share_of_each_pixel(grid):
    image, polygon = list(piece_images(grid, 0.5))[5], grid.cut.polygons([5], 0.001)[0]
    y, x = 2 * (np.indices(image.pixels.shape[:2]) + np.reshape((image.top, image.left), (2, 1, 1)))
    share = shapely.area(shapely.intersection(shapely.box(x, y, x + 2, y + 2), polygon)) / 4
    assert np.abs(image.pixels[..., 3] / 255 - share).max() < 0.05


@pytest.mark.parametrize("radius", [0, 12])
def test_a_grid_of_4_by_3_has_17_inner_seams_and_14_flat_edges(tmp_path, radius):
    index = exported(generate(Design(grid=(4, 3), outline=Outline(corner_radius=radius), picture=PICTURE)), tmp_path)
    assert (index["inner_seams"], index["flat_edges"]) == (17, 14)
    shapes = Counter(side["shape"] for piece in index["pieces"] for side in piece["sides"])
    assert shapes == {"tab": 17, "blank": 17, "flat": 14}
    at = {(piece["row"], piece["column"]): piece["number"] for piece in index["pieces"]}
    assert set(at) == set(np.ndindex(3, 4))
    for piece in index["pieces"]:
        around = [
            at.get((piece["row"] + down, piece["column"] + right)) for down, right in ((-1, 0), (0, 1), (1, 0), (0, -1))
        ]
        assert [side["facing"] for side in piece["sides"]] == ["top", "right", "bottom", "left"]
        assert [side["neighbour"] for side in piece["sides"]] == around
        assert piece["neighbours"] == sorted(filter(None, around))


@pytest.mark.parametrize("hand_drawn", [False, True])
def test_a_tab_is_where_the_piece_sticks_out(tmp_path, grid, hand_drawn):
    cut = grid.cut.with_seams(grid.cut.seams.set_fields(slice(None), base=0, tab_shape=b"")) if hand_drawn else grid.cut
    index = exported(replace(grid, cut=cut), tmp_path)
    for piece in index["pieces"]:
        overhang = piece["x"] + piece["width"] - (piece["column"] + 1) * index["width"] / 4
        assert (overhang > 22) == (piece["sides"][1]["shape"] == "tab")


@pytest.mark.parametrize("style", ["starfish", "rings"])
def test_neighbours_agree_on_their_sides(tmp_path, style):
    index = exported(generate(Design(style=style, pieces=30, outline=Outline(shape="circle", frame=8))), tmp_path)
    sides = [(p["number"], s["neighbour"], s["shape"]) for p in index["pieces"] for s in p["sides"] if s["neighbour"]]
    assert Counter(sides) == Counter((other, mine, OPPOSITE[shape]) for mine, other, shape in sides)
    assert [piece["sides"] for piece in index["pieces"] if piece["kind"] == "frame"] == [[]]


def test_outline_and_collision_polygon_follow_the_pixels(tmp_path, grid):
    for piece in exported(grid, tmp_path)["pieces"][::4]:
        segments = [
            segment for segment in svgelements.Path(piece["outline"]) if isinstance(segment, svgelements.CubicBezier)
        ]
        outline = shapely.Polygon([tuple(segment.point(t / 8)) for segment in segments for t in range(8)])
        collision = shapely.Polygon(piece["collision"])
        assert outline.area == pytest.approx(piece["pixels"][..., 3].sum() / 255, rel=0.003)
        assert outline.centroid.coords[0] == pytest.approx(piece["centre"], abs=0.3)
        assert collision.is_valid and len(piece["collision"]) < 60
        assert (collision ^ outline).area < 0.08 * outline.area


def test_the_bevel_lights_only_the_edge(tmp_path, grid):
    plain, bevelled = (
        exported(grid, tmp_path / str(on), bevel=on)["pieces"][5]["pixels"].astype(int) for on in (False, True)
    )
    change = (bevelled - plain)[..., :3].sum(axis=2)
    assert (bevelled[..., 3] == plain[..., 3]).all()
    assert change.max() > 100 and change.min() < -100
    assert not change[binary_erosion(plain[..., 3] == 255, np.ones((5, 5)))].any()


def test_a_large_atlas_takes_several_pages(tmp_path):
    picture = Picture(file=asset_of(Image.new("RGB", (4400, 3300), "red"), "red.jpg"))
    index = exported(generate(Design(grid=(4, 3), picture=picture)), tmp_path, atlas=True)
    pages = [Image.open(path).size for path in tmp_path.glob("*.png")]
    assert len(pages) > 1 and np.max(pages) <= 4096
    assert sum(piece["pixels"][..., 3].sum() for piece in index["pieces"]) / 255 == pytest.approx(4400 * 3300, abs=20)


def test_the_same_design_gives_the_same_bytes(tmp_path, grid):
    first, second = ([path.read_bytes() for path in write_sprites(grid, tmp_path / name)] for name in "ab")
    assert first == second


def test_a_failure_leaves_nothing(tmp_path, grid):
    def cancel(stage, done):
        if done:
            raise Cancelled

    with pytest.raises(Cancelled):
        write_sprites(grid, tmp_path / "out", progress=cancel)
    assert not list(tmp_path.iterdir())
    (tmp_path / "file").write_text("mine")
    with pytest.raises(InputError, match="cannot write"):
        write_sprites(grid, tmp_path / "file")
