"""Remake the welcome puzzle, the templates' pictures and the README's row: python tools/make_showcase.py"""

import io
import tempfile
from pathlib import Path

import numpy as np
import shapely
from msgspec.structs import replace
from PIL import Image, ImageDraw, ImageOps

import jigsawstudio as js
from jigsawstudio.pictures.gallery import gallery_asset
from jigsawstudio.regions.whimsies.motifs import motif_of
from jigsawstudio.storage.archive import save_puzzle
from jigsawstudio.writers.png import png_bytes

ROOT = Path(__file__).parent.parent
RESOURCES = ROOT / "jigsawstudio" / "resources"
THUMBNAIL = (336, 224)
ROW, ROW_PICTURE = ("premium", "mosaic", "shaped-animal", "childs-tray"), (600, 420)
MOSAIC = js.Design(style="victorian", size=(300.0, 210.0), pieces=110, packing=js.Packing(30, "woodland", 0.48))
GUESTS = "Ada Ben Cleo Dev Eva Finn Gus Hana Ivo June Kai Lena Milo Nora Omar Pia Quin Rosa Sam Tess"
ANIMAL, ANIMAL_PIXELS, ANIMAL_SHARE = "rabbit", 1600, 0.9
THEMES = {"premium": "sea, garden", "shaped-animal": "woodland, birds"}
WELCOME_FIGURES = ("dove", "butterfly", "hummingbird", "rabbit", "squirrel", "fox")


def find_picture(name: str) -> Path:
    return RESOURCES / "pictures" / f"{name}.jpg"


def make_welcome_puzzle() -> js.Puzzle:
    """It asks for no size, so it takes the proportions of the user's first photo, and grows for a high count."""
    design = js.Design(
        style="victorian",
        pieces=100,
        outline=js.Outline(edge="wavy"),
        whimsies=tuple(js.Whimsy(name=name, theme="") for name in WELCOME_FIGURES),
        packing=js.Packing(upright=True),
        picture=js.Picture(file=gallery_asset("balloons")),
    )
    made = js.generate(design)
    return made.with_design(made.design.but(packing=js.Packing()))  # the user's own figures may turn, as usual


def paint_animal(path: Path) -> Path:
    """A figure of the library, filled with a pattern, on a plain ground."""
    contour = shapely.get_coordinates(motif_of(js.Whimsy(name=ANIMAL)).polygon.exterior)
    size = (ANIMAL_PIXELS, ANIMAL_PIXELS)
    mask = Image.new("L", size)
    ImageDraw.Draw(mask).polygon(np.ravel((ANIMAL_SHARE * contour + 0.5) * ANIMAL_PIXELS).tolist(), 255)
    pattern = ImageOps.fit(Image.open(find_picture("mandala")), size)
    Image.composite(pattern, Image.new("RGB", size, "white"), mask).save(path, quality=92)
    return path


def list_orders(scratch: Path) -> list[js.Order]:
    """One for each built-in template, and named after it."""
    return [
        js.Order("photo-gift", find_picture("mountains")),
        js.Order("premium", find_picture("koi"), "Ada"),
        js.Order("shaped-animal", paint_animal(scratch / "animal.jpg")),
        js.Order("childs-tray", find_picture("balloons"), "Milo"),
        js.Order("name-puzzle", text="EMMA"),
        js.Order("guest-book", text=GUESTS.replace(" ", "\n")),
    ]


def make_puzzle(order: js.Order) -> js.Puzzle:
    template = js.find_template(order.name)
    packing = replace(template.design.packing, theme=THEMES.get(order.name, ""))
    return js.make_order(template.with_design(template.design.but(packing=packing)), order)


def draw_shop_picture(puzzle: js.Puzzle) -> Image.Image:
    return Image.open(io.BytesIO(png_bytes(puzzle)))


def pad(picture: Image.Image, size: tuple[int, int]) -> Image.Image:
    """The whole picture in this size, with its table drawn out to the sides."""
    fitted = np.asarray(ImageOps.contain(picture, size, Image.Resampling.LANCZOS))
    spare = np.subtract(size[::-1], fitted.shape[:2])
    return Image.fromarray(np.pad(fitted, [*zip(spare // 2, spare - spare // 2, strict=True), (0, 0)], "edge"))


def main() -> None:
    save_puzzle(make_welcome_puzzle(), RESOURCES / "welcome.jigsaw")
    with tempfile.TemporaryDirectory() as scratch:
        pictures = {order.name: draw_shop_picture(make_puzzle(order)) for order in list_orders(Path(scratch))}
    for name, picture in pictures.items():
        pad(picture, THUMBNAIL).save(RESOURCES / "templates" / f"{name}.jpg", quality=88)
    pictures["mosaic"] = draw_shop_picture(js.generate(MOSAIC))
    row = np.hstack([np.asarray(pad(pictures[name], ROW_PICTURE)) for name in ROW])
    Image.fromarray(row).save(ROOT / "docs" / "images" / "puzzles.jpg", quality=88)


if __name__ == "__main__":
    main()
