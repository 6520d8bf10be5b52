"""A square rosette in jewel colours, which suits round puzzles."""

import numpy as np
from brush import Brush, box, linear, mix, petal, radial, smooth

NIGHT, GOLD, CREAM = "#161a4a", "#f7c548", "#fff3d6"
RUBY, ORANGE, TEAL, BLUE, PLUM, GREEN = "#d9275a", "#f7782a", "#0fa8a0", "#1f5fc9", "#7a2f9e", "#5fb84a"
_SIDE = smooth([(0, 0.36), (0.3, 0.5), (0.6, 0.4), (0.82, 0.14), (1, 0)])
OGEE = np.concatenate([_SIDE, _SIDE[::-1] * (1, -1)])


def around(brush, count, shift=0.0):
    for number in range(count):
        with brush.at(0, 0, (number + shift) * 360 / count):
            yield number


def band(brush, radius, colour, beads):
    brush.dot(0, 0, radius + 2, GOLD)
    brush.dot(0, 0, radius, colour)
    for number in around(brush, beads):
        brush.dot(radius - 8, 0, 2.6 if number % 2 else 4.6, GOLD if number % 2 else CREAM)
    brush.dot(0, 0, radius - 16, GOLD)
    brush.dot(0, 0, radius - 18, NIGHT)


def petals(brush, count, inner, outer, colours, heart, shift=0.0):
    length, width = outer - inner, 2 * np.pi * (inner + 0.3 * (outer - inner)) / count
    for number in around(brush, count, shift):
        colour = colours[number % len(colours)]
        with brush.at(inner, 0):
            shape = OGEE * (length, width)
            brush.line(shape, NIGHT, 7)
            brush.fill(shape, linear((0, 0), (length, 0), mix(colour, NIGHT, 0.5), colour, mix(colour, CREAM, 0.3)))
            brush.line(shape, GOLD, 2.2)
            for bead in (shape * (0.88, 0.8))[4:-4:4]:
                brush.dot(*bead, width / 52, CREAM)
            brush.fill(shape * (0.72, 0.6), linear((0, 0), (length * 0.7, 0), mix(heart, NIGHT, 0.4), heart))
            brush.line(shape * (0.72, 0.6), CREAM, 1.2)
            for angle, reach in ((-48, 0.2), (48, 0.2), (-23, 0.3), (23, 0.3), (0, 0.44)):
                with brush.at(length * 0.17, 0, angle * min(1, 1.3 * width / length)):
                    brush.fill(petal(length * reach, width * 0.1, 0.68), GOLD if angle else CREAM)


def rosette(brush):
    petals(brush, 8, 68, 172, (ORANGE,), RUBY, 0.5)
    petals(brush, 8, 48, 140, (TEAL,), BLUE)
    band(brush, 62, RUBY, 24)
    for _ in around(brush, 12):
        brush.fill(petal(42, 14, 0.68), linear((0, 0), (42, 0), ORANGE, CREAM))
    brush.dot(0, 0, 10, RUBY)


def paint():
    brush = Brush(1250, 1250, 1)
    brush.fill(box(0, 0, 1250, 1250), radial((625, 625), 880, BLUE, BLUE, PLUM, NIGHT))
    for column, row in np.ndindex(41, 41):
        with brush.at(column * 31.25, row * 31.25, 45 * ((column + row) % 2)):
            for _ in around(brush, 4):
                brush.fill(petal(12, 6), TEAL if (column + row) % 2 else GOLD)
    with brush.at(625, 625):
        for _ in around(brush, 4, 0.5):
            with brush.at(800, 0, 0, 1.12):
                rosette(brush)
        band(brush, 618, RUBY, 192)
        for _ in around(brush, 24):
            for angle in (-42, 0, 42):
                with brush.at(560, 0, angle):
                    brush.fill(petal(34, 12, 0.6), GREEN if angle else CREAM)
        petals(brush, 24, 470, 598, (BLUE,), TEAL, 0.5)
        petals(brush, 24, 415, 545, (ORANGE, RUBY), PLUM)
        band(brush, 428, TEAL, 144)
        petals(brush, 16, 290, 408, (GREEN,), "#0b6f68", 0.5)
        petals(brush, 16, 232, 372, (RUBY,), ORANGE)
        band(brush, 246, BLUE, 80)
        petals(brush, 16, 130, 226, (PLUM,), RUBY, 0.5)
        rosette(brush)
    return brush
