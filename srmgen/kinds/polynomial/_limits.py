"""Limits on the degree of a pinned polynomial."""

MAX_COEFFICIENT_COUNT = 20  # each power of the largest pinned x then fits in a float
MAX_SINGLE_DIGIT_DEGREE = 9  # for a template that writes the degree as a subscript or exponent without braces
