from pathlib import Path

import pytest
from PySide6.QtCore import QPointF, Qt
from shapely.ops import polylabel

from jigsawstudio.analysis.measures import measure_pieces
from jigsawstudio.gui.features.picture.strength import BAND_COLOURS
from jigsawstudio.gui.features.picture.views import Views
from jigsawstudio.pipeline.checking import ensure_checked
from jigsawstudio.storage.archive import load_puzzle


def test_weak_pieces_are_red_and_the_weakest_throat_is_marked(qtbot, open_window):
    puzzle = ensure_checked(load_puzzle(Path(__file__).parents[1] / "storage/format-1/fractal.jigsaw"))
    window = open_window(puzzle)
    views, canvas = window.findChild(Views), window.canvas
    qtbot.keyClick(canvas, Qt.Key.Key_6)
    qtbot.waitUntil(lambda: bool(views.backdrop.throat_marks.marks) and views.backdrop.current, timeout=60_000)
    assert views.legend.isVisible()
    assert views.legend.ranges[0].text() == "< 5.1 N"

    measures = measure_pieces(puzzle.cut, puzzle.design.material)
    force, place = views.backdrop.throat_marks.marks[0]
    assert force == pytest.approx(measures.breaking_force.min())
    assert place.toTuple() == pytest.approx(tuple(measures.breaking_point[measures.breaking_force.argmin()]))

    views.backdrop.throat_marks.hide()
    image = canvas.viewport().grab().toImage()
    inside = [canvas.mapFromScene(QPointF(*polylabel(piece).coords[0])) for piece in puzzle.cut.polygons()]
    red = [image.pixelColor(point).name() == BAND_COLOURS[0] for point in inside]
    assert red == (measures.breaking_force < 5.06).tolist()
    assert any(red)

    qtbot.keyClick(canvas, Qt.Key.Key_1)
    assert not views.legend.isVisible()
    assert views.backdrop.throat_marks.marks == []
