"""Corrections by emoji and by form, and Why?, which shows how a reading came about."""
