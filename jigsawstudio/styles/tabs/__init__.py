"""Tabs: their shapes, their places on seams, and their curves."""
