"""Grading of response files against a problem set, and the reports of the results."""
