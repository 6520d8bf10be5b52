"""Faults, and the repairs that need no style."""
