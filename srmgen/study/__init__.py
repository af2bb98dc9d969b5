"""Practice and mock sessions with no I/O, their scheduler and history, and the terminal view."""
