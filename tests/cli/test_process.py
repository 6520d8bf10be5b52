"""What only a process of its own can show."""

import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import pytest

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="about Linux")


def python(folder, *arguments, **options):
    return subprocess.run(
        [sys.executable, *arguments], cwd=folder, capture_output=True, text=True, timeout=300, **options
    )


def modules_after(folder, code):
    done = python(folder, "-c", f"import atexit, sys; atexit.register(lambda: print(*sys.modules)); {code}")
    assert (done.returncode, done.stderr) == (0, "")
    return set(done.stdout.splitlines()[-1].split())


def test_the_package_and_its_help_load_nothing_heavy(tmp_path):
    loaded = modules_after(tmp_path, "from jigsawstudio.cli import main; main(['generate', '--help'])")
    assert not loaded & {"numpy", "shapely", "numba", "PySide6"}


def test_the_commands_need_no_qt(tmp_path):
    lines = "generate --pieces 12 -o a.svg -o a.jigsaw", "export a.jigsaw -o a.dxf -o a.pdf", "check a.svg"
    code = f"from jigsawstudio.cli.running import run_command; [run_command(line.split()) for line in {lines}]"
    assert "PySide6" not in modules_after(tmp_path, code)


def test_opening_a_design_needs_no_numba(tmp_path):
    saved = Path(__file__).parents[1] / "storage/format-1/classic.jigsaw"
    assert "numba" not in modules_after(tmp_path, f"import jigsawstudio; jigsawstudio.load({str(saved)!r})")


def test_packing_whimsies_needs_no_numba_once_it_is_compiled(tmp_path):
    line = "generate --style victorian --pieces 60 --whimsies 12 --whimsy-cover 0.3 --seed 1 -o a.svg"
    code = f"from jigsawstudio.cli.running import run_command; run_command({line.split()})"
    modules_after(tmp_path, code)
    assert "numba" not in modules_after(tmp_path, code)


@on_linux
def test_the_window_says_when_there_is_no_display(tmp_path):
    done = python(tmp_path, "-m", "jigsawstudio", env={"HOME": str(tmp_path)})
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "no display" in done.stderr


@on_linux
def test_the_window_names_a_system_library_that_does_not_load(tmp_path):
    (tmp_path / "libEGL.so.1").touch()
    done = python(tmp_path, "-m", "jigsawstudio", env=os.environ | {"LD_LIBRARY_PATH": str(tmp_path)})
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "libEGL.so.1" in done.stderr


@on_linux
def test_progress_shows_on_a_terminal_only(tmp_path):
    code = (
        "import time; from jigsawstudio.cli.waiting import progress_bar\n"
        "with progress_bar() as progress: time.sleep(0.4); progress('growing', 0.5); progress('checking', 0.25)"
    )
    screen, terminal = os.openpty()
    subprocess.run([sys.executable, "-c", code], stderr=terminal, check=True)
    shown = os.read(screen, 4096).decode()
    os.close(screen)
    os.close(terminal)
    assert re.search(r"Growing .*#.* 50%.*Checking .* 25%", shown)
    assert python(tmp_path, "-c", code).stderr == ""


@on_linux
@pytest.mark.parametrize("line", ["--help", "materials", "materials --json"])
def test_printing_to_a_full_disk_is_one_line(line):
    with Path("/dev/full").open("w") as full:
        command = [sys.executable, "-m", "jigsawstudio", *line.split()]
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
        assert (done.returncode, done.stderr) == (2, "jigsawstudio: cannot print the result: No space left on device\n")
        assert subprocess.run(command, stdout=full, stderr=full).returncode == 2


@pytest.mark.parametrize("library", ["msgspec", "click", "platformdirs"])
def test_an_interrupt_while_the_first_libraries_load_is_quiet(tmp_path, library):
    (tmp_path / f"{library}.py").write_text("raise KeyboardInterrupt")
    done = python(
        tmp_path, "-c", "import sys; sys.path.insert(0, '.'); from jigsawstudio.cli import main; main(['-h'])"
    )
    assert (done.returncode, done.stderr) == (130, "")


@on_linux
def test_being_terminated_while_writing_leaves_nothing(tmp_path):
    code = (
        f"import os, signal; os.fsync = lambda _: signal.raise_signal({signal.SIGTERM.value})\n"
        "from jigsawstudio.cli import main; main('generate --pieces 4 -o a.svg -o a.dxf'.split())"
    )
    assert python(tmp_path, "-c", code).returncode == 130
    assert not list(tmp_path.iterdir())


def test_brackets_in_a_name_are_no_pattern_on_windows(tmp_path):
    (tmp_path / "cat1.jigsaw").touch()
    code = (
        "import click.core, os, types; click.core.os = types.SimpleNamespace(**vars(os) | {'name': 'nt'})\n"
        "from jigsawstudio.cli import main; main()"
    )
    assert "cannot read cat[1].jigsaw" in python(tmp_path, "-c", code, "export", "cat[1].jigsaw").stderr
