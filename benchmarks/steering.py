"""How much of a picture's strong edges the seams follow, with and without steering."""

import sys
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from steering_aids import SCENES, scene, share_followed, steered

from jigsawstudio.pictures.gallery import gallery_asset
from jigsawstudio.pipeline.generation import generate

TARGET = 3


def main():
    pictures = {name: scene(name) for name in SCENES} | {"koi (busy)": gallery_asset("koi")}
    print(f"450 x 300 mm, 100 pieces. Target on pictures with clear regions: {TARGET} x, no fault, 90 to 110 pieces.")
    for name, picture in pictures.items():
        for style in ("starfish", "maze", "voronoi"):
            plain = share_followed(generate(steered(picture, style), force=True))
            start = time.perf_counter()
            puzzle = generate(steered(picture, style, 1), force=True)
            seconds, following = time.perf_counter() - start, share_followed(puzzle)
            print(
                f"{name:11} {style:9} {plain:4.0%} -> {following:4.0%}  {following / plain:4.1f} x  "
                f"{puzzle.cut.piece_count} pieces  {len(puzzle.faults)} faults  {seconds:.2f} s"
            )


if __name__ == "__main__":
    main()
