"""Edges that change the outline's shape: waves and scallops."""
