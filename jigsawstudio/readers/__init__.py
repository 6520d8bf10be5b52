"""From a file to a drawing."""
