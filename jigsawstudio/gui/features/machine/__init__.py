"""Materials, the export dialog, and the replay of the tool path."""
