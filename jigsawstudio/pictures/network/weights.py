"""The model's file: fetched once from its hub, or read from a folder that the user chose."""

import hashlib
import os
from pathlib import Path
from typing import Any

from jigsawstudio.model.errors import InputError
from jigsawstudio.model.progress import Cancelled, Progress, silent
from jigsawstudio.storage.files import user_folder, write_files

REPOSITORY, FILE_NAME = "facebook/dinov2-small", "model.safetensors"
_SHA256 = "ae1e99fcefd534ed978cdeb8326f08030c96e28b7a81ffcbc98a857c84d14be1"
_BYTES = 88_249_960
SIZE = f"{_BYTES / 1e6:.0f} MB"
FETCHING = f"Fetching the model ({SIZE})"
"""The stage that progress reports during the download."""


class ModelMissing(InputError):
    """The model is not on this machine, and could not be fetched."""


def find_weights() -> Path | None:
    """The model's file, if it is on this machine. The network is not used."""
    from huggingface_hub import try_to_load_from_cache

    note = _folder_note()
    chosen = Path(os.fsdecode(note.read_bytes())) / FILE_NAME if note.is_file() else None
    cached = try_to_load_from_cache(REPOSITORY, FILE_NAME)
    places = chosen, Path(cached) if isinstance(cached, str) else None
    return next((path for path in places if path and path.is_file() and path.stat().st_size == _BYTES), None)


def fetch_weights(progress: Progress = silent) -> Path:
    """The model's file, downloaded if it is not on this machine. Raises `ModelMissing` if that fails."""
    from huggingface_hub import hf_hub_download
    from huggingface_hub.utils import tqdm

    if path := find_weights():
        return path

    class Reporter(tqdm):
        """Takes the place of the client's own progress bar."""

        def __init__(self, **options: Any) -> None:
            self._received = options.get("initial", 0)
            super().__init__(disable=True)

        def update(self, n: float | None = 1) -> None:
            self._received += n
            progress(FETCHING, min(self._received / _BYTES, 1))

    progress(FETCHING, 0)
    try:
        path = Path(hf_hub_download(REPOSITORY, FILE_NAME, tqdm_class=Reporter, token=False))
    except Cancelled:
        raise
    except Exception as error:  # the client raises those of several HTTP libraries, which share no base
        raise ModelMissing(
            f"the model {REPOSITORY} ({SIZE}) could not be fetched from Hugging Face ({type(error).__name__}): "
            f"check the connection, or choose a folder that holds its {FILE_NAME}"
        ) from error
    try:
        _verify(path)
    except InputError:
        path.resolve().unlink(missing_ok=True)  # or its size alone would pass it next time
        raise
    return path


def choose_model_folder(folder: Path | str) -> None:
    """Read the model from this folder from now on. Raises `InputError` unless it holds the right file."""
    folder = Path(folder).absolute()
    _verify(folder / FILE_NAME)
    write_files({_folder_note(): os.fsencode(folder)}, folders=[user_folder()])


def _folder_note() -> Path:
    return user_folder() / "model-folder"


def _verify(path: Path) -> None:
    try:
        with path.open("rb") as file:
            digest = hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}. It is the file of the model {REPOSITORY}") from None
    if digest != _SHA256:
        raise InputError(f"{path} is not the model {REPOSITORY}, or is damaged: delete it and fetch it again")
