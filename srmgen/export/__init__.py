"""Writing a problem set to a directory in each output format."""
