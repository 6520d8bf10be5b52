"""Tabbed styles: a lattice of plain cells, with a tab on each edge."""
