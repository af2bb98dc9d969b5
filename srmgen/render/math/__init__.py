"""TeX converted to MathML, and from there to Typst and Unicode."""
