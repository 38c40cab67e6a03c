"""Answers in files: JSON Lines, CSV, TSV and xlsx."""
