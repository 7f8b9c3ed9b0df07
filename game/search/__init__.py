"""The search for the best plan: an ordered list of deliveries, made without waiting."""
