"""Cuts that look sawn by hand: flowing lines that meet in T-junctions, with connectors fitted where there is room."""
