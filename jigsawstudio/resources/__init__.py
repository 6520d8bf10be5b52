"""Files shipped with the studio."""
