"""Reading machine files back with other people's programs."""

import os
import re
import shutil
import subprocess
from dataclasses import dataclass
from xml.etree import ElementTree

import numpy as np
import pytest


def run_program(name, *arguments, folder):
    """Skips the test where the program is not installed, except in continuous integration."""
    if not shutil.which(name):
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"{name} is not installed: see .ci/run")
    environment = os.environ | {"HOME": str(folder)}
    done = subprocess.run([name, *arguments], cwd=folder, env=environment, capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@dataclass
class Burn:
    """What the beam does between two travels. `feed` is in mm/min, and `points` follow arcs within 0.0005 mm."""

    power: float
    feed: float
    air: bool
    points: np.ndarray
    arcs: int = 0


def interpret(path):
    """The burns that LinuxCNC makes of a G-code file. The beam must be off on every travel and at the end."""
    (path.parent / "tools.tbl").write_text("T1 P1 D1\n")
    run_program("rs274", "-t", "tools.tbl", "-g", path.name, "calls.txt", folder=path.parent)
    calls = re.findall(r"N\.+ (\w+)\((.*)\)", (path.parent / "calls.txt").read_text())
    assert "PROGRAM_END" in dict(calls) and "MESSAGE" not in dict(calls)
    burns, head, burn = [], None, None
    power, feed, lit, air = 0.0, 0.0, False, False
    for name, text in calls:
        numbers = [float(number) for number in re.findall(r"-?[\d.]+", text)] if name != "COMMENT" else []
        if name == "SET_SPINDLE_SPEED":
            power = numbers[1]
        elif name == "SET_FEED_RATE":
            feed = numbers[0]
        elif "SPINDLE_" in name and name.startswith(("START", "STOP")):
            lit = name.startswith("START")
        elif name.startswith("FLOOD"):
            air = name == "FLOOD_ON"
        elif name == "SET_G5X_OFFSET" and burns:  # M2 begins to reset everything, so this is the state before it
            assert not (lit or air or power)
        elif name == "STRAIGHT_TRAVERSE":
            assert power == 0
            head, burn = complex(*numbers[:2]), None
        elif name in ("STRAIGHT_FEED", "ARC_FEED"):
            if burn is None:
                burns.append(burn := Burn(power, feed, air, np.array([head])))
            assert lit and (power, feed) == (burn.power, burn.feed)
            end = complex(*numbers[:2])
            steps = _follow_arc(head, end, complex(*numbers[2:4]), numbers[4]) if name == "ARC_FEED" else [end]
            burn.points, burn.arcs, head = np.append(burn.points, steps), burn.arcs + (name == "ARC_FEED"), end
    for burn in burns:
        burn.points = np.column_stack([burn.points.real, burn.points.imag])
    return burns


def _follow_arc(start, end, centre, direction):
    radius = abs(start - centre)
    assert abs(abs(end - centre) - radius) <= 0.005  # or GRBL gives error 33
    sweep = direction * ((direction * np.angle((end - centre) / (start - centre))) % (2 * np.pi) or 2 * np.pi)
    steps = int(abs(sweep) * np.sqrt(radius / 0.004)) + 2
    return np.append(centre + (start - centre) * np.exp(1j * np.linspace(0, sweep, steps + 1)[1:-1]), end)


def read_lightburn(path):
    """The project's root, its layers' settings by index, and each shape as its layer and its points in mm.

    MeerK40t reads the geometry. Its loader drops the passes, so the settings are taken from the XML.
    """
    from meerk40t.extra.lbrn import geomstr_from_vert_list

    root = ElementTree.parse(path).getroot()
    layers = {}
    for setting in root.iter("CutSetting"):
        values = {child.tag: child.get("Value") for child in setting}
        layers[int(values["index"])] = values | setting.attrib
    shapes = []
    for shape in sorted(root.iter("Shape"), key=lambda shape: int(shape.get("CutOrder"))):
        geometry = geomstr_from_vert_list(shape.findtext("VertList"), shape.findtext("PrimList"))
        steps = np.linspace(0, 1, 25).tolist()
        points = np.array([geometry.position(index, t) for index in range(geometry.index) for t in steps])
        shapes.append((int(shape.get("CutIndex")), np.column_stack([points.real, points.imag])))
    return root, layers, shapes
