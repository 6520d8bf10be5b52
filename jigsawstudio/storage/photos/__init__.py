"""Picture files as bytes: their formats, and what a design keeps of them."""
