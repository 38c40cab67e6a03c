"""Reads an answer's facets with naive Bayes. `analyzer.py` is the way in."""
