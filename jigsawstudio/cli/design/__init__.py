"""The options that describe a puzzle, a module for each group."""
