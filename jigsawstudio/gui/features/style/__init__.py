"""Choosing a style and watching it grow."""
