"""The studio's own single-stroke font, in which each line of a letter is engraved once."""
