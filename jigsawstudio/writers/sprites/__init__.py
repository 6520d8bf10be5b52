"""Piece images for games."""
