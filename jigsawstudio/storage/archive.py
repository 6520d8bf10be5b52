"""The .jigsaw file: a zip of JSON, plain arrays and the user's files, laid out in docs/reference/file-formats.md."""

import io
import zipfile
import zlib
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
import numpy as np

from jigsawstudio.model.asset import MEGABYTE, Asset, read_file
from jigsawstudio.model.design import Design
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.fault import Fault, Note
from jigsawstudio.model.puzzle import Puzzle
from jigsawstudio.storage.cut_arrays import cut_from_arrays, cut_to_arrays
from jigsawstudio.storage.files import write_files
from jigsawstudio.storage.migrations import migrate
from jigsawstudio.storage.photos.stripping import strip_metadata

SUFFIX = ".jigsaw"
VERSION = 2
"""Raised only when an older release would misread the file. New fields and columns need no new version."""

LARGEST_FILE = 2048
"""In megabytes."""

# Curves and assets are stored as they are, so a sound file never unpacks to much more than its own size.
_MOST_EXPANSION = 16
_FREE_EXPANSION = 32 * MEGABYTE
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, OverflowError, RuntimeError)


class _Header(msgspec.Struct):
    format: Literal["jigsawstudio"]
    version: Annotated[int, msgspec.Meta(ge=1)]


class _Array(msgspec.Struct):
    dtype: Annotated[str, msgspec.Meta(pattern=r"^(\|[biu]1|<[iu][248]|<f8|\|S[1-9][0-9]{0,2})\Z")]
    shape: tuple[Annotated[int, msgspec.Meta(ge=0)], ...]


class _Findings(msgspec.Struct):
    faults: tuple[Fault, ...] = ()
    notes: tuple[Note, ...] = ()


class _AssetLink(msgspec.Struct):
    name: str
    member: str


def is_archive(path: Path | str) -> bool:
    """Whether the name is that of a design file."""
    return Path(path).suffix.lower() == SUFFIX


def save_puzzle(puzzle: Puzzle, path: Path | str) -> None:
    """Write the puzzle, faults or not. A failure leaves any earlier file as it was."""
    write_files({Path(path): archive_bytes(puzzle)})


def archive_bytes(puzzle: Puzzle) -> bytes:
    """The same puzzle always gives the same bytes. Photos are kept without their metadata."""
    assets: dict[str, bytes] = {}

    def to_plain(value: Any) -> Any:
        if isinstance(value, np.generic | np.ndarray):
            return value.tolist()
        kept = strip_metadata(value)
        member = f"assets/{kept.digest}"
        assets[member] = kept.data
        return _AssetLink(value.name.encode(errors="replace").decode(), member)

    def json(value: Any) -> bytes:
        return msgspec.json.format(msgspec.json.encode(value, enc_hook=to_plain, order="deterministic"), indent=1)

    # Reading the design back spells 300 and 300.0 alike, and stops a file that could not be opened again.
    try:
        design = _read_design(json(puzzle.design), assets)
    except msgspec.ValidationError as error:
        raise InputError(f"the design cannot be saved: {error}") from None
    arrays = cut_to_arrays(puzzle.cut)
    members = {
        "format.json": json(_Header("jigsawstudio", VERSION)),
        "design.json": json(design),
        "findings.json": json(_Findings(puzzle.faults, puzzle.notes)),
        "cut.json": json({name: _Array(array.dtype.str, array.shape) for name, array in arrays.items()}),
        **{f"cut/{name}": array.tobytes() for name, array in arrays.items()},
        **assets,
    }
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in members.items():
            entry = zipfile.ZipInfo(name)
            entry.create_system, entry.external_attr = 3, 0o644 << 16
            incompressible = name in assets or name.endswith("curves")
            archive.writestr(entry, data, zipfile.ZIP_STORED if incompressible else zipfile.ZIP_DEFLATED, 1)
    return buffer.getvalue()


def load_puzzle(path: Path | str) -> Puzzle:
    """The puzzle as it was saved. Nothing is generated, and its findings are not yet a verdict."""
    path = Path(path)
    data = read_file(path, LARGEST_FILE)
    if not data.startswith(b"PK"):
        raise InputError(f"{path.name} is {'not a Jigsaw Studio design' if data else 'empty'}")
    try:
        members = _unpack(data)
        version = msgspec.json.decode(members["format.json"], type=_Header).version
        if version <= VERSION:
            return replace(_read_puzzle(members, version), source=path.absolute())
    except KeyError as error:
        raise InputError(f"{path.name} is damaged: it lacks {error}") from None
    except (msgspec.DecodeError, ValueError) as error:
        raise InputError(f"{path.name} is damaged: {' '.join(str(error).split())[:200]}") from None
    except _ZIP_ERRORS:
        raise InputError(f"{path.name} is damaged or incomplete: restore it from a copy") from None
    raise InputError(f"{path.name} was saved by a newer Jigsaw Studio (format {version}): upgrade to open it")


def _unpack(data: bytes) -> dict[str, bytes]:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        entries = archive.infolist()
        allowed = min(_FREE_EXPANSION + _MOST_EXPANSION * len(data), LARGEST_FILE * MEGABYTE)
        if sum(entry.file_size for entry in entries) > allowed:
            raise InputError("it unpacks to far more than a design of its size can hold")
        if any(entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for entry in entries):
            raise InputError("it is packed in an unknown way")
        # Asking for the stated size keeps a member that lies about it from filling the memory.
        return {entry.filename: archive.open(entry).read(entry.file_size) for entry in entries}


def _read_puzzle(members: dict[str, bytes], version: int) -> Puzzle:
    design = _read_design(members["design.json"], members)
    listed = msgspec.json.decode(members["cut.json"], type=dict[str, _Array])
    arrays = {
        name: np.frombuffer(members[f"cut/{name}"], kind.dtype).reshape(kind.shape) for name, kind in listed.items()
    }
    findings = msgspec.json.decode(members["findings.json"], type=_Findings)
    if any((note.x is None) != (note.y is None) for note in findings.notes):
        raise InputError("a note has half a position")
    return migrate(Puzzle(design, cut_from_arrays(arrays), findings.faults, findings.notes), version)


def _read_design(json: bytes, members: dict[str, bytes]) -> Design:
    def asset(_: type, value: Any) -> Asset:
        link = msgspec.convert(value, _AssetLink)
        return Asset(link.name, members[link.member])

    design = msgspec.json.decode(json, type=Design, dec_hook=asset)
    design.validate()
    return design
