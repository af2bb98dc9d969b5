"""Reading one page image: registration, ink measurement and the value of each field."""
