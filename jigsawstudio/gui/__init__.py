"""The window: a Document, and views that listen to it."""
