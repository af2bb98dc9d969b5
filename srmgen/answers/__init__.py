"""Parsing, grading and formatting of responses and keys."""
