"""Installs the project as its users do, away from the checkout, and uses it. Needs git, Xvfb, xdotool and an index.

Run with `pytest packaging/test_install.py`. It installs the last commit, and takes some minutes.
"""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

import pytest
from PIL import ImageGrab

ROOT = Path(__file__).resolve().parents[1]


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, timeout=900, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done


def contents(folder):
    return {path: (path.lstat().st_size, path.lstat().st_mtime_ns) for path in folder.rglob("*")}


@pytest.fixture(scope="module", params=["wheel", "git URL", "bundle"])
def command(request, tmp_path_factory):
    """The installed command, in a read-only environment. Root can write there all the same, so we also look."""
    folder = tmp_path_factory.mktemp("install")
    venv, source = folder / "venv", f"git+{ROOT.as_uri()}"
    if request.param == "wheel":
        run("git", "clone", ROOT, folder / "source")
        run(sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", folder, folder / "source")
        run("rm", "-rf", folder / "source")
        (source,) = folder.glob("*.whl")
    run(sys.executable, "-m", "venv", venv)
    run(venv / "bin/pip", "install", source, cwd=folder)
    installed, program = venv, venv / "bin/jigsawstudio"
    if request.param == "bundle":
        run(venv / "bin/pip", "install", "pyinstaller")
        run(venv / "bin/pyinstaller", ROOT / "packaging/bundle.spec", cwd=folder)
        run("rm", "-rf", venv, folder / "build")
        installed, program = folder / "dist", folder / "dist/jigsawstudio/jigsawstudio"
    run("chmod", "-R", "a-w", installed)
    before = contents(installed)
    yield program
    after = contents(installed)
    run("chmod", "-R", "u+w", installed)
    run("rm", "-rf", installed)
    assert after == before


@pytest.fixture
def new_user(tmp_path):
    (tmp_path / "home").mkdir()
    return {"PATH": os.defpath, "HOME": str(tmp_path / "home"), "LANG": "C.UTF-8"}


@pytest.fixture
def display():
    with subprocess.Popen(
        ["Xvfb", "-displayfd", "1", "-screen", "0", "1600x1000x24"], stdout=subprocess.PIPE
    ) as server:
        yield f":{int(server.stdout.readline())}"
        server.terminate()


def test_it_makes_a_premium_order_and_compiles_only_once(command, new_user, tmp_path):
    job = "--style victorian --size 360x250 --pieces 250 --edge wavy --picture koi --keep-faces"
    whimsies = "--whimsies 25 --theme garden --whimsy-text Ada"
    outputs = [f"--output=a.{suffix}" for suffix in ("svg", "dxf", "pdf", "png", "3mf", "jigsaw")]
    first = run(command, "generate", *job.split(), *whimsies.split(), *outputs, "--json", cwd=tmp_path, env=new_user)
    again = run(command, "generate", *job.split(), *whimsies.split(), *outputs, cwd=tmp_path, env=new_user)
    second = run(command, "check", "a.dxf", "--json", cwd=tmp_path, env=new_user)
    made = json.loads(first.stdout)
    assert "Compiling" in first.stderr
    assert "Compiling" not in again.stderr
    assert (made["pieces"], made["whimsies"], json.loads(second.stdout)["pieces"]) == (250, 26, 250)


def test_its_child_processes_start_and_its_icons_load(command, new_user, tmp_path):
    """A batch and the PDF reader each start the program again."""
    (tmp_path / "orders.csv").write_text("name,pieces\nAnn,12\nBob,20\n")
    run(command, "batch", "photo-gift", "orders.csv", "--to", "out", "--format", "pdf", cwd=tmp_path, env=new_user)
    with_icon = "--border out/Ann.pdf --pieces 12 --whimsy mdi-unicorn -o a.svg"
    run(command, "generate", *with_icon.split(), cwd=tmp_path, env=new_user)
    assert (tmp_path / "out/Bob.pdf").exists() and (tmp_path / "a.svg").exists()


def test_the_window_opens_on_a_puzzle(command, new_user, display, tmp_path):
    environment = new_user | {"DISPLAY": display}
    with subprocess.Popen([command], cwd=tmp_path, env=environment, stderr=subprocess.PIPE, text=True) as studio:
        try:
            search = "timeout 120 xdotool search --sync --onlyvisible --name"
            run(*search.split(), "Jigsaw Studio", env=environment)
            for _ in range(120):
                time.sleep(0.5)
                colours = ImageGrab.grab((500, 300, 900, 600), xdisplay=display).getcolors(2**24)
                if len(colours) > 50:
                    break
            assert len(colours) > 50, "the canvas stays blank"
            assert studio.poll() is None
        finally:
            studio.terminate()
        assert "Traceback" not in studio.communicate(timeout=120)[1]
