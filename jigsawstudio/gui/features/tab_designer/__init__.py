"""The panel in which tabs are shaped."""
