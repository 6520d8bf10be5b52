"""The puzzle's face as pixels."""
