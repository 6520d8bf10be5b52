"""A fishing village on a cliff, with its lighthouse and boats."""

import numpy as np
from brush import Brush, arch, box, downward, faint, linear, mix, smooth, under
from scenery import birds, cloud, cypress, glitter, sun, tree

WALLS = ("#f0563f", "#ffc43d", "#f78fa7", "#36b5b0", "#ff9440", "#fff0d2", "#5b8fe0", "#d63c5e", "#a7cf62", "#b68ad8")
SHUTTERS = ("#1d6b5a", "#20508f", "#7a2e3a")
SHORE = 735


def window(brush, x, y, shutter):
    brush.fill(box(x - 6.5, y - 1.5, 13, 21), "#fff8ea")
    brush.fill(box(x - 5, y, 10, 18), brush.pick(("#26335e", "#26335e", "#3f6aa0", "#ffdf80")))
    brush.line([(x, y), (x, y + 18), (x, y + 7), (x - 5, y + 7), (x + 5, y + 7)], "#fff8ea", 0.9)
    for side in (-11.5, 6.5):
        brush.fill(box(x + side, y - 1, 5, 20), shutter)
    extra = brush.any()
    if extra < 0.3:
        for colour in ("#2f8f4a",) * 6 + ("#ff3560", "#ffe0ec") * 3:
            brush.dot(x + brush.any(-8, 8), y + brush.any(17, 23), 2.3, colour)
    elif extra < 0.5:
        for rail in np.linspace(-12, 12, 8):
            brush.line([(x - 12, y + 12), (x + rail, y + 12), (x + rail, y + 21), (x + 12, y + 21)], "#33284a", 0.8)


def house(brush, left, bottom, bays, storeys, colour, shop):
    width, top = 31 * bays + 8, bottom - 35 * storeys - 12
    brush.fill(box(left - 14, top, 15, bottom - top), mix(colour, "#3a2466", 0.42))
    brush.fill(
        box(left, top, width, bottom - top),
        downward(top, bottom, mix(colour, "white", 0.12), mix(colour, "#5a2a66", 0.14)),
    )
    brush.fill(box(left, top, width, 5), faint("#3a2466", 0.3))
    tiles = brush.pick(("#c8482c", "#a8392f", "#dd6a35", "#4a5480"))
    brush.fill(box(left + width * 0.7, top - 27, 7, 20), mix(colour, "white", 0.4))
    roof = [(left - 18, top + 1), (left - 2, top - 19), (left + width - 10, top - 19), (left + width + 5, top + 1)]
    brush.fill(roof, tiles)
    with brush.inside(roof):
        for x in np.arange(left - 20, left + width + 10, 5):
            brush.line([(x, top + 1), (x + (left + width / 2 - x) * 0.22, top - 19)], faint("#40101a", 0.3), 1.1)
    shutter = brush.pick(SHUTTERS)
    for storey in range(storeys - shop):
        for bay in range(bays):
            window(brush, left + 19.5 + 31 * bay, top + 13 + 35 * storey, shutter)
    if shop:
        for bay in range(bays):
            brush.fill(arch(left + 19.5 + 31 * bay, bottom, 19, 29), brush.pick(("#33284a", shutter, "#ffd873")))
        cloth = brush.pick(("#e0303f", "#1766b8", "#0f9078"))
        for stripe, x in enumerate(np.arange(left + 2, left + width - 6, 7)):
            brush.fill(np.array(arch(x + 3.5, 0, 7, 15)) * (1, -1) + (0, bottom - 38), "white" if stripe % 2 else cloth)


def tower(brush, x, bottom):
    with brush.at(x, bottom):
        brush.fill(box(-26, -170, 52, 170), linear((-26, 0), (26, 0), "#d9ab8a", "#fff0d2", "#fff0d2"))
        brush.fill(
            smooth([(-26, -170), (-21, -200), (0, -226), (21, -200), (26, -170)]),
            linear((-26, 0), (26, 0), "#126a78", "#3cc9b8"),
        )
        brush.line([(0, -226), (0, -244)], "#e8a820", 2.5)
        for level in (-170, -122):
            brush.line([(-28, level), (28, level)], "#d98f5f", 5)
        for side in (-10, 10):
            brush.fill(arch(side, -129, 13, 31), "#33284a")
        brush.dot(0, -96, 16, "#20508f")
        brush.dot(0, -96, 13, "white")
        brush.line([(0, -106), (0, -96), (7, -93)], "#33284a", 1.8)


def rocks(brush, left, right, count, rise):
    for x in brush.any(left, right, count):
        size = brush.any(16, 34)
        with brush.at(x, SHORE - rise * brush.any() * np.sin(np.pi * (x - left) / (right - left)), 0, size):
            brush.fill(
                [(-1.3, 1.6), (-0.9, -0.5), (0, -1), (0.9, -0.4), (1.3, 1.6)], brush.pick(("#574a78", "#6b5680"))
            )
            brush.fill([(0, -1), (0.9, -0.4), (1.3, 1.6), (0.2, 0.3)], brush.pick(("#c99783", "#a87f84")))


def lighthouse(brush, x, bottom):
    with brush.at(x, bottom):
        for band in range(5):
            low, high = 36 - 2.8 * band, 36 - 2.8 * (band + 1)
            colour = "#fffaf0" if band % 2 else "#e5323c"
            shading = linear((-low, 0), (low, 0), mix(colour, "#3a2466", 0.45), colour, colour)
            brush.fill(
                [(-low, -44 * band), (low, -44 * band), (high, -44 * band - 44.5), (-high, -44 * band - 44.5)], shading
            )
            brush.fill(arch(4, -44 * band - 13, 9, 17), "#26335e")
        brush.fill(box(-16, -256, 32, 34), "#ffe27a")
        for rail in np.linspace(-29, 29, 9):
            brush.line([(-29, -236), (rail, -236), (rail, -222), (29, -222)], "#26335e", 1.5)
        brush.fill(box(-31, -224, 62, 6), "#26335e")
        brush.fill([(-22, -255), (0, -279), (22, -255)], "#e5323c")


def boat(brush, x, y, scale, hull, sails=()):
    def afloat():
        shape = [*smooth([(-70, -20), (0, -16), (80, -28)]), *smooth([(80, -28), (68, -9), (54, 2)]), (-60, 2)]
        if sails:
            main = [*smooth([(2, -190), (-38, -110), (-66, -36)]), (2, -32)]
            brush.fill(main, linear((-60, 0), (5, 0), sails[0], sails[0], mix(sails[0], "#3a2466", 0.2)))
            with brush.inside(main):
                for level in (-70, -92):
                    brush.line([(-80, level), (10, level + 5)], sails[1], 11)
            brush.fill(
                [*smooth([(8, -176), (52, -105), (77, -33)]), *smooth([(77, -33), (45, -40), (13, -33)])], sails[1]
            )
            brush.line([(5, -16), (5, -204)], "#5a3428", 3)
            brush.fill([(5, -204), (-20, -198), (5, -192)], "#e5323c")
        else:
            brush.fill(box(-40, -52, 48, 38), "#fffaf0")
            brush.line([(-43, -53), (12, -53)], hull, 5)
            for pane in (-34, -21, -8):
                brush.fill(box(pane, -45, 10, 12), "#20508f")
            brush.line([(30, -18), (30, -84), (30, -78), (76, -29)], "#5a3428", 1.8)
        brush.fill(shape, downward(-25, 4, hull, hull, mix(hull, "#1a1440", 0.45)))
        brush.line(smooth([(-70, -20), (0, -16), (80, -28)]), "#fffaf0", 4)

    with brush.at(x, y, 0, (scale, -0.55 * scale)):
        brush.painter.setOpacity(0.22)
        afloat()
    with brush.at(x, y, 0, scale):
        afloat()
        brush.line(smooth([(-85, 3), (-40, 1), (10, 4), (75, 1)]), faint("white", 0.8), 2)


def paint():
    brush = Brush(1500, 1000, 11)
    brush.fill(box(0, 0, 1500, 1000), downward(0, SHORE, "#1c7fd0", "#55b9e8", "#b5e6ec", "#ffe9c0"))
    sun(brush, 1290, 170, 52, "#fff2b0")
    for x, y, width in ((760, 150, 340), (1060, 350, 300), (1450, 400, 280), (1130, 570, 200), (120, 70, 260)):
        cloud(brush, x, y, width, "white", "#b4d3f2")
    brush.fill(
        under(smooth([(800, 600), (1000, 640), (1130, 670), (1260, 690), (1400, 655), (1520, 680)]), SHORE), "#86a9d8"
    )
    slope = smooth([(-30, 120), (200, 105), (420, 185), (640, 300), (850, 460), (1010, 640), (1070, SHORE)])
    brush.fill(under(slope, SHORE), downward(100, SHORE, "#7fbf4d", "#237a55"))
    for drop in (6, 45, 90):
        for x, y in slope[:-6:2]:
            plant, size = brush.pick(((tree, 30), (tree, 24), (cypress, 75)))
            plant(brush, x - drop / 2, y + drop + brush.any(0, 15), size, brush.pick(("#1f7a4f", "#3f9a48", "#175f4a")))
    tower(brush, 300, 300)
    for row, bottom in enumerate(range(300, SHORE, 83)):
        front, left = bottom + 83 > SHORE, brush.any(-40, 0)
        while left < np.interp(bottom - 75, slope[12:, 1], slope[12:, 0]) - 85:
            bays = brush.pick((2, 2, 3))
            colour = WALLS[int(left / 83 + 1 + 3 * row) % len(WALLS)]
            house(
                brush,
                left,
                bottom + (0 if front else brush.any(0, 24)),
                bays,
                brush.pick((3, 3, 4) if row > 4 else (2, 3, 3)),
                colour,
                front,
            )
            left += 31 * bays + 22
            if not front and brush.any() < 0.35:
                tree(brush, left, bottom - 5, 36, brush.pick(("#2f8f4a", "#e8489a", "#2f8f4a")))
                left += 22
    rocks(brush, 1200, 1480, 45, 50)
    lighthouse(brush, 1345, 690)
    rocks(brush, 1220, 1470, 26, 26)
    rocks(brush, 960, 1110, 22, 45)
    brush.fill(box(0, 714, 1000, 22), "#e2bd96")
    for x in range(25, 1000, 50):
        brush.fill(arch(x, SHORE + 1, 28, 16), "#574a78")
    brush.fill(box(0, SHORE, 1500, 265), downward(SHORE, 1000, "#19b5c4", "#0b7fb8", "#0a4c9a"))
    brush.reflect(SHORE, 0.42, 9)
    brush.fill(box(0, SHORE, 1500, 265), downward(SHORE, 1000, faint("#10b0c8", 0.1), faint("#0a50b0", 0.6)))
    glitter(brush, SHORE + 4, 1000, 520, "#d8fbff")
    boat(brush, 1160, 765, 0.5, "#20508f", ("#fffaf0", "#ff9440"))
    boat(brush, 420, 790, 0.6, "#ffc43d")
    boat(brush, 760, 805, 0.65, "#0f9078")
    boat(brush, 170, 900, 1.15, "#e5323c")
    boat(brush, 560, 950, 1.0, "#ff9440")
    boat(brush, 1390, 880, 0.8, "#ffc43d", ("#fffaf0", "#12a8a0"))
    boat(brush, 1050, 940, 1.5, "#173a7a", ("#fffaf0", "#e5323c"))
    birds(brush, 1000, 180, 6, "white")
    birds(brush, 1180, 450, 4, "#35508a")
    return brush
