"""The Picture section, the views of the puzzle, and the export of piece images."""
