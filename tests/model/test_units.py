import pytest

from jigsawstudio.model.errors import InputError
from jigsawstudio.model.material import Material
from jigsawstudio.model.settings import change_settings
from jigsawstudio.model.units import parse_count, parse_length, parse_size
from jigsawstudio.storage.files import write_files


@pytest.mark.parametrize(
    ("text", "mm"),
    [
        ("2,5", 2.5),
        (" 12in ", 304.8),
        ('1/8"', 3.175),
        ("1 1/2 Inch", 38.1),
        ("8½in", 215.9),
        ("30 cm", 300),
        ("0,125", 0.125),
    ],
)
def test_lengths_as_people_type_them(text, mm):
    assert parse_length(text) == pytest.approx(mm)


@pytest.mark.parametrize(
    ("text", "size"),
    [("300x200", (300, 200)), ("12 × 8 in", (304.8, 203.2)), ("30cm X 200mm", (300, 200)), ("300", 300)],
)
def test_sizes_as_people_type_them(text, size):
    assert parse_size(text) == pytest.approx(size)


@pytest.mark.parametrize("text", ["1000", "1,000", "1.000", "1 000"])
def test_counts_with_any_thousands_mark(text):
    assert parse_count(text) == 1000


@pytest.mark.parametrize(
    ("text", "cause"),
    [("1,200", "ambiguous"), ("nan", "not a number"), ("mm", "not a number"), ("1/0", "not a number")],
)
def test_unclear_lengths_are_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_length(text)


def test_settings_are_read_with_units_and_checked():
    assert change_settings(Material(), {"Min-Neck": "1/8in"}).min_neck == pytest.approx(3.175)
    with pytest.raises(InputError, match="kerf must be from 0 to 5 mm"):
        change_settings(Material(), {"kerf": -1})
    with pytest.raises(InputError, match="did you mean kerf"):
        change_settings(Material(), {"kref": 1})


def test_one_file_that_cannot_be_written_leaves_all_as_they_were(tmp_path):
    (tmp_path / "old.svg").write_bytes(b"old")
    with pytest.raises(InputError, match="cannot write"):
        write_files({tmp_path / "old.svg": b"new", tmp_path / "missing" / "new.dxf": b"new"})
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {"old.svg": b"old"}
