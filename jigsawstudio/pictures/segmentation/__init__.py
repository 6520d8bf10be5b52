"""Finding the areas of a picture and the edges between them."""
