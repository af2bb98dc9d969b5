"""Seeded draws of data for hand calculation, independent of any scenario."""
