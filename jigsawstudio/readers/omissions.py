"""What a file can hold that the readers leave out, and what the user is told of each."""

from enum import Enum


class Omission(Enum):
    """Each value names the feature and the fix. When nothing is left to use, the first that applies is the refusal."""

    TEXT = "live text is not read: convert it to paths (Inkscape: Object to Path; Illustrator: Create Outlines)"
    IMAGE = "a bitmap is not read: trace it (Inkscape: Path > Trace Bitmap; Illustrator: Image Trace)"
    PAPER_SPACE = "what is drawn in paper space is not read: move it to model space"
    LINK = "a link to something outside the file is not followed: unlink the clone or paste the shape in"
    BROKEN_LINK = "a link to something that is missing, or that refers to itself, is left out: unlink the clone"
    CLIPPED_IMAGE = "a bitmap is read as the shape that it is clipped to"
    PATTERN = "the lines of a pattern are not read, only the shape that it fills: convert the pattern to paths"
    SOFT_MASK = "fades, strokes and bitmaps in a mask are not applied: cut the shape with a path operation instead"
    FILTER = "a filter, such as a blur or a shadow, is not applied: draw what it adds as a shape"
    MARKER = "markers, such as arrowheads, are left out: convert them to paths (Inkscape: Stroke to Path)"
    WIDE_STROKE = "a wide stroke is read as its centre line: convert it to a path (Inkscape: Stroke to Path)"
    DOT = "a dot that is drawn as a line of no length is left out: draw it as a circle"
    DASHES = "a dashed line is read as unbroken: convert it to a path (Inkscape: Stroke to Path)"
    BLEND_MODE = "a blend mode is not applied: unite or subtract the shapes instead"
    FOREIGN_OBJECT = "embedded HTML is not read: convert it to paths"
    STYLE_SHEET = "a style sheet outside the file, or a CSS rule with a condition, is not applied: save it as plain SVG"
    STYLE_VALUE = "a colour, length, transform or clip path that is not understood is ignored: save it as plain SVG"
    COLOUR_SPACE = "a colour outside RGB, such as Lab, is read as paint even if it is white: save it in sRGB"
    DAMAGED_PATH = "a damaged path is read only as far as the damage: save it again"
    SOLID_MODEL = "regions, meshes and 3D solids are not read: explode them into lines"
    TRANSPARENCY = "a soft mask or a blend mode, if it has one, is not applied: flatten its transparency"
    CLIP_RULE = "a clipping path that overlaps itself is read by the even-odd rule: unite its parts"
    MANY_GRADIENTS = "some of its many gradients may be read as white: give them a plain colour"
    LATER_PAGES = "only the first page is read: save the page that you want by itself"

    @property
    def code(self) -> str:
        """The code of its note."""
        return self.name.lower()
