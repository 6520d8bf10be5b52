"""Figure pieces."""

from jigsawstudio.cli.options import (
    Given,
    Option,
    is_path,
)
from jigsawstudio.model.asset import Asset
from jigsawstudio.model.design import Design
from jigsawstudio.model.outline import Whimsy
from jigsawstudio.model.settings import choose


def list_options() -> list[Option]:
    return [
        Option(
            "Whimsies",
            "--whimsy",
            metavar="FILE|NAME",
            multiple=True,
            help="A file, or one of `jigsawstudio whimsies`.",
        ),
    ]


def apply(design: Design, given: Given) -> Design:
    return design.but(whimsies=tuple(map(_read_whimsy, given["whimsy"])))


def _read_whimsy(word: str) -> Whimsy:
    from jigsawstudio.regions.whimsies.motifs import library_names

    return Whimsy(file=Asset.read(word)) if is_path(word) else Whimsy(name=choose("whimsy", word, library_names()))
