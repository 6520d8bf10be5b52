import pytest

from jigsawstudio.model.errors import InputError
from jigsawstudio.model.material import Material
from jigsawstudio.model.settings import check_ranges
from jigsawstudio.storage.materials import all_materials, material_named, remove_material, save_material


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        *((typed, "acrylic-3mm") for typed in ("acrylic", "acrylic-3mm", "3mm acrylic", "3 mm Acrylic", "acrylic_3")),
        ("Perspex 5mm", "acrylic-5mm"),
        ("1/8in plywood", "plywood-3mm"),
        ('1/4" birch ply', "plywood-6mm"),
        ("1,5 mm chipboard", "chipboard-1.5mm"),
        ("MDF", "mdf-3mm"),
        ("cardstock", "card-0.8mm"),
    ],
)
def test_names_as_people_write_them(typed, name):
    assert material_named(typed).name == name


@pytest.mark.parametrize(
    ("typed", "hint"),
    [("acrilic", "did you mean acrylic"), ("9mm mdf", "mdf-6mm"), ("", "plywood"), ("3mm", "plywood")],
)
def test_an_unknown_material_gets_a_hint(typed, hint):
    with pytest.raises(InputError, match=hint):
        material_named(typed)


def test_presets_are_valid_and_begin_with_the_default():
    assert all_materials()[0] == Material()
    assert material_named("acrylic").min_neck == 3
    for material in all_materials():
        check_ranges(material)
        assert material_named(material.name) == material_named(material.title) == material


def test_own_materials_are_kept_replaced_and_removed():
    save_material("Érable <2.5 mm>", Material(kerf=0.1))
    saved = save_material("Érable <2.5 mm>", Material(kerf=0.12))
    assert material_named("érable 2.5mm") == material_named(saved.name) == all_materials()[-1] == saved
    assert [material.kerf for material in all_materials() if material.title == saved.title] == [0.12]
    remove_material(saved.name)
    assert saved not in all_materials()


@pytest.mark.parametrize("title", ["", " - ", "3 mm Plywood"])
def test_own_materials_need_a_name_of_their_own(title):
    with pytest.raises(InputError, match="name"):
        save_material(title, Material())


def test_a_damaged_list_is_named_and_left_alone(user_folder):
    (user_folder / "materials.json").write_text("[{")
    with pytest.raises(InputError, match=r"materials\.json is damaged"):
        save_material("Oak", Material())
    assert (user_folder / "materials.json").read_text() == "[{"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("neck", ['"min_neck": 3.5', '"min-neck": 3.5', '"Min neck": "3,5 mm"'])
def test_a_list_edited_by_hand_is_read_as_meant(user_folder, encoding, neck):
    (user_folder / "materials.json").write_text(f'[{{"name": "érable", {neck}}}]', encoding)
    assert material_named("érable") == Material(name="érable", title="érable", min_neck=3.5)


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ('"name": "oak", "min_nek": 3', "did you mean min_neck"),
        ('"name": "oak", "kerf": 0.1, "Kerf": 0.3', "'kerf' twice"),
        ('"name": "oak", "kerf": -1', "kerf must be from"),
        ('"name": "oak", "kerf": NaN', "kerf"),
        ('"name": "oak", "kerf": null', "null"),
        ('"kerf": 0.1', "no name"),
    ],
)
def test_a_doubtful_entry_is_refused_and_never_given_the_default(user_folder, entry, cause):
    (user_folder / "materials.json").write_text(f"[{{{entry}}}]")
    with pytest.raises(InputError, match=cause):
        material_named("oak")
