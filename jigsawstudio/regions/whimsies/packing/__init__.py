"""Nesting figures into each other and into the outline. `nesting.nest_figures` is the way in."""
