"""Random designs, each made, edited, changed, written and read back. `python -m benchmarks.sweep --help` says more."""
