"""Work on many runs at once."""
