"""What features are given to work with, beside the document, the canvas and the workspace."""
