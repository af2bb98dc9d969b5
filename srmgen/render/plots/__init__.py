"""Figures as images."""
