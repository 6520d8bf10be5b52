"""How much of a picture's strong edges the seams follow, with and without steering."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from measuring import report
from steering_aids import SCENES, scene, share_followed, steered

from jigsawstudio.pictures.gallery import gallery_asset
from jigsawstudio.pipeline.generation import generate

MOST_RATIO = 0.333
"""On a picture with clear regions, following at least triples the share."""


def main():
    pictures = {name: scene(name) for name in SCENES} | {"koi (busy)": gallery_asset("koi")}
    print("450 × 300 mm, 100 pieces")
    for name, picture in pictures.items():
        for style in ("starfish", "maze", "voronoi"):
            plain = share_followed(generate(steered(picture, style), force=True))
            puzzle = generate(steered(picture, style, 1), force=True)
            following = share_followed(puzzle)
            remark = f"{following / plain:.1f} ×, {puzzle.cut.piece_count} pieces, {len(puzzle.faults)} faults"
            label = f"{name}, {style}: unsteered against steered, {plain:.0%} / {following:.0%}"
            report(label, plain / following, "", MOST_RATIO if name in SCENES else None, remark)


if __name__ == "__main__":
    main()
