"""Bubble sheets: their geometry and corner codes, which `srmgen.scanning` shares, and their PDF."""
