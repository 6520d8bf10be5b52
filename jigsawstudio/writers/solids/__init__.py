"""The formats for 3D printers."""
