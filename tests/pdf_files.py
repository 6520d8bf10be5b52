"""Small PDF files, written object by object."""

import zlib

from jigsawstudio.model.asset import Asset

MM = 72 / 25.4
SQUARE, INNER = "10 10 100 100 re ", "40 40 20 20 re "
TRIANGLE = "10 10 m 110 10 l 10 110 l h "
GRADIENT = """<< /ShadingType 2 /ColorSpace /DeviceRGB /Coords [0 0 600 0] /Extend [true true]
    /Function << /FunctionType 2 /Domain [0 1] /C0 [1 0 0] /C1 [0 0 1] /N 1 >> >>"""
RESOURCES = f"""/XObject << /Form 5 0 R >> /Properties << /Hidden 6 0 R /Score 7 0 R >> /Shading << /Fade {GRADIENT} >>
    /Pattern << /Fade << /PatternType 2 /Shading {GRADIENT} >> /Tiles 8 0 R >>
    /ExtGState << /Half << /ca 0.5 >> /Multiply << /BM /Multiply >> >>
    /Font << /Sans << /Type /Font /Subtype /Type1 /BaseFont /Helvetica >> >>"""


def stream(content, entries=""):
    packed = zlib.compress(content.encode())
    return b"<< %b /Filter /FlateDecode /Length %d >>\nstream\n%b\nendstream" % (entries.encode(), len(packed), packed)


def pdf(content, page="", form=SQUARE + "f", name="art.pdf"):
    """A page of 200 × 200 mm, with `content` in mm."""
    objects = [
        b"<< /Type /Catalog /Pages 2 0 R /OCProperties << /OCGs [6 0 R 7 0 R] /D << /OFF [6 0 R] >> >> >>",
        b"<< /Type /Pages /Kids [3 0 R] /Count 1 >>",
        f"""<< /Type /Page /Parent 2 0 R /MediaBox [0 0 {200 * MM} {200 * MM}] {page} /Contents 4 0 R
            /Resources << {RESOURCES} >> >>""".encode(),
        stream(f"{MM} 0 0 {MM} 0 0 cm 0.1 w {content}"),
        stream(form, "/Subtype /Form /BBox [0 0 60 200] /Matrix [2 0 0 1 0 0]"),
        b"<< /Type /OCG /Name (Sketch) >>",
        b"<< /Type /OCG /Name (Engrave) >>",
        stream("0 0 20 20 re f", "/PatternType 1 /PaintType 1 /TilingType 1 /BBox [0 0 40 40] /XStep 40 /YStep 40"),
    ]
    data, offsets = b"%PDF-1.6\n", b""
    for number, body in enumerate(objects, 1):
        offsets += b"%010d 00000 n \n" % len(data)
        data += b"%d 0 obj\n%b\nendobj\n" % (number, body)
    table = b"xref\n0 9\n0000000000 65535 f \n%btrailer\n<< /Size 9 /Root 1 0 R >>\n" % offsets
    return Asset(name, data + table + b"startxref\n%d\n%%%%EOF\n" % len(data))
