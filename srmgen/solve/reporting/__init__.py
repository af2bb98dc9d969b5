"""Render a solution as Markdown with figures."""
