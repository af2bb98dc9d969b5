"""overrides.csv: the instructor's changes to scores. srmgen creates the file once, then only reads it."""
