"""Turning a free-response part into five options."""
