"""Loading and placing a picture, painting the pieces, and steering a cut by it."""
