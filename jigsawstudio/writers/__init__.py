"""A puzzle and its machine job in each file format."""
