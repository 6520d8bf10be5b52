import pytest

import jigsawstudio as js
from jigsawstudio.orders.naming import choose_stems

CLEAN = 'name,picture,text,pieces,size\nZoë,photos/a.jpg,"Zoë, 7",1000,12x8in\nBob,,,24,\n'


def read(tmp_path, content):
    path = tmp_path / "orders.csv"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return js.read_orders(path)


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("cp1252"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("ë", "e\N{COMBINING DIAERESIS}"),
        "Orders for May\n\n" + CLEAN + ",,,,\n\nTotal,,,1024,\n",
        "sep=;\n Name ;PICTURE;Text;Pieces;Size;\nZoë;photos\\a.jpg;Zoë, 7;1.000;12 x 8 in;\nBob;;;24,00;;\n",
        'size\tname\tpieces\ttext\tpicture\n"12x8"""\tZoë\t1,000\tZoë, 7\tphotos/a.jpg\n\tBob\t24.0\n',
    ],
)
def test_a_list_reads_alike_however_it_was_saved(tmp_path, content):
    assert read(tmp_path, content) == [
        js.Order("Zoë", tmp_path / "photos/a.jpg", "Zoë, 7", pieces=1000, size=(304.8, 203.2)),
        js.Order("Bob", pieces=24),
    ]


def test_a_bad_row_is_an_order_with_a_problem(tmp_path):
    orders = read(tmp_path, "name,text,pieces\nAnn,hello,many\n,hi,3\nBob,Love, Mum,12\nCy,ok,12\n")
    assert [order.problem for order in orders] == [
        "line 2, pieces: 'many' is not a whole number",
        "it has no name",
        "line 4 has more cells than headings: put quotes round a value with a comma",
        "",
    ]


def test_a_shops_own_columns_are_passed_over(tmp_path):
    assert read(tmp_path, "name,Address,paid\nAnn,1 High St,yes\n").ignored == ("Address", "paid")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("customer,text\nAnn,hi\n", "no column headed name"),
        ("name,peices\nAnn,12\n", "did you mean pieces"),
        ("name,text,Text\nAnn,a,b\n", "two columns headed text"),
        ("name,text\n", "holds no orders"),
        ('name,text\nAnn,"open\nBob,b\n', "never closed"),
        ("name\n" + "a\n" * 5001, "limit of 5,000"),
    ],
    ids=lambda value: value[:20],
)
def test_a_list_that_cannot_be_read_says_why(tmp_path, content, cause):
    with pytest.raises(js.InputError, match=cause):
        read(tmp_path, content)


def test_a_folder_gives_an_order_for_each_photo(tmp_path):
    for name in ("b.JPG", "a.png", "notes.txt", "._a.png"):
        (tmp_path / name).touch()
    assert js.read_orders(tmp_path) == [js.Order("a", tmp_path / "a.png"), js.Order("b", tmp_path / "b.JPG")]


def test_names_lead_neither_out_of_the_folder_nor_onto_each_other():
    names = [
        "../../x",
        "C:\\y",
        "..",
        "Ann",
        "ann",
        "Ann (2)",
        "Ann-2",
        "Ann-back",
        "Ann-Marie",
        "NUL",
        "contact sheet",
    ]
    assert choose_stems(names) == [
        *("_.._x", "C__y", "order", "Ann", "ann (3)", "Ann (2)", "Ann_2", "Ann_back", "Ann-Marie", "_NUL"),
        "contact sheet (2)",
    ]
    assert len(choose_stems(["é" * 400])[0].encode()) <= 120
