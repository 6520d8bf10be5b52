"""A kernel as machine code: compiled once by numba, kept in a file, and from then on loaded without numba.

Importing numba and setting it up takes longer than making most puzzles. Loading a file takes llvmlite alone.
"""
