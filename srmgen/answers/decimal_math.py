"""Irrational functions of fractions, at a fixed decimal precision.

The response parser and the formula evaluator of `srmgen solve` each use an instance.
"""

from decimal import Context, Decimal
from fractions import Fraction


class DecimalMath:
    """Functions that round each operand and result to the precision of `context`.

    A signal that `context` traps is raised as an `ArithmeticError`.
    """

    def __init__(self, context: Context) -> None:
        self.context = context

    def round_to_decimal(self, value: Fraction) -> Decimal:
        """Return `value` as a decimal with the context's number of significant digits."""
        return self.context.divide(value.numerator, value.denominator)

    def round_fraction(self, value: Fraction) -> Fraction:
        """Return `value` rounded to the context's number of significant digits."""
        return Fraction(self.round_to_decimal(value))

    def sqrt(self, value: Fraction) -> Fraction:
        """Return the square root of `value`."""
        return Fraction(self.context.sqrt(self.round_to_decimal(value)))

    def exp(self, value: Fraction) -> Fraction:
        """Return e to the power `value`."""
        return Fraction(self.context.exp(self.round_to_decimal(value)))

    def ln(self, value: Fraction) -> Fraction:
        """Return the natural logarithm of `value`."""
        return Fraction(self.context.ln(self.round_to_decimal(value)))

    def log10(self, value: Fraction) -> Fraction:
        """Return the base-10 logarithm of `value`."""
        return Fraction(self.context.log10(self.round_to_decimal(value)))

    def raise_to_power(self, base: Fraction, exponent: Fraction) -> Fraction:
        """Return `base` to the power `exponent`."""
        return Fraction(self.context.power(self.round_to_decimal(base), self.round_to_decimal(exponent)))
