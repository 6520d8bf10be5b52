"""The names of the files in a folder of piece images."""

import re

INDEX = "pieces.json"
_IMAGE_PATTERN = r"(piece|atlas)-\d+\.png"
PATTERN = f"{re.escape(INDEX)}|{_IMAGE_PATTERN}"
"""Matches every name that this module gives."""


def name_piece_image(number: int, count: int) -> str:
    """Padded with zeros, so that the files sort in the pieces' order."""
    return f"piece-{number:0{len(str(count))}}.png"


def is_image_name(name: str) -> bool:
    return re.fullmatch(_IMAGE_PATTERN, name) is not None


def name_atlas_page(number: int) -> str:
    return f"atlas-{number}.png"
