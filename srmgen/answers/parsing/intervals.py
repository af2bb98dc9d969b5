"""Parsing of intervals: "6.8 to 7.6", "7.2 ± 0.4", "6.8 < y < 7.6"."""

import re

from srmgen.answers.parsing import arithmetic
from srmgen.answers.parsing.arrays import Grid, parse_grid, split_shared_unit
from srmgen.answers.parsing.brackets import split_top_level, strip_outer_brackets
from srmgen.answers.parsing.labels import is_label
from srmgen.answers.parsing.limits import AnswerParseError
from srmgen.answers.parsing.units import Amount, parse_amount

_MARGIN = re.compile(r"±|\+ ?-|plus or minus|plus/minus")
_RANGE = re.compile(r"(?<![a-z])(?:up to|to|through)(?![a-z])|\.{2,3}")
_LESS_THAN, _GREATER_THAN = re.compile("[<≤]"), re.compile("[>≥]")
_NAMED_ENDPOINT = r"(low(?:er)?|upper|high)(?: (?:bound|limit|end(?:point)?))?(?: *[=:] *| +)"
# "lower bound = 6.8, upper = 7.6". Groups: name, value, name, value.
_NAMED_ENDPOINTS = re.compile(rf"{_NAMED_ENDPOINT}(.+?)(?:[,;]? and |[,;]\s*|\s+){_NAMED_ENDPOINT}(.+)")
# A dash after a value, as in "6.8-7.6" or TeX's "6.8 -- 7.6".
_DASH = re.compile(r"(?<=[0-9)%km.]) *-(?:-(?= ))?")


def _parse_endpoints(first: str, second: str, unit: str | None) -> list[Amount]:
    low, high = parse_amount(first, unit), parse_amount(second, unit)
    shared = low.inherit_unit(high)
    if arithmetic.require_constant(shared.value) > arithmetic.require_constant(high.value) and not low.scale:
        shared = low._replace(has_base_unit=shared.has_base_unit)  # "800 to 1.2k"
    return [shared, high._replace(has_base_unit=shared.has_base_unit)]


def _parse_delimited_interval(text: str, unit: str | None) -> list[Amount] | None:
    if (named_match := _NAMED_ENDPOINTS.fullmatch(text)) and named_match[1].startswith("low") != named_match[
        3
    ].startswith("low"):
        low, high = (
            (named_match[2], named_match[4])
            if named_match[1].startswith("low")
            else (named_match[4], named_match[2])
        )
        return _parse_endpoints(low, high, unit)
    if len(segments := split_top_level(text, _MARGIN)) == 2:
        center, margin = parse_amount(segments[0] or "0", unit), parse_amount(segments[1], unit)
        center = center.inherit_unit(margin)
        margin = margin._replace(has_base_unit=center.has_base_unit)
        if not center.has_base_unit:
            margin = margin.inherit_unit(center)
        half_width = (
            abs(arithmetic.require_constant(margin.value)) * (margin.scale or 1) / (center.scale or 1)
        )
        return [
            center._replace(value=arithmetic.add(center.value, side)) for side in (-half_width, half_width)
        ]
    if len(segments := split_top_level(text, _RANGE)) == 2:
        return _parse_endpoints(segments[0], segments[1], unit)
    for operator, order in ((_LESS_THAN, 1), (_GREATER_THAN, -1)):
        if len(segments := split_top_level(text, operator)) == 3 and is_label(segments[1]):
            return _parse_endpoints(segments[::order][0], segments[::order][2], unit)
    return None


def _parse_dashed_interval(text: str, unit: str | None) -> list[Amount] | None:
    segments = split_top_level(text, _DASH)
    if len(segments) != 2:
        return None
    try:
        low, high = _parse_endpoints(segments[0], segments[1], unit)
    except AnswerParseError:
        return None
    if "--" in text and arithmetic.require_constant(low.value) > arithmetic.require_constant(
        high.value
    ):  # TeX's dash
        return [low, high._replace(value=arithmetic.negate(high.value))]
    # In "[-2.4 -0.4]" the dash is a minus sign, provided that the endpoints are then ascending.
    is_sign = re.search("[0-9] +-[0-9.]", text) and arithmetic.require_constant(
        low.value
    ) < -arithmetic.require_constant(high.value)
    return None if is_sign else [low, high]


def parse_interval(text: str, unit: str | None = None) -> Grid:
    """Return the endpoints of the interval `text`. `unit` is the part's unit."""
    interval_text = re.sub(r"^\](.*)[\[\]]$|^\[(.*)\[$", r"(\1\2)", re.sub("^(?:from|between) +", "", text))
    text, shared = split_shared_unit(interval_text, unit)
    endpoints = _parse_delimited_interval(strip_outer_brackets(text), unit) or _parse_dashed_interval(
        strip_outer_brackets(text), unit
    )
    return (
        Grid((2,), [end.inherit_unit(shared) for end in endpoints])
        if endpoints
        else parse_grid(interval_text, (2,), unit)
    )
