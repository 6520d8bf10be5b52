"""Mending the faults of a cut with no help from its style."""
