"""`levels import`: a level from a table of valuations, as people have them."""
