"""Trays: the shape of the frame, the base, the finger notch and name puzzles."""
