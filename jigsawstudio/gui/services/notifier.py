"""Telling the user what happened, without stopping the work."""

from collections.abc import Callable

from PySide6.QtCore import QObject, Signal

from jigsawstudio.model.errors import InputError
from jigsawstudio.model.puzzle import FaultsRemain


class Notifier(QObject):
    told = Signal(str, bool)
    """A message, and whether it is trouble."""
    complained = Signal(object)
    dismissed = Signal()

    def say(self, text: str) -> None:
        """News, which goes away by itself."""
        self.told.emit(text, False)

    def complain(self, error: Exception) -> None:
        """Trouble, which stays until it is dismissed or the design changes."""
        expected = isinstance(error, InputError | FaultsRemain)
        self.told.emit(str(error) if expected else f"Something went wrong; your work is as it was. {error!r}", True)
        self.complained.emit(error)

    def attempt(self, handler: Callable[..., object], *arguments: object) -> None:
        """Call the handler, and complain if it refuses."""
        try:
            handler(*arguments)
        except (InputError, FaultsRemain) as error:
            self.complain(error)
