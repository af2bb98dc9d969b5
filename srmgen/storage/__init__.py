"""Reading, validating and migrating set.json."""
