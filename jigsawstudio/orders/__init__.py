"""Many puzzles from one template: order lists, templates, and running a batch."""
