"""Who gets what, as an integer programme for SciPy's `milp`. It knows worths, and nothing of time or of scores."""
