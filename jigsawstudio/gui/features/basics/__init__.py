"""Size, piece count and seed."""
