"""Keeping the game in progress when the studio closes."""

import hashlib
from pathlib import Path

import msgspec
import numpy as np

from jigsawstudio.model.asset import read_file
from jigsawstudio.model.cut import Cut
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.puzzle import Puzzle
from jigsawstudio.play.game import BOARD, Game, Options
from jigsawstudio.storage.archive import archive_bytes, load_puzzle
from jigsawstudio.storage.files import make_folder, user_folder, write_files

_LIMIT = 64  # MB


class Position(msgspec.Struct, frozen=True):
    """A game at one moment, apart from its puzzle, which is large and so is written only once."""

    cut_digest: str
    options: Options
    seconds: float
    offsets: list[tuple[float, float]]
    turns: list[int]
    groups: list[int]
    levels: list[int]

    @staticmethod
    def of(game: Game) -> "Position":
        arrays = (game.offsets, game.turns, game.groups, game.levels)
        return Position(_digest(game.cut), game.options, game.seconds, *(array.tolist() for array in arrays))


def _digest(cut: Cut) -> str:
    return hashlib.sha256(cut.areas.round(3).tobytes()).hexdigest()


def _paths() -> tuple[Path, Path]:
    return user_folder() / "game.jigsaw", user_folder() / "game.json"


def has_saved_game() -> bool:
    return all(path.exists() for path in _paths())


def save_game(position: Position, puzzle: Puzzle | None = None) -> None:
    """Give `puzzle` with the first position of a game."""
    puzzle_path, position_path = _paths()
    make_folder(user_folder())
    files = {puzzle_path: archive_bytes(puzzle)} if puzzle else {}
    write_files(files | {position_path: msgspec.json.encode(position)})


def load_game() -> tuple[Puzzle, Game]:
    puzzle_path, position_path = _paths()
    puzzle = load_puzzle(puzzle_path)
    damaged = InputError("the saved game is damaged: start a new one")
    try:
        saved = msgspec.json.decode(read_file(position_path, _LIMIT), type=Position)
        turns, groups, levels = np.array([saved.turns, saved.groups, saved.levels], np.int64)
    except (msgspec.DecodeError, ValueError, OverflowError):
        raise damaged from None
    count = len(puzzle.cut.pieces)
    fits = saved.cut_digest == _digest(puzzle.cut) and len(saved.offsets) == len(groups) == count
    if not (fits and BOARD <= groups.min() <= groups.max() < count):
        raise damaged
    return puzzle, Game(puzzle.cut, saved.options, np.array(saved.offsets), turns, groups, levels, saved.seconds)


def forget_game() -> None:
    for path in _paths():
        path.unlink(missing_ok=True)
