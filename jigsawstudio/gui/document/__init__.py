"""The open puzzle, its undo steps, and what is derived from it."""
