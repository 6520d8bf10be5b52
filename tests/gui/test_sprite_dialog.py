import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog

from jigsawstudio.gui.features.picture.sprite_dialog import SpriteDialog


@pytest.mark.parametrize("answer", ["Replace", "Cancel"])
def test_a_file_of_the_users_is_replaced_only_if_they_agree(
    qtbot, window, settle, answers, tmp_path, monkeypatch, answer
):
    (tmp_path / "pieces.json").write_text("mine")
    (tmp_path / "atlas-4.png").write_text("mine")
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(tmp_path))
    answers.append(answer)
    window.studio.actions["export-sprites"].trigger()
    qtbot.mouseClick(window.findChild(SpriteDialog).export, Qt.MouseButton.LeftButton)
    qtbot.waitUntil(lambda: not answers, timeout=60_000)
    settle()
    assert (tmp_path / "atlas-4.png").read_text() == "mine"
    if answer == "Cancel":
        assert [path.read_text() for path in tmp_path.iterdir()] == ["mine", "mine"]
    else:
        assert (tmp_path / "pieces.json").read_text().startswith("{")
        assert "Possibly stale" in window.banner.text
