"""Drawing versions of a problem that ask the same question with other numbers."""
