"""Keys and numbers as text and TeX."""
