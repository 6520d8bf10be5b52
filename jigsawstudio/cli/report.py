"""What a command says when it is done, in words or as JSON."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from jigsawstudio.model.design import NO_STYLE, Design
from jigsawstudio.model.fault import Fault, Note
from jigsawstudio.model.packing import count_whimsies, measure_cover
from jigsawstudio.model.units import number_of

if TYPE_CHECKING:
    from jigsawstudio.cam.job import MachineJob
    from jigsawstudio.model.puzzle import Puzzle

FAULTS_REMAIN = 1


@dataclass(frozen=True, eq=False)
class Report:
    """`found` are the faults that there were before a repair. `refusal` says why nothing was written."""

    puzzle: "Puzzle"
    layout: "MachineJob"
    paths: tuple[Path, ...] = ()
    found: tuple[Fault, ...] | None = None
    refusal: str = ""

    def show(self, as_json: bool) -> int:
        """Returns the exit status."""
        click.echo(json.dumps(self._to_json()) if as_json else "\n".join(self._to_lines()))
        if self.refusal:
            _say_refused(self.refusal)
        return FAULTS_REMAIN if self.puzzle.faults else 0

    def _to_json(self) -> dict[str, Any]:
        design, cut, layout = self.puzzle.design, self.puzzle.cut, self.layout
        return {
            "pieces": cut.piece_count,
            "whimsies": count_whimsies(self.puzzle),
            "whimsy_cover": round(measure_cover(cut), 4),
            "width_mm": round(cut.size[0], 3),
            "height_mm": round(cut.size[1], 3),
            "cut_mm": None if layout.is_printed else round(layout.cut_length, 1),
            "travel_mm": None if layout.is_printed else round(layout.travel, 1),
            "pierces": None if layout.is_printed else layout.pierces,
            "seconds": None if layout.is_printed else round(layout.seconds),
            "sheets": len(layout.sheets),
            "style": design.style or "imported",
            "seed": None if design.style == NO_STYLE else design.seed,
            "material": design.material.name,
            "faults": _list_faults(self.puzzle.faults),
            **self._repair_to_json(),
            "notes": [
                {"text": note.text, "x": note.x, "y": note.y, "code": note.code or None}
                for note in self._collect_notes()
            ],
            "files": list(map(str, self.paths)),
            "refusal": self.refusal or None,
        }

    def _repair_to_json(self) -> dict[str, Any]:
        if self.found is None:
            return {}
        changes = [{"kind": c.kind, "x": round(c.x, 2), "y": round(c.y, 2)} for c in self.puzzle.changes]
        return {"faults_before": _list_faults(self.found), "changes": changes}

    def _to_lines(self) -> list[str]:
        design, cut, layout, faults = self.puzzle.design, self.puzzle.cut, self.layout, self.puzzle.faults
        origin = "" if design.style == NO_STYLE else f", {design.style}, seed {design.seed}"
        return [
            f"{number_of(cut.piece_count, 'piece')}, {cut.size[0]:.2f} × {cut.size[1]:.2f} mm{origin}",
            f"{design.material.title}: kerf {design.material.kerf:g} mm, minimum neck {design.material.min_neck:g} mm",
            _describe_work(layout),
            *(f"Note: {note}" for note in self._collect_notes()),
            *([f"Before repair: {_count_kinds(self.found)}"] if self.found else []),
            *(f"Changed: {change}" for change in self.puzzle.changes if self.found is not None),
            *(f"Fault: {fault}" for fault in faults),
            _count_kinds(faults) if faults else "No faults",
            *(f"Wrote {path}" for path in self.paths),
        ]

    def _collect_notes(self) -> list[Note]:
        notes = [*self.puzzle.notes, *self.layout.notes]
        if picture := self.puzzle.design.picture:
            from jigsawstudio.pictures import placement

            dpi = placement.print_dpi(picture, placement.picture_bounds(self.puzzle.cut))
            if dpi >= placement.LEAST_DPI:  # the puzzle's own note tells of a coarser one
                notes.append(Note(f"The picture prints at {dpi} dpi"))
        return list(dict.fromkeys(notes))


def show_no_puzzle(design: Design, reason: str, as_json: bool) -> int:
    """For a design that was sure to have faults, and so was never made. Returns the exit status."""
    if as_json:
        unknown = dict.fromkeys(("pieces", "width_mm", "height_mm", "cut_mm", "travel_mm"))
        click.echo(json.dumps({**unknown, "seed": design.seed, "faults": [], "files": [], "refusal": reason}))
    _say_refused(reason)
    return FAULTS_REMAIN


def _describe_work(layout: "MachineJob") -> str:
    if layout.is_printed:
        solids = sum(len(plate.solids) for plate in layout.sheets)
        return f"Print {number_of(solids, 'solid')} on {number_of(len(layout.sheets), 'plate')}"
    minutes, seconds = divmod(round(layout.seconds), 60)
    return (
        f"Cut {layout.cut_length / 1000:,.2f} m, travel {layout.travel / 1000:,.2f} m, "
        f"{number_of(layout.pierces, 'pierce')}, about {minutes:,} min {seconds} s"
    )


def _say_refused(reason: str) -> None:
    click.echo(f"jigsawstudio: nothing was written: {reason}", err=True)


def _list_faults(faults: Sequence[Fault]) -> list[dict[str, Any]]:
    return [
        {"kind": f.kind, "x": round(f.x, 2), "y": round(f.y, 2), "detail": f.detail, "measure": f.measure}
        for f in faults
    ]


def _count_kinds(faults: Sequence[Fault]) -> str:
    kinds = Counter(fault.kind for fault in faults).most_common()
    return f"{number_of(len(faults), 'fault')} ({', '.join(f'{kind}: {count:,}' for kind, count in kinds)})"
