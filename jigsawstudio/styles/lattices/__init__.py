"""Styles that lay a lattice of cells and put tabs on its edges."""
