"""Finding faces and subjects in photos of 12 megapixels, from the file's bytes."""

import io
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from measuring import report, timed
from photo_aids import cat, portrait
from PIL import Image

from jigsawstudio import Asset, CutOut, Design, Guides, Picture
from jigsawstudio.pictures.network.weights import find_weights
from jigsawstudio.pipeline.photos import study_photo

MOST_FOR_FACES = 0.75
"""A quarter of what each of 20 orders may take, on two cores in 30 s."""


def time_study(drawn, **asked):
    file = io.BytesIO()
    Image.open(io.BytesIO(drawn.data)).resize((4242, 2828)).save(file, "JPEG", quality=92)
    return timed(study_photo, Design(picture=Picture(file=Asset(drawn.name, file.getvalue())), **asked))


def main():
    faces = Guides(keep_faces=True)
    time_study(portrait(()), guides=faces)  # loads OpenCV
    report("find the face of a portrait", time_study(portrait(), guides=faces), "s", MOST_FOR_FACES)
    report("search a busy picture for faces", time_study(cat(None), guides=faces), "s", MOST_FOR_FACES)
    report("cut out on a plain ground", time_study(cat(), cut_out=CutOut()), "s")
    if find_weights():
        report("cut out of a scene, with the model", time_study(cat(None, "#c97a3a"), cut_out=CutOut()), "s")


if __name__ == "__main__":
    main()
