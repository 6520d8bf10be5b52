"""Keeping the faces of a photo whole, and cutting around its subject."""
