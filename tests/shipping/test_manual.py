"""The manual's examples work, its links lead somewhere, and it names what the product offers.

A fenced block's language says what is done with it. `sh` and `python` are run, in the page's order and in one folder.
A block with a file's name after its language is written there. `console` is for installing, and is not run.
"""

import json
import re
import runpy
import shlex
from pathlib import Path
from typing import NamedTuple

import pytest
from PIL import Image, ImageDraw

import jigsawstudio as js
from jigsawstudio.cli import main
from jigsawstudio.cli.program import program
from jigsawstudio.storage.files import resource

ROOT = Path(__file__).resolve().parents[2]
PAGES = {
    path.relative_to(ROOT).as_posix(): path.read_text("utf-8")
    for path in [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
}
FENCE = re.compile(r"^ *```(\w*) ?(\S*)\n(.*?)^ *```$", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"(?:jigsawstudio|python3 run) (.+)")


class Block(NamedTuple):
    language: str
    file: str
    text: str


def blocks_of(page):
    return [Block(*found) for found in FENCE.findall(PAGES[page])]


def run(arguments):
    with pytest.raises(SystemExit) as stopped:
        main(arguments)
    return stopped.value.code


def write_drawing(path, element):
    page = 'width="300mm" height="200mm" viewBox="0 0 300 200"'
    path.write_text(f'<svg xmlns="http://www.w3.org/2000/svg" {page}>{element}</svg>')


def write_inputs(folder):
    """The files that the examples expect the reader to have."""
    with Image.open(resource("pictures/harbour.jpg")) as harbour:
        for name in ("photo.jpg", "ann.jpg", "bo.jpg"):
            harbour.resize((600, 400)).save(folder / name)
    pet = Image.new("RGB", (600, 400), "white")  # a plain background needs no model
    ImageDraw.Draw(pet).ellipse((100, 100, 450, 350), "sienna")
    ImageDraw.Draw(pet).ellipse((350, 40, 520, 200), "sienna")
    pet.save(folder / "pet.png")

    (folder / "boats").mkdir()
    write_drawing(folder / "boats/skiff.svg", '<path d="M20 120H140V20L240 120H280L230 180H70Z"/>')
    write_drawing(folder / "island.svg", '<path d="M20 100C20 0 150 40 200 20S320 160 200 180S20 200 20 100Z"/>')
    write_drawing(folder / "sky.svg", '<path d="M-5 -5H305V60C200 90 100 40 -5 70Z"/>')
    write_drawing(folder / "river.svg", '<path d="M-5 150C100 110 200 180 305 140" fill="none" stroke="blue"/>')
    (folder / "guests.txt").write_text("\n".join(f"{first} {last}" for first in ("Ann", "Bo", "Cy") for last in "KLMN"))
    js.export(js.generate(js.Design(grid=(3, 2))), folder / "theirs.svg")


@pytest.fixture
def scratch(user_folder, monkeypatch):
    """The data folder doubles as the working folder, so that a page can show a file of either."""
    write_inputs(user_folder)
    monkeypatch.chdir(user_folder)
    return user_folder


@pytest.mark.parametrize("page", [page for page in PAGES if blocks_of(page)])
def test_the_examples_work(page, scratch):
    for language, file, text in blocks_of(page):
        if file:
            Path(file).write_text(text, "utf-8")
        elif language == "python":
            exec(compile(text, page, "exec"), {"__name__": "__main__"})
        elif language == "sh":
            for line in text.replace("\\\n", " ").splitlines():
                assert run(shlex.split(COMMAND.fullmatch(line)[1], comments=True)) == 0, line
        else:
            assert language in ("console", "text")
            assert not re.search(rf"(jigsawstudio|python3 run) ({'|'.join(program.commands)})\b", text)


def anchors_of(path):
    headings = re.findall(r"^#+ (.+)$", FENCE.sub("", path.read_text("utf-8")), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links_of(path):
    """The file and the anchor of each link or image that stays in the project."""
    targets = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", FENCE.sub("", path.read_text("utf-8")))
    return [((path.parent / file).resolve() if file else path, anchor) for file, anchor in targets]


@pytest.mark.parametrize("page", [*PAGES, "CHANGELOG.md"])
def test_links_and_images_resolve(page):
    for file, anchor in links_of(ROOT / page):
        assert file.is_file()
        assert not anchor or anchor in anchors_of(file)


def test_the_readme_leads_to_every_page_and_every_picture_is_shown():
    assert {ROOT / page for page in PAGES} - {file for file, _ in links_of(ROOT / "README.md")} == {ROOT / "README.md"}
    linked = {file for page in PAGES for file, _ in links_of(ROOT / page)}
    assert {*ROOT.glob("docs/*/*.png"), *ROOT.glob("docs/*/*.jpg")} - linked == set()


def test_the_source_points_only_to_pages_that_exist():
    sources = [*ROOT.glob("jigsawstudio/**/*.py"), *ROOT.glob("tools/*.py"), ROOT / "packaging/bundle.spec"]
    named = {page for source in sources for page in re.findall(r"docs/[\w/-]+\.md", source.read_text("utf-8"))}
    assert named - PAGES.keys() == set()


def test_the_manual_and_the_commands_have_the_same_options():
    commands = [*program.commands.values(), *program.commands["machines"].commands.values()]
    options = [option for command in commands for option in command.params]
    offered = {flag for option in options for flag in option.opts if flag.startswith("--")}
    negations = {flag for option in options for flag in option.secondary_opts}
    users_pages = (text for page, text in PAGES.items() if page not in ("docs/installing.md", "docs/performance.md"))
    named = set(re.findall(r"(?<![\w-])--[a-z][a-z-]*", "\n".join(users_pages)))
    assert named - negations - {"--help"} == offered


def test_the_api_page_has_every_public_name():
    named = set(re.findall(r"\w+", PAGES["docs/reference/api.md"]))
    assert {*js.__all__, *js.edit.__all__} - named == set()


def test_the_command_line_page_has_every_json_key(scratch, capsys):
    assert run(["check", "theirs.svg", "--repair", "--json", "-o", "mended.svg"]) == 0
    report = json.loads(capsys.readouterr().out)
    assert {*report, *report["notes"][0]} - set(
        re.findall(r"`(\w+)`", PAGES["docs/reference/command-line.md"])
    ) == set()


def test_the_styles_are_listed_and_counted_as_they_are():
    gallery = runpy.run_path(str(ROOT / "tools/make_gallery.py"))
    assert PAGES["docs/reference/styles.md"] == gallery["format_page"]()
    assert f" {len(js.STYLES)} styles" in PAGES["README.md"]
