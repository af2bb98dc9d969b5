"""The R formula language: from a formula and a dataset to a design matrix."""
