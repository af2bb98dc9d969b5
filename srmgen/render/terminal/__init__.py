"""Markdown, math and figures as terminal text."""
