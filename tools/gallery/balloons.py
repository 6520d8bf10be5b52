"""Hot-air balloons over patchwork fields at sunrise."""

from itertools import pairwise

import numpy as np
from brush import Brush, box, downward, faint, linear, mix, radial, smooth, under
from scenery import birds, cloud, cypress, meadow, sun, tree

FIELDS = ("#f2c043", "#8fc04c", "#4fa35a", "#e8933c", "#9a73c9", "#c5d454", "#2f8f62", "#e2604a")
_NECK = np.linspace(0, 1, 60)
# The envelope's half width and height from crown to mouth: a dome, then a taper.
_DOME = np.radians(np.linspace(0, 125, 100))
PROFILE = np.concatenate(
    [np.stack([np.sin(_DOME), -np.cos(_DOME)], 1), np.stack([0.819 - 0.62 * _NECK, 0.574 + 0.8 * _NECK], 1)[1:]]
)


def surface(longitude, latitude):
    """Points on an envelope seen from a little below; longitude runs from -1 to 1, latitude from 0 to 1."""
    half, y = (np.interp(latitude, np.linspace(0, 1, len(PROFILE)), axis) for axis in PROFILE.T)
    return np.stack([half * np.sin(longitude * np.pi / 2), y - 0.09 * half * np.cos(longitude * np.pi / 2)], -1)


def patch(west, east, north, south):
    """`north` and `south` each hold the latitudes at the west and the east end."""
    t = np.linspace(0, 1, 24)
    corners = np.array([(west, north[0]), (east, north[1]), (east, south[1]), (west, south[0]), (west, north[0])])
    return surface(*np.concatenate([a + t[:, None] * (b - a) for a, b in pairwise(corners)]).clip((-1, 0), 1).T)


def balloon(brush, x, y, radius, colours, pattern, haze=0.0):
    gores, whole = 12, np.concatenate([PROFILE, PROFILE[::-1] * (-1, 1)])
    with brush.at(x, y, brush.any(-3, 3), radius):
        for side in (-1, -0.35, 0.35, 1):
            brush.line([(0.19 * side, 1.37), (0.11 * side, 1.62)], "#4a2c2a", 0.009)
        brush.dot(0, 1.44, 0.12, radial((0, 1.44), 0.12, "#fffbd0", "#ffb02e", faint("#ff7030", 0)))
        for head, coat in ((-0.055, "#2b6cb0"), (0.05, "#e03a4e")):
            brush.dot(head, 1.62, 0.04, coat)
            brush.dot(head, 1.565, 0.024, "#8a5236")
        brush.fill(
            [(-0.125, 1.62), (0.125, 1.62), (0.1, 1.79), (-0.1, 1.79)],
            linear((-0.1, 0), (0.1, 0), "#6b3d22", "#c98a45"),
        )
        for level, width in ((1.62, 0.03), (1.68, 0.006), (1.73, 0.006)):
            brush.line([(-0.115, level), (0.115, level)], "#5a301c", width)
        brush.fill(whole, colours[0])
        for gore, (west, east) in enumerate(pairwise(np.linspace(-1, 1, gores + 1))):
            zigzag = np.array((0, 0.05) if gore % 2 else (0.05, 0)) * (pattern == "zigzag")
            for band, (north, south) in enumerate(pairwise(np.linspace(-0.08, 1, 13))):
                shade = {"gores": gore, "spiral": gore + band}.get(pattern, band)
                brush.fill(patch(west, east, north + zigzag, south + zigzag + 0.004), colours[shade % len(colours)])
            brush.fill(patch(west, west + 0.05, (0, 0), (1, 1)), faint("#301040", 0.08))
            brush.line(surface(np.full(60, west), np.linspace(0, 1, 60)), faint("#301040", 0.3), 0.005)
        brush.fill(patch(-1, 1, (0.94, 0.94), (1, 1)), "#3a2452")
        shading = (faint("#fff6d0", 0.42), faint("#fff6d0", 0.03), faint("#2a1458", 0.14), faint("#2a1458", 0.6))
        brush.fill(whole, radial((0.4, -0.35), 1.75, *shading))
        brush.fill(whole, faint("#ffd9c0", haze))


def hill(brush, heights, depth, haze):
    ridge = smooth(list(zip(np.linspace(-60, 1560, len(heights)), heights, strict=True)), steps=40)
    brush.fill(under(ridge, 1000), mix("#4fa35a", "#f3c1b0", haze))

    def across(x):
        foot = np.array([x, np.interp(x, *ridge.T)])
        return smooth(
            [
                foot,
                foot + np.array([(x - 800) * 0.1 + 50, depth * 0.4]),
                foot + np.array([(x - 800) * 0.25 + 60, depth * 1.6]),
            ]
        )

    hedges = np.cumsum(brush.any(0.8, 1.6, 30) * depth) - 300
    with brush.inside(under(ridge, 1000)):
        for number, (left, right) in enumerate(pairwise(hedges)):
            colour = mix(FIELDS[(3 * number + depth) % len(FIELDS)], "#f3c1b0", haze)
            top = np.interp(left, *ridge.T)
            field = [(left, 0), *across(left), *across(right)[::-1], (right, 0)]
            brush.fill(field, downward(top, top + depth, mix(colour, "#fff0b0", 0.2), mix(colour, "#203a50", 0.2)))
            for furrow in np.linspace(left, right, brush.pick((0, 9, 14))):
                brush.line(across(furrow), faint("#402850", 0.16), depth / 40)
    for hedge in hedges[hedges < 1600]:
        for x, y in across(hedge)[: brush.pick((8, 16, 22)) : 2]:
            green = mix(brush.pick(("#1f6f4f", "#3a8a48")), "#c9a5b5", haze)
            brush.pick((tree, tree, cypress))(brush, x, y + 2, depth * brush.any(0.1, 0.2), green)
    for x in brush.any(50, 400, 3) + np.array([0, 500, 1000]):
        with brush.at(x, np.interp(x, *ridge.T) + depth * 0.2, 0, depth / 130):
            brush.fill(box(-20, -18, 26, 18), "#f3d9c4")
            brush.fill([(6, 0), (6, -18), (15, -29), (24, -18), (24, 0)], "#fff6e6")
            brush.fill([(-23, -17), (-13, -30), (15, -30), (6, -17)], "#c9412f")
            for window in (-15, -5, 12):
                brush.fill(box(window, -13, 5, 7), "#3b3560")


def paint():
    brush = Brush(1500, 1000, 4)
    brush.fill(box(0, 0, 1500, 1000), downward(0, 680, "#1f5fae", "#3f9bd4", "#9bd3dd", "#ffd9a8", "#ff9f7a"))
    sun(brush, 930, 600, 58, "#ffe9a0")
    for x, y, width in (
        (110, 150, 330),
        (760, 130, 260),
        (1400, 110, 300),
        (640, 470, 330),
        (1330, 520, 360),
        (90, 540, 300),
    ):
        cloud(brush, x, y, width, "#fffaf0", mix("#a9c8ee", "#ffb59a", y / 500))
    for level, colour in ((610, "#d796b4"), (650, "#a582bd")):
        peaks = [
            (x, level + brush.any(-45, 15) + 45 * np.exp(-(((x - 930) / 160) ** 2))) for x in range(-50, 1650, 100)
        ]
        brush.fill(under(smooth(peaks), 1000), downward(level - 50, level + 90, colour, "#f6c0b0"))
    hill(brush, (690, 665, 700, 715, 680, 700), 71, 0.42)
    hill(brush, (715, 770, 745, 780, 770, 715), 110, 0.18)
    hill(brush, (850, 800, 835, 875, 830, 815), 165, 0)
    meadow(
        brush,
        955,
        1000,
        300,
        (("#ee3b34", "#2a1830", 5), ("#fffaf0", "#f6b81e", 11), ("#ffc72c", "#8a4518", 9), ("#5b7fe8", "#26306e", 7)),
    )
    birds(brush, 700, 345, 7, "#2a3566")
    rainbow = ("#e8323f", "#f7802a", "#ffce38", "#4cb860", "#1fa3c9", "#5352b8", "#b5409c")
    balloon(brush, 790, 520, 30, ("#e8323f", "#fff3dc"), "gores", 0.3)
    balloon(brush, 1060, 545, 22, ("#1fa3c9", "#ffce38"), "bands", 0.35)
    balloon(brush, 590, 590, 36, ("#7a3fa8", "#ffce38", "#f7802a"), "zigzag", 0.2)
    balloon(brush, 90, 400, 62, ("#12a08c", "#fff3dc", "#ffce38", "#fff3dc"), "gores", 0.08)
    balloon(brush, 1390, 520, 70, ("#e0407f", "#ffd9e2", "#7a3fa8"), "bands", 0.05)
    balloon(brush, 850, 215, 88, ("#ffce38", "#f7802a", "#e8323f", "#f7802a"), "gores")
    balloon(brush, 1170, 235, 148, ("#173f8f", "#1fa3c9", "#fff3dc", "#f0524a", "#ffce38", "#12a08c"), "spiral")
    balloon(brush, 385, 250, 200, rainbow, "zigzag")
    return brush
