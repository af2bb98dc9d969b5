"""Parsing of the points that an instructor enters."""

import re
from fractions import Fraction

from srmgen.errors import SrmgenError
from srmgen.grading.model import format_points

POINTS_PATTERN = re.compile(r"[0-9]{0,9}[.,]?[0-9]{1,20}|[0-9]{1,9}/[1-9][0-9]{0,9}")
# A leading apostrophe makes a spreadsheet keep the plus sign, and may be saved with it.
ADJUSTMENT_PATTERN = re.compile(
    r"'?(?P<sign>[-−–+]|bonus|plus|penalty|minus)?:?\s*(?P<size>[0-9.,/]+)\s*(?P<unit>%|points?|pts?|marks?)?"
)
BONUS_SIGNS = ("+", "bonus", "plus")
# A spreadsheet cell that loses its format shows -10% as -0.1, so a smaller number needs a unit.
MIN_UNITLESS_ADJUSTMENT = Fraction(1, 2)


def parse_manual_points(text: str) -> Fraction | None:
    """Return the value of `text`, a non-negative decimal or fraction, or None if it is neither."""
    return Fraction(text.replace(",", ".")) if POINTS_PATTERN.fullmatch(text) else None


def parse_bounded_points(text: str, max_score: Fraction, tolerance: Fraction = Fraction(0)) -> Fraction:
    """Return the value of `text`. Raise SrmgenError unless it is from 0 to `max_score` + `tolerance`."""
    points = parse_manual_points(text)
    if points is None or points > max_score + tolerance:
        raise SrmgenError(f"points must be a number from 0 to {format_points(max_score)}, not {text!r}.")
    return points


def parse_adjustment(text: str) -> tuple[Fraction, bool]:
    """Return the signed size of the penalty or bonus `text`, and whether it is a percentage.

    Raises SrmgenError if `text` has no sign, because it could be a bonus, a penalty or a new total.
    """
    match = ADJUSTMENT_PATTERN.fullmatch(text.casefold())
    size = parse_manual_points(match["size"]) if match else None
    if not match or size is None:
        raise SrmgenError(f"points for 'total' must be like -2, -10%, +3 or 'bonus 3', not {text!r}.")
    if size and not match["sign"]:
        raise SrmgenError(
            f"points for 'total' need a sign, and a spreadsheet removes a plus sign. "
            f"Write 'bonus {text}' or 'penalty {text}'."
        )
    is_bonus = match["sign"] in BONUS_SIGNS
    if 0 < size < MIN_UNITLESS_ADJUSTMENT and not match["unit"]:
        word = "bonus" if is_bonus else "penalty"
        raise SrmgenError(
            f"{text!r} may be a percentage that a spreadsheet converted. "
            f"Write '{word} {format_points(100 * size)}%' or '{word} {match['size']} points'."
        )
    return size if is_bonus else -size, match["unit"] == "%"
