"""Snowy peaks at sunset, mirrored in a lake, with lupins in front."""

from itertools import pairwise

import numpy as np
from brush import Brush, box, downward, faint, mix, oval, petal, smooth, under
from scenery import birds, glitter, meadow, pine, sun, tree

SHORE = 620


def jagged(brush, start, stop, roughness, halvings=5):
    points = np.array([start, stop], float)
    for _ in range(halvings):
        reach = np.linalg.norm(np.diff(points, axis=0), axis=1, keepdims=True) * roughness
        middles = (points[:-1] + points[1:]) / 2 + brush.any(-1, 1, (len(reach), 2)) * reach
        points = np.insert(points, np.arange(1, len(points)), middles, axis=0)
    return points


def peak(brush, x, top, width, haze):
    """Lit from the right."""
    summit, height = (x, top), SHORE - top
    west, east = (jagged(brush, summit, (x + side * width, SHORE), 0.085) for side in (-1, 1))
    body = [*west[::-1], *east]
    lit = [
        *jagged(brush, summit, (x - width * 0.1, SHORE), 0.2),
        (x + 2 * width, SHORE),
        (x + 2 * width, top - 50),
        (x, top - 50),
    ]
    snow_line = [
        (x + across * width, top + height * brush.any(*((0.42, 0.58) if tooth % 2 else (0.26, 0.38))))
        for tooth, across in enumerate(np.linspace(-0.7, 0.7, 22))
    ]
    snow = under(np.concatenate([jagged(brush, a, b, 0.16, 2) for a, b in pairwise(snow_line)]), top - 50)
    with brush.inside(body):
        brush.fill(body, downward(top, SHORE, "#45409a", "#2c3480"))
        brush.fill(snow, "#a9aef0")
        with brush.inside(lit):
            brush.fill(body, downward(top, SHORE, "#ff8a66", "#d9587e", "#7a4a9f"))
            brush.fill(snow, downward(top, top + height / 2, "#fffaf0", "#ffd0b8"))
        for _ in range(46):
            down = brush.any(0.08, 0.8)
            start = np.array([x + brush.any(-0.9, 0.9) * down * width, top + down * height])
            stop = start + np.array([np.sign(start[0] - x) * brush.any(0.3, 0.8), 1]) * height * brush.any(0.1, 0.26)
            gully = [*jagged(brush, start, stop, 0.12, 3), *jagged(brush, stop, start, 0.2, 2) - (6, 0)]
            brush.fill(gully, brush.pick((faint("#2a2470", 0.26), faint("#2a2470", 0.2), faint("#ffd8d0", 0.16))))
        brush.fill(
            body,
            downward(top, SHORE, faint("#f59aa0", haze), faint("#f59aa0", haze), faint("#f0a0b8", 0.45 + haze / 2)),
        )


def lupin(brush, x, y, height, colour):
    with brush.at(x, y, brush.any(-9, 9), height / 200):
        brush.line([(0, 0), (0, -190)], "#2f8f55", 3)
        for angle in range(-200, 21, 31):
            with brush.at(0, -30, angle):
                brush.fill(petal(42, 9, 0.6), brush.pick(("#2f8f55", "#57a84f")))
        for up in np.linspace(0, 1, 15):
            reach = 14 * (1 - up) ** 0.7 + 1
            for aside in (-1, 1, -0.4, 0.4):
                shade = mix(mix(colour, "#fff0e0", 0.55 * up**2 + brush.any(0, 0.2)), "#2a1458", 0.22 * -aside)
                brush.fill(oval(aside * reach, -70 - 130 * up - 3 * abs(aside), 6.4 - 3.6 * up, 5 - 2 * up), shade)


def cabin(brush, x, y):
    with brush.at(x, y):
        brush.fill([(-45, 0), (-45, -36), (-22, -62), (0, -36), (0, 0)], "#9c2430")
        brush.fill(box(0, -36, 62, 36), "#dc3b34")
        brush.fill(box(28, -74, 9, 20), "#5a4a70")
        brush.fill([(-24, -64), (44, -64), (69, -33), (0, -33)], "#2a2450")
        brush.line([(-49, -33), (-23, -63), (0, -34)], "#fff0e0", 2.5)
        for left in (-29, 10, 38):
            brush.fill(box(left - 1.5, -27.5, 16, 17), "#fff0e0")
            brush.fill(box(left, -26, 13, 14), "#ffc63a")


def paint():
    brush = Brush(1500, 1000, 8)
    brush.fill(box(0, 0, 1500, 1000), downward(0, 520, "#23307f", "#7045a5", "#e85f8f", "#ff9f58", "#ffe082"))
    for x, y, size in brush.any((0, 0, 0.5), (1500, 150, 1.7), (170, 3)):
        brush.dot(x, y, size, faint("white", 1 - y / 150))
    sun(brush, 1130, 355, 62, "#ffe58a")
    for x, y in brush.any((-200, 90), (1450, 380), (20, 2)):
        for _ in range(4):
            with brush.at(x + brush.any(-70, 70), y + brush.any(-14, 14), -3):
                brush.fill(
                    petal(brush.any(160, 380), brush.any(7, 20)), faint(mix("#e070b0", "#ffe9a8", (y - 90) / 260), 0.45)
                )
    for x, top, width, haze in (
        (1010, 370, 300, 0.5),
        (1290, 365, 300, 0.5),
        (90, 260, 400, 0.3),
        (1470, 275, 350, 0.2),
        (850, 235, 370, 0.1),
        (300, 215, 380, 0.1),
        (570, 95, 480, 0),
    ):
        peak(brush, x, top, width, haze)
    for heights, colour, size in (
        ((500, 545, 575, 590, 560, 520), "#4a55a0", 30),
        ((545, 580, 612, 614, 598, 560), "#1f5f78", 46),
    ):
        ridge = smooth(list(zip(np.linspace(-30, 1530, 6), heights, strict=True)), steps=44)
        brush.fill(under(ridge, SHORE), colour)
        for x, y in ridge:
            pine(brush, x, min(y + brush.any(4, 26), SHORE), size * brush.any(0.6, 1.2), colour)
    for x in (*brush.any(0, 430, 34), *brush.any(1020, 1500, 38)):
        tree(brush, x, SHORE, brush.any(15, 29), brush.pick(("#f59a2a", "#e0542f", "#f2c23a", "#2f8f6a")))
    cabin(brush, 1120, SHORE - 2)
    brush.fill(box(0, SHORE, 1500, 380), "#1478a8")
    brush.reflect(SHORE, 0.92, 7)
    brush.fill(box(0, SHORE, 1500, 380), downward(SHORE, 950, faint("#30a8f0", 0.14), faint("#2a50d8", 0.3)))
    brush.line([(0, SHORE), (1500, SHORE)], faint("#ffe8d0", 0.7), 1.6)
    glitter(brush, SHORE + 4, 930, 260, "#ffe8d8")
    with brush.at(880, 765):
        brush.fill(oval(0, 10, 78, 6), faint("#14205a", 0.35))
        for seat, coat in ((-28, "#ffc63a"), (26, "#fff0e0")):
            brush.line([(seat, -4), (seat + 2, -21)], coat, 12)
            brush.dot(seat + 3, -34, 5.5, "#4a2830")
            brush.line([(seat + 14, -26), (seat - 12, 14)], "#4a2830", 2)
        brush.fill(
            [*smooth([(-72, -13), (0, -3), (72, -13)]), *smooth([(72, -13), (55, 7), (0, 9), (-55, 7), (-72, -13)])],
            "#e8341f",
        )
    bank = smooth([(-30, 800), (220, 850), (520, 930), (900, 955), (1250, 900), (1530, 830)])
    brush.fill(under(bank, 1000), downward(800, 1000, "#1f7a58", "#0f3a40"))
    for x, height in ((215, 300), (130, 470), (25, 600), (1385, 330), (1475, 480)):
        pine(brush, x, np.interp(x, *bank.T) + 25, height, "#12554f")
    for drop in (35, 85, 135):
        for x in (*brush.any(0, 520, 15), *brush.any(1060, 1500, 13)):
            lupin(
                brush,
                x,
                np.interp(x, *bank.T) + drop + brush.any(0, 30),
                brush.any(90, 140) + drop / 2,
                brush.pick(("#8a4fe0", "#e8489a", "#4f6fe8")),
            )
    meadow(brush, 965, 1000, 190, (("#ffc72c", "#c9601a", 6), ("#fffaf0", "#f6b81e", 11), ("#ff7a2a", "#7a2a18", 5)))
    birds(brush, 1060, 190, 7, "#35205f")
    return brush
