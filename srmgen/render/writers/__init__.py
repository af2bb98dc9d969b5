"""One writer for each document format."""
