"""Playing a puzzle in the window."""
