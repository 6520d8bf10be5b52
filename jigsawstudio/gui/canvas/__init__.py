"""The drawing area. Its scene is in mm."""
