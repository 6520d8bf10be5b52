import numpy as np
import pytest
import shapely
from gui_aids import LEFT, NO_KEYS, RIGHT
from PIL import Image
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QColor, QWheelEvent
from PySide6.QtWidgets import QApplication

from jigsawstudio.gui.features.play.confetti import Confetti
from jigsawstudio.gui.features.play.host import Host
from jigsawstudio.model.design import Design
from jigsawstudio.model.outline import Outline
from jigsawstudio.pipeline.generation import generate
from jigsawstudio.play.game import BOARD, rotate_points
from jigsawstudio.play.saving import has_saved_game


class Player:
    """Plays with the mouse and the keyboard."""

    def __init__(self, qtbot, window):
        self.qtbot, self.window = qtbot, window
        qtbot.keyClick(window, Qt.Key.Key_P, Qt.KeyboardModifier.ControlModifier)
        self.host = window.findChild(Host)
        self.lobby = self.host.lobby
        self.wait()

    def wait(self):
        self.qtbot.waitUntil(lambda: not self.window.studio.tasks.busy, timeout=120_000)
        if self.host.page:
            self.page, self.table, self.game = self.host.page, self.host.page.table, self.host.page.game
            self.qtbot.waitUntil(lambda: self.table.still_layer.complete)

    def choose(self, *buttons):
        for button in buttons:
            self.qtbot.mouseClick(button, LEFT, pos=QPoint(8, button.height() // 2))
            self.wait()
        return self

    def home(self, piece):
        return np.array(shapely.maximum_inscribed_circle(self.game.cut.polygons([piece])[0], 0.5).coords[0])

    def place(self, piece):
        return rotate_points(self.home(piece), self.game.turns[piece]) + self.game.offsets[piece]

    def pixel(self, place):
        return self.table.mapFromScene(QPointF(*place))

    def hold(self, piece, target):
        start = self.place(piece)
        self.qtbot.mousePress(self.table.viewport(), LEFT, pos=self.pixel(start))
        for place in np.linspace(start, target, 4):
            self.qtbot.mouseMove(self.table.viewport(), self.pixel(place))

    def drag(self, piece, target):
        self.hold(piece, target)
        self.qtbot.mouseRelease(self.table.viewport(), LEFT, pos=self.pixel(target))

    def solve(self):
        for piece in np.flatnonzero(self.game.groups != BOARD):
            assert not self.game.solved
            for _ in range(-self.game.turns[piece] % 4):
                self.qtbot.mouseClick(self.table.viewport(), RIGHT, pos=self.pixel(self.place(piece)))
            self.drag(piece, self.home(piece) + 1.5)

    def key(self, key):
        self.qtbot.keyClick(self.table, key)
        self.wait()

    def colour_at(self, place):
        return self.table.viewport().grab().toImage().pixelColor(self.pixel(place))


@pytest.fixture
def player(qtbot, window):
    return Player(qtbot, window)


@pytest.fixture
def playing(player):
    return player.choose(player.lobby.play_design)


@pytest.fixture
def red_picture(tmp_path, choose_file):
    Image.new("RGB", (400, 300), "red").save(tmp_path / "red.png")
    choose_file(tmp_path / "red.png")


def is_red(colour):
    return colour.red() > 220 and colour.green() < 40


def test_twelve_pieces_are_solved_with_real_drags(playing, qtbot):
    assert playing.game.cut.piece_count == 12
    playing.solve()
    assert playing.game.solved
    assert playing.page.verdict.isVisible() and playing.page.verdict.text().startswith("Solved in 0:")
    assert playing.page.findChild(Confetti).isVisible()
    qtbot.waitUntil(lambda: not has_saved_game(), timeout=20_000)


def test_a_quick_start_with_turned_pieces_ends_in_the_whole_picture(player, red_picture, qtbot):
    lobby = player.lobby
    player.choose(lobby.choose, lobby.switches["rotation"], lobby.levels["easy"])
    assert player.game.cut.piece_count == 12 and player.game.turns.any()
    assert all(is_red(player.colour_at(player.place(piece))) for piece in range(12))
    player.solve()
    assert player.game.solved
    qtbot.waitUntil(lambda: all(is_red(player.colour_at(player.home(piece))) for piece in range(12)), timeout=20_000)


def test_a_tray_of_several_parts_without_a_picture_is_solved(qtbot, open_window):
    design = Design(style="voronoi", pieces=14, size=300.0, outline=Outline(shape="text", text="OH", frame=12))
    player = Player(qtbot, open_window(generate(design, force=True)))
    player.choose(player.lobby.play_design).solve()
    assert player.game.solved


def test_joined_pieces_move_as_one_and_leave_no_trace(player, red_picture):
    player.choose(player.lobby.choose, player.lobby.levels["easy"])
    game = player.game
    a, b = game.cut.piece_at(5, 5), game.cut.piece_at(45, 5)
    lower = np.array([20, 60])
    player.drag(a, player.home(a) + 20)
    player.drag(b, player.home(b) + 21)
    assert game.groups[a] == game.groups[b] != BOARD
    player.hold(a, player.home(a) + lower)
    assert is_red(player.colour_at(player.home(b) + lower))
    assert not is_red(player.colour_at(player.home(b) + 20))
    player.qtbot.mouseRelease(player.table.viewport(), LEFT, pos=player.pixel(player.home(a) + lower))
    assert game.offsets[b] == pytest.approx(lower, abs=1)
    mended = player.table.still_layer.layer.image.copy()
    player.table.still_layer.renew()
    player.wait()
    fresh = player.table.still_layer.layer.image
    difference = np.frombuffer(mended.constBits(), np.uint8).astype(int) - np.frombuffer(fresh.constBits(), np.uint8)
    assert np.abs(difference).max() < 16


def test_escape_puts_a_held_piece_back(playing):
    before = playing.game.offsets.copy()
    playing.hold(0, playing.home(0))
    playing.key(Qt.Key.Key_Escape)
    playing.qtbot.mouseRelease(playing.table.viewport(), LEFT, pos=playing.pixel(playing.home(0)))
    assert (playing.game.offsets == before).all()


def test_a_held_piece_turns_with_the_key_and_can_be_zoomed(player):
    player.choose(player.lobby.switches["rotation"], player.lobby.play_design)
    player.hold(0, player.home(0))
    for _ in range(-player.game.turns[0] % 4 + 4):
        player.key(Qt.Key.Key_R)
    spot, scale = QPointF(player.pixel(player.home(0))), player.table.mm_per_pixel
    wheel = QWheelEvent(spot, spot, QPoint(), QPoint(0, 240), LEFT, NO_KEYS, Qt.ScrollPhase.NoScrollPhase, False)
    QApplication.sendEvent(player.table.viewport(), wheel)
    assert player.table.mm_per_pixel < scale
    player.qtbot.mouseRelease(player.table.viewport(), LEFT, pos=spot.toPoint())
    assert player.game.groups[0] == BOARD


def test_the_ghost_shows_the_picture_faintly(player, red_picture):
    player.choose(player.lobby.choose, player.lobby.levels["easy"])
    bare = player.colour_at((60, 45))
    player.key(Qt.Key.Key_G)
    assert bare.red() + 40 < player.colour_at((60, 45)).red() < QColor("red").red() - 80


def test_inner_pieces_appear_when_the_border_is_closed(player, red_picture):
    player.choose(player.lobby.choose, player.lobby.switches["edges_first"], player.lobby.levels["easy"])
    inner = np.flatnonzero(~player.game.on_edge)
    assert not any(is_red(player.colour_at(player.place(piece))) for piece in inner)
    for piece in np.flatnonzero(player.game.on_edge):
        player.drag(piece, player.home(piece))
    player.wait()
    assert len(inner) == 2 and all(is_red(player.colour_at(player.place(piece))) for piece in inner)


def test_the_clock_runs_from_the_first_touch_until_a_pause(playing, qtbot):
    qtbot.wait(300)
    assert playing.game.seconds == 0
    playing.drag(0, playing.home(0))
    qtbot.waitUntil(lambda: playing.game.seconds > 0.2)
    playing.key(Qt.Key.Key_P)
    paused = playing.game.seconds
    qtbot.wait(300)
    assert playing.game.seconds == paused and "paused" in playing.page.status.text()


def test_a_game_survives_closing_the_window(playing, qtbot, open_window):
    playing.drag(3, playing.home(3))
    playing.drag(5, (70, 60))
    playing.window.close()
    again = Player(qtbot, open_window(generate(Design(grid=(2, 2)))))
    again.choose(again.lobby.resume)
    assert again.game.groups[3] == BOARD
    assert (again.game.offsets == playing.game.offsets).all()
    assert again.game.seconds == playing.game.seconds > 0
    again.solve()
    assert again.game.solved


def test_a_new_game_asks_before_it_replaces_one_in_progress(playing, answers):
    playing.drag(3, playing.home(3))
    game = playing.game
    playing.page.buttons["piece"].trigger()
    answers.append("Cancel")
    playing.choose(playing.lobby.levels["medium"], playing.lobby.resume)
    assert playing.game is game and playing.table.isVisible()


def test_playing_leaves_the_design_alone(playing, window):
    playing.drag(3, playing.home(3))
    playing.qtbot.keyClick(playing.table, Qt.Key.Key_N)
    playing.qtbot.keyClick(playing.table, Qt.Key.Key_P, Qt.KeyboardModifier.ControlModifier)
    assert window.studio.workspace.in_studio and window.document.history.count() == 0


def test_a_damaged_picture_or_game_is_refused_in_the_window(qtbot, window, tmp_path, choose_file, user_folder):
    for path in (tmp_path / "broken.png", user_folder / "game.json", user_folder / "game.jigsaw"):
        path.write_bytes(b"not what it seems")
    choose_file(tmp_path / "broken.png")
    player = Player(qtbot, window)
    player.choose(player.lobby.choose)
    assert "broken.png is damaged" in window.banner.text
    player.choose(player.lobby.resume)
    assert "game" in window.banner.text and player.lobby.isVisible()


def test_a_held_piece_shows_the_part_that_was_out_of_view(playing, qtbot):
    table, place = playing.table, playing.place(0)
    table.zoom_by(3, QPointF(playing.pixel(place)))
    table.pan_by(3 - playing.pixel(place).x(), 300 - playing.pixel(place).y())
    playing.wait()
    piece = playing.game.cut.polygons([0])[0]
    hidden = np.array([-0.5 * piece.boundary.distance(shapely.Point(playing.home(0))), 0])
    assert playing.pixel(place + hidden).x() < 0
    target = place + np.array([400 * table.mm_per_pixel, 0])
    under = playing.colour_at(target + hidden)
    playing.hold(0, target)
    qtbot.waitUntil(lambda: playing.colour_at(target + hidden) != under)
