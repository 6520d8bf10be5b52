"""The recipe, the material to divide, the cut, and the file that holds them."""
