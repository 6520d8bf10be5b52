"""Adding and arranging whimsies."""
