"""Class lists, and the columns that identify a student on any sheet."""
