"""From a puzzle to tool paths on sheets, and the writers of each format."""
