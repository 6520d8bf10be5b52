"""The figures of the puzzle and the verdict of the checks."""
