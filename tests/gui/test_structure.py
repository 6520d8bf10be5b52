"""How features are plugged in."""

import ast
from pathlib import Path

from jigsawstudio.gui import assembly, features

FOLDER = Path(features.__file__).parent


def imported_modules(path):
    return {node.module for node in ast.walk(ast.parse(path.read_text("utf-8"))) if isinstance(node, ast.ImportFrom)}


def test_every_feature_package_is_installed():
    installed = {feature.__name__.split(".")[-2] for feature in assembly.FEATURES}
    assert {path.parent.name for path in FOLDER.glob("*/__init__.py")} <= installed


def test_no_feature_sees_the_window_and_only_its_install_sees_the_studio():
    for path in FOLDER.rglob("*.py"):
        modules = imported_modules(path)
        assert "jigsawstudio.gui.shell.window" not in modules, path
        assert path.name == "feature.py" or "jigsawstudio.gui.shell.studio" not in modules, path
