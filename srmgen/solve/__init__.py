"""`srmgen solve`: fit a formula to a data file and report the worked solution."""
