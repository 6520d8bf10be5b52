"""Copying the first page of a TIFF with only the tags that its pixels and colours need."""

import struct
from itertools import accumulate

from PIL import TiffTags
from PIL.ExifTags import Base as Tag
from PIL.Image import Image
from PIL.TiffImagePlugin import ImageFileDirectory_v2, TiffImageFile

_KEPT_TAGS = (
    *(Tag.ImageWidth, Tag.ImageLength, Tag.BitsPerSample, Tag.SamplesPerPixel, Tag.SampleFormat, Tag.ExtraSamples),
    *(Tag.Compression, Tag.Predictor, Tag.FillOrder, Tag.T4Options, Tag.T6Options, Tag.JPEGTables),
    *(Tag.PlanarConfiguration, Tag.RowsPerStrip, Tag.TileWidth, Tag.TileLength),
    *(Tag.PhotometricInterpretation, Tag.ColorMap, Tag.InterColorProfile, Tag.InkSet, Tag.ReferenceBlackWhite),
    *(Tag.YCbCrCoefficients, Tag.YCbCrSubSampling, Tag.YCbCrPositioning),
    *(Tag.XResolution, Tag.YResolution, Tag.ResolutionUnit),
)
_HEADER_LENGTH = 8
_OLD_STYLE_JPEG = 6


def can_copy_tiff(image: Image) -> bool:
    """Not if it has the first, withdrawn form of JPEG compression, whose tables lie outside its strips."""
    if not isinstance(image, TiffImageFile):
        return False
    has_lengths = Tag.StripByteCounts in image.tag_v2 or Tag.TileByteCounts in image.tag_v2
    return has_lengths and image.tag_v2.get(Tag.Compression) != _OLD_STYLE_JPEG


def copy_tiff(image: TiffImageFile, data: bytes, orientation: int) -> bytes:
    """A header, a new directory, and the strips or tiles of `image`, which was opened from `data`."""
    old = image.tag_v2
    is_tiled = Tag.TileByteCounts in old
    offsets_tag = Tag.TileOffsets if is_tiled else Tag.StripOffsets
    lengths_tag = Tag.TileByteCounts if is_tiled else Tag.StripByteCounts
    blocks = [data[start : start + length] for start, length in zip(old[offsets_tag], old[lengths_tag], strict=True)]

    new = ImageFileDirectory_v2(prefix=old.prefix)
    for tag in _KEPT_TAGS:
        if tag in old:
            new[tag] = old[tag]
    new[Tag.Orientation] = orientation
    new.tagtype[offsets_tag] = new.tagtype[lengths_tag] = TiffTags.LONG
    new[lengths_tag] = tuple(map(len, blocks))
    new[offsets_tag] = starts = (0, *accumulate(map(len, blocks[:-1])))
    if is_tiled:  # Pillow moves the offsets of strips past the directory, but not those of tiles
        first = _HEADER_LENGTH + len(new.tobytes(_HEADER_LENGTH))
        new[offsets_tag] = tuple(first + start for start in starts)
    header = old.prefix + struct.pack("<HI" if old.prefix == b"II" else ">HI", 42, _HEADER_LENGTH)
    return b"".join([header, new.tobytes(_HEADER_LENGTH), *blocks])
