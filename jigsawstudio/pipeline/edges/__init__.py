"""Edges that change the pieces along the outline: the disguised edge, and the joins of a puzzle that wraps."""
