from pathlib import Path

import pytest

import jigsawstudio as js

SMALL = "generate --size 90x60 --pieces 6 --seed 1"
SHED = "machines set Shed --bed 400x400 --material plywood --speed 300mm/min --power 90%"


def settings_in(name):
    return {line.partition(" S")[2] for line in Path(name).read_text().splitlines() if " F" in line}


@pytest.mark.parametrize("suffix", [".gcode", ".lbrn2"])
@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("", "for cutting 3 mm plywood: add --speed and --power"),
        ("--power 80", "add --speed and --power"),
        ("--speed 5 --passes 2", "add --speed and --power"),
        ("--speed 5 --power 80 --numbers", "for engraving 3 mm plywood: add --score-speed and --score-power"),
        ("--speed 5 --power 0", "from 1 to 100"),
        ("--speed 5 --power 80 --passes 0", "from 1 to 50"),
        ("--speed 5 --power 80 --tool 1", "router"),
        ("--speed 5 --power 80 --material pla", "write a 3MF"),
        ("--speed 5 --power 80 --machine shed", "unknown machine"),
    ],
)
def test_nothing_is_guessed_and_nothing_is_written(studio, tmp_path, suffix, options, cause):
    done = studio(f"{SMALL} {options} -o a.svg -o a{suffix}")
    assert done.status == 2 and cause in done.err
    assert not list(tmp_path.iterdir())


def test_a_machine_is_described_once_and_then_used(studio):
    assert studio(SHED).status == 0
    assert studio("machines set shed --top-power 255 --material ply --score-speed 50 --score-power 20").status == 0
    assert "plywood-3mm (3 mm), cut: 5 mm/s, 90% power" in studio("machines").out
    assert [len(machine["beams"]) for machine in studio("machines --json").json] == [2]

    assert "Cutting at 5 mm/s, 90% power" in studio(f"{SMALL} --numbers -o a.gcode -o a.jigsaw").out
    assert settings_in("a.gcode") == {"51 F3000", "230 F300"}
    studio("export a.jigsaw --power 100 --speed 2,5 -o a.gcode")
    assert settings_in("a.gcode") == {"51 F3000", "255 F150"}
    for other in ("--material mdf", "--thickness 6", "--machine none"):
        assert "no speed and power" in studio(f"{SMALL} {other} -o b.gcode").err


def test_one_of_several_lasers_must_be_chosen_but_only_for_a_file_that_runs_it(studio):
    studio(SHED)
    studio("machines set Attic --bed K40")
    assert "several lasers (Shed, Attic)" in studio(f"{SMALL} --speed 5 --power 80 -o a.gcode").err
    assert studio(f"{SMALL} -o a.svg").status == 0
    assert studio(f"{SMALL} --machine shed -o a.gcode -o a.jigsaw").status == 0
    studio("machines remove shed")
    assert studio("export a.jigsaw -o a.svg").status == 0
    assert "unknown machine 'Shed'" in studio("export a.jigsaw --speed 5 --power 80 -o a.gcode").err


def test_a_designs_own_beam_does_not_carry_over_to_another_machine(studio):
    studio("machines set Shed --bed 400x400")
    studio("machines set Attic --bed K40")
    studio(f"{SMALL} --machine shed --speed 5 --power 80 -o a.jigsaw")
    assert studio("export a.jigsaw -o a.gcode").status == 0
    assert "no speed and power" in studio("export a.jigsaw --machine attic -o a.gcode").err


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("machines set Shed", "needs a bed"),
        ("machines set none --bed A4", "needs a name"),
        ("machines set Shed --bed A4 --speed 5 --power 80", "--material goes with"),
        ("machines set Shed --bed A4 --material ply --speed 5", "both a speed and a power"),
        ("machines set Desk --bed A4 --kind printer --air", "is for lasers"),
        ("machines remove Shed", "unknown machine"),
        ("test-grid --powers 60-100 -o a.gcode", "give the speeds to try"),
        ("test-grid --speeds 2-10 --powers 60-1000 -o a.gcode", "from 1 to 100"),
        ("test-grid --speeds 2-10 --powers 60-100 -o a.svg", ".lbrn2, .gcode"),
    ],
)
def test_bad_input_is_explained(studio, line, cause):
    done = studio(line)
    assert done.status == 2 and cause in done.err
    assert studio("machines --json").json == []


def test_the_grid_and_the_coupon_are_written_for_the_machine(studio):
    studio(f"{SHED} --score-speed 50 --score-power 20")
    assert studio("test-grid --speeds 2-10 --powers 100 -o a.gcode").status == 0
    assert settings_in("a.gcode") == {"200 F3000", *(f"1000 F{feed}" for feed in range(120, 601, 120))}
    assert studio("coupon -o b.gcode").status == 0
    assert settings_in("b.gcode") == {"200 F3000", "900 F300"}


def test_solids_are_reported_as_a_print(studio):
    assert "Print 6 solids on 1 plate" in studio(f"{SMALL} --material petg --spacing 3 -o a.3mf -o a.stl").out
    assert studio(f"{SMALL} --material pla -o a.3mf --json").json["seconds"] is None


def test_a_puzzle_that_the_laser_cannot_hold_can_still_be_kept_and_shown(studio):
    studio("machines set Tiny --bed 60x60")
    assert studio(f"{SMALL} --frame 8 -o a.jigsaw -o a.png").status == 0
    assert "choose a larger bed" in studio("export a.jigsaw -o a.svg").err
    assert studio("export a.jigsaw --machine none -o a.svg").status == 0


def test_a_designs_own_beam_does_not_carry_over_to_another_material(studio):
    studio(f"{SMALL} --speed 5 --power 80 -o a.jigsaw")
    Path("orders.csv").write_text("name\nAnn\n")
    batch = "batch a.jigsaw orders.csv --to out --format gcode"
    assert "no speed and power" in studio(f"{batch} --material card").out
    assert "no speed and power" in studio("check a.jigsaw --material card --repair -o b.gcode").err
    assert js.check("a.jigsaw", js.material_named("card")).design.machine.power is None
    assert js.check("a.jigsaw", js.Material(kerf=0.15)).design.machine.power == 80


def test_a_batch_of_solids_takes_the_spacing(studio):
    studio(f"{SMALL} --material petg -o a.jigsaw")
    Path("orders.csv").write_text("name\nAnn\n")
    assert studio("batch a.jigsaw orders.csv --to out --format .3MF --spacing 3").status == 0
    assert Path("out/Ann.3mf").exists()
    assert "did you mean gcode" in studio("batch a.jigsaw orders.csv --to out --format gcod").err
