"""Searching and splitting of text outside brackets."""

import re

from srmgen.answers.parsing.limits import MAX_NESTING_DEPTH, build_nesting_error

_BRACKET = re.compile(r"[(\[{]|([)\]}])")


def find_bracket_spans(text: str) -> list[tuple[int, int]]:
    """Return the (start, end) of each outermost bracket pair in `text`. Bracket types need not match."""
    spans = []
    depth = start = 0
    for bracket in _BRACKET.finditer(text):
        if not bracket[1]:
            start = start if depth else bracket.start()
            depth += 1
            if depth > MAX_NESTING_DEPTH:
                raise build_nesting_error()
        elif depth:
            depth -= 1
            if not depth:
                spans.append((start, bracket.end()))
    return spans


def mask_bracket_contents(text: str) -> str:
    """Return `text` with bracket contents replaced by "#", so that patterns match only the top level."""
    for start, end in find_bracket_spans(text):
        text = text[: start + 1] + "#" * (end - start - 2) + text[end - 1 :]
    return text


def split_top_level(text: str, separator: re.Pattern[str]) -> list[str]:
    """Split `text` at each match of `separator` that is outside all brackets."""
    if not separator.search(text):
        return [text]
    segments = []
    position = 0
    for match in separator.finditer(mask_bracket_contents(text)):
        segments.append(text[position : match.start()].strip())
        position = match.end()
    return [*segments, text[position:].strip()]


def strip_outer_brackets(text: str) -> str:
    """Return `text` without one pair of brackets that encloses all of it."""
    return text[1:-1].strip() if text[:1] in "([{" and find_bracket_spans(text) == [(0, len(text))] else text
