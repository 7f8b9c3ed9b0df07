"""What many people did: scoring their logs, counts, types, contrasts, and their one report."""
