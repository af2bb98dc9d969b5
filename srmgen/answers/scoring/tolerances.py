"""The tolerance rules: how close to the key a response must be.

Each rule's parameter is a constant below, and docs/grading.md states the same rules for users. A generated
part stores its tolerances in `Part.band`, so a change affects only new sets. `targets` applies the rules to
a response, and `generation.custom_questions` narrows them for the integer keys of custom questions.
"""

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from typing import assert_never

from srmgen.answers.formatting.numerals import (
    compute_magnitude,
    compute_power_of_ten,
    format_significant,
    list_roundings,
)
from srmgen.answers.parsing.arithmetic import ZERO
from srmgen.answers.values import (
    CATEGORICAL_TYPES,
    is_approximation,
    is_terminating_decimal,
    parse_stored_value,
)
from srmgen.model.part import AnswerType, Exact

# A response is correct within half a unit of this significant digit of the key.
REQUIRED_SIGNIFICANT_DIGITS = 3
# Outside the tolerance, the key rounded to this many significant digits is imprecise.
IMPRECISE_SIGNIFICANT_DIGITS = 2
# The fraction of the key that is added when it does not terminate, or an intermediate result is rounded.
ROUNDING_ALLOWANCE_RATIO = Fraction(1, 1000)
# An interval endpoint's tolerance is at most this fraction of the interval's half-width.
# `targets` recognizes a stored tolerance of this size, and only then accepts the endpoint's roundings.
# After changing it, keep recognizing the old size there; tests/formats checks that.
HALF_WIDTH_TOLERANCE_RATIO = Fraction(2, 100)
# The absolute tolerance of a key that is zero.
ZERO_KEY_TOLERANCE = Fraction(1, 10**12)
# A named mistake is retained only at this many tolerances or more from every correct value.
MIN_SEPARATION_IN_TOLERANCES = 3
# A response with this many significant digits or more is not treated as a rounding of the key.
MAX_ROUNDING_DIGITS = 18

# No rounding to IMPRECISE_SIGNIFICANT_DIGITS has a relative error above 1 / this value.
IMPRECISE_ERROR_DIVISOR = 2 * 10 ** (IMPRECISE_SIGNIFICANT_DIGITS - 1)
# A tolerance with a larger denominator is stored as a decimal of _STORED_DIGITS significant digits.
_MAX_STORED_DENOMINATOR = 10**15 - 1
_STORED_DIGITS = 6


def is_within_tolerance(response: Fraction, key: Fraction, tolerance: Fraction) -> bool:
    """Return whether |response - key| <= tolerance. Integer arithmetic is used for speed."""
    numerator, denominator = response.as_integer_ratio()
    key_numerator, key_denominator = key.as_integer_ratio()
    if key_numerator and not numerator:
        return False  # a zero response never matches a nonzero key
    scaled_error = abs(numerator * key_denominator - key_numerator * denominator)
    return scaled_error * tolerance.denominator <= tolerance.numerator * denominator * key_denominator


def is_rounding(response: Fraction, key: Fraction, digits: int) -> bool:
    """Return whether `response` is `key` rounded to `digits` significant digits, ties either way."""
    if not key:
        return False
    step = compute_power_of_ten(compute_magnitude(key) + 1 - digits)
    is_multiple_of_step = response.numerator * step.denominator % (response.denominator * step.numerator) == 0
    return is_multiple_of_step and is_within_tolerance(response, key, step / 2)


@lru_cache(maxsize=8192)
def _compute_entry_tolerance(numerator: int, denominator: int, rounded: bool) -> Fraction:
    """Return the tolerance of the key `numerator / denominator`, which must not be negative."""
    if not numerator:
        return ZERO_KEY_TOLERANCE
    key = Fraction(numerator, denominator)
    tolerance = compute_power_of_ten(compute_magnitude(key) + 1 - REQUIRED_SIGNIFICANT_DIGITS) / 2
    if rounded or not is_terminating_decimal(key):
        return tolerance + key * ROUNDING_ALLOWANCE_RATIO
    return tolerance


def compute_endpoint_tolerance(endpoints: Sequence[Fraction]) -> Fraction:
    """Return HALF_WIDTH_TOLERANCE_RATIO times the half-width of the interval with these `endpoints`."""
    return abs(endpoints[-1] - endpoints[0]) / 2 * HALF_WIDTH_TOLERANCE_RATIO


@lru_cache(maxsize=4096)
def list_endpoint_roundings(*endpoints: Fraction) -> list[list[Fraction]]:
    """Return, for each of `endpoints`, the roundings that are accepted outside the endpoint tolerance.

    A rounding has at least REQUIRED_SIGNIFICANT_DIGITS digits and keeps the endpoints distinct.
    """
    tolerance = compute_endpoint_tolerance(endpoints)
    roundings: list[list[Fraction]] = [[] for _ in endpoints]
    for digits in range(REQUIRED_SIGNIFICANT_DIGITS, MAX_ROUNDING_DIGITS):
        candidates = [list_roundings(endpoint, digits) for endpoint in endpoints]
        outliers = [
            [value for value in values if abs(value - endpoint) > tolerance]
            for endpoint, values in zip(endpoints, candidates, strict=True)
        ]
        if not any(outliers):
            break
        if candidates[0][0] < candidates[-1][-1]:
            roundings = [sorted({*old, *new}) for old, new in zip(roundings, outliers, strict=True)]
    return roundings


def extend_tolerances_to_roundings(
    endpoints: Sequence[Fraction], tolerances: Sequence[Fraction]
) -> list[Fraction]:
    """Return `tolerances`, each extended to the farthest accepted rounding of its entry in `endpoints`."""
    return [
        max([tolerance, *(abs(value - endpoint) for value in values)])
        for endpoint, tolerance, values in zip(
            endpoints, tolerances, list_endpoint_roundings(*endpoints), strict=True
        )
    ]


def compute_base_tolerances(
    answer_type: AnswerType, keys: Sequence[Fraction], *, rounded: bool
) -> list[Fraction]:
    """Return the tolerance of each of `keys` for `answer_type`, excluding endpoint roundings.

    `rounded` is true when an intermediate result of the solution is rounded.
    """
    match answer_type:
        case AnswerType.NUMBER | AnswerType.VECTOR | AnswerType.MATRIX | AnswerType.POLYNOMIAL:
            return [_compute_entry_tolerance(abs(key.numerator), key.denominator, rounded) for key in keys]
        case AnswerType.INTERVAL:
            tolerances = compute_base_tolerances(AnswerType.VECTOR, keys, rounded=rounded)
            if keys[0] == keys[-1]:
                return tolerances
            return [min(tolerance, compute_endpoint_tolerance(keys)) for tolerance in tolerances]
        case (
            AnswerType.COUNT | AnswerType.BOOLEAN | AnswerType.CHOICE | AnswerType.CHOICES | AnswerType.MANUAL
        ):
            return [ZERO] * len(keys)
        case _:
            assert_never(answer_type)


def compute_default_tolerances(
    answer_type: AnswerType, keys: Sequence[Fraction], *, rounded: bool = False
) -> list[Fraction]:
    """Return the largest accepted distance from each of `keys`, including endpoint roundings.

    `answer_type` and `rounded` are as in `compute_base_tolerances`.
    """
    tolerances = compute_base_tolerances(answer_type, keys, rounded=rounded)
    return (
        extend_tolerances_to_roundings(keys, tolerances) if answer_type == AnswerType.INTERVAL else tolerances
    )


def format_tolerance(tolerance: Fraction) -> str:
    """Return `tolerance` as stored text. A long fraction is rounded up, so the range never shrinks."""
    if tolerance.denominator <= _MAX_STORED_DENOMINATOR:
        return str(tolerance)
    step = compute_power_of_ten(compute_magnitude(tolerance) + 1 - _STORED_DIGITS)
    return format_significant(-(-tolerance // step) * step, _STORED_DIGITS)


def compute_stored_tolerances(
    answer_type: AnswerType,
    exact: Exact,
    *,
    rounded: bool = False,
    min_tolerance: Fraction = ZERO,
    strict: bool = False,
) -> list[str]:
    """Return the tolerance of each entry of `exact`, a key of `answer_type`, for `Part.band`.

    `rounded` is true when an intermediate result is rounded. `min_tolerance` is a lower bound on each
    tolerance. With `strict`, rational keys have zero tolerance.
    """
    if answer_type in CATEGORICAL_TYPES:
        return []
    keys = parse_stored_value(answer_type, exact).entries
    tolerances = compute_base_tolerances(answer_type, keys, rounded=rounded)
    if min_tolerance and answer_type != AnswerType.COUNT:
        outer_tolerances = compute_default_tolerances(answer_type, keys, rounded=rounded)
        tolerances = [
            max(outer, min_tolerance) if min_tolerance > tolerance else tolerance
            for tolerance, outer in zip(tolerances, outer_tolerances, strict=True)
        ]
    if strict:
        tolerances = [
            tolerance if is_approximation(key) else ZERO
            for key, tolerance in zip(keys, tolerances, strict=True)
        ]
    return [format_tolerance(tolerance) for tolerance in tolerances]


def is_low_precision_rounding(response: Fraction, key: Fraction, tolerance: Fraction) -> bool:
    """Return whether `response` is `key` rounded to IMPRECISE_SIGNIFICANT_DIGITS digits.

    When `tolerance` is zero, any longer rounding qualifies too.
    """
    scaled_error = abs(response.numerator * key.denominator - key.numerator * response.denominator)
    if scaled_error * IMPRECISE_ERROR_DIVISOR > abs(key.numerator * response.denominator):
        return False  # fast path for most incorrect responses
    if tolerance:
        return is_rounding(response, key, IMPRECISE_SIGNIFICANT_DIGITS)
    # A rounding to more digits than `response` has would require a still closer key.
    digit_count = len(format_significant(response, MAX_ROUNDING_DIGITS).replace(".", "").strip("-0"))
    return (
        is_rounding(response, key, max(IMPRECISE_SIGNIFICANT_DIGITS, digit_count))
        and digit_count < MAX_ROUNDING_DIGITS
    )
