"""Built-in shapes, text, SVG and DXF drawings and whimsies, made into a Region."""
