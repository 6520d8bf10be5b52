"""What several of the pictures have in common."""

import numpy as np
from brush import box, downward, faint, mix, oval, petal, polar, radial, smooth


def sun(brush, x, y, radius, colour):
    brush.dot(x, y, radius * 6, radial((x, y), radius * 6, *(faint(colour, share) for share in (0.8, 0.35, 0.1, 0))))
    for ring in (3.0, 2.2, 1.5):
        brush.dot(x, y, radius * ring, faint(colour, 0.14))
    brush.dot(x, y, radius, mix(colour, "white", 0.6))


def cloud(brush, x, y, width, light, shade):
    height = width * 0.3
    with brush.inside(box(x - width, y - width, 2 * width, width)):
        for lift, colours in ((1, (light, shade)), (0.55, (light, mix(light, shade, 0.6)))):
            paint = downward(y - height * lift, y, *colours)
            for along in np.linspace(-1, 1, 9):
                radius = height * (0.14 + 0.42 * lift * (1 - abs(along))) * brush.any(0.8, 1.2)
                brush.dot(x + along * width * 0.45, y - radius * 0.8 * (1 - abs(along) ** 2), radius, paint)


def birds(brush, x, y, count, colour):
    for along in np.linspace(-90, 90, count):
        with brush.at(x + along, y + brush.any(-40, 40), brush.any(-20, 20), brush.any(0.6, 1.2)):
            for side in (-1, 1):
                brush.line(smooth([(0, 0), (6 * side, -6), (15 * side, -5)]), colour, 2)


def pine(brush, x, y, height, colour):
    brush.fill(box(x - height * 0.015, y - height * 0.2, height * 0.03, height * 0.22), mix(colour, "#20101c", 0.5))
    for tier in np.linspace(1, 0.14, 8):
        bottom, reach = y - height * (1 - 0.88 * tier), height * 0.2 * tier * brush.any(0.88, 1.1)
        top = (x, max(bottom - height * 0.26, y - height))
        for side, paint in ((-1.0, mix(colour, "#0b1030", 0.18 * tier)), (1.0, mix(colour, "#e8e08a", 0.16))):
            edge = smooth(
                [top, (x + side * reach * 0.45, bottom - height * 0.075), (x + side * reach, bottom)], steps=4
            )
            brush.fill([*edge, (x + side * reach * 0.5, bottom - height * 0.012), (x - side * 0.4, bottom)], paint)


def tree(brush, x, y, size, colour):
    brush.line([(x, y), (x, y - size)], "#4a2f33", size * 0.12)
    for shade, shift, spread in (
        (mix(colour, "#10283a", 0.35), 0, 1),
        (colour, 0.08, 0.8),
        (mix(colour, "#fff3a0", 0.3), 0.2, 0.45),
    ):
        for across, down in polar(size * 0.3 * spread, np.arange(0, 360, 60) + brush.any(0, 60)):
            brush.dot(x + across + shift * size, y + down - size * (0.9 + shift), size * 0.32 * spread, shade)


def cypress(brush, x, y, height, colour):
    with brush.at(x, y, -90):
        shape = petal(height, height * 0.27, 0.3)
        brush.fill(shape, colour)
        brush.fill(shape[:40], mix(colour, "#d8e070", 0.22))


def flower(brush, x, y, radius, colour, heart, petals):
    with brush.at(x, y, brush.any(-25, 25), (1, 0.82)):
        for angle in np.arange(petals) * 360 / petals:
            with brush.at(0, 0, angle):
                paint = radial((0, 0), radius, mix(colour, "#601030", 0.3), colour, mix(colour, "white", 0.15))
                brush.fill(oval(radius * 0.55, 0, radius * 0.48, radius * 2.1 / petals), paint)
        brush.dot(0, 0, radius * 0.25, heart)


def meadow(brush, top, bottom, count, blooms):
    """Leaves and flowers across the picture, larger towards the front. A bloom is a colour, a heart and a count."""
    for y in np.sort(brush.any(top, bottom + 30, count)):
        x, size = brush.any(-10, 1510), 0.6 + 0.5 * (y - top) / (bottom - top)
        green = brush.pick(("#1d6b4f", "#2f8f55", "#57a84f", "#14503f"))
        for _ in range(3):
            with brush.at(x, y + 20 * size, brush.any(-130, -50)):
                brush.fill(petal(brush.any(35, 65) * size, 8 * size), green)
        head = y - brush.any(5, 30 + 55 * abs(x / 750 - 1) ** 2) * size
        brush.line(smooth([(x, y + 20 * size), (x - 2, (y + head) / 2), (x + 3, head)]), green, 1.6 * size)
        flower(brush, x + 3, head, brush.any(7, 14) * size, *brush.pick(blooms))


def glitter(brush, top, bottom, count, colour):
    for y in brush.any(top, bottom, count):
        near = 0.4 + (y - top) / (bottom - top)
        with brush.at(brush.any(-40, 1500), y):
            brush.fill(petal(brush.any(20, 80) * near, 2.6 * near), faint(colour, brush.any(0.15, 0.6)))
