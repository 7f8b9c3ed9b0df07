"""The library behind the commands: names in, results out."""
