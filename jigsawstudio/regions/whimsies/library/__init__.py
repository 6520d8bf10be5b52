"""The figures that there are to choose from. `catalogue` lists and searches them all."""
