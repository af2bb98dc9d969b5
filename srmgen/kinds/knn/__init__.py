"""Nearest neighbors and the Bayes classifier."""
