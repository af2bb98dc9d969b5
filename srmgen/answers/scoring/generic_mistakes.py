"""Diagnosis of mistakes that apply to any part: sign, scale, order, shape, margin and incorrect entries."""

from collections.abc import Iterable
from fractions import Fraction
from math import log10
from typing import assert_never

from srmgen.answers.formatting.numerals import compute_magnitude, compute_power_of_ten
from srmgen.answers.scoring.targets import Target, build_domain
from srmgen.answers.scoring.tolerances import is_within_tolerance
from srmgen.answers.values import Value, find_polynomial_variable
from srmgen.common.text import join_with_conjunction
from srmgen.model.part import AnswerType, Part

_RECIPROCAL_MISTAKE = "reciprocal", "That is the reciprocal of the answer: check which way up the ratio goes."
_MAX_LISTED_ENTRIES = 6  # incorrect entries that feedback names
_MANTISSA_LOG_TOLERANCE = 0.02  # in log10 units, about 5%
_MIN_MARGIN_ERROR_RATIO = 3  # to the center's error; one incorrect end alone gives a ratio of 1
_MAX_SCALE_EXPONENT = 9  # the largest power-of-ten error that is diagnosed


def scale_value(value: Value, factor: Fraction | int) -> Value:
    """Return `value` with every entry multiplied by `factor`."""
    return Value(value.shape, tuple(entry * factor for entry in value.entries))


def is_feasible_value(value: Value, part: Part) -> bool:
    """Return whether `value` is in the domain of `part` and is valid for its answer type."""
    if not all(map(build_domain(part).contains, value.entries)):
        return False
    if part.type == AnswerType.COUNT:
        return value.entries[0].denominator == 1 and value.entries[0] >= 0
    return part.type != AnswerType.INTERVAL or value.entries[0] <= value.entries[-1]


def _describe_shape(shape: tuple[int, ...]) -> str:
    if len(shape) == 2:
        return f"{shape[0]} rows of {shape[1]}"
    return f"{shape[0]} entries" if shape and shape[0] != 1 else "one number"


def _join_entry_names(names: list[str]) -> str:
    if len(names) > _MAX_LISTED_ENTRIES:
        names = [*names[: _MAX_LISTED_ENTRIES - 1], f"{len(names) - _MAX_LISTED_ENTRIES + 1} more"]
    return join_with_conjunction(names)


def format_entry_names(part: Part, shape: tuple[int, ...], indices: Iterable[int]) -> str:
    """Name the entries of `part` at `indices` in a value of `shape`, as in "entry 2 and entry 3"."""
    match part.type:
        case AnswerType.POLYNOMIAL:
            variable = find_polynomial_variable(part.exact)
            names = [
                f"the coefficient of ${variable}^{{{power}}}$".replace("^{1}", "")
                if power
                else "the constant"
                for power in indices
            ]
        case AnswerType.INTERVAL:
            names = [("the lower end", "the upper end")[index] for index in indices]
        case AnswerType.MATRIX if len(shape) == 2:
            names = [f"row {index // shape[1] + 1} column {index % shape[1] + 1}" for index in indices]
        case AnswerType.NUMBER | AnswerType.COUNT | AnswerType.VECTOR | AnswerType.MATRIX:
            names = [f"entry {index + 1}" for index in indices]
        case AnswerType.BOOLEAN | AnswerType.CHOICE | AnswerType.CHOICES | AnswerType.MANUAL:
            raise ValueError(f"part.type must be numeric; got {part.type!r}")
        case _:
            assert_never(part.type)
    return _join_entry_names(names)


def _transpose_value(value: Value) -> Value:
    rows, columns = value.shape
    return Value(
        (columns, rows), tuple(entry for column in range(columns) for entry in value.entries[column::columns])
    )


def _has_same_mantissa(response: Fraction, key: Fraction) -> bool:
    """Return whether `response` / `key` is approximately ±10^n. Floats are used for speed."""
    exponent = log10(abs(response.numerator) * key.denominator) - log10(
        abs(key.numerator) * response.denominator
    )
    return abs(exponent - round(exponent)) < _MANTISSA_LOG_TOLERANCE


def _find_scale_or_reciprocal_mistake(response: Value, part: Part, key: Target) -> tuple[str, str] | None:
    first = next(
        (
            (entry, key_entry)
            for entry, key_entry in zip(response.entries, key.value.entries, strict=False)
            if entry and key_entry
        ),
        None,
    )
    if first is None:
        return None
    if not _has_same_mantissa(*first):
        is_inverted = part.type == AnswerType.NUMBER and key.accepts(Value((), (1 / first[0],)))
        return _RECIPROCAL_MISTAKE if is_inverted else None
    ratio = first[0] / first[1]
    if ratio < 0 and key.accepts(scale_value(response, -1)):
        is_scalar = len(response.entries) == 1
        return "sign", "The size is right, but the sign is wrong." if is_scalar else "Every sign is reversed."
    exponent = compute_magnitude(ratio * 2)
    if (
        ratio > 0
        and 0 < abs(exponent) <= _MAX_SCALE_EXPONENT
        and key.accepts(scale_value(response, compute_power_of_ten(-exponent)))
    ):
        if exponent == 2 and part.unit == "probability":
            return (
                "percent",
                "That looks like a percentage. Add the % sign, or give a probability from 0 to 1.",
            )
        direction = "large" if exponent > 0 else "small"
        return (
            "power-of-ten",
            f"That is {10 ** abs(exponent):,} times too {direction}: check the decimal point and the unit.",
        )
    return None


def _find_order_mistake(response: Value, part: Part, key: Target) -> tuple[str, str] | None:
    if part.type == AnswerType.INTERVAL and key.accepts(Value(response.shape, response.entries[::-1])):
        return "order", "The ends are the wrong way round: the lower end comes first."
    if part.type == AnswerType.VECTOR:
        ranks = sorted(range(len(response.entries)), key=key.value.entries.__getitem__)
        pairs = zip(sorted(response.entries), ranks, strict=True)
        if all(
            is_within_tolerance(entry, key.value.entries[index], key.tolerances[index])
            for entry, index in pairs
        ):
            return "order", "The entries are right, but in the wrong order."
    return None


def _find_margin_mistake(response: Value, part: Part, key: Target) -> tuple[str, str] | None:
    """Diagnose an interval `response` that has the center of `key`, and another half-width."""
    if part.type != AnswerType.INTERVAL or response.entries[0] > response.entries[1]:
        return None
    low_error, high_error = (entry - key_entry for entry, key_entry, _ in key.align_entries(response))
    center_error, margin_error = abs(low_error + high_error) / 2, (high_error - low_error) / 2
    if center_error > max(key.tolerances) or abs(margin_error) <= _MIN_MARGIN_ERROR_RATIO * center_error:
        return None
    return "margin", (
        f"The centre is right, but the interval is too {'wide' if margin_error > 0 else 'narrow'}. Check the "
        "quantile (t or normal, the degrees of freedom, half of the error rate in each tail), then what it "
        "multiplies."
    )


def diagnose_generic_mistake(response: Value, part: Part, key: Target) -> tuple[str | None, str]:
    """Return a generic mistake's id, or None, and Markdown feedback for a `response` that `key` rejects."""
    if len(response.shape) == 2 and key.accepts(_transpose_value(response)):
        return "transposed", "That is the transpose: rows and columns have changed places."
    if response.shape != key.value.shape:
        expected = "two ends" if part.type == AnswerType.INTERVAL else _describe_shape(key.value.shape)
        return "shape", f"The answer should have {expected}; this has {_describe_shape(response.shape)}."
    if mistake := _find_scale_or_reciprocal_mistake(response, part, key) or _find_order_mistake(
        response, part, key
    ):
        return mistake
    if part.type in (AnswerType.NUMBER, AnswerType.COUNT):
        if is_feasible_value(response, part):
            return None, ""
        return "impossible", "This quantity cannot take that value."
    return _find_margin_mistake(response, part, key) or (
        "entries",
        describe_incorrect_entries(response, part, key),
    )


def describe_incorrect_entries(response: Value, part: Part, key: Target) -> str:
    """Return feedback that names the entries of `response` that `key`, the target of `part`, rejects."""
    entries = key.align_entries(response)
    rejected_indices = key.find_rejected_indices(response)
    names = format_entry_names(part, response.shape, rejected_indices)
    if len(rejected_indices) == len(entries):
        return f"Check {names}."
    is_sign_error = all(
        is_within_tolerance(-entries[index][0], *entries[index][1:]) for index in rejected_indices
    )
    return f"Check {'the sign of ' if is_sign_error else ''}{names}; the rest is right."
