"""Changing the questions of a stored set, as `srmgen edit` does."""
