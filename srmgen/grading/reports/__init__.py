"""Gradebooks, feedback pages, the class report and terminal summaries."""
