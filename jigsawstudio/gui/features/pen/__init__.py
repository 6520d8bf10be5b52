"""Drawing your own lines, and moving the points of the outline."""
