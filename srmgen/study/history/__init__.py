"""The study history in SQLite."""
