"""What several styles share."""
