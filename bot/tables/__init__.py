"""Answers in files: JSON, CSV, TSV and workbooks."""
