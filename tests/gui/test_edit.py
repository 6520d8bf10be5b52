"""Each edit by mouse and keys, checked in the exported SVG."""

import numpy as np
import pytest
import shapely
from editing_aids import exported_lines, exported_svg, faces_of, gap, sample, seam_near
from gui_aids import CONTROL, LEFT, NO_KEYS, SHIFT
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtWidgets import QApplication

from jigsawstudio.editing import warping
from jigsawstudio.editing.tabs import find_tab
from jigsawstudio.geometry import bezier
from jigsawstudio.geometry.arclength import arclength_table
from jigsawstudio.gui.canvas.markers import Markers
from jigsawstudio.gui.features.edit import reshaping
from jigsawstudio.gui.features.edit.targets import TargetKind
from jigsawstudio.model.design import Design
from jigsawstudio.model.fault import FaultKind
from jigsawstudio.model.seams import SeamKind
from jigsawstudio.model.whimsy import Whimsy
from jigsawstudio.pipeline.generation import generate

Key = Qt.Key
NEAR = 0.03


class Maker:
    """Someone at the window, working on the seam in the middle of the puzzle."""

    def __init__(self, window, mouse, qtbot, settle):
        self.window, self.mouse, self.qtbot, self.settle = window, mouse, qtbot, settle
        self.document, self.tool = window.document, window.canvas.tool

    @property
    def cut(self):
        return self.document.puzzle.cut

    @property
    def seam(self):
        return seam_near(self.cut, 80, 60)

    @property
    def steps(self):
        return [self.document.history.text(index) for index in range(self.document.history.index())]

    def on_seam(self, share=0.1):
        places, along = arclength_table(self.cut.chains[self.seam])
        return bezier.point_at(self.cut.chains[self.seam], np.interp(share * along[-1], along, places))

    def select_seam(self):
        self.mouse.click(*self.on_seam())
        self.key(Key.Key_Z)

    def grip(self, part, point=-1):
        return next(np.array(g.at) for g in self.tool.overlay.grips if g.kind is part and point in (-1, g.point))

    def pull(self, start, offset, **modifiers):
        self.mouse.drag(start, start + np.multiply(offset, 0.5), start + offset, **modifiers)

    def key(self, key, modifiers=NO_KEYS):
        self.qtbot.keyClick(self.window.canvas, key, modifiers)
        self.settle()

    def menu(self, x, y):
        canvas = self.window.canvas
        position = canvas.mapFromScene(QPointF(x, y))
        event = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, position, canvas.mapToGlobal(position))
        QApplication.sendEvent(canvas.viewport(), event)
        return QApplication.activePopupWidget()

    def choose(self, menu, *texts):
        for text in texts:
            action = next(action for action in menu.actions() if action.iconText() == text)
            self.qtbot.mouseClick(menu, LEFT, pos=menu.actionGeometry(action).center())
            if menu := action.menu():
                self.qtbot.waitUntil(menu.isVisible)
        self.window.activateWindow()
        self.settle()

    def export(self):
        return exported_lines(self.document.puzzle)


@pytest.fixture
def maker(window, mouse, qtbot, settle):
    return Maker(window, mouse, qtbot, settle)


def test_hover_shows_the_piece_and_its_size(maker):
    maker.mouse.move(60, 60)
    piece = maker.cut.piece_at(60, 60)
    size = np.ptp(shapely.get_coordinates(maker.cut.polygons([piece], 0.001)), axis=0)
    assert maker.tool.overlay.hovered.marks[0].text == f"Piece {piece + 1} · {maker.window.studio.units.size(*size)}"
    maker.mouse.move(-3, -3)
    assert not maker.tool.overlay.hovered.marks


def test_a_click_shows_control_points_and_changes_nothing(maker):
    maker.select_seam()
    assert {grip.kind for grip in maker.tool.overlay.grips} == set(TargetKind) - {TargetKind.SEAM, TargetKind.PIECE}
    maker.key(Key.Key_Escape)
    assert not maker.tool.overlay.grips
    assert not maker.steps


@pytest.mark.parametrize("name", ["classic", "imported"])
def test_dragging_an_anchor_moves_both_neighbours_in_one_step(maker, name):
    maker.document.open(sample(name))
    first = exported_svg(maker.document.puzzle)
    maker.select_seam()
    anchor = maker.grip(TargetKind.ANCHOR)
    maker.pull(anchor, (1, 0.4))
    lines = maker.export()
    assert gap(lines, anchor + np.array((1, 0.4))) < NEAR < gap(lines, anchor)
    assert len(faces_of(lines)) == 12
    assert maker.steps == ["Move point"]
    maker.key(Key.Key_Z, CONTROL)
    assert exported_svg(maker.document.puzzle) == first


def test_dragging_a_handle_keeps_the_joint_smooth(maker):
    maker.select_seam()
    before = maker.export()
    maker.pull(maker.grip(TargetKind.HANDLE, 13), (1.2, 1.2))
    chain = maker.cut.chains[maker.seam]
    assert warping.smooth_joints(chain)[1:-1].all()
    for place in (3.6, 4.4):
        assert gap(maker.export(), bezier.point_at(chain, place)) < NEAR < gap(before, bezier.point_at(chain, place))
    assert maker.steps == ["Move handle"]


def test_pulling_an_organic_seam(maker):
    maker.document.open(sample("starfish"))
    held, far = maker.on_seam(0.5), maker.on_seam(0.02)
    maker.pull(held, (1.2, 1))
    assert gap(maker.export(), held + np.array((1.2, 1))) < 0.15
    assert gap(maker.export(), far) < NEAR
    assert maker.steps == ["Pull seam"]


def test_dragging_a_junction(maker):
    junction = maker.cut.chains[maker.seam][0, 0]
    maker.pull(junction, (4, -3))
    assert sum(gap(face, junction + np.array((4, -3))) < 0.05 for face in faces_of(maker.export())) == 4
    assert maker.steps == ["Move junction"]


def test_a_junction_on_the_outline_slides(maker):
    junction = maker.cut.junctions[bezier.norms(maker.cut.junctions - (80, 0)).argmin()]
    maker.pull(junction, (5, 9))
    faces = faces_of(maker.export())
    assert sum(gap(face, junction + np.array((5, 0))) < 0.05 for face in faces) == 2
    assert shapely.union_all(shapely.buffer(faces, 0.02)).area == pytest.approx(160 * 120, abs=8)


def test_a_drag_marks_faults_live_and_stops_before_a_crossing(maker):
    maker.select_seam()
    left, right = maker.grip(TargetKind.ANCHOR, 6), maker.grip(TargetKind.ANCHOR, 18)
    narrow = left + 0.85 * (right - left)
    maker.mouse.press(*left)
    maker.mouse.move(*narrow)
    (neck,) = [fault for fault in maker.document.shown.faults if fault.kind == FaultKind.THIN_NECK]
    markers = [item for item in maker.window.canvas.items() if isinstance(item, Markers)]
    assert any([neck.x, neck.y] in item.places.tolist() for item in markers)
    assert not maker.steps
    beyond = left + 1.5 * (right - left)
    maker.mouse.move(*beyond)
    assert maker.tool.overlay.hovered.marks[0].text == "Would cross"
    maker.mouse.release(*beyond)
    assert gap(maker.export(), narrow) < NEAR
    assert len(faces_of(maker.export())) == 12

    maker.key(Key.Key_X)
    assert not maker.document.puzzle.faults
    assert gap(maker.export(), narrow) > 0.1


def test_escape_cancels_a_drag(maker):
    cut, start = maker.cut, maker.on_seam()
    maker.mouse.press(*start)
    maker.mouse.move(*(start + 2))
    assert maker.document.shown.cut is not cut
    maker.key(Key.Key_Escape)
    maker.mouse.release(*(start + 2))
    assert maker.document.shown.cut is maker.cut is cut
    assert not maker.steps


def test_arrow_keys_nudge_a_point_reached_from_the_keyboard(maker):
    maker.key(Key.Key_Right, CONTROL)
    for _ in range(4):
        maker.key(Key.Key_Return)
    anchor = maker.cut.chains[maker.tool.selection.seam][1, 0]
    maker.key(Key.Key_Right, SHIFT)
    maker.key(Key.Key_Up)
    assert maker.cut.chains[maker.tool.selection.seam][1, 0] == pytest.approx(anchor + np.array((1, -0.1)))
    assert gap(maker.export(), anchor + np.array((1, -0.1))) < NEAR
    assert maker.steps == ["Move point"] * 2


def test_double_clicks_add_and_remove_a_point(maker):
    first, count = maker.export(), len(maker.cut.chains[maker.seam])
    maker.mouse.double_click(*maker.on_seam(0.07))
    assert len(maker.cut.chains[maker.seam]) == count + 1
    maker.mouse.double_click(*maker.on_seam(0.07))
    assert maker.steps == ["Add point", "Delete point"]
    assert shapely.hausdorff_distance(maker.export(), first) < NEAR


@pytest.mark.parametrize("name", ["classic", "imported"])
def test_flipping_sliding_and_resizing_a_tab(maker, name):
    maker.document.open(sample(name))
    maker.select_seam()
    tab = find_tab(maker.cut, maker.seam)
    rise = tab.tip - tab.foot
    maker.key(Key.Key_F)
    assert gap(maker.export(), tab.foot - rise) < 0.5 < 5 < gap(maker.export(), tab.tip)
    maker.pull(maker.grip(TargetKind.TAB_SLIDE), 3 * tab.along)
    assert gap(maker.export(), tab.foot - rise + 3 * tab.along) < 0.5
    maker.pull(maker.grip(TargetKind.TAB_SIZE), -0.2 * rise)
    assert gap(maker.export(), tab.foot - 1.2 * rise + 3 * tab.along) < 0.5
    maker.key(Key.Key_Minus)
    maker.key(Key.Key_Less)
    assert maker.steps == ["Flip tab", "Slide tab", "Resize tab", "Resize tab", "Slide tab"]


def test_rolling_a_tab_changes_only_that_seam(maker):
    maker.select_seam()
    before = maker.export()
    maker.key(Key.Key_R)
    moved = maker.export().difference(before.buffer(NEAR))
    assert shapely.box(*maker.cut.chains.boxes[maker.seam]).buffer(NEAR).contains(moved)
    assert maker.steps == ["Roll tab"]


def test_swapping_a_tab_from_the_context_menu(maker):
    maker.choose(maker.menu(*maker.on_seam()), "Tab shape", "Dovetail")
    assert maker.cut.seams.records["tab_shape"][maker.seam] == b"dovetail"
    assert gap(maker.export(), maker.on_seam(0.4)) < NEAR
    assert maker.steps == ["Swap tab"]


def test_the_context_menu_offers_what_applies(maker):
    def offered(x, y):
        menu = maker.menu(x, y)
        texts = {action.iconText() for action in menu.actions()}
        menu.close()
        return texts

    on_seam, on_piece = offered(*maker.on_seam()), offered(60, 60)
    assert {"Flip tab", "Delete seam", "Pin seam", "Add point here"} <= on_seam - on_piece
    assert {"Pin piece", "Roll piece again"} <= on_piece - on_seam
    assert not any(text.startswith(("Fix", "Merge")) for text in on_seam | on_piece)


def test_deleting_a_seam_merges_two_pieces(maker):
    both = maker.cut.areas[maker.cut.sides[maker.seam]].sum()
    maker.select_seam()
    maker.key(Key.Key_Delete)
    areas = shapely.area(faces_of(maker.export()))
    assert (len(areas), areas.max()) == (11, pytest.approx(both, rel=0.005))
    assert maker.steps == ["Merge pieces"]


@pytest.mark.parametrize("modifiers", [NO_KEYS, SHIFT])
def test_a_drawn_line_splits_a_piece(maker, modifiers):
    maker.key(Key.Key_K)
    maker.mouse.drag((-2, 30), (10, 22), (18, 12), (30, -2), modifiers=modifiers)
    assert len(faces_of(maker.export())) == 13
    assert gap(maker.export(), (14, 14) if modifiers == SHIFT else (10, 22)) < 0.6
    maker.mouse.drag((55, 55), (62, 62))
    assert "right across" in maker.window.banner.text
    assert maker.steps == ["Split piece"]


@pytest.mark.parametrize("name", ["classic", "starfish"])
def test_a_marquee_selects_an_area_to_roll_again(maker, name):
    maker.document.open(sample(name))
    maker.mouse.drag((-3, -3), (40, 40), (82, 82))
    chosen, before = maker.tool.selection.pieces, maker.export()
    area = shapely.union_all(maker.cut.polygons(chosen)).buffer(0.1)
    assert 3 <= len(chosen) <= 5
    maker.key(Key.Key_R)
    moved = maker.export().difference(before.buffer(NEAR))
    assert moved.length > 20
    assert area.contains(moved)
    assert area.contains(shapely.union_all(maker.cut.polygons(maker.tool.selection.pieces)))
    assert maker.steps == [f"Roll {len(chosen)} pieces again"]


def test_rolling_pinned_pieces_says_why_nothing_happens(maker):
    maker.key(Key.Key_A, CONTROL)
    maker.key(Key.Key_P)
    maker.key(Key.Key_R)
    assert "unpin" in maker.window.banner.text
    maker.key(Key.Key_P)
    assert not maker.cut.seams.records["pinned"].any()
    assert maker.steps == ["Pin 12 pieces", "Unpin 12 pieces"]


def test_a_selected_piece_is_dragged_as_it_is(maker):
    piece = maker.cut.polygons([maker.cut.piece_at(60, 60)])[0]
    maker.mouse.click(60, 60)
    maker.pull(np.array((60, 60)), (3, 2))
    face = next(face for face in faces_of(maker.export()) if face.contains(shapely.Point(63, 62)))
    assert shapely.hausdorff_distance(face, shapely.transform(piece, lambda p: p + np.array((3, 2)))) < 0.1
    assert maker.steps == ["Move piece"]


@pytest.mark.parametrize("name", ["classic", "voronoi", "starfish"])
def test_a_new_variation_keeps_edits_and_pinned_pieces(maker, name):
    maker.document.open(sample(name))
    maker.pull(maker.on_seam(0.1), (0.9, 0.9))
    maker.mouse.click(3, 3)
    maker.key(Key.Key_P)
    assert len(maker.tool.overlay.pins.marks) == 1
    pinned = maker.cut.chains.take(maker.cut.seams.records["pinned"]).flatten(0.05).points
    before = maker.export()
    maker.key(Key.Key_N)
    after = maker.export()
    assert shapely.distance(shapely.points(pinned), after).max() < NEAR
    assert after.difference(before.buffer(0.1)).length > 100
    assert not maker.document.puzzle.faults


def test_moving_a_whimsy_keeps_an_edit_and_the_pieces_far_from_it(maker):
    maker.document.open(
        generate(
            Design(size=(300.0, 160.0), pieces=70, whimsies=(Whimsy(name="acorn", centre=(230.0, 80.0), size=36.0),))
        )
    )
    maker.select_seam()
    maker.key(Key.Key_F)
    before = maker.export()
    maker.key(Key.Key_0, CONTROL)
    maker.key(Key.Key_W)
    maker.pull(np.array((230, 80)), (12, 14))
    maker.settle()
    moved = maker.export().difference(before.buffer(NEAR))
    assert moved.length > 50
    assert moved.bounds[0] > 150
    assert maker.cut.seams.records["pinned"].sum() == 1


def test_a_junction_slides_along_a_whimsy(maker):
    maker.document.open(sample("tray"))
    walls = maker.cut.chains.take(maker.cut.seams.records["kind"] == SeamKind.WHIMSY)
    maker.pull(walls[0][0, 0], 1.5 * warping.start_directions(walls[0])[0])
    assert maker.steps == ["Move junction"]
    assert shapely.distance(shapely.points(walls.flatten(0.05).points), maker.export()).max() < NEAR


def test_a_large_cut_is_merged_and_split_on_the_worker(maker, monkeypatch):
    monkeypatch.setattr(reshaping, "_MOST_REBUILT", 0)
    first = exported_svg(maker.document.puzzle)
    maker.select_seam()
    maker.key(Key.Key_Delete)
    assert len(faces_of(maker.export())) == 11
    maker.key(Key.Key_K)
    for stroke in (((-2, 30), (30, -2)), ((135, 95), (142, 102))):
        maker.mouse.drag(*stroke)
        assert maker.document.pending
        maker.settle()
    assert len(faces_of(maker.export())) == 12 and "right across" in maker.window.banner.text
    assert maker.steps == ["Merge pieces", "Split piece"]
    maker.document.history.setIndex(0)
    assert exported_svg(maker.document.puzzle) == first


def test_an_edit_does_not_cancel_the_one_before_it(maker):
    maker.key(Key.Key_A, CONTROL)
    maker.window.studio.actions["flip"].trigger()
    maker.pull(maker.on_seam(), np.array([2, 2]))
    maker.window.studio.actions["tab-smaller"].trigger()
    maker.settle()
    assert maker.steps == ["Flip 17 tabs", "Resize 17 tabs"]


def test_the_edit_menu_counts_nothing_while_nothing_is_selected(window):
    assert [window.studio.actions[name].iconText() for name in ("flip", "delete", "pin")] == [
        "Flip seam",
        "Delete seam",
        "Pin seam",
    ]


@pytest.mark.parametrize("key", [Key.Key_K, Key.Key_W, Key.Key_H, Key.Key_B])
def test_escape_goes_back_to_the_select_tool(maker, key):
    maker.key(key)
    assert maker.window.canvas.tool is not maker.tool
    maker.key(Key.Key_Escape)
    assert maker.window.canvas.tool is maker.tool


def test_a_change_of_design_waits_for_an_edit_on_the_worker(maker):
    maker.key(Key.Key_A, CONTROL)
    maker.window.studio.actions["flip"].trigger()
    maker.window.studio.actions["variation"].trigger()
    seed = maker.document.design.seed
    maker.settle()
    assert maker.steps == ["Flip 17 tabs", "New variation"] and maker.document.puzzle.design.seed == seed != 1


@pytest.mark.filterwarnings("error")
def test_a_split_drawn_there_and_back_is_explained(maker):
    maker.key(Key.Key_K)
    maker.mouse.drag((55, 55), (62, 62), (55, 55))
    assert maker.window.banner.trouble and not maker.steps
