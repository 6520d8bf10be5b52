"""What a tray has besides its frame: the base and the finger notch."""
