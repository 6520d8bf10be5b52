"""Telling a picture's subject from its background, and drawing an outline around it."""
