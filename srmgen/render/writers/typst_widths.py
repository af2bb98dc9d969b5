"""Upper estimates of printed widths, in ems. Typst measures only what may be wider than the line."""

from collections.abc import Sequence
from functools import lru_cache
from string import ascii_lowercase, digits

from srmgen.render.markdown.syntax_tree import SyntaxNode
from srmgen.render.math.column_centering import measure_number_column
from srmgen.render.math.mathml import parse_math
from srmgen.render.math.width import LayoutMetrics, measure_element
from srmgen.render.writers.typesetter import Column

GENEROUS_METRICS = LayoutMetrics(
    character_width=0.5,
    operator_width=1.35,
    script_scale=0.8,
    column_spacing=1,
    stacks_fractions=True,
    letter_allowance=0.25,
)
COLUMN_GAP = 1.4
NARROW_WIDTH, MAX_CHARACTER_WIDTH = 0.56, 1.1  # New Computer Modern's "n", and a bold "M" or an ideograph
_NARROW_CHARACTERS = frozenset(f"{ascii_lowercase}{digits} .,:;()-") - set("mw")


@lru_cache(maxsize=4096)
def estimate_formula_width(tex: str, is_display: bool) -> float:
    """Return a width that the formula `tex` does not exceed, in display style if `is_display`."""
    return measure_element(parse_math(tex, is_display), GENEROUS_METRICS)


def estimate_table_width(columns: Sequence[Column]) -> float:
    """Return a width that a table of `columns` does not exceed."""
    return sum(COLUMN_GAP + _estimate_column_width(column) for column in columns) + COLUMN_GAP


def _estimate_column_width(column: Column) -> float:
    # Decimal alignment can make a column of numbers wider than its longest cell.
    other_cells = (nodes for nodes, number in zip(column.nodes, column.numbers, strict=True) if not number)
    return max([measure_number_column(column.numbers), *map(_estimate_inline_width, other_cells)])


def _estimate_inline_width(nodes: Sequence[SyntaxNode]) -> float:
    width = 0.0
    for node in nodes:
        if node.type == "math_inline":
            width += estimate_formula_width(node.content, False)
        elif node.children:  # Bold text is wider, and a link also prints its address.
            width += 1.2 * _estimate_inline_width(node.children) + len(str(node.attrs.get("href", "")))
        else:
            width += sum(
                NARROW_WIDTH if character in _NARROW_CHARACTERS else MAX_CHARACTER_WIDTH
                for character in node.content
            )
    return width
