"""Comparison of a parsed response with a key. The tolerance rules are in `tolerances`."""
