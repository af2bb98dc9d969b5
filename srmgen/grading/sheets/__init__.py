"""The sheets in a gradebook: storing them, replacing one with a later copy, and merging their rows."""
