"""From another program's lines to a Cut."""
