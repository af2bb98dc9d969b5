"""The business contexts that problems are set in."""
