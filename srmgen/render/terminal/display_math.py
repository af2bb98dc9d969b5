"""Render display math as terminal lines, with multiline matrices and wrapped equations."""

from xml.etree.ElementTree import Element

lazy import wcwidth

from srmgen.render.alignment import Alignment, pad_to_decimal_point
from srmgen.render.characters import NO_BREAK_SPACE
from srmgen.render.math.terms import Term, apply_spacing, join_terms
from srmgen.render.math.unicode_inline import InlineMathWriter
from srmgen.render.terminal.text_layout import (
    align_text,
    join_horizontally,
    join_vertically,
    measure_max_width,
    wrap_text,
)

# The upper end, extension, middle and lower end of each multiline bracket.
MULTILINE_BRACKETS = frozendict(
    {
        "[": "⎡⎢⎢⎣",
        "]": "⎤⎥⎥⎦",
        "(": "⎛⎜⎜⎝",
        ")": "⎞⎟⎟⎠",
        "{": "⎧⎪⎨⎩",
        "}": "⎫⎪⎬⎭",
        "|": "││││",
    }
)
CONTINUATION_INDENT = 2  # cells


def render_display_lines(math: Element, width: int, writer: InlineMathWriter) -> list[str]:
    """Render the MathML element `math` in lines of at most `width` cells; `writer` converts its terms."""
    terms = writer.convert_element(math)
    table = terms[0].element if terms else None
    if table is not None and table.tag == "mtable" and join_terms(terms[1:]) in ("", ".", ","):
        return _render_aligned_equations(table, width, writer)
    return _wrap_terms(terms, width, writer)


def _render_aligned_equations(table: Element, width: int, writer: InlineMathWriter) -> list[str]:
    """Render the rows of an `aligned` `table`, aligned at the second cell where `width` allows."""
    rows = [[writer.convert_element(cell) for cell in row] for row in table if len(row)]
    left_sides = [_wrap_terms(row[0], width, writer) for row in rows]
    indent = max(
        (side_width for side_width in map(measure_max_width, left_sides) if side_width <= width * 0.45),
        default=0,
    )
    blocks = []
    for row, left_lines in zip(rows, left_sides, strict=True):
        # The remaining cells form pairs; each pair is another equation or an annotation.
        right_terms = [
            term
            for index, cell in enumerate(row[1:])
            for term in ([Term("    ", "space")] * (index % 2) + cell)
        ]
        right_lines = _wrap_terms(right_terms, width - indent - 1, writer) if right_terms else []
        fits_side_by_side = measure_max_width(left_lines) <= indent and (
            len(left_lines) == 1 or len(right_lines) <= len(left_lines)
        )
        if fits_side_by_side:
            left_lines = [align_text(line, indent, "right") for line in left_lines]
            has_matrix = any(term.element is not None for term in row[0] + right_terms)
            joined_line_count = (
                len(right_lines)
                if not has_matrix
                else right_lines.index("")
                if "" in right_lines
                else len(right_lines)
            )
            block = join_horizontally([left_lines, right_lines[:joined_line_count]], " ", centered=has_matrix)
            blocks.append(block + [" " * (indent + 1) + line for line in right_lines[joined_line_count:]])
        else:
            blocks.append(left_lines + [" " * (indent + 1) + line for line in right_lines])
    has_any_matrix = any(term.element is not None for row in rows for cell in row for term in cell)
    return join_vertically(blocks, blank_lines=has_any_matrix)


def _wrap_terms(terms: list[Term], width: int, writer: InlineMathWriter) -> list[str]:
    available_width = max(width - CONTINUATION_INDENT, 4)
    term_blocks = [_render_term(term, available_width, writer) for term in apply_spacing(terms)]
    lines: list[list[list[str]]] = [[]]
    for run in _split_at_break_points(
        list(zip(apply_spacing(terms), term_blocks, strict=True)), available_width, 0
    ):
        block = join_horizontally(run, centered=True)
        if lines[-1] and sum(map(measure_max_width, lines[-1])) + measure_max_width(block) > width:
            lines.append([[" " * CONTINUATION_INDENT]])
            margin = min(len(line) - len(line.lstrip()) for line in block if line.strip())
            block = [line[margin:] for line in block]
        if len(block) == 1 and wcwidth.width(block[0]) > width - sum(map(measure_max_width, lines[-1])):
            *full_lines, last_line = wrap_text(block[0].strip(), available_width)
            for line in full_lines:
                lines[-1].append([line])
                lines.append([[" " * CONTINUATION_INDENT]])
            block = [last_line]
        lines[-1].append(block)
    blocks = [join_horizontally(line, centered=True) for line in lines]
    return join_vertically(blocks, blank_lines=any(len(block) > 1 for block in blocks)) or [""]


def _split_at_break_points(
    rendered_terms: list[tuple[Term, list[str]]], available_width: int, level: int
) -> list[list[list[str]]]:
    """Split `rendered_terms` into runs that fit in `available_width`.

    `level` selects the break points, and increases for a run that is still too wide: 0 is top-level
    relations, 1 top-level sums, 2 any spaced operator, and 3 any term that does not follow an operator.
    """
    if level > 3 or sum(measure_max_width(block) for _, block in rendered_terms) <= available_width:
        return [[block for _, block in rendered_terms]]
    groups: list[list[tuple[Term, list[str]]]] = []
    depth = 0
    for term, block in rendered_terms:
        can_break_by_level = [
            depth <= 0 and (term.role == "relation" or term.text.startswith("  ")),
            depth <= 0 and term.role == "sum",
            term.text.startswith(" "),
            not groups or groups[-1][-1][0].role not in ("relation", "sum", "product"),
        ]
        if can_break_by_level[level] or not groups:
            groups.append([])
        groups[-1].append((term, block))
        depth += (term.role == "open") - (term.role == "close")
    return [run for group in groups for run in _split_at_break_points(group, available_width, level + 1)]


def _render_term(term: Term, available_width: int, writer: InlineMathWriter) -> list[str]:
    """Render `term` as a multiline matrix if it is one and fits in `available_width`, else as one line."""
    if term.element is None:
        return [term.text]
    is_fenced = term.element.tag == "mrow"
    lines = _render_matrix_cells(term.element[1] if is_fenced else term.element, writer)
    if is_fenced:
        left, right = (
            _render_multiline_bracket(writer.render_line(term.element[side]), len(lines), writer)
            for side in (0, 2)
        )
        lines = join_horizontally([left, lines, right], " ")
    leading_space = term.text[: len(term.text) - len(term.text.lstrip(" " + NO_BREAK_SPACE))] or " "
    block = join_horizontally([[leading_space], join_horizontally([lines, [term.script]])])
    return block if 0 < measure_max_width(block) <= available_width - CONTINUATION_INDENT else [term.text]


def _render_matrix_cells(table: Element, writer: InlineMathWriter) -> list[str]:
    column_count = max(map(len, table), default=0)
    columns = []
    for index in range(column_count):
        texts = [writer.render_line(row[index]) if index < len(row) else "" for row in table]
        style = next(row[index].get("style", "") for row in table if index < len(row))
        alignment: Alignment = "left" if "text-align: left" in style else "right"
        if alignment == "right":
            texts = pad_to_decimal_point(texts)
        rule = "  |" if "border-right" in style else ""
        columns.append([align_text(text, measure_max_width(texts), alignment) + rule for text in texts])
    return join_horizontally(columns, "  ")


def _render_multiline_bracket(bracket: str, height: int, writer: InlineMathWriter) -> list[str]:
    if writer.ascii or height == 1 or bracket not in MULTILINE_BRACKETS:
        return [bracket] * height
    upper_end, extension, middle, lower_end = list(MULTILINE_BRACKETS[bracket])
    return [
        upper_end,
        *(middle if row == (height - 1) // 2 else extension for row in range(1, height - 1)),
        lower_end,
    ]
