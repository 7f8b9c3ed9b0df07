"""From what a user types to a level, a strategy, a metric or a log."""
