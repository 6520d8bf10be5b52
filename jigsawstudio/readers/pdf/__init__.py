"""Reading PDF, and Illustrator files that are saved compatible with it."""
