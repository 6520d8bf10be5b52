"""A test grid: squares at stepped speeds and powers, to find on scrap those that suit a material."""

import numpy as np

from jigsawstudio.cam.beams import find_beams
from jigsawstudio.cam.digits import draw_digits
from jigsawstudio.cam.job import MachineJob, Part, PartKind, Sheet
from jigsawstudio.cam.operations import COARSE, Kind, Operation, Role
from jigsawstudio.geometry import bezier
from jigsawstudio.geometry.affine import scale_chains
from jigsawstudio.geometry.chains import Chains
from jigsawstudio.model.machine import Machine
from jigsawstudio.model.material import Material
from jigsawstudio.model.own_machine import Beam
from jigsawstudio.model.power_grid import PowerGrid
from jigsawstudio.storage.machines import choose_machine

# In mm.
_SQUARE = 10.0
_PITCH = 14.0
_LABEL_HEIGHT = 3.0
_LEFT, _TOP = 17.0, 9.0
"""The room for the labels."""
_EDGE = 3.0


def lay_out_grid(grid: PowerGrid, material: Material, machine: Machine) -> MachineJob:
    """A row for each speed and a column for each power, labelled in mm/s and percent. The gentlest go first.

    The labels are engraved as the user engraves this material or, if that is not known yet, as the gentlest square is.
    """
    speeds, powers = grid.list_speeds(), grid.list_powers()
    kind, role = (Kind.CUT, Role.SEAMS) if grid.operation == "cut" else (Kind.SCORE, Role.DETAILS)
    corners = _SQUARE * np.array([(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)])
    squares = []
    for row, speed in enumerate(speeds):
        for column, power in enumerate(powers):
            paths = Chains.of([bezier.polyline(corners + np.array([_LEFT + column * _PITCH, _TOP + row * _PITCH]))])
            squares.append(Operation(kind, role, paths, speed=speed, power=power, passes=grid.passes))
    squares.sort(key=lambda square: square.beam.power / square.beam.speed)

    label_beam = find_beams(machine, material)["score"]
    if not label_beam.is_complete:
        label_beam = Beam(speed=max(speeds), power=min(powers))
    labels = Operation(Kind.SCORE, Role.NUMBERS, _draw_labels(speeds, powers), COARSE).with_beam(label_beam)
    right, bottom = (_PITCH * (len(steps) - 1) + _SQUARE + _EDGE for steps in (powers, speeds))
    sheet = Sheet(_LEFT + right, _TOP + bottom, (labels, *squares), spaced=True)
    return MachineJob((Part(PartKind.PUZZLE, (sheet,)),), material, machine=choose_machine(machine))


def _draw_labels(speeds: list[float], powers: list[float]) -> Chains:
    centres = [(_LEFT + column * _PITCH + _SQUARE / 2, _TOP / 2) for column in range(len(powers))]
    centres += [(_LEFT / 2, _TOP + row * _PITCH + _SQUARE / 2) for row in range(len(speeds))]
    labelled = zip((*powers, *speeds), centres, strict=True)
    return Chains.concatenate(
        [scale_chains(draw_digits(f"{value:g}"), _LABEL_HEIGHT, centre) for value, centre in labelled]
    )
