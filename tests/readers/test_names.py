import pytest

from jigsawstudio import InputError, read_names

NAMES = ["Zoë Müller", "Ann O’Brien"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.txt", "Zoë Müller\r\n\r\n  Ann   O’Brien \r\n"),
        ("a.txt", "Table\tName\n1\tZoë Müller\n2\tAnn O’Brien"),
        ("a.CSV", "Zoë Müller,,\nAnn O’Brien,,\n,,\n"),
        ("a.csv", 'Guest list;\n;\nTable;Guest\n1,5;"Zoë Müller"\n2;Ann O’Brien\n'),
        ("a.csv", "sep=,\nLast name,First name,Diet\nMüller,Zoë,\nO’Brien,Ann,vegan\n"),
        ("a.txt", "```\nName\n------\nZoë Müller\n* * *\nAnn O’Brien\n```\n"),
        ("a.txt", "```text\r\nZoë Müller\r\nAnn O’Brien\r\n```\r\n"),
        ("a.csv", "```csv\nName,Seats\n---,---,---\nZoë Müller,1\n-,0\nAnn O’Brien,2\n```\n"),
        ("a.csv", "Zoë Müller,-\n---,---\nAnn O’Brien\n"),
        ("a.csv", "Name,Seats\nZoë Müller,1\nAnn O’Brien,2\nTotal,3\n"),
    ],
)
def test_lists_as_people_save_them(tmp_path, name, text, encoding):
    (tmp_path / name).write_bytes(text.encode(encoding))
    assert read_names(tmp_path / name) == NAMES


@pytest.mark.parametrize("header", ["", "Name\n", "Guest\n", "Guest list\n\nName\n"])
def test_a_companion_is_not_taken_for_the_header(tmp_path, header):
    (tmp_path / "a.csv").write_text(f"{header}Ann\nGuest\nGuest 2\nBen\n")
    assert read_names(tmp_path / "a.csv") == ["Ann", "Guest", "Guest 2", "Ben"]


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.txt", " \n", "no names"),
        ("a.txt", "-----\n", "no names"),
        ("a.csv", "Ann,3\nBen,4\n", "heading Name"),
        ("a.csv", "Name,Table\nSmith, Ann,3\n", "row 2"),
        ("a.xlsx", "PK", "save it as"),
    ],
)
def test_a_doubtful_list_is_refused_with_the_cause(tmp_path, name, text, cause):
    (tmp_path / name).write_text(text)
    with pytest.raises(InputError, match=cause):
        read_names(tmp_path / name)
