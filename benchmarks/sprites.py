"""Piece images from a 24-megapixel photograph at full size, decoding and writing included."""

import io
import secrets
import tempfile
from pathlib import Path

import numpy as np
from measuring import report, timed
from PIL import Image

from jigsawstudio.model.asset import Asset
from jigsawstudio.model.design import Design
from jigsawstudio.model.picture import Picture
from jigsawstudio.pictures.gallery import gallery_asset
from jigsawstudio.pictures.loading import load_image
from jigsawstudio.pipeline.generation import generate
from jigsawstudio.writers.exporting import export_files
from jigsawstudio.writers.registry import PieceImages

PIECEMAKER_SECONDS = 93.0
TARGET = PIECEMAKER_SECONDS / 25


def photograph() -> bytes:
    """A gallery picture with a camera's grain, which is what makes photographs slow to compress."""
    pixels = np.array(load_image(gallery_asset("harbour")).resize((6000, 4000)), np.int16)
    pixels += np.random.default_rng().integers(-12, 13, pixels.shape, np.int16)
    file = io.BytesIO()
    Image.fromarray(pixels.clip(0, 255).astype(np.uint8)).save(file, "JPEG", quality=92)
    return file.getvalue()


def main() -> None:
    data = photograph()
    for name, options in {"separate": {}, "bevelled": {"bevel": True}, "atlas": {"atlas": True}}.items():
        picture = Picture(file=Asset(f"{name}.jpg", data))  # under a new name it is decoded afresh
        puzzle = generate(Design(size=(900, 600), grid=(40, 25), picture=picture, seed=secrets.randbelow(10**6)))
        with tempfile.TemporaryDirectory() as folder:
            seconds = timed(export_files, puzzle, [PieceImages(folder, **options)])
            megabytes = sum(path.stat().st_size for path in Path(folder).iterdir()) / 1e6
        remark = f"{PIECEMAKER_SECONDS / seconds:.0f} × piecemaker, {megabytes:.0f} MB"
        report(f"{puzzle.cut.piece_count:,} piece images, {name}", seconds, "s", TARGET, remark)


if __name__ == "__main__":
    main()
