"""Render a table as terminal lines, wrapping cells and then splitting columns into groups to fit."""

from dataclasses import dataclass

lazy import wcwidth

from srmgen.render.alignment import Alignment, is_numeric_column, pad_to_decimal_point
from srmgen.render.terminal.text_layout import (
    align_text,
    join_horizontally,
    join_vertically,
    measure_max_width,
    wrap_text,
)

COLUMN_SPACING = 2


@dataclass
class _Column:
    cells: list[str]  # the header cell first
    alignment: Alignment
    min_width: int  # the width of the longest word or number


def render_table_lines(
    rows: list[list[str]], alignments: list[Alignment], width: int, rule_character: str
) -> list[str]:
    """Render `rows`, header first, in at most `width` cells.

    `alignments` has one entry per column; numeric columns are always right-aligned.
    `rule_character` is repeated to underline the header.
    """
    columns = [
        _build_column(list(cells), alignment)
        for cells, alignment in zip(zip(*rows, strict=True), alignments, strict=True)
    ]
    return join_vertically(
        [_render_column_group(group, width, rule_character) for group in _group_columns(columns, width)]
    )


def _build_column(cells: list[str], alignment: Alignment) -> _Column:
    header, *body = cells
    if is_numeric_column(body):
        alignment, body = "right", pad_to_decimal_point(body)
    unbreakable = [word for cell in (header, *body) for word in cell.split(" ")]
    if alignment == "right":
        unbreakable += body
    return _Column([header, *body], alignment, max(1, measure_max_width(unbreakable)))


def _group_columns(columns: list[_Column], width: int) -> list[list[_Column]]:
    """Split `columns` into groups that fit in `width`. Each group repeats the first column."""
    label_column, *data_columns = columns
    if data_columns:
        label_column.min_width = min(label_column.min_width, width // 2 - 1)
    if sum(column.min_width + COLUMN_SPACING for column in columns) - COLUMN_SPACING <= width:
        return [columns]
    label_width = min(measure_max_width(label_column.cells), max(label_column.min_width, width // 3))
    groups: list[list[_Column]] = [[]]
    for column in data_columns:
        required_width = label_width + sum(
            member.min_width + COLUMN_SPACING for member in [*groups[-1], column]
        )
        if groups[-1] and required_width > width:
            groups.append([])
        groups[-1].append(column)
    return [[label_column, *group] for group in groups]


def _compute_column_widths(columns: list[_Column], width: int) -> list[int]:
    """Shrink the widest column until the table fits in `width`, preferring those above their `min_width`."""
    widths = [max(1, measure_max_width(column.cells)) for column in columns]
    for _ in range(sum(widths) + COLUMN_SPACING * (len(widths) - 1) - width):
        index = max(range(len(widths)), key=lambda i: (widths[i] > columns[i].min_width, widths[i]))
        widths[index] = max(1, widths[index] - 1)
    return widths


def _render_column_group(columns: list[_Column], width: int, rule_character: str) -> list[str]:
    widths = _compute_column_widths(columns, width)
    separator = " " * COLUMN_SPACING
    rendered_columns = [
        [_render_cell(cell, column_width, column.alignment) for cell in column.cells]
        for column, column_width in zip(columns, widths, strict=True)
    ]
    header, *body = (join_horizontally(list(row), separator) for row in zip(*rendered_columns, strict=True))
    has_header = any(wcwidth.width(column.cells[0]) for column in columns)
    rule = separator.join(rule_character * column_width for column_width in widths)
    return [*(header if has_header else []), rule, *join_vertically(body, blank_lines=False)]


def _render_cell(text: str, width: int, alignment: Alignment) -> list[str]:
    return [align_text(line, width, alignment) for line in wrap_text(text, width)]
