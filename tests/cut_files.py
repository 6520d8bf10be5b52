"""Cut files as another program might write them: four pieces in 80 × 80 mm, sound or with one planted fault."""

OUTLINE = "M0 0 H80 V80 H0 Z"
TOP = "M40 0 V17 C46 10 50 16 50 20 S46 30 40 23 V40"
BOTTOM = "M40 40 V57 C34 50 30 56 30 60 S34 70 40 63 V80"
LEFT = "M0 40 H17 C10 34 16 30 20 30 S30 34 23 40 H40"
RIGHT = "M40 40 H57 C50 46 56 50 60 50 S70 46 63 40 H80"
SOUND = (TOP, BOTTOM, LEFT, RIGHT, OUTLINE)

FAULTY = {
    "loose end": ((40, 0.5), (TOP.replace("M40 0", "M40 0.5"), *SOUND[1:])),
    "double cut": ((60, 50), (*SOUND, RIGHT)),
    "thin neck": ((40, 20), (TOP.replace("V17", "V19.5").replace("40 23", "40 20.5"), *SOUND[1:])),
    "spike": ((6, 54), (TOP, BOTTOM, LEFT.replace("H17", "H5 L6 54 L7 40 H17"), RIGHT, OUTLINE)),
    "sliver": ((78, 78), (*SOUND, "M74 80 L80 74")),
    "crossing": ((41, 5), (TOP.replace("V17", "V3 C45 9 45 1 40 7 V17"), *SOUND[1:])),
    "unlocked": ((20, 20), ("M40 0 V40", BOTTOM, "M0 40 H40", RIGHT, OUTLINE)),
}
"""For each kind of fault: about where it is, and the paths."""


def svg_of(paths, extra="", size="80mm"):
    lines = "".join(f'<path d="{path}"/>' for path in paths)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{size}" height="{size}" viewBox="0 0 80 80">'
        f'<g fill="none" stroke="red" stroke-width="0.1">{lines}{extra}</g></svg>'
    )


def write_svg(folder, paths=SOUND, **options):
    path = folder / "cut.svg"
    path.write_text(svg_of(paths, **options))
    return path
