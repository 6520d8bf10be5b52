import os

import pytest

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")


@pytest.fixture(autouse=True)
def user_folder(tmp_path_factory, monkeypatch):
    """Keeps every test away from the user's own materials, autosaves and window layout."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("JIGSAWSTUDIO_HOME", str(folder))
    return folder
