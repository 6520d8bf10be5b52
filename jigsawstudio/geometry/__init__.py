"""Curves, fitting and relaxation. Knows nothing of puzzles."""
