"""Rendering complete documents and HTML pages from the layouts in templates/layouts/."""
