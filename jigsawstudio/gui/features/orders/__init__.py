"""Starting from a template, and making a batch of orders."""
