"""LightBurn projects, read back by MeerK40t's reader."""

import threading

import numpy as np
import pytest
import shapely
from controllers import read_lightburn
from cutting import on_machine, puzzle_of, svg_paths

import jigsawstudio as js

BEAMS = {"speed": 4.5, "power": 85, "passes": 2, "score_speed": 60, "score_power": 15}


@pytest.mark.parametrize(("style", "layout"), [("classic", "cut"), ("starfish", "cut"), ("victorian", "spaced")])
def test_it_has_the_lines_of_the_svg_in_the_same_order(tmp_path, style, layout):
    puzzle = on_machine(puzzle_of(style, 6, (90.0, 60.0)), layout=layout, numbers=True, **BEAMS)
    (sheet,) = js.export(puzzle, tmp_path / "a.lbrn2", tmp_path / "a.svg", force=True).layout.sheets
    _, layers, shapes = read_lightburn(tmp_path / "a.lbrn2")
    drawn = svg_paths((tmp_path / "a.svg").read_bytes())
    assert [layers[layer]["name"] for layer, _ in shapes] == [name for name, _ in drawn]
    ours = [shapely.linestrings(points * (1, -1) + (0, sheet.height)) for _, points in shapes]
    theirs = [shapely.linestrings(points) for _, points in drawn]
    assert shapely.length(ours) == pytest.approx(shapely.length(theirs), rel=0.001, abs=0.002)
    assert shapely.bounds(ours) == pytest.approx(shapely.bounds(theirs), abs=0.003)
    assert shapely.distance(shapely.get_point(ours, 0), shapely.get_point(theirs, 0)).max() < 0.002
    assert list(shapely.is_closed(ours)) == list(shapely.is_closed(theirs))


def test_each_operation_is_a_layer_with_its_settings_and_marks_are_on_the_tool_layer(tmp_path):
    js.save_machine(js.OwnMachine(name='<Shed> & "co"', bed="400x400", air=True))
    exported = js.export(on_machine(puzzle_of(), numbers=True, marks="on", **BEAMS), tmp_path / "a.lbrn2")
    assert len(exported.paths) == 1
    root, layers, shapes = read_lightburn(tmp_path / "a.lbrn2")
    keys = ("type", "name", "speed", "maxPower", "numPasses", "priority", "runBlower")
    assert [[layers[index][key] for key in keys] for index in range(3)] == [
        ["Cut", "score-numbers", "60", "15", "1", "0", "1"],
        ["Cut", "seams", "4.5", "85", "2", "1", "1"],
        ["Cut", "outline", "4.5", "85", "2", "2", "1"],
    ]
    assert layers[30]["type"] == "Tool" and [layer for layer, _ in shapes].count(30) == 3
    for choice in ("InnerToOuter", "ReduceTravel", "AllowReverse", "OptimalEntryPoint"):
        assert root.find(f"UIPrefs/Optimize_{choice}").get("Value") == "0"
    assert '<Shed> & "co"' in root.find("Notes").get("Notes")


def test_meerk40ts_loader_finds_the_speeds_and_powers(tmp_path):
    from meerk40t.core.node.rootnode import RootNode
    from meerk40t.extra.lbrn import LbrnLoader

    js.export(on_machine(puzzle_of(), numbers=True, **BEAMS), tmp_path / "a.lbrn2")
    elements = _Elements(RootNode)
    LbrnLoader.parse("a.lbrn2", str(tmp_path / "a.lbrn2"), elements)
    found = [(step.label, step.speed, step.power / 10) for step in elements.op_branch.children]
    assert found == [("score-numbers", 60, 15), ("seams", 4.5, 85), ("outline", 4.5, 85)]
    assert all(step.children for step in elements.op_branch.children)


class _Elements:
    """As much of MeerK40t's document as its loader uses."""

    def __init__(self, root_type):
        self.node_lock = threading.RLock()
        root = root_type(self)
        self.op_branch, self.elem_branch = root.get(type="branch ops"), root.get(type="branch elems")

    def _(self, text):
        return text


def test_the_project_has_the_machines_origin(tmp_path):
    found = {}
    for origin in ("front-left", "back-right"):
        js.save_machine(js.OwnMachine(name="Shed", bed="400x400", origin=origin))
        js.export(on_machine(puzzle_of(), **BEAMS), tmp_path / "a.lbrn2")
        root, _, shapes = read_lightburn(tmp_path / "a.lbrn2")
        found[root.get("MirrorX"), root.get("MirrorY")] = np.concatenate([points for _, points in shapes])
    assert found["True", "True"] == pytest.approx((150, 100) - found["False", "False"], abs=0.003)


def test_the_grid_fits_lightburns_layers(tmp_path):
    js.export_test_grid(js.PowerGrid(speeds="20-100", powers="10-50", operation="score"), tmp_path / "a.lbrn2")
    _, layers, _ = read_lightburn(tmp_path / "a.lbrn2")
    assert max(layers) == 25 and len({(layer["speed"], layer["maxPower"]) for layer in layers.values()}) == 25
