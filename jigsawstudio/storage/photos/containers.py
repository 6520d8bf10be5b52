"""Copying a JPEG, PNG or WebP file with only the parts that its pixels and colours need.

Each function goes by a list of what to keep, so that unknown parts, thumbnails, further frames and anything after
the file's end all go. `exif` is the block to put in place of the file's own; it may be empty.
"""

import re
import struct
import zlib
from collections.abc import Iterator

# JPEG: ITU-T T.81, annex B.
_MARKER = re.compile(rb"\xff[^\x00\x01\xd0-\xd8\xff]")
"""The start of a segment, or the end of the image. Inside a scan, 0xFF is followed by zero or a restart marker."""
_START_OF_IMAGE, _END_OF_IMAGE = b"\xff\xd8", b"\xff\xd9"
_START_OF_SCAN, _JFIF, _EXIF, _ICC, _ADOBE = 0xDA, 0xE0, 0xE1, 0xE2, 0xEE
_CODING_MARKERS = range(0xC0, 0xE0)
_JFIF_BEFORE_THUMBNAIL, _ADOBE_LENGTH = 12, 12

_PNG_SIGNATURE_LENGTH = 8
_PNG_KEPT = {b"IHDR", b"PLTE", b"IDAT", b"tRNS", b"iCCP", b"sRGB", b"gAMA", b"cHRM", b"cICP", b"sBIT", b"pHYs"}

_WEBP_HEADER_LENGTH = 12
_WEBP_KEPT = {b"VP8X", b"ICCP", b"ALPH", b"VP8 ", b"VP8L"}
_WEBP_HAS_EXIF, _WEBP_HAS_XMP = 0x08, 0x04


def strip_jpeg(data: bytes, exif: bytes) -> bytes:
    jfif, kept = b"", []
    for marker, body, scan in _read_jpeg_segments(data):
        if marker in _CODING_MARKERS or (marker == _ICC and body.startswith(b"ICC_PROFILE\0")):
            kept += [_make_jpeg_segment(marker, body), scan]
        elif marker == _ADOBE and body.startswith(b"Adobe"):  # says how the colours are coded
            kept.append(_make_jpeg_segment(marker, body[:_ADOBE_LENGTH]))
        elif marker == _JFIF and body.startswith(b"JFIF\0"):
            jfif = _make_jpeg_segment(marker, body[:_JFIF_BEFORE_THUMBNAIL] + b"\0\0")
    orientation = _make_jpeg_segment(_EXIF, b"Exif\0\0" + exif) if exif else b""
    return b"".join([_START_OF_IMAGE, jfif, orientation, *kept, _END_OF_IMAGE])


def _read_jpeg_segments(data: bytes) -> Iterator[tuple[int, bytes, bytes]]:
    """Each segment of the first image: its marker, its body, and the coded pixels that follow a start of scan."""
    found = _MARKER.search(data)
    while found and found[0] != _END_OF_IMAGE:
        marker, start = found[0][1], found.end()
        stop = start + int.from_bytes(data[start : start + 2], "big")
        found = _MARKER.search(data, stop)
        scan = data[stop : found.start() if found else None] if marker == _START_OF_SCAN else b""
        yield marker, data[start + 2 : stop], scan


def _make_jpeg_segment(marker: int, body: bytes) -> bytes:
    return struct.pack(">BBH", 0xFF, marker, len(body) + 2) + body


def strip_png(data: bytes, exif: bytes) -> bytes:
    kept, start = [data[:_PNG_SIGNATURE_LENGTH]], _PNG_SIGNATURE_LENGTH
    while start < len(data) and (kind := data[start + 4 : start + 8]) != b"IEND":
        stop = start + 12 + int.from_bytes(data[start : start + 4], "big")  # length, kind, body and checksum
        if kind in _PNG_KEPT:
            kept.append(data[start:stop])
        if kind == b"IHDR" and exif:
            kept.append(_make_png_chunk(b"eXIf", exif))
        start = stop
    return b"".join([*kept, _make_png_chunk(b"IEND", b"")])


def _make_png_chunk(kind: bytes, body: bytes) -> bytes:
    return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))


def strip_webp(data: bytes, exif: bytes) -> bytes:
    """For a still picture."""
    chunks: dict[bytes, bytes] = {}
    start, end = _WEBP_HEADER_LENGTH, min(len(data), 8 + int.from_bytes(data[4:8], "little"))
    while start < end:
        kind, length = data[start : start + 4], int.from_bytes(data[start + 4 : start + 8], "little")
        if kind in _WEBP_KEPT:
            chunks.setdefault(kind, data[start + 8 : start + 8 + length])
        start += 8 + length + length % 2
    if header := chunks.get(b"VP8X"):  # only this extended form has metadata, and its first byte says which
        flags = header[0] & ~(_WEBP_HAS_EXIF | _WEBP_HAS_XMP)
        if exif:
            flags |= _WEBP_HAS_EXIF
            chunks[b"EXIF"] = exif
        chunks[b"VP8X"] = bytes([flags]) + header[1:]
    return _make_riff_chunk(b"RIFF", b"WEBP" + b"".join(_make_riff_chunk(*chunk) for chunk in chunks.items()))


def _make_riff_chunk(kind: bytes, body: bytes) -> bytes:
    return kind + struct.pack("<I", len(body)) + body + b"\0" * (len(body) % 2)
