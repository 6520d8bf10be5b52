"""What can go wrong in a way that the user can mend."""


class InputError(ValueError):
    """Bad input. The message is one line that names the cause and, where it can, the fix."""

    def __init__(self, message: str, place: tuple[float, float] | None = None) -> None:
        super().__init__(message)
        self.place = place
