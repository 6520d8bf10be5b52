"""Steering the cut: following the picture, keeping areas whole, and varying the size of the pieces."""
