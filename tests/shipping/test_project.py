import configparser
import os
import runpy
import shutil
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

ROOT = Path(__file__).resolve().parents[2]
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="about Linux")


def test_every_folder_of_code_is_a_package():
    """The import check passes over a folder that is not."""
    folders = {path.parent for path in (ROOT / "jigsawstudio").rglob("*.py")}
    assert all((folder / "__init__.py").exists() for folder in folders)


def test_ci_and_the_manual_name_every_library_that_the_run_script_asks_for():
    script = runpy.run_path(str(ROOT / "run"))
    packages = {*script["QT_LIBRARIES"].values(), *script["X11_LIBRARIES"].values()}
    assert packages <= set((ROOT / "packaging/linux-packages.txt").read_text().split())
    assert packages <= set((ROOT / "docs/installing.md").read_text("utf-8").split())


@on_linux
def test_the_run_script_names_only_the_missing_libraries():
    with pytest.raises(SystemExit, match=r"needs libabsent\.so\.9\. (?s:.*)install libabsent9\n"):
        runpy.run_path(str(ROOT / "run"))["require"]({"libm.so.6": "libc6", "libabsent.so.9": "libabsent9"})


@on_linux
def test_the_bundle_joins_the_desktop_and_leaves_it_again(tmp_path):
    bundle, home = shutil.copytree(ROOT / "packaging/linux", tmp_path / "my bundle"), tmp_path / "a home"
    shutil.copy(ROOT / "jigsawstudio/resources/icons/jigsawstudio.svg", bundle)
    (bundle / "jigsawstudio").touch()
    environment = {"PATH": os.defpath, "HOME": str(home)}
    subprocess.run([bundle / "install.sh"], env=environment, check=True)

    entry = configparser.ConfigParser(interpolation=None)
    entry.read(home / ".local/share/applications/jigsawstudio.desktop")
    file_type = ElementTree.parse(home / ".local/share/mime/packages/jigsawstudio.xml").getroot()[0]
    assert entry["Desktop Entry"]["MimeType"] == f"{file_type.get('type')};"
    assert Path(entry["Desktop Entry"]["Exec"].split('"')[1]).samefile(bundle / "jigsawstudio")

    subprocess.run([bundle / "install.sh", "--remove"], env=environment, check=True)
    assert not list(home.rglob("jigsawstudio*"))
