"""The Outline section."""
