"""Measuring a cut and finding its faults, from its lines alone."""
