"""The Outline and Whimsies sections, and the tool that arranges whimsies."""
