"""The print and the solution sheet."""
