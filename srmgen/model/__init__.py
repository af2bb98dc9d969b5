"""Problems, parts, sets and problem codes, as plain data."""
