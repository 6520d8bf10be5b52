import json

import pytest

import jigsawstudio as js
from jigsawstudio.storage.machines import machines_file

PLY = js.Material()
SHED = js.OwnMachine(name="Shed", bed="400x400", origin="back-left", top_power=255, air=True).with_beam(
    PLY, "cut", js.Beam(speed=2.5, power=80, passes=2)
)
BY_HAND = {
    "Name": "Shed",
    "Bed": "400x400",
    "origin": "Back left",
    "top-power": "255",
    "air": "yes",
    "beams": [{"material": "1/8in ply", "operation": "Cut", "speed": "150 mm/min", "power": "80 %", "Passes": 2.0}],
}


def test_a_machine_is_kept_replaced_and_removed():
    js.save_machine(js.OwnMachine(name="shed", bed="A4"))
    js.save_machine(SHED)
    assert js.own_machines() == (SHED,) == (js.machine_named("SHED"),)
    js.remove_machine("shed")
    assert not js.own_machines()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("document", [BY_HAND, [BY_HAND]])
def test_a_file_written_by_hand_gives_the_same_machine(encoding, document):
    machines_file().write_bytes(json.dumps(document, indent=2).replace("\n", "\r\n").encode(encoding))
    assert js.own_machines() == (SHED,)


def with_beam(**values):
    return json.dumps(BY_HAND | {"beams": [BY_HAND["beams"][0] | values]})


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[{", "line 1"),
        ("[3]", "object"),
        ('{"name": "a", "bed": "A4", "bed": "A3"}', "twice"),
        ('{"name": "a", "bed": "A4", "orign": "back-left"}', "did you mean origin"),
        ('{"name": "a"}', "needs a bed"),
        ('{"name": null, "bed": "A4"}', "needs a name"),
        (json.dumps([BY_HAND, BY_HAND]), "twice"),
        (json.dumps(BY_HAND | {"beams": BY_HAND["beams"] * 2}), "two beams"),
        (with_beam(power=800), "from 1 to 100"),
        (with_beam(speed="1,200"), "ambiguous"),
        (with_beam(speed=None), "not a number"),
        (with_beam(material="oak"), "unknown material"),
    ],
)
def test_a_damaged_file_is_explained_and_never_replaced(text, cause):
    machines_file().write_text(text)
    with pytest.raises(js.InputError, match=f"machines.json is damaged .*{cause}"):
        js.save_machine(SHED)
    assert machines_file().read_text() == text


def test_a_beam_holds_for_one_material_thickness_and_operation_only():
    thick = js.Material(thickness=6)
    js.save_machine(SHED.with_beam(thick, "cut", js.Beam(speed=1, power=100)))
    (shed,) = js.own_machines()
    assert [shed.beam_for(material, "cut").speed for material in (PLY, thick, js.material_named("mdf"))] == [2.5, 1, 0]
    assert not shed.beam_for(PLY, "score").is_complete


def test_a_material_that_came_with_a_design_keeps_its_own_beam():
    """Its name may look like a preset's, as `wood` does."""
    wood = js.Material(name="wood")
    js.save_machine(SHED.with_beam(wood, "cut", js.Beam(speed=9, power=50)))
    assert [js.machine_named("shed").beam_for(material, "cut").speed for material in (PLY, wood)] == [2.5, 9]
