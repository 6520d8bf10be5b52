"""The game: its rules, quick starts and saving, all without Qt."""
