"""The areas that drawn shapes paint and that drawn lines enclose, as shapely geometry."""
