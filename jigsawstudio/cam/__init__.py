"""From a puzzle to the work of a machine: parts on sheets, and paths in order."""
