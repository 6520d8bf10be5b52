"""Setting the text and line art of a design, and finding their places on a cut."""
