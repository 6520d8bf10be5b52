"""The fractal style: branching clusters of discs on a square lattice, bounded by quarter circles.

Discs join across the corners, each link taking the gap between four discs. The discs on the white squares of a chess
board therefore never join those on the black, and the two kinds of piece wind through each other.
"""
