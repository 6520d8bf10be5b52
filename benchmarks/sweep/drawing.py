"""The case that a number stands for. It draws from every option of a design and of a machine."""

import cmath
import math
import random
from functools import cache
from typing import Any

import numpy as np
import shapely
from msgspec.structs import replace

from jigsawstudio import (
    STYLES,
    CutOut,
    Design,
    Engraving,
    Face,
    Guides,
    Line,
    Machine,
    Material,
    Outline,
    Packing,
    Picture,
    Stroke,
    Tray,
    Whimsy,
    list_figures,
    list_themes,
)
from jigsawstudio.model.profiles import PROFILES
from jigsawstudio.model.settings import describe
from jigsawstudio.pictures.loading import fingerprint, pixel_size
from jigsawstudio.pictures.placement import picture_box
from jigsawstudio.pipeline.photos import study_photo
from jigsawstudio.regions.building import border_of
from jigsawstudio.regions.shapes import SHAPES
from jigsawstudio.regions.whimsies.motifs import library_names
from jigsawstudio.storage.materials import preset_materials
from jigsawstudio.styles.tabs.library import built_in_shapes

from . import inputs
from .cases import Case, Step
from .steps import CHANGES, EDITS

SENSIBLE_NECKS = (8, 25)
"""A sensible piece is this many minimum necks wide: 16 to 50 mm in 3 mm plywood."""
SMALL_NECKS = (3, 8)
PIECES_PER_WHIMSY = 8
ROOMY_NECKS = 40
"""Figures, loops and faces are sensible only in an outline that holds a disc of so many necks across."""
ROOMY_PITCHES = 3

_APPETITES = (0.3, 0.3, 1, 1, 1, 2)
"""Factors on the chance of every feature, so that some designs have one alone and some have many."""
_FORMATS = {
    ".svg": 40,
    ".dxf": 12,
    ".gcode": 12,
    ".lbrn2": 10,
    ".pdf": 10,
    ".3mf": 3,
    ".stl": 3,
    ".png": 2,
    "images": 2,
}
_EDGES = ("wavy", "scalloped", "disguised", "wrap")
_WORDS = ("Ada", "Mia", "2030", "Zoë", "Tom & Jo", "Oliver")
_SIDES = ("auto", "auto", "front", "back", "none")
_PAGE_MARGINS = 60.0
"""mm; more than the marks, the bleed and the jig take of a bed on both sides together."""


def draw_case(number: int) -> Case:
    """It follows from the number alone, within one release."""
    return _Draw(random.Random(number)).draw_case()


@cache
def _measure_outline(outline: Outline, subject: str, proportion: float) -> shapely.Geometry:
    """The material of the outline, or of a picture's subject, in a box 1,000 mm wide."""
    design = Design(size=(1000, 1000 / proportion), outline=outline)
    if subject:
        design = study_photo(design.but(picture=Picture(inputs.picture_named(subject)), cut_out=CutOut()))
    return border_of(design).region.area


class _Draw:
    """Each `_add_` method may add one feature to `design`, and to `demands` if that is not a sensible one."""

    def __init__(self, chooser: random.Random) -> None:
        self.chooser, self.pick = chooser, chooser.choice
        self.appetite = self.pick(_APPETITES)
        self.demands: list[str] = []
        material = self.pick(preset_materials()) if chooser.random() < 0.5 else Material()
        self.design = Design(style=self.pick(list(STYLES)), material=material, seed=chooser.randrange(2**31))
        self.pieces = round(self._spread(*((80, 500) if chooser.random() < 0.04 else (12, 80))))
        is_small = self._demand(0.06, "small pieces")
        self.pitch = self._spread(*(SMALL_NECKS if is_small else SENSIBLE_NECKS)) * material.min_neck

    def draw_case(self) -> Case:
        self._add_outline()
        self._add_size()
        for add, chance in (
            (self._add_edge, 0.3),
            (self._add_settings, 0.15),
            (self._add_picture, 0.25),
            (self._add_size_map, 0.08),
            (self._add_kept_area, 0.05),
            (self._add_lines, 0.15),
            (self._add_whimsies, 0.25),
            (self._add_packing, 0.1),
            (self._add_engravings, 0.2),
        ):
            if self._wants(chance):
                add()
        if self.design.outline.edge == "wrap" and any(whimsy.on_edge for whimsy in self.design.whimsies):
            self.demands.append("a figure on the edge of a puzzle that has none")
        formats = self._draw_formats()
        self._change(machine=self._draw_machine(formats))
        steps = tuple(self._draw_step() for _ in range(self.pick([0, 1, 1, 2, 3, 5])))
        origin = self.pick(["front-left", "front-right", "back-left", "back-right"])
        lost_piece = self._number(0, 1) if self.chooser.random() < 0.03 else None
        return Case(self.design, tuple(dict.fromkeys(self.demands)), steps, formats, origin, lost_piece)

    # Chance

    def _wants(self, chance: float) -> bool:
        return self.chooser.random() < chance * self.appetite

    def _demand(self, chance: float, demand: str) -> bool:
        """Whether this case, by chance, makes that demand."""
        is_made = self.chooser.random() < chance
        self.demands += [demand] * is_made
        return is_made

    def _number(self, low: float, high: float) -> float:
        return round(self.chooser.uniform(low, high), 3)

    def _spread(self, low: float, high: float) -> float:
        return math.exp(self.chooser.uniform(math.log(low), math.log(high)))

    def _anywhere(self) -> tuple[float, float]:
        left, top, right, bottom = self.bounds
        return self._number(left, right), self._number(top, bottom)

    def _in_disc(self, reach: float) -> complex:
        """A point within this share of the radius of the roomiest disc."""
        return self.middle + cmath.rect(self._number(0, reach) * self.radius, self._number(0, math.tau))

    def _change(self, **changes: Any) -> None:
        self.design = self.design.but(**changes)

    def _need_room(self) -> None:
        least = max(ROOMY_NECKS * self.design.material.min_neck, ROOMY_PITCHES * self.pitch)
        self.demands += ["little room"] * (2 * self.radius < least)

    # The material

    def _add_outline(self) -> None:
        shape = self.pick([*SHAPES, "rectangle", "rectangle", "rectangle", "file", "file", "subject"])
        outline = Outline(shape=shape if shape in SHAPES else "rectangle")
        if shape == "rectangle":
            outline = replace(outline, corner_radius=self.pick([0, 0, 0, 8, 30]))
        elif shape == "text":
            outline = replace(outline, text=self.pick(["JOY", "Ada", "2030", "B"]), whole_parts=self._wants(0.2))
            outline = replace(outline, spacing=self.pick([0, 0, -0.5]), weight=self.pick([0.5, 0.5, 0.9]))
        elif shape == "file":
            outline = Outline(file=inputs.draw_island(self.chooser), whimsy_holes=self.pick([(), (), (0,)]))
        elif shape == "subject":
            self._change(picture=Picture(inputs.picture_named(self.pick(inputs.SUBJECTS))), cut_out=CutOut())
        self._change(outline=outline)

    def _add_size(self) -> None:
        """A size that gives pieces of the pitch, the count in one of its three forms, and perhaps a tray."""
        design, proportion = self.design, self.pick([1, 1.25, 1.5, 2])
        plain = replace(design.outline, corner_radius=0, whimsy_holes=())
        measure = _measure_outline.__wrapped__ if plain.file else _measure_outline  # no island comes twice
        area = measure(plain, design.picture.file.name if design.picture else "", proportion)
        scale = self.pitch * math.sqrt(self.pieces / area.area)
        size = round(1000 * scale, 1), round(1000 * scale / proportion, 1)
        self._change(size=size, pieces=self.pieces, exact=self._wants(0.3))
        if self._wants(0.06):
            self._change(piece_size=round(self.pitch, 1))
        elif plain == Outline() and not design.picture and self._wants(0.15):
            columns = round(size[0] / self.pitch)
            self._change(grid=(columns, self.pieces // columns))
        frame = self.pick([8, 15, 25]) if plain.whole_parts or self._wants(0.18) else 0
        if frame:
            shape = self.pick(["follow", "follow", "rectangle", "rounded"])
            tray = Tray(notch=self.pick([0, 12, 20]), small_parts=self._wants(0.2))
            self._change(outline=replace(design.outline, frame=frame, frame_shape=shape), tray=tray)

        area = shapely.transform(area, lambda points: points * scale + frame)
        disc = shapely.maximum_inscribed_circle(area, self.pitch / 20)
        self.bounds, self.middle, self.radius = area.bounds, complex(*disc.coords[0]), disc.length

    def _add_edge(self) -> None:
        design = self.design
        can_wrap = design.outline == Outline() and not design.cut_out
        edge = self.pick([*_EDGES, "wrap"] if can_wrap else _EDGES[:-1])
        if not can_wrap and self._demand(0.02, "only a rectangle wraps"):
            edge = "wrap"
        if edge == "wrap" and min(design.size) < ROOMY_PITCHES * self.pitch:
            self.demands.append("little room")
        self._change(outline=replace(design.outline, edge=edge))

    # The pieces

    def _add_settings(self) -> None:
        self._change(settings=self._draw_settings(self.design.style))

    def _draw_settings(self, style: str) -> dict:
        """Up to three, each anywhere in its range; lengths and step counts in the part of it that people use."""
        self.demands.append("style settings")
        fields = [field for field in describe(type(STYLES[style].defaults)) if field.kind != "text"]
        values = {}
        for field in self.chooser.sample(fields, min(len(fields), self.chooser.randint(1, 3))):
            if field.kind in ("switch", "choice"):
                values[field.name] = self.pick(field.choices or (False, True))
            else:
                high = min(field.high, 12 if field.unit == "mm" else 100 if field.kind == "whole" else math.inf)
                value = self.pick([field.low, high, self._number(field.low, high), self._number(field.low, high)])
                values[field.name] = round(value) if field.kind == "whole" else value
        return values

    def _add_picture(self) -> None:
        picture, guides = self.design.picture, self.design.guides
        if not picture:
            picture = Picture(
                inputs.picture_named(self.pick(inputs.SCENES)),
                fit=self.pick(["fill", "fill", "fit"]),
                zoom=self.pick([1, 1, 1.6]),
                offset=self.pick([(0, 0), (0, 0), (self._number(-20, 20), self._number(-20, 20))]),
                bleed=self.pick([3, 3, 0, 8]),
                blend=self.design.outline.edge == "wrap" and self.pick([False, True]),
            )
        elif self.chooser.random() < 0.3:
            strokes = (Stroke(points=((240, 180), (self._number(60, 420), 330)), radius=25, value=self.pick([1, -1])),)
            self.demands += ["a subject cut in two"] * (strokes[0].value < 0)
            self._change(cut_out=CutOut(strokes=strokes))
        if self.chooser.random() < 0.4:
            guides = replace(guides, follow=self.pick([0.3, 0.7, 1]))
        if self.chooser.random() < 0.35:
            # The pictures have no faces of their own, so these are marked, and most cases skip the search.
            found_in = self.pick(["", *[fingerprint(picture.file)] * 4])
            faces = tuple(self._draw_face(picture) for _ in range(self.pick([1, 1, 2])))
            guides = replace(guides, keep_faces=True, faces=faces, faces_of=found_in)
        self._change(picture=picture, guides=guides)

    def _draw_face(self, picture: Picture) -> Face:
        self._need_room()
        left, top, right, _ = picture_box(picture, self.bounds)
        across = cmath.rect(self._number(0.08, 0.35) * self.radius, self._number(-0.4, 0.4))
        centre = self._in_disc(0.7) - complex(left, top)
        points = np.array([centre - across / 2, centre + across / 2, centre + 1j * across])
        first, second, mouth = map(_as_pair, points * pixel_size(picture.file)[0] / (right - left))
        return Face(eyes=(first, second), mouth=mouth)

    def _add_size_map(self) -> None:
        size_map = self.pick(["radial", "linear", "painted", *["detail"] * bool(self.design.picture)])
        stroke = Stroke(points=(self._anywhere(), self._anywhere()), radius=round(self.pitch), value=self.pick([-1, 1]))
        guides = replace(
            self.design.guides,
            size_map=size_map,
            size_ratio=self.pick([1.4, 2, 2, 3.5]),
            size_angle=self._number(0, 360),
            size_strokes=(stroke,) * (size_map == "painted"),
        )
        self.demands += ["style settings"] * (guides.size_ratio > Guides().size_ratio)
        self._change(guides=guides)

    def _add_kept_area(self) -> None:
        self._need_room()
        points = tuple(_as_pair(self._in_disc(0.6)) for _ in range(self.pick([1, 2])))
        stroke = Stroke(points=points, radius=self._number(0.05 * self.radius, 0.3 * self.radius))
        self._change(guides=replace(self.design.guides, keep_whole=(stroke,)))

    # The user's lines

    def _add_lines(self) -> None:
        self._need_room()
        is_wild = self._demand(0.3, "lines anywhere")
        count = self.chooser.randint(1, 4) if is_wild else 1
        self._change(lines=tuple(self._draw_line(is_wild) for _ in range(count)))

    def _draw_line(self, is_wild: bool) -> Line:
        role, tabs = self.pick(["open", "open", "seam", "piece", "hole", "area", "area"]), self.pick([True, False])
        if role == "open" and is_wild:
            return Line(tuple(self._anywhere() for _ in range(self.pick([4, 7]))), tabs=tabs)
        if role == "open":
            way = cmath.rect(self.radius, self._number(0, math.tau))
            reach = self.pick([0.6, math.dist(self.bounds[:2], self.bounds[2:]) / self.radius])
            places = np.array([-reach, -0.3, 0.3, reach]) + 1j * np.array([self._number(-0.3, 0.3) for _ in range(4)])
            return Line(tuple(map(_as_pair, self.middle + way * places)), tabs=tabs)
        if is_wild:
            points = self._draw_loop(complex(*self._anywhere()), self._spread(0.2, 3) * self.pitch)
        else:
            radius = self._number(0.5, 0.7) * (self.pitch if role in ("piece", "hole") else self.radius)
            points = self._draw_loop(self._in_disc(0.1), radius)
        if role != "area":
            return Line(points, role, tabs)
        style = self.pick(["", *STYLES])
        settings = self._draw_settings(style) if style and self.chooser.random() < 0.1 else {}
        is_sized = self._demand(0.25, "an area's own piece size")
        return Line(points, role, tabs, style, settings, is_sized * round(self._number(0.6, 1.6) * self.pitch, 1))

    def _draw_loop(self, centre: complex, radius: float) -> tuple[tuple[float, float], ...]:
        """A rounded or a cornered loop through some points near a circle, either way round."""
        count, way = self.chooser.randint(4, 7), self.pick([-1, 1])
        angles = self._number(0, math.tau) + way * np.arange(count) * math.tau / count
        knots = centre + radius * np.array([self._number(0.85, 1.15) for _ in angles]) * np.exp(1j * angles)
        handles = self.pick([0, 0.2, 0.2]) * (np.roll(knots, -1) - np.roll(knots, 1))
        curves = np.column_stack([knots, knots + handles, np.roll(knots - handles, -1)])
        return tuple(map(_as_pair, [*curves.ravel(), knots[0]]))

    # Whimsies and engraving

    def _add_whimsies(self) -> None:
        self._need_room()
        whimsies = tuple(self._draw_whimsy() for _ in range(self.pick([1, 1, 2, 3, 5])))
        self._change(whimsies=whimsies)
        self._need_pieces_for(0)

    def _need_pieces_for(self, added: int) -> None:
        """A name or a divided figure takes the room of several."""
        room = sum(len(each.text) or (4 if each.is_divided else 1) for each in self.design.whimsies) + added
        self.demands += ["many whimsies"] * (room * PIECES_PER_WHIMSY > self.pieces)

    def _draw_whimsy(self) -> Whimsy:
        source = self.pick(["drawn"] * 6 + ["any", "any", "file", "text"])
        if source == "text":
            return Whimsy(text=self.pick(_WORDS), letters=self.pick([False, True]))
        if source == "file":
            whimsy = Whimsy(file=inputs.FIGURE)
        else:
            whimsy = Whimsy(name=self.pick(library_names()) if source == "drawn" else self.pick(list_figures()).name)
        kind = self.pick(["plain"] * 5 + ["placed", "placed", "centred", "divided", "touches", "on edge"])
        if kind == "placed":
            size = round(self._number(1, 3) * self.pitch, 1) if self._demand(0.4, "a whimsy's own size") else None
            pose = {"angle": self._number(-180, 180), "mirrored": self.pick([False, True])}
            return replace(whimsy, centre=self._anywhere(), size=size, locked=self.pick([False, True]), **pose)
        if kind == "divided":
            divide = "lines" if self._demand(0.4, "a figure may have no inner lines") else self.pick(list(STYLES))
            return replace(whimsy, divide=divide, pieces=self.pick([0, 0, 3]))
        return replace(whimsy, centred=kind == "centred", touches=kind == "touches", on_edge=kind == "on edge")

    def _add_packing(self) -> None:
        self._need_room()
        cover = self.pick([0, 0, 0, 0.2, 0.35, 0.5])
        count = None if cover and self.chooser.random() < 0.5 else self.chooser.randint(1, self.pieces // 5)
        self._need_pieces_for(count or 0)
        theme = self.pick(["", self.pick(list_themes())])
        self._change(packing=Packing(count=count, theme=theme, cover=cover, upright=self._wants(0.2)))

    def _add_engravings(self) -> None:
        places = ["across", "piece", "each", *["frame"] * 2 * bool(self.design.outline.frame)]
        chosen = self.chooser.sample(places, self.pick([1, 1, 2]))
        self._change(engravings=tuple(map(self._draw_engraving, chosen)))

    def _draw_engraving(self, on: str) -> Engraving:
        engraving = Engraving(on=on, side=self.pick(_SIDES), font=self.pick(["", "", "", "DejaVu Sans"]))
        if on == "each":
            count = self.chooser.randint(1, 3 if self.design.outline.whole_parts else min(self.pieces // 2, 12))
            self.demands += ["many names"] * self.design.outline.whole_parts
            return replace(engraving, text="\n".join(self.chooser.choices(_WORDS, k=count)))
        if self.chooser.random() < 0.3:
            place = {"centre": self._anywhere(), "height": round(self._number(0.2, 1) * self.pitch, 1)}
            engraving = replace(engraving, angle=self.pick([0, 30, -90]), **place)
        if self.chooser.random() < 0.25:
            return replace(engraving, file=inputs.LINE_ART)
        return replace(engraving, text=self.pick([*_WORDS, "Happy birthday,\n<Sam>!"]))

    # What follows the design

    def _draw_formats(self) -> tuple[str, ...]:
        weights = dict(_FORMATS)
        if self.design.picture:
            weights[".pdf"] *= 3
        if self.design.material.is_filament:
            weights |= {".gcode": 0, ".lbrn2": 0, ".3mf": 10, ".stl": 10}
        chosen = self.chooser.choices(list(weights), list(weights.values()), k=self.pick([1, 1, 2]))
        return tuple(dict.fromkeys(chosen))

    def _draw_machine(self, formats: tuple[str, ...]) -> Machine:
        values: dict[str, Any] = {}
        for name, choices, chance in (
            ("profile", [name for name, profile in PROFILES.items() if not profile.tool], 0.4),
            ("layout", ["spaced"], 0.12),
            ("bridges", [0.3, 1], 0.12),
            ("mirror", [True], 0.2),
            ("numbers", [True], 0.1),
            ("marks", ["on", "off"], 0.15),
            ("jig", [True], 0.1),
            ("dxf", ["r12", "r2000"], 0.2),
            ("repeat_point", [True], 0.1),
            ("stroke", [0.01, 0.3], 0.1),
            ("details", _SIDES, 0.3),
            ("text_side", _SIDES, 0.15),
            ("numbers_side", ["front", "back"], 0.2),
            ("base", [True], 0.5 if self.design.outline.frame else 0.01),
            ("base_lines", [True], 0.4),
            ("inset", [0, 0.4], 0.2),
        ):
            if self._wants(chance):
                values[name] = self.pick(choices)
        if "layout" in values:
            values |= {
                "spacing": self.pick([1, 0.1, 4]),
                "rotate": self._wants(0.3),
                "compensate": not self._wants(0.2),
            }
            values["clearance"] = self.pick([0, 0, 0, 0.1, 0.4])
        if self._wants(0.15):
            least = 0.9 if self.design.outline.frame else 0.5
            sides = (self._number(least, 1.4) * side + _PAGE_MARGINS for side in self.bounds[2:])
            values["bed"] = self.pick(["A4", "Glowforge", *["{:.0f}x{:.0f}".format(*sides)] * 4])
        if {".gcode", ".lbrn2"} & set(formats):
            values |= {"speed": 10, "power": 80, "passes": self.pick([1, 1, 2]), "score_speed": 60, "score_power": 20}
        elif self._wants(0.015):
            values["tool"] = self.pick([0.8, 1.588, 3.175])
        return Machine(**values)

    def _draw_step(self) -> Step:
        kind = self.pick(self.pick([list(EDITS)] * 5 + [list(CHANGES)] * 3 + [["reopen"]] * 2))
        names = {
            "swap tab": ["", "classic", "bulb", *(shape.name for shape in built_in_shapes())],
            "style": list(STYLES),
            "material": [material.name for material in preset_materials()],
            "add whimsy": library_names(),
            "edge": ["plain", *_EDGES[:-1]],
            "picture": inputs.SUBJECTS if self.design.cut_out else inputs.SCENES,
        }
        return Step(
            kind, (self._number(0, 1), self._number(0, 1)), self._number(0, 1), self.pick(names.get(kind, [""]))
        )


def _as_pair(point: complex) -> tuple[float, float]:
    return round(float(point.real), 2), round(float(point.imag), 2)
