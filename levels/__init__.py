"""Levels: what they hold, how they are read, and where everything stands."""
