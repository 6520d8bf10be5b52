"""3MF and STL, judged by trimesh and PrusaSlicer."""

import re
import zipfile
from xml.etree import ElementTree

import numpy as np
import pytest
import shapely
import trimesh
from controllers import run_program
from cutting import on_machine, puzzle_of
from shapely import affinity

import jigsawstudio as js

PLA = js.material_named("pla")


def read_3mf(path):
    """Each object by its name. Vertices are merged by place, as a slicer merges them."""
    root = ElementTree.fromstring(zipfile.ZipFile(path).read("3D/3dmodel.model"))
    assert root.get("unit") == "millimeter"
    meshes = {}
    for element in root.iterfind(".//{*}object"):
        vertices = [[float(vertex.get(axis)) for axis in "xyz"] for vertex in element.iterfind(".//{*}vertex")]
        faces = [[int(face.get(f"v{n}")) for n in "123"] for face in element.iterfind(".//{*}triangle")]
        meshes[element.get("name")] = trimesh.Trimesh(vertices, faces)
    assert len(root.findall(".//{*}item")) == len(meshes)
    return meshes


def section_of(mesh, height):
    lines = trimesh.intersections.mesh_plane(mesh, (0, 0, 1), (0, 0, height))[..., :2]
    return shapely.build_area(shapely.multilinestrings(shapely.linestrings(lines.round(6))))


def write(folder, puzzle, **machine):
    exported = js.export(on_machine(puzzle, **machine), folder / "a.3mf", force=True)
    return exported.layout, [read_3mf(path) for path in exported.paths]


def put_back(job, plates, height):
    """Each solid's section, where its piece lies in the puzzle."""
    shapes = {}
    for sheet, meshes in zip(job.sheets, plates, strict=True):
        for piece, transform, mesh in zip(sheet.pieces, sheet.transforms, meshes.values(), strict=True):
            on_sheet = affinity.affine_transform(section_of(mesh, height), (1, 0, 0, -1, 0, sheet.height))
            back = np.linalg.inv(np.vstack([transform, (0, 0, 1)]))
            shapes[piece] = affinity.affine_transform(on_sheet, (*back[:2, :2].ravel(), *back[:2, 2]))
    return np.array([shapes[piece] for piece in sorted(shapes)])


@pytest.mark.parametrize("style", ["classic", "starfish", "victorian", "fractal", "maze"])
def test_every_solid_is_watertight_and_no_face_is_folded_over(tmp_path, style):
    puzzle = puzzle_of(style, 6, (100.0, 70.0), material=PLA)
    _, (meshes,) = write(tmp_path, puzzle, numbers=True)
    assert len(meshes) == len(puzzle.cut.pieces)
    for mesh in meshes.values():
        assert mesh.is_volume and mesh.body_count == 1
        assert mesh.bounds[:, 2] == pytest.approx((0, 3))
        facing_up = mesh.area_faces[mesh.face_normals[:, 2] > 0.5].sum()
        assert facing_up == pytest.approx(section_of(mesh, 1.5).area, rel=1e-6)


@pytest.mark.parametrize("style", ["classic", "starfish"])
def test_put_back_together_the_pieces_neither_overlap_nor_come_apart(tmp_path, style):
    puzzle = puzzle_of(style, 6, (120.0, 80.0), material=PLA)
    shapes = put_back(*write(tmp_path, puzzle, bed="120x120", rotate=True), 1.5)
    directions = [(np.cos(angle), np.sin(angle)) for angle in np.radians(np.arange(0, 360, 10))]
    for index, shape in enumerate(shapes):
        others = shapely.union_all(np.delete(shapes, index))
        assert shape.distance(others) == pytest.approx(PLA.kerf, abs=0.05)
        for x, y in directions:
            assert any(affinity.translate(shape, x * far, y * far).intersects(others) for far in np.arange(0.2, 4, 0.2))


def test_a_clearance_that_would_unlock_the_pieces_is_refused(tmp_path):
    with pytest.raises(js.InputError, match="no longer lock"):
        write(tmp_path, puzzle_of(material=PLA), clearance=2.5)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("inset", [0, 0.2, 0.5])
def test_the_first_layer_is_set_in(tmp_path, inset):
    _, (meshes,) = write(tmp_path, puzzle_of(pieces=6, material=PLA), inset=inset)
    for mesh in meshes.values():
        foot, body = section_of(mesh, 0.1), section_of(mesh, 0.3)
        assert mesh.is_volume and foot.symmetric_difference(body.buffer(-inset)).area < 0.03 * body.length


@pytest.mark.parametrize(("side", "grooved", "plain"), [("front", 2.7, 0.4), ("back", 0.4, 2.7)])
def test_details_are_grooves_on_the_side_that_is_asked_for(tmp_path, side, grooved, plain):
    puzzle = puzzle_of(pieces=12, material=PLA, whimsies=(js.Whimsy(name="cat"),))
    job, plates = write(tmp_path, puzzle, details=side)
    assert all(mesh.is_volume for mesh in plates[0].values())
    (cat,) = np.flatnonzero(puzzle.cut.is_whimsy)
    whole = put_back(job, plates, 1.5)[cat]
    lines = shapely.multilinestrings(puzzle.cut.engravings.flatten(0.01).linestrings())
    expected = lines.buffer(0.3) & whole.buffer(-0.4 if side == "front" else -0.6)
    grooves = whole - put_back(job, plates, grooved)[cat]
    assert expected.area > 5 and grooves.symmetric_difference(expected).area < 0.1 * expected.area
    assert put_back(job, plates, plain)[cat].area == pytest.approx(whole.area)


def test_the_tray_is_one_body_with_a_pocket_that_takes_the_pieces(tmp_path):
    puzzle = puzzle_of(pieces=6, size=(90.0, 60.0), material=PLA, outline=js.Outline(frame=8))
    job, (meshes,) = write(tmp_path, puzzle)
    tray = meshes["Tray"]
    assert tray.is_volume and tray.body_count == 1 and tray.euler_number == 2
    assert tray.bounds[:, 2] == pytest.approx((0, 4.6))
    assert not section_of(tray, 1.5).interiors and len(section_of(tray, 1.7).interiors) == 1
    floors = [section_of(mesh, 1) for mesh in meshes.values()]
    assert shapely.union_all(floors).area == pytest.approx(shapely.area(floors).sum())
    shapes, is_frame = put_back(job, [meshes], 2), puzzle.cut.is_frame
    assert shapely.union_all(shapes[~is_frame]).distance(shapes[is_frame][0]) == pytest.approx(PLA.kerf, abs=0.05)


def test_plates_fit_the_users_printer_and_a_laser_has_no_say(tmp_path):
    js.save_machine(js.OwnMachine(name="Desk", kind="printer", bed="120x100"))
    js.save_machine(js.OwnMachine(name="Shed", bed="20x20"))
    _, plates = write(tmp_path, puzzle_of(material=PLA))
    assert len(plates) > 1
    assert sorted(name for meshes in plates for name in meshes) == sorted(f"Piece {n}" for n in range(1, 25))
    for meshes in plates:
        bounds = np.concatenate([mesh.bounds[:, :2] for mesh in meshes.values()])
        assert (bounds >= 4).all() and (bounds <= (116, 96)).all()
    with pytest.raises(js.InputError, match=r"the frame is .* choose a larger bed"):
        write(tmp_path, puzzle_of(material=PLA, outline=js.Outline(frame=8)))


def test_the_stl_holds_the_same_solids(tmp_path):
    js.export(on_machine(puzzle_of(pieces=6, material=PLA), numbers=True), tmp_path / "a.stl", tmp_path / "a.3mf")
    mesh = trimesh.load_mesh(tmp_path / "a.stl")
    assert mesh.is_volume and mesh.body_count == 6
    assert mesh.volume == pytest.approx(sum(solid.volume for solid in read_3mf(tmp_path / "a.3mf").values()), rel=1e-5)


def test_prusaslicer_slices_the_plate_where_it_lies(tmp_path):
    puzzle = puzzle_of(pieces=4, size=(60.0, 50.0), material=PLA, outline=js.Outline(frame=6))
    _, (meshes,) = write(tmp_path, puzzle, bed="Prusa Mini", numbers=True)
    facts = run_program("prusa-slicer", "--info", "a.3mf", folder=tmp_path)
    assert facts.count("manifold = yes") == len(meshes) == 5 and "_fixed" not in facts
    options = ("--dont-arrange", "--gcode-label-objects", "--bed-shape", "0x0,180x0,180x180,0x180")
    run_program("prusa-slicer", "-g", *options, "-o", "sliced.gcode", "a.3mf", folder=tmp_path)
    sliced = (tmp_path / "sliced.gcode").read_text()
    assert set(re.findall(r"; printing object (.*) id:", sliced)) == set(meshes)
