"""A numeric key as a marker reads it: decimals, each with the distance that is accepted on either side."""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from srmgen.answers.formatting.entries import format_parsed_entry, join_entries
from srmgen.answers.formatting.keys import (
    MAX_LISTED_ENTRIES,
    choose_digit_count,
    format_exact_entries_tex,
    format_unit_suffix,
    is_exact_form_useful,
)
from srmgen.answers.formatting.numerals import (
    compute_magnitude,
    compute_power_of_ten,
    format_grouped_tex,
    format_short_decimal,
    format_significant,
    list_roundings,
)
from srmgen.answers.scoring.targets import Target, build_targets
from srmgen.answers.scoring.tolerances import REQUIRED_SIGNIFICANT_DIGITS, ZERO_KEY_TOLERANCE
from srmgen.answers.values import parse_stored_value
from srmgen.model.part import AnswerType, Exact, Part

MAX_DIGITS = 20  # significant digits of a printed key
MAX_UNROUNDED_DIGITS = 5  # A longer decimal is rounded, unless it has at most two decimal places.
MIN_MARGIN_RATIO = Fraction(4, 5)  # of the tolerance; a key gets more digits until its margin reaches this


class MarkingKey(NamedTuple):
    """One accepted value of a part, as inline Markdown."""

    value: str  # with its unit; in decimals, unless the tolerance is zero
    note: str  # such as the fraction or closed form; empty if it would add nothing to `value`
    tolerance: str


class _PrintedEntry(NamedTuple):
    decimal: str
    margin: Fraction  # every number within this distance of `decimal` is within the tolerance


def list_marking_keys(part: Part) -> list[MarkingKey]:
    """Return the key of the numeric `part`, then each other accepted value that prints differently."""
    targets = zip((part.exact, *part.accepted), build_targets(part), strict=True)
    keys: dict[str, MarkingKey] = {}
    for exact, target in targets:
        key = _build_marking_key(part, exact, target)
        keys.setdefault(key.value, key)
    return list(keys.values())


def format_decimal_markdown(part: Part, exact: Exact) -> str:
    """Return `exact`, a value of the type of `part`, in decimals and without a unit."""
    value = parse_stored_value(part.type, exact)
    digits = choose_digit_count(part.type, value.entries)
    decimals = [_format_full_decimal(entry) or format_significant(entry, digits) for entry in value.entries]
    return _join_cells(part, value.shape, list(map(format_grouped_tex, decimals)))


def _format_full_decimal(value: Fraction) -> str | None:
    """Return `value` as an exact decimal; None if a marker would read it more easily rounded."""
    decimal = format_short_decimal(value)
    is_long = decimal and len(decimal.replace(".", "").lstrip("-0")) > MAX_UNROUNDED_DIGITS
    return None if is_long and (value * 100).denominator > 1 else decimal


def _join_cells(part: Part, shape: tuple[int, ...], cells: Sequence[str]) -> str:
    if len(shape) == 1:  # One formula per entry, so that a line can break between entries.
        return "(" + ", ".join(f"${cell}$" for cell in cells) + ")"
    return f"${join_entries(part.type, part.exact, shape, cells, tex=True)}$"


def _build_marking_key(part: Part, exact: Exact, target: Target) -> MarkingKey:
    value = target.value
    digits = choose_digit_count(part.type, value.entries)
    entries = [
        _round_entry(key, target.get_continuous_tolerance(index), digits)
        for index, key in enumerate(value.entries)
    ]
    exact_cells = format_exact_entries_tex(part.type, exact, value, allow_long_fractions=True)
    cells = [
        exact_cell if exact_cell and not entry.margin else format_grouped_tex(entry.decimal)
        for entry, exact_cell in zip(entries, exact_cells, strict=True)
    ]
    has_useful_exact_form = (
        exact_cells != cells and len(cells) <= MAX_LISTED_ENTRIES and is_exact_form_useful(value, exact_cells)
    )
    exact_form = _join_cells(part, value.shape, [cell or "" for cell in exact_cells])
    if (
        part.type == AnswerType.NUMBER and r"\frac" in exact_form
    ):  # A note's font is too small for text style.
        exact_form = rf"$\displaystyle {exact_form[1:]}"
    return MarkingKey(
        value=_join_cells(part, value.shape, cells) + format_unit_suffix(part, ", ".join(cells)),
        note=f"Exactly {exact_form}" if has_useful_exact_form else "",
        tolerance=", ".join([_format_margins(part, target, entries), *_list_conditions(target, entries)]),
    )


def _round_entry(key: Fraction, tolerance: Fraction, min_digits: int) -> _PrintedEntry:
    """Round `key` to `min_digits` or more digits, and reduce `tolerance` by the rounding error."""
    decimal = _format_full_decimal(key)
    if not tolerance or (not key and tolerance <= ZERO_KEY_TOLERANCE):
        return _PrintedEntry(decimal or format_significant(key, min_digits), Fraction(0))
    if decimal:
        return _PrintedEntry(decimal, tolerance if _is_short_margin(tolerance) else _round_down(tolerance))
    # The likeliest correct response must be inside the printed range.
    roundings = list_roundings(key, REQUIRED_SIGNIFICANT_DIGITS)
    roundings = [rounding for rounding in roundings if abs(rounding - key) <= tolerance]
    for digits in range(min_digits, MAX_DIGITS + 1):
        decimal = format_significant(key, digits)
        center = Fraction(decimal)
        margin = _round_down(tolerance - abs(center - key))
        if margin >= MIN_MARGIN_RATIO * tolerance and all(
            abs(value - center) <= margin for value in roundings
        ):
            break
    return _PrintedEntry(decimal or "", margin)


def _is_short_margin(margin: Fraction) -> bool:
    return margin == _round_down(margin, REQUIRED_SIGNIFICANT_DIGITS)


def _round_down(margin: Fraction, digits: int = 2) -> Fraction:
    if margin <= 0:
        return Fraction(0)
    step = compute_power_of_ten(compute_magnitude(margin) + 1 - digits)
    return margin // step * step


def _format_margins(part: Part, target: Target, entries: Sequence[_PrintedEntry]) -> str:
    keys = target.value.entries
    margins = [entry.margin for entry, key in zip(entries, keys, strict=True) if key or entry.margin]
    if not any(margins):
        return "exactly"
    if len(set(margins)) == 1:
        return f"±\N{NO-BREAK SPACE}{format_parsed_entry(margins[0])}"
    if len(keys) > MAX_LISTED_ENTRIES and all(
        2 * entry.margin
        == (key and compute_power_of_ten(compute_magnitude(key) + 1 - REQUIRED_SIGNIFICANT_DIGITS))
        for entry, key in zip(entries, keys, strict=True)
    ):
        return f"to {REQUIRED_SIGNIFICANT_DIGITS} significant digits"
    if part.type == AnswerType.POLYNOMIAL:  # A zero term is not printed.
        return f"±\N{NO-BREAK SPACE}({', '.join(map(format_parsed_entry, margins))}) by term"
    cells = [format_parsed_entry(entry.margin) for entry in entries]
    joined = join_entries(part.type, part.exact, target.value.shape, cells, tex=False)
    return f"±\N{NO-BREAK SPACE}({joined[1:-1]})"


def _list_conditions(target: Target, entries: Sequence[_PrintedEntry]) -> list[str]:
    """Return a phrase for each rule that excludes values within the margins, or accepts others."""
    conditions = []
    for index, (key, entry) in enumerate(zip(target.value.entries, entries, strict=True)):
        center, domain = Fraction(entry.decimal), target.domain
        low, high = center - entry.margin, center + entry.margin
        if not entry.margin:
            continue
        if key and low <= 0 <= high:
            conditions.append("not 0")
        if domain.low is not None and target.is_outside_domain(low, key):
            conditions.append(f"at least {format_parsed_entry(domain.low)}")
        if high >= 1 and target.is_false_certainty(Fraction(1), key):
            conditions.append("below 1")
        elif domain.high is not None and target.is_outside_domain(high, key):
            conditions.append(f"at most {format_parsed_entry(domain.high)}")
        if target.roundings and target.roundings[index]:
            roundings = " or ".join(map(format_parsed_entry, target.roundings[index]))
            conditions.append(f"or {('lower', 'upper')[index]} end {roundings}")
    if target.answer_type == AnswerType.INTERVAL:
        lower, upper = target.value.entries
        conditions += ["ends in ascending order"] * (0 < upper - lower <= sum(target.tolerances))
    return list(dict.fromkeys(conditions))
