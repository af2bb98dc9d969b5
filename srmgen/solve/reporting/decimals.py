"""Format numbers of any magnitude as decimals for the report."""

from typing import SupportsFloat


def format_decimal_tex(value: SupportsFloat, significant_digits: int = 7) -> str:
    """Format `value` as TeX with `significant_digits`, or with all of an integer part below 10^10."""
    number = float(value) + 0.0
    text = (
        f"{number:.0f}"
        if 10 ** (significant_digits - 1) <= abs(number) < 1e10
        else f"{number:.{significant_digits}g}"
    )
    mantissa, _, exponent = text.partition("e")
    return rf"{mantissa} \times 10^{{{int(exponent)}}}" if exponent else text


def format_decimal_markdown(value: SupportsFloat | None, significant_digits: int = 7) -> str:
    """Format `value` as inline math with `significant_digits`, or as "n/a" if it is None."""
    return "n/a" if value is None else f"${format_decimal_tex(value, significant_digits)}$"


def format_p_value_markdown(p_value: float | None) -> str:
    """Format `p_value` as inline math with four decimals, or as "n/a" if it is None."""
    if p_value is None:
        return "n/a"
    return "$< 0.0001$" if p_value < 0.0001 else f"${p_value:.4f}$"
