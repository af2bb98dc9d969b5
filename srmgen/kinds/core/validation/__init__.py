"""Checks of pinned givens that several topics share. Each raises `GivenError` for the given `name`."""
