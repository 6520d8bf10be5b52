"""New, open, save, import and autosave."""
