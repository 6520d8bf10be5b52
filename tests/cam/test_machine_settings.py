import pytest

from jigsawstudio import InputError, Machine
from jigsawstudio.model.machine import change_machine

ROUTER = Machine(profile="router", layout="spaced", tool=3.175)


@pytest.mark.parametrize(
    ("machine", "changes", "expected"),
    [
        (Machine(), {"profile": "router"}, ROUTER),
        (Machine(profile="router"), {}, ROUTER),
        (Machine(), {"profile": "Router", "tool": "2mm"}, Machine(profile="router", layout="spaced", tool=2)),
        (Machine(tool=2), {}, Machine(layout="spaced", tool=2)),
        (Machine(), {"clearance": "0,3"}, Machine(layout="spaced", clearance=0.3)),
        (ROUTER, {"layout": "cut"}, Machine()),
        (ROUTER, {"tool": 0}, Machine(layout="spaced")),
        (ROUTER, {"profile": "k40"}, Machine(profile="k40", layout="spaced")),
    ],
)
def test_settings_imply_others(machine, changes, expected):
    assert change_machine(machine, **changes) == expected == change_machine(expected)


@pytest.mark.parametrize("other", [{"tool": 3}, {"clearance": 0.2}, {"profile": "router"}])
def test_shared_seams_cannot_be_asked_for_together_with_an_offset(other):
    with pytest.raises(InputError, match="spaced layout"):
        change_machine(Machine(), layout="cut", **other)
