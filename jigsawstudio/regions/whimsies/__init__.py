"""Figure pieces: their shapes and their places."""
