"""Finding faces in a picture, and the areas of the puzzle that they keep clear."""
