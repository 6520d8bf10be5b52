"""The order and direction in which seams are cut."""
