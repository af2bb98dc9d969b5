"""Writing the bank entry that reproduces a problem, as `srmgen show --pin` does."""
