"""The .jigsaw archive, safe writing, and the user's libraries."""
