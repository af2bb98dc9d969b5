"""Align, join and wrap text whose width is measured in terminal cells."""

from typing import assert_never

lazy import wcwidth

from srmgen.render.alignment import Alignment
from srmgen.render.characters import NO_BREAK_SPACE


def measure_max_width(lines: list[str]) -> int:
    """Return the width in cells of the widest of `lines`, or 0 if there are none."""
    return max(map(wcwidth.width, lines), default=0)


def align_text(text: str, width: int, alignment: Alignment) -> str:
    """Pad `text` with spaces to `width` cells, according to `alignment`."""
    match alignment:
        case "left":
            return wcwidth.ljust(text, width)
        case "right":
            return wcwidth.rjust(text, width)
        case "center":
            # An odd space always goes on the right; wcwidth.center picks its side by the parity of `width`.
            return wcwidth.ljust(" " * ((width - wcwidth.width(text)) // 2) + text, width)
        case _:
            assert_never(alignment)


def join_horizontally(blocks: list[list[str]], separator: str = "", *, centered: bool = False) -> list[str]:
    """Join `blocks` of lines side by side with `separator`; top-aligned unless `centered`."""
    height = max(map(len, blocks), default=0)
    columns = []
    for block in blocks:
        top_padding = (height - 1) // 2 - (len(block) - 1) // 2 if centered else 0
        width = measure_max_width(block)
        lines = [""] * top_padding + block + [""] * (height - len(block) - top_padding)
        columns.append([wcwidth.ljust(line, width) for line in lines])
    return [separator.join(row) for row in zip(*columns, strict=True)]


def join_vertically(blocks: list[list[str]], *, blank_lines: bool = True) -> list[str]:
    """Concatenate `blocks` of lines, with an empty line between blocks if `blank_lines`."""
    if not blank_lines:
        return [line for block in blocks for line in block]
    return [line for block in blocks for line in ["", *block]][1:]


def split_at_width(line: str, width: int) -> list[str]:
    """Split `line` every `width` cells, ignoring word boundaries. No-break spaces become spaces."""
    segments = [line]
    if wcwidth.width(line) > width:
        segments = wcwidth.wrap(
            line.replace(" ", NO_BREAK_SPACE),
            width,
            line_break="ascii",
            break_on_hyphens=False,
            drop_whitespace=False,
            propagate_sgr=False,
        )
    return [segment.replace(NO_BREAK_SPACE, " ") for segment in segments]


def wrap_text(text: str, width: int, separators: str = " " + NO_BREAK_SPACE) -> list[str]:
    """Wrap `text` to `width` cells, breaking at `separators` in order of preference, then inside a word.

    `wcwidth.wrap` has no such fallback order: it would split a number in an inline formula
    that is wider than `width`, instead of breaking at one of the formula's no-break spaces.
    """
    if "\n" in text:
        return [line for paragraph in text.split("\n") for line in wrap_text(paragraph, width)]
    if wcwidth.width(text) <= width:
        return [text]
    if not separators:
        return split_at_width(text, width)
    lines: list[str] = []
    for word in text.split(separators[0]):
        if lines and wcwidth.width(lines[-1]) + 1 + wcwidth.width(word) <= width:
            lines[-1] += separators[0] + word
        elif word:
            lines += wrap_text(word, width, separators[1:])
    return lines or [""]
