"""What the sweep raises when the studio has done something wrong, or has declined for a true cause."""


class Failure(Exception):
    """`kind` is the same for all failures that are alike, so that a run can list them together."""

    def __init__(self, kind: str, detail: object = "") -> None:
        super().__init__(f"{kind}: {detail}")
        self.kind, self.detail = kind, str(detail)


class Refusal(Exception):
    """A demanding case was turned down with a message that is true, as far as the sweep can test it."""


def require(condition: object, kind: str, detail: object = "") -> None:
    if not condition:
        raise Failure(kind, detail)
