"""Size limits on exact arithmetic, for the response parser and the formula evaluator of `srmgen solve`."""

from collections.abc import Callable
from decimal import Context
from fractions import Fraction

from srmgen.answers.decimal_math import DecimalMath


def count_max_bits(value: Fraction) -> int:
    """Return the greater of the bit lengths of the numerator and the denominator of `value`."""
    return max(value.numerator.bit_length(), value.denominator.bit_length())


def count_product_bits(value: Fraction) -> int:
    """Return the bit length of the product of the numerator and the denominator of `value`."""
    return (value.numerator * value.denominator).bit_length()


class BoundedMath(DecimalMath):
    """`DecimalMath` with operations that bound the size of exact fractions.

    Args:
        context: The precision of rounded values.
        max_bit_length: The greatest size of a fraction, as measured by `count_bits`.
        count_bits: Returns the size of a fraction.
        rounds_on_overflow: Whether an oversized fraction is rounded before it is rejected.
        create_overflow_error: Returns the exception that is raised for a rejected value.
    """

    def __init__(
        self,
        context: Context,
        *,
        max_bit_length: int,
        count_bits: Callable[[Fraction], int],
        rounds_on_overflow: bool,
        create_overflow_error: Callable[[], Exception],
    ) -> None:
        super().__init__(context)
        self.max_bit_length = max_bit_length
        self.count_bits = count_bits
        self.rounds_on_overflow = rounds_on_overflow
        self.create_overflow_error = create_overflow_error

    def limit_bit_length(self, value: Fraction) -> Fraction:
        """Return `value`, rounded if it is oversized and `rounds_on_overflow`. Raise if it still is."""
        if self.count_bits(value) <= self.max_bit_length:
            return value
        if self.rounds_on_overflow:
            value = self.round_fraction(value)  # a long fraction of moderate magnitude fits after rounding
            if self.count_bits(value) <= self.max_bit_length:
                return value
        raise self.create_overflow_error()

    def check_exponent(self, exponent: Fraction) -> None:
        """Raise if |`exponent`| exceeds `max_bit_length`, at which a power of 2 is already oversized."""
        if abs(exponent) > self.max_bit_length:
            raise self.create_overflow_error()

    def compute_exact_power(self, base: Fraction, exponent: Fraction) -> Fraction | None:
        """Return `base` to the power `exponent`, or None if the caller must approximate it.

        That is the case if `exponent` is not an integer, or if `rounds_on_overflow` and the power can be
        oversized. Without `rounds_on_overflow`, an oversized power raises the overflow error.
        """
        if exponent.denominator != 1:
            return None
        if self.rounds_on_overflow:
            fits = self.count_bits(base) * abs(exponent.numerator) <= self.max_bit_length
            return base**exponent.numerator if fits else None
        self.check_exponent(exponent)
        power = base**exponent.numerator
        return self.limit_bit_length(power) if isinstance(power, Fraction) else power  # Inf is a float
