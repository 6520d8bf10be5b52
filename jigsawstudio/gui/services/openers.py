"""Which feature takes a file that is opened, or a thing that is dropped on the canvas."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import QMimeData, QObject, Signal

from jigsawstudio.gui.services.notifier import Notifier
from jigsawstudio.model.errors import InputError

Place = tuple[float, float]


class Openers(QObject):
    puzzle_wanted = Signal(object)
    """Asks for the open puzzle to be replaced by what a function of `progress` makes, with no work lost."""

    def __init__(self, notifier: Notifier) -> None:
        super().__init__(notifier)
        self._notifier = notifier
        self._by_suffix: dict[str, Callable[[Path], object]] = {}
        self._by_mime_type: dict[str, Callable[[str, Place], object]] = {}

    @property
    def suffixes(self) -> list[str]:
        return list(self._by_suffix)

    def add(self, suffixes: Sequence[str], handler: Callable[[Path], object]) -> None:
        self._by_suffix |= dict.fromkeys(suffixes, handler)

    def add_drop(self, mime_type: str, handler: Callable[[str, Place], object]) -> None:
        """The handler gets the dropped text and its place on the canvas, in mm."""
        self._by_mime_type[mime_type] = handler

    def open_path(self, path: Path) -> None:
        if handler := self._by_suffix.get(path.suffix.lower()):
            self._notifier.attempt(handler, path)
        else:
            self._notifier.complain(InputError(f"cannot open {path.name}: the studio reads {', '.join(self.suffixes)}"))

    def accepts(self, data: QMimeData) -> bool:
        return any(map(data.hasFormat, self._by_mime_type)) or any(url.isLocalFile() for url in data.urls())

    def drop(self, data: QMimeData, place: Place | None) -> None:
        """`place` is None outside the canvas, where only files can be dropped."""
        for mime_type, handler in self._by_mime_type.items():
            if data.hasFormat(mime_type) and place:
                self._notifier.attempt(handler, bytes(data.data(mime_type).data()).decode(), place)
        for url in data.urls():
            self.open_path(Path(url.toLocalFile()))
