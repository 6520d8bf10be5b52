"""Dragging in a 1,000-piece game: one frame is a mouse event and the repaint that it causes."""

import os

import numpy as np
import shapely
from measuring import report, timed
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from jigsawstudio.gui.features.play.art import Art
from jigsawstudio.gui.features.play.page import GamePage
from jigsawstudio.model.design import Design
from jigsawstudio.model.picture import Picture
from jigsawstudio.pictures.gallery import gallery_asset
from jigsawstudio.pipeline.generation import generate
from jigsawstudio.play.game import Game, Options

FRAME, STALL = 1000 / 60, 50
LEFT = Qt.MouseButton.LeftButton


def milliseconds(action, *arguments, **options):
    return 1000 * (timed(action, *arguments, **options) + timed(QApplication.processEvents))


def join(game, count):
    """Put together the pieces nearest to the middle, a little off their place. Returns a point on them."""
    spots = shapely.get_coordinates(shapely.point_on_surface(game.cut.polygons()))
    nearest = np.argsort(np.hypot(*(spots - spots.mean(axis=0)).T))[:count]
    for piece in nearest:
        game.move(piece, 30 - game.offsets[piece])
        game.drop(piece)
    assert len(game.group_of(nearest[0])) == count
    return QPointF(*(spots[nearest[0]] + 30))


def drag(puzzle, count, zoom):
    game = Game.dealt(puzzle.cut, Options(ghost=True), deal=1)
    grip = join(game, count)
    page = GamePage(game, Art(puzzle, game))
    page.resize(1920, 1080)
    page.show()
    table, viewport = page.table, page.table.viewport()
    QTest.qWaitForWindowExposed(page)
    table.zoom_by(zoom, QPointF(table.mapFromScene(grip)))
    while not table.still_layer.complete:
        QApplication.processEvents()
    start = table.mapFromScene(grip)
    path = [start + QPointF(150 * np.sin(turn), 100 * np.sin(2 * turn)).toPoint() for turn in np.linspace(0, 7, 240)]
    lift = milliseconds(QTest.mousePress, viewport, LEFT, pos=start)
    frames = [milliseconds(QTest.mouseMove, viewport, position) for position in path]
    drop = milliseconds(QTest.mouseRelease, viewport, LEFT, pos=path[-1])
    assert np.abs(game.offsets[game.joined] - 30).max() > 1
    name = f"group of {count}, zoom {zoom}"
    report(f"{name}: frame", np.percentile(frames, 95), "ms", FRAME)
    report(f"{name}: pick up or drop", max(lift, drop), "ms", STALL)
    page.close()


def main():
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    application = QApplication([])
    puzzle = generate(Design(size=(800.0, 500.0), grid=(40, 25), picture=Picture(file=gallery_asset("harbour"))))
    print(f"1,000 pieces at 1920 x 1080 on the {application.platformName()} platform; frames at the 95th percentile")
    for count in (2, 50, 900):
        for zoom in (1, 4):
            drag(puzzle, count, zoom)


if __name__ == "__main__":
    main()
