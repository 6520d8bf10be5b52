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


@pytest.fixture(scope="module", params=["wheel", "git URL"])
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
    run("chmod", "-R", "a-w", venv)
    before = contents(venv)
    yield venv / "bin/jigsawstudio"
    after = contents(venv)
    run("chmod", "-R", "u+w", venv)
    run("rm", "-rf", venv)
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


def test_it_generates_and_compiles_only_once(command, new_user, tmp_path):
    job = ["--style", "starfish", "--border", "heart", "--whimsy", "cat", "--picture", "koi", "--pieces", "40"]
    outputs = [f"--output=a.{suffix}" for suffix in ("svg", "dxf", "pdf", "png", "jigsaw")]
    first = run(command, "generate", *job, *outputs, "--json", cwd=tmp_path, env=new_user)
    second = run(command, "check", "a.dxf", "--json", cwd=tmp_path, env=new_user)
    assert "Compiling" in first.stderr
    assert second.stderr == ""
    assert json.loads(first.stdout)["pieces"] == json.loads(second.stdout)["pieces"] > 30


def test_the_window_opens_on_a_puzzle(command, new_user, display, tmp_path):
    environment = new_user | {"DISPLAY": display}
    with subprocess.Popen([command], cwd=tmp_path, env=environment, stderr=subprocess.PIPE, text=True) as studio:
        try:
            run(
                "timeout",
                "120",
                "xdotool",
                "search",
                "--sync",
                "--onlyvisible",
                "--name",
                "Jigsaw Studio",
                env=environment,
            )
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
