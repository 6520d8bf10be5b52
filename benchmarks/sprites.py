"""Piece images from a 24-megapixel photograph at full size, decoding and writing included."""

import io
import tempfile
import time

import numpy as np
from PIL import Image

from jigsawstudio.export.sprites import write_sprites
from jigsawstudio.model.asset import Asset
from jigsawstudio.model.design import Design
from jigsawstudio.model.picture import Picture
from jigsawstudio.pictures.gallery import gallery_asset
from jigsawstudio.pictures.loading import load_image
from jigsawstudio.pipeline.generation import generate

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
        puzzle = generate(Design(size=(900.0, 600.0), grid=(40, 25), picture=picture, seed=time.time_ns() % 10**6))
        with tempfile.TemporaryDirectory() as folder:
            start, cpu = time.perf_counter(), time.process_time()
            paths = write_sprites(puzzle, folder, **options)
            seconds, cpu = time.perf_counter() - start, time.process_time() - cpu
            megabytes = sum(path.stat().st_size for path in paths) / 1e6
        print(
            f"{puzzle.cut.piece_count:,} pieces, {name:9} {seconds:5.2f} s (target {TARGET:.1f} s)  "
            f"{PIECEMAKER_SECONDS / seconds:3.0f} × piecemaker  {cpu:5.2f} s of CPU  {megabytes:.0f} MB"
        )


if __name__ == "__main__":
    main()
