"""Engraving: text, line art and lists of names, and moving them on the canvas."""
