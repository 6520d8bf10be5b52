"""Koi among water lilies, from above."""

import numpy as np
from brush import Brush, box, faint, linear, mix, oval, petal, polar, radial, smooth
from scipy.interpolate import PchipInterpolator

GIRTH = ((0, 0.02, 0.07, 0.18, 0.32, 0.55, 0.8, 1), (0, 0.042, 0.08, 0.118, 0.128, 0.1, 0.05, 0.02))


def fin(brush, place, angle, length, width, colour):
    with brush.at(*place, angle):
        brush.fill(
            petal(length, width, 0.68), linear((0, 0), (length, 0), colour, faint(mix(colour, "white", 0.6), 0.55))
        )
        for ray in np.linspace(-0.36, 0.36, 7):
            brush.line([(0, 0), (length * (0.93 - abs(ray) * 0.45), width * ray)], faint("white", 0.4), length / 90)


def fish(brush, x, y, angle, length, bend, skin, patches):
    t = np.linspace(0, 1, 160) ** 1.3
    heading = bend * t**1.4
    spine = np.cumsum(polar(np.gradient(t) * 400, heading), axis=0)
    half = PchipInterpolator(*GIRTH)(t) * 400

    def spot(along, aside):
        index = np.searchsorted(t, along).clip(max=len(t) - 1)
        return spine[index] + polar(half[index] * aside, heading[index] + 90)

    def turn(along):
        return bend * along**1.4

    def flank(share):
        return np.concatenate([spot(t, share), spot(t, -share)[::-1]])

    for spread in (1.25, 1.1, 0.95):
        with brush.at(x + 16, y + 24, angle, length / 400):
            brush.fill(flank(spread), faint("#021a30", 0.16))
    with brush.at(x, y, angle, length / 400):
        for side in (-1, 1):
            fin(brush, spot(0.21, 0.8 * side), turn(0.21) + 52 * side, 105, 58, skin)
            fin(brush, spot(0.56, 0.8 * side), turn(0.56) + 35 * side, 62, 30, skin)
            fin(brush, spot(0.95, 0), bend * 1.2 + 21 * side, 150, 62, skin)
            brush.line(smooth([spot(0.02, side), (4, 27 * side), (16, 40 * side)]), skin, 1.5)
        fin(brush, spot(0.95, 0), bend * 1.2, 105, 55, skin)
        brush.fill(flank(1), skin)
        with brush.inside(flank(1)):
            for colour, size, places in patches:
                for along in places:
                    blot = polar(brush.any(0.65, 1.2, 11) * size * (1.1 - 0.45 * along), np.arange(11) * 360 / 11)
                    brush.fill(smooth(blot + spot(along, brush.any(-0.55, 0.55)), closed=True), colour)
            for row, along in enumerate(np.arange(0.2, 0.97, 0.024)):
                for aside in np.arange(-1 + row % 2 * 0.15, 1.1, 0.3):
                    scale = polar(8.5 * (1.15 - 0.6 * along), turn(along) + np.linspace(-75, 75, 9)) + spot(
                        along, aside
                    )
                    brush.line(scale, faint("#5a2410", 0.2), 1)
            for width in (34, 24, 15, 7):
                brush.line(flank(1), faint("#3a2050", 0.075), width)
        for share in (0.45, 0.3, 0.15):
            brush.fill(flank(share), faint("white", 0.07))
        brush.line(spot(np.linspace(0.32, 0.68, 30), 0), faint(mix(skin, "white", 0.5), 0.75), 3)
        for side in (-1, 1):
            brush.dot(*spot(0.075, 0.78 * side), 6, "#fff3d8")
            brush.dot(*spot(0.073, 0.82 * side), 4.2, "#14142a")
            brush.line(
                smooth([spot(0.13, 0.95 * side), spot(0.17, 0.7 * side), spot(0.175, 0.35 * side)]),
                faint("#5a2410", 0.3),
                1.5,
            )


def pad(brush, x, y, radius):
    angles = np.linspace(9, 351, 120) + brush.any(0, 360)
    shape = np.array([(0, 0), *polar(radius * (1 + 0.018 * np.sin(np.radians(angles * 9))), angles), (0, 0)])
    green = brush.pick(("#3f9f48", "#68b843", "#23875a", "#8fc63f"))
    with brush.at(x, y):
        for reach in (0.4, 0.7, 1):
            brush.fill(shape + np.array([12, 18]) * reach, faint("#021a30", 0.15))
        brush.fill(shape, radial((0, 0), radius, mix(green, "#f4f590", 0.55), green, mix(green, "#0a4a40", 0.25)))
        for angle in angles[4::8]:
            for fork in (-6, 6):
                vein = [(0, 0), polar(radius * 0.6, angle), polar(radius * 0.93, angle + fork)]
                brush.line(vein, faint("#eaffb0", 0.3), 1.3)
        brush.line(shape, mix(green, "#f0e878", 0.55), 2.2)
        for drop in polar(brush.any(0.3, 0.8, 3) * radius, brush.chance.choice(angles[10:-10], 3)):
            brush.dot(*drop, 4.5, radial(drop - 1.5, 6, "white", faint("#d8ffe8", 0.4), faint("#0a4a40", 0.5)))


def lily(brush, x, y, radius, colour):
    brush.dot(
        x + 8,
        y + 12,
        radius * 1.1,
        radial((x + 8, y + 12), radius * 1.1, *(faint("#021a30", s) for s in (0.7, 0.5, 0))),
    )
    for ring, (reach, count) in enumerate(((1, 12), (0.84, 12), (0.65, 10), (0.46, 8))):
        for angle in (np.arange(count) + ring / 2) * 360 / count:
            with brush.at(x, y, angle + brush.any(-3, 3), radius * reach):
                brush.fill(petal(1.03, 0.44, 0.6), faint("#601040", 0.22))
                brush.fill(
                    petal(1, 0.38, 0.6),
                    linear((0.2, 0), (1, 0), "#fffaf0", mix(colour, "white", 0.45 + 0.1 * ring), colour),
                )
                brush.line([(0.3, 0), (0.9, 0)], faint(colour, 0.4), 0.012)
    brush.dot(x, y, radius * 0.19, "#f59a1a")
    for seed in range(70):
        brush.dot(*np.add(polar(radius * 0.025 * seed**0.5, seed * 137.5), (x, y)), radius * 0.017, "#ffe45a")


def paint():
    brush = Brush(1500, 1000, 3)
    brush.fill(box(0, 0, 1500, 1000), radial((720, 480), 950, "#19a7b5", "#0c7596", "#0d4478", "#1a2458"))
    for x, y, size in brush.any((0, 0, 9), (1500, 1000, 30), (1100, 3)):
        with brush.at(x, y, brush.any(0, 180)):
            brush.fill(oval(2, 3, size, size * 0.72), faint("#04204a", 0.13))
            brush.fill(
                oval(0, 0, size, size * 0.7), faint(brush.pick(("#5fe0d0", "#1f6fc0", "#7f7fd8", "#2fb59a")), 0.15)
            )
    red, black, white, gold = "#e8341f", "#1c1a2e", "#fff6ea", "#ffb51f"
    fish(brush, 880, 165, 176, 520, -78, white, ((red, 47, (0.09, 0.33, 0.45, 0.72)), (black, 17, (0.27, 0.52, 0.63))))
    fish(brush, 640, 810, -4, 520, -80, "#ff7a1a", ((white, 40, (0.28, 0.62, 0.85)), (red, 34, (0.08, 0.45))))
    fish(brush, 680, 470, -20, 215, 70, gold, (("#fff0a0", 40, (0.1, 0.5)),))
    fish(brush, 1130, 340, -38, 290, 50, gold, (("#ff8a1a", 42, (0.1, 0.4, 0.7)),))
    fish(brush, 420, 690, 190, 290, 55, "#2a2840", ((red, 42, (0.08, 0.42, 0.8)), (white, 28, (0.26, 0.6))))
    fish(brush, 900, 925, 5, 215, -35, white, ((red, 30, (0.1,)), ("#ff7a1a", 40, (0.5, 0.7))))
    fish(brush, 570, 65, 178, 190, -30, red, ((white, 34, (0.35, 0.7)),))
    for x, y in ((905, 165), (612, 812), (660, 478), (1240, 540), (260, 380)):
        for ring in range(1, 7):
            brush.line(
                np.add(polar(14 * ring**1.25, np.linspace(0, 360, 120)), (x, y)),
                faint("#d8ffff", 0.42 - 0.058 * ring),
                2,
            )
    pads = (
        (70, 90, 135), (255, 215, 88), (55, 320, 92), (235, 25, 62), (1440, 60, 110), (1270, 55, 70), (1110, 90, 52),
        (1480, 480, 84), (1400, 880, 150), (1215, 935, 76), (1290, 690, 86), (1455, 660, 62), (90, 900, 140),
        (305, 940, 92), (265, 790, 58), (30, 705, 60), (480, 965, 52), (700, 20, 48), (1345, 500, 40),
    )  # fmt: skip
    for x, y, radius in pads:
        pad(brush, x, y, radius)
    for x, y, radius, colour in (
        (165, 190, 112, "#f0408c"), (1335, 800, 122, "#e8358a"), (195, 865, 92, "#9a5ae0"),
        (1350, 95, 70, "#ffb02a"), (1445, 560, 54, "#ff7fa8"), (400, 935, 48, "#ffb02a"),
    ):  # fmt: skip
        lily(brush, x, y, radius, colour)
    for x, y in brush.any((0, 0), (1500, 1000), (34, 2)):
        with brush.at(x, y, brush.any(0, 360)):
            brush.fill(petal(20, 11, 0.62), linear((0, 0), (20, 0), "#fff0f4", "#ff8fb8"))
    return brush
