"""Responses and stored keys, parsed into exact values."""
