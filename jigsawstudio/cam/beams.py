"""Giving a job's operations the user's own speed, power and passes, and refusing to run one that lacks any."""

from dataclasses import replace

from jigsawstudio.cam.job import MachineJob
from jigsawstudio.cam.operations import Kind, Operation
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.fault import Note
from jigsawstudio.model.machine import Machine
from jigsawstudio.model.material import Material
from jigsawstudio.model.own_machine import BEAM_USES, Beam, BeamUse, MachineKind
from jigsawstudio.storage.beds import parse_bed
from jigsawstudio.storage.machines import choose_machine, list_candidates, read_machine_name

_ROUNDING = 0.0004
"""mm; a sheet may be this much larger than the bed, since no file shows the difference."""
_USE_OF_KIND: dict[Kind, BeamUse] = {Kind.CUT: "cut", Kind.SCORE: "score"}
_VERBS: dict[BeamUse, str] = {"cut": "cutting", "score": "engraving"}
_OPTIONS: dict[BeamUse, str] = {"cut": "--speed and --power", "score": "--score-speed and --score-power"}


class BeamsMissing(InputError):
    """The user has not given a speed and a power for some of a job's operations. `lack` says for which."""

    def __init__(self, uses: list[BeamUse], material: Material) -> None:
        verbs, options = " or ".join(map(_VERBS.__getitem__, uses)), ", ".join(map(_OPTIONS.__getitem__, uses))
        self.lack = f"you have given no speed and power for {verbs} {material.title}"
        super().__init__(
            f"{self.lack}: add {options}, or keep them with `jigsawstudio machines set`. "
            "`jigsawstudio test-grid` finds them on scrap"
        )


def find_beams(machine: Machine, material: Material) -> dict[BeamUse, Beam]:
    """What the user's laser has for the material, with what the job gives in its place. Any may be incomplete."""
    own = choose_machine(machine)
    return {use: machine.override_beam(own.beam_for(material, use), use) for use in BEAM_USES}


def apply_beams(job: MachineJob, machine: Machine) -> MachineJob:
    """The job on the user's laser, with each operation of every part given what is known for its kind."""
    beams = find_beams(machine, job.material)

    def apply_beam(operation: Operation) -> Operation:
        return operation if operation.kind == Kind.GUIDE else operation.with_beam(beams[_USE_OF_KIND[operation.kind]])

    job = job.with_sheets(lambda sheet: replace(sheet, operations=tuple(map(apply_beam, sheet.operations))))
    return replace(job, machine=choose_machine(machine))


def refuse_unready(job: MachineJob, machine: Machine) -> None:
    """Raise `InputError` unless it is clear which laser runs the job, and at what speed and power, and that it fits."""
    material = job.material
    if material.is_filament:
        raise InputError(f"{material.title} is printed, and this format is for lasers: write a 3MF for your slicer")
    if machine.tool:
        raise InputError("this format is for lasers: give a router's CAM program an SVG or a DXF")
    refuse_unclear_machine(machine, "laser")
    lacking = {operation.kind for operation in job.operations if not (operation.speed and operation.power)}
    if uses := [use for kind, use in _USE_OF_KIND.items() if kind in lacking]:
        raise BeamsMissing(uses, material)
    for bed in filter(None, map(parse_bed, (job.machine.bed, machine.bed))):
        for sheet in (sheet for part in job.parts for sheet in part.sheets):
            if sheet.width > bed[0] + _ROUNDING or sheet.height > bed[1] + _ROUNDING:
                sizes = f"{sheet.width:.1f} × {sheet.height:.1f} mm does not fit the bed of {bed[0]:g} × {bed[1]:g} mm"
                raise InputError(f"a sheet of {sizes}, and the head must not leave it")


def refuse_unclear_machine(machine: Machine, kind: MachineKind) -> None:
    """A design may name a machine that this user does not have, or none of the several that they do have."""
    if machine.name:
        read_machine_name(machine.name)
    if len(candidates := list_candidates(machine, kind)) > 1:
        names = ", ".join(own.name for own in candidates)
        raise InputError(f"you have several {kind}s ({names}): choose one as the machine (--machine NAME)")


def note_beams(job: MachineJob) -> list[Note]:
    """What a file that runs the laser will do, for the user to check. A test grid's many beams are left out."""
    own = job.machine
    corner = own.origin.replace("-", " ")
    notes = [Note(f"For {own.name or 'a laser'} with its origin at the {corner} and full power at S{own.top_power}")]
    for kind, use in _USE_OF_KIND.items():
        if len(beams := {operation.beam for operation in job.operations if operation.kind == kind}) == 1:
            notes.append(Note(f"{_VERBS[use].capitalize()} at {beams.pop()}"))
    return notes
