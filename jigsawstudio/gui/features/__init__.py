"""What fills the window, one package for each feature."""
