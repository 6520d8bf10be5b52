"""The Plan: the material divided by fixed seams into zones, and the one routine that fills and stitches it."""
