"""Drawing lessons from their templates, and collecting their formulas."""
