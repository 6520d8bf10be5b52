"""Reading cut files and solids back, with none of the studio's own readers."""

import re
import zipfile
from collections import defaultdict
from pathlib import Path
from xml.etree import ElementTree

import numpy as np

Layers = dict[str, list[np.ndarray]]
"""Polylines of complex points in mm, by the name of their layer."""

_SVG = "{http://www.w3.org/2000/svg}"
_FLATNESS = 0.005


def read_layers(path: Path, page: complex, origin: str) -> Layers:
    """The lines of a cut file, on a page with y down. A laser has its `origin` at that corner of the page."""
    if path.suffix == ".svg":
        return _read_svg(path)
    layers = {".dxf": _read_dxf, ".gcode": _read_gcode, ".lbrn2": _read_lightburn}[path.suffix](path)
    origin = "front-left" if path.suffix == ".dxf" else origin

    def turn_to_page(line: np.ndarray) -> np.ndarray:
        x = page.real - line.real if origin.endswith("right") else line.real
        return x + 1j * (page.imag - line.imag if origin.startswith("front") else line.imag)

    return {name: list(map(turn_to_page, lines)) for name, lines in layers.items()}


def _flatten(cubics: np.ndarray) -> np.ndarray:
    """A polyline along consecutive cubics, given as rows of four complex points."""
    bends = np.abs(np.diff(cubics, 2)).max(axis=1)
    steps = np.ceil(np.sqrt(0.75 * bends / _FLATNESS)).astype(int).clip(1)
    owner = np.repeat(np.arange(len(cubics)), steps)
    t = (np.arange(len(owner)) + 1 - (np.cumsum(steps) - steps)[owner]) / steps[owner]
    a, b, c, d = cubics[owner].T
    return np.append(cubics[0, 0], (1 - t) ** 3 * a + 3 * t * (1 - t) * ((1 - t) * b + t * c) + t**3 * d)


def _as_cubic(start: complex, end: complex) -> list[complex]:
    return [start, (2 * start + end) / 3, (start + 2 * end) / 3, end]


def _read_svg(path: Path) -> Layers:
    root = ElementTree.parse(path).getroot()
    scale = float(root.get("width").removesuffix("mm")) / float(root.get("viewBox").split()[2])
    layers: Layers = defaultdict(list)
    for group in root.iter(f"{_SVG}g"):
        for element in group:
            subpaths = element.get("d").split("M")[1:]
            runs = (run.split(":") for run in element.get("data-layers", f"{group.get('id')}:{len(subpaths)}").split())
            names = [name for name, count in runs for _ in range(int(count))]
            for name, data in zip(names, subpaths, strict=True):
                layers[name].append(_flatten(scale * _read_subpath(data)))
    return layers


def _read_subpath(data: str) -> np.ndarray:
    start, *commands = (np.array(text.split(), float).view(complex).tolist() for text in re.split("[CLZ]", data))
    head, cubics = start[0], []
    for points in filter(None, commands):
        cubics.append([head, *points] if len(points) == 3 else _as_cubic(head, points[0]))
        head = points[-1]
    return np.array(cubics)


def _read_dxf(path: Path) -> Layers:
    layers: Layers = defaultdict(list)
    rows = path.read_text().partition("\nENTITIES\n")[2].partition("\nENDSEC\n")[0].splitlines()
    polylines = []
    for code, value in zip(map(int, rows[::2]), rows[1::2], strict=False):
        if code == 0:
            entity = value
            if entity.endswith("POLYLINE"):
                polylines.append(polyline := {"numbers": []})
        elif code in (10, 20) and entity != "POLYLINE":  # an R12 polyline's own point is a dummy
            polyline["numbers"].append(value)
        else:
            polyline.setdefault(code, value)
    for polyline in polylines:
        points = np.array(polyline["numbers"], float).view(complex)
        layers[polyline[8]].append(np.append(points, points[: int(polyline[70]) & 1]))
    return layers


def _read_gcode(path: Path) -> Layers:
    """A stroke that has several passes comes as often."""
    strokes = []
    for row in path.read_text().splitlines():
        command, *words = row.split()
        if row.startswith("; Layer"):
            layer = words[1].rstrip(":")
        elif command in ("G0", "G1", "G2", "G3"):
            values = {word[0]: float(word[1:]) for word in words}
            end = complex(values["X"], values["Y"])
            if command == "G0":
                strokes.append((layer, points := []))
            elif command != "G1":
                points += _follow_arc(points[-1], end, complex(values["I"], values["J"]), 1 if command == "G3" else -1)
            points.append(end)
    layers: Layers = defaultdict(list)
    for layer, points in strokes:
        layers[layer].append(np.array(points))
    return layers


def _follow_arc(start: complex, end: complex, to_centre: complex, way: int) -> list[complex]:
    """The points between the two ends."""
    centre = start + to_centre
    sweep = way * (way * np.angle((centre - end) / to_centre) % (2 * np.pi))
    steps = int(abs(sweep) * np.sqrt(abs(to_centre) / _FLATNESS / 8)) + 1
    return (centre - to_centre * np.exp(1j * sweep * np.arange(1, steps) / steps)).tolist()


def _read_lightburn(path: Path) -> Layers:
    root = ElementTree.parse(path).getroot()
    names = {layer.find("index").get("Value"): layer.find("name").get("Value") for layer in root.iter("CutSetting")}
    layers: Layers = defaultdict(list)
    for shape in root.iter("Shape"):
        vertices = []
        for text in shape.findtext("VertList").split("V")[1:]:
            # A handle that is not there has an x and no y.
            parts = (re.split(" |c[01]y", part) for part in re.split("c[01]x", text))
            vertices.append([complex(*map(float, part)) for part in parts])
        cubics = []
        for kind, *ends in re.findall(r"([BL])(\d+) (\d+)", shape.findtext("PrimList")):
            (start, leaving, _), (end, _, arriving) = (vertices[int(index)] for index in ends)
            cubics.append([start, leaving, arriving, end] if kind == "B" else _as_cubic(start, end))
        layers[names[shape.get("CutIndex")].replace("T1", "regmarks")].append(_flatten(np.array(cubics)))
    return layers


def read_triangles(path: Path) -> np.ndarray:
    """The corners of every triangle of an STL or a 3MF, in shape (n, 3, 3)."""
    if path.suffix == ".stl":
        facet = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("attribute", "<u2")])
        return np.frombuffer(path.read_bytes(), facet, offset=84)["corners"].astype(float)
    with zipfile.ZipFile(path) as archive:
        meshes = archive.read("3D/3dmodel.model").decode().split("<mesh>")[1:]
    corners = []
    for mesh in meshes:
        vertices, triangles = (re.findall(r'="(.*?)"', part) for part in mesh.split("</mesh>")[0].split("<triangles>"))
        corners.append(np.array(vertices, float).reshape(-1, 3)[np.array(triangles, int).reshape(-1, 3)])
    return np.concatenate(corners)
