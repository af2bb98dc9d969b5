"""Plurals, lists in prose and Markdown tables."""

import re
from collections.abc import Iterable, Sequence

_DELIMITER_CELLS = frozendict({"l": ":--", "c": ":-:", "r": "--:", "-": "---"})
# A multiplier after which a unit stays plural: "1 thousand dollars".
_SCALED_UNIT = re.compile(r"(?:hundred|thousand|million|billion)s?\b")
_UNIT_QUALIFIER = re.compile(r" (?:per|of|an?|squared|in)\b|/| \(")
_SINGULAR_ENDINGS = frozendict(
    {"feet": "foot", "people": "person", "children": "child", "lives": "life", "leaves": "leaf"}
    | {"calories": "calorie", "series": "series", "ies": "y", "ches": "ch", "shes": "sh", "sses": "ss"}
    | {"xes": "x", "ss": "ss", "us": "us", "is": "is", "odds": "odds", "s": ""}
)


def pluralize(count: object, singular: str, plural: str | None = None) -> str:
    """Return `singular` if `count` equals 1, otherwise `plural`, which defaults to `singular` plus "s"."""
    return singular if count == 1 else plural or f"{singular}s"


def inflect_unit(unit: str, value_text: str) -> str:
    """Return the plural `unit` as it is written after `value_text`: "claim per year" after "1" or "-1"."""
    if value_text not in ("1", "-1") or _SCALED_UNIT.match(unit):
        return unit
    noun = _UNIT_QUALIFIER.split(unit)[0]
    ending = next(filter(noun.endswith, _SINGULAR_ENDINGS), None)
    if ending is None or len(noun) <= 2:  # "s" and "ms" are symbols
        return unit
    return noun.removesuffix(ending) + _SINGULAR_ENDINGS[ending] + unit.removeprefix(noun)


def format_count(count: int, noun: str) -> str:
    """Return `count` with thousands separators, followed by `noun` in the matching number: "1,200 rows"."""
    return f"{count:,} {pluralize(count, noun)}"


def join_with_conjunction(items: Iterable[str], conjunction: str = "and") -> str:
    """Return the non-empty `items` as "a, b and c", with `conjunction` before the last."""
    *leading, last = items
    return f"{', '.join(leading)} {conjunction} {last}" if leading else last


def format_truncated_list(items: Sequence[object], max_items: int = 8) -> str:
    """Return the first `max_items` of `items` and a count of the remainder: "a, b and 3 more"."""
    listed_text = ", ".join(map(str, items[:max_items]))
    return f"{listed_text} and {len(items) - max_items:,} more" if len(items) > max_items else listed_text


def format_markdown_table(header: Iterable[object], alignments: str, rows: Iterable[Iterable[object]]) -> str:
    """Return a Markdown table with no trailing newline.

    Args:
        header: The column headings. Headings and cells are Markdown, and are not escaped.
        alignments: One character for each column: "l" (left), "c" (center), "r" (right) or "-" (default).
        rows: The cells of each row.
    """
    delimiter_row = [_DELIMITER_CELLS[alignment] for alignment in alignments]
    return "\n".join(f"| {' | '.join(map(str, cells))} |" for cells in (header, delimiter_row, *rows))
