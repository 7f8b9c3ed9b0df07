"""`run`, `record`, `best`, the scores of one run, and the lists of what is built in."""
