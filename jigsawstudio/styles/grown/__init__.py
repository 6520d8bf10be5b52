"""Styles that grow: the cell automaton, and seams that buckle into mazes."""
