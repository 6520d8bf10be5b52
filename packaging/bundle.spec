"""The desktop bundle, for PyInstaller. docs/installing.md has the commands."""

import shutil
import sys
from pathlib import Path

from PyInstaller.building.api import COLLECT, EXE, PYZ
from PyInstaller.building.build_main import Analysis
from PyInstaller.building.osx import BUNDLE
from PyInstaller.config import CONF
from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata
from PySide6.QtCore import QSize
from PySide6.QtGui import QImageReader

from jigsawstudio.storage.files import resource

HERE = Path(CONF["specpath"])
ICON = resource("icons/jigsawstudio.svg")
DESIGN_TYPE = "org.jigsawstudio.design"

# Windows and macOS want a bitmap, which PyInstaller converts to their formats.
bitmap = str(Path(CONF["workpath"]) / "icon.png")
reader = QImageReader(str(ICON))
reader.setScaledSize(QSize(1024, 1024))
reader.read().save(bitmap)

analysis = Analysis(
    [str(HERE / "launcher.py")],
    hiddenimports=[*collect_submodules("jigsawstudio"), "qtawesome"],
    datas=[
        *collect_data_files("jigsawstudio"),
        *copy_metadata("jigsawstudio"),
        *collect_data_files("cv2", includes=["data/haarcascade_frontalface_alt2.xml"]),
        *collect_data_files("qtawesome"),
        *collect_data_files("reportlab", includes=["fonts/Vera*.ttf", "fonts/bitstream-vera-license.txt"]),
    ],
    # The wheels of pillow-heif are under the GPL.
    excludes=["matplotlib", "pillow_heif", "pytest", "tkinter"],
    # The kernels' cache is keyed on source files.
    module_collection_mode={"jigsawstudio": "py"},
)
modules = PYZ(analysis.pure)


def program(name, console):
    icon = None if sys.platform == "linux" else bitmap
    # macOS hands over a double-clicked file as an event, which argv_emulation turns into an argument.
    options = {"name": name, "console": console, "icon": icon, "argv_emulation": not console}
    return EXE(modules, analysis.scripts, exclude_binaries=True, **options)


programs = [program("jigsawstudio", console=True)]
if sys.platform != "linux":
    programs.insert(0, program("Jigsaw Studio", console=False))
folder = COLLECT(*programs, analysis.binaries, analysis.datas, name="jigsawstudio")

if sys.platform == "linux":
    for extra in (ICON, HERE.parent / "LICENSE", *(HERE / "linux").iterdir()):
        shutil.copy(extra, folder.name)
elif sys.platform == "darwin":
    design = {
        "UTTypeIdentifier": DESIGN_TYPE,
        "UTTypeConformsTo": ["public.data"],
        "UTTypeTagSpecification": {"public.filename-extension": ["jigsaw"]},
    }
    opens = {"CFBundleTypeName": "Jigsaw design", "CFBundleTypeRole": "Editor", "LSItemContentTypes": [DESIGN_TYPE]}
    BUNDLE(
        folder,
        name="Jigsaw Studio.app",
        icon=bitmap,
        bundle_identifier="org.jigsawstudio.studio",
        info_plist={
            "LSBackgroundOnly": False,
            "UTExportedTypeDeclarations": [design],
            "CFBundleDocumentTypes": [opens],
        },
    )
