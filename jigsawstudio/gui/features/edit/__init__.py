"""Editing the cut by hand on the canvas."""
