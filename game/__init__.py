"""The game: rules, scripted providers, metrics, and (in `view`) the picture."""
