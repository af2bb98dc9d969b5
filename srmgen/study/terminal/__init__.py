"""The terminal view of the study engine."""
