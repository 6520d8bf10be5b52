"""The built-in templates."""

from dataclasses import dataclass

from jigsawstudio.model.cut_out import CutOut
from jigsawstudio.model.design import Design
from jigsawstudio.model.engraving import Engraving
from jigsawstudio.model.guides import Guides
from jigsawstudio.model.machine import Machine
from jigsawstudio.model.outline import Outline
from jigsawstudio.model.packing import Packing
from jigsawstudio.model.tray import USUAL_NOTCH, Tray


@dataclass(frozen=True)
class Preset:
    """`asks_for` says what an order's text becomes. An engraving with no text marks where that text goes."""

    title: str
    summary: str
    asks_for: str
    design: Design


_NAME_PIECE = "A name or a date, which becomes a piece"
_KEEP_FACES = Guides(keep_faces=True)

PRESETS = {
    "photo-gift": Preset(
        "Photo gift",
        "A photo in 120 classic pieces, with no seam across a face.",
        _NAME_PIECE,
        Design(size=(300.0, 200.0), pieces=120, exact=True, outline=Outline(corner_radius=4.0), guides=_KEEP_FACES),
    ),
    "premium": Preset(
        "Premium with whimsies",
        "Exactly 250 pieces that look cut by hand, 25 of them figures, with a wavy edge.",
        _NAME_PIECE,
        Design(
            style="victorian",
            size=(360.0, 250.0),
            pieces=250,
            outline=Outline(edge="wavy"),
            packing=Packing(count=25),
            guides=_KEEP_FACES,
        ),
    ),
    "shaped-animal": Preset(
        "Shaped animal",
        "Cut around the photo's subject, and filled with a mosaic of figures.",
        _NAME_PIECE,
        Design(
            style="victorian",
            size=450.0,
            pieces=130,
            cut_out=CutOut(),
            packing=Packing(count=30, cover=0.4),
            guides=_KEEP_FACES,
        ),
    ),
    "childs-tray": Preset(
        "Child's tray",
        "Twelve large pieces in a frame on a base, with a finger notch. It is not a certified toy.",
        "Words to engrave on the frame",
        Design(
            size=(240.0, 180.0),
            grid=(4, 3),
            outline=Outline(frame=20.0, frame_shape="rounded", corner_radius=8.0),
            tray=Tray(notch=USUAL_NOTCH, small_parts=True),
            engravings=(Engraving(on="frame", side="front"),),
            machine=Machine(base=True, base_lines=True),
        ),
    ),
    "name-puzzle": Preset(
        "Name puzzle",
        "A board with one piece to a letter, on a base. It is not a certified toy.",
        "The child's name",
        Design(
            size=(900.0, 70.0),
            outline=Outline(
                shape="text", text="EMMA", weight=0.3, spacing=0.5, frame=18.0, frame_shape="rounded", whole_parts=True
            ),
            tray=Tray(small_parts=True),
            machine=Machine(base=True),
        ),
    ),
    "guest-book": Preset(
        "Guest book",
        "A piece for each guest, with the name engraved on it. Without names, 80 blank pieces to sign.",
        "The guests' names, one to a line",
        Design(size=(500.0, 400.0), pieces=80, exact=True, engravings=(Engraving(on="each"),)),
    ),
}


def title_of(name: str) -> str:
    """What a template is called on screen. One of the user's own is called by its name."""
    return PRESETS[name].title if name in PRESETS else name
