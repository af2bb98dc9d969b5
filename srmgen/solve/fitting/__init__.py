"""Fit a design matrix in the gaussian or binomial family."""
