"""Estimate the printed width of a formula from its MathML."""

from typing import NamedTuple
from xml.etree.ElementTree import Element

SPACED_OPERATORS = set("=≈+−×·⋅±<>≤≥≠")
WIDE_LETTERS = set("MWHNKXm")


class LayoutMetrics(NamedTuple):
    """Element widths in one output medium, in that medium's unit."""

    character_width: float
    operator_width: float
    script_scale: float  # the scale of a subscript or superscript
    column_spacing: float
    stacks_fractions: bool
    letter_allowance: float = 0  # added to `character_width` for each character that is not a digit


def measure_grid(cells: list[list[float]], spacing: float) -> float:
    """Return the width of a grid with the cell widths `cells`, and `spacing` between its columns."""
    column_count = max(map(len, cells), default=0)
    return sum(
        max(row[index] for row in cells if index < len(row)) for index in range(column_count)
    ) + spacing * max(0, column_count - 1)


def measure_element(node: Element, metrics: LayoutMetrics) -> float:
    """Return the width of the MathML `node` in the unit of `metrics`."""
    if node.tag == "mtable":
        return measure_grid(
            [[measure_element(cell, metrics) for cell in row] for row in node], metrics.column_spacing
        )
    if node.tag == "mspace":
        return 2 * metrics.character_width
    if not len(node):
        text = (node.text or "").strip("\u2061\u2063")
        is_spaced = text in SPACED_OPERATORS and node.get("lspace") != "0"
        character_width = metrics.character_width + (node.tag != "mn") * metrics.letter_allowance
        if is_spaced:
            return metrics.operator_width
        return character_width * len(text) + (text in WIDE_LETTERS) * 2 * metrics.letter_allowance
    widths = [measure_element(child, metrics) for child in node]
    if node.tag == "mfrac":
        bracket_width = sum(2 for child in node if child.tag == "mrow" and len(child) > 1)
        return (
            max(widths) + metrics.character_width
            if metrics.stacks_fractions
            else sum(widths) + 1 + bracket_width
        )
    if node.tag in ("msub", "msup", "msubsup"):
        return widths[0] + metrics.script_scale * max(widths[1:])
    if node.tag in ("mover", "munder", "munderover"):
        return max(widths)
    return sum(widths) + (2 * metrics.character_width if node.tag in ("msqrt", "mroot") else 0)
