"""Responses that are words: yes or no, options, and remarks."""
