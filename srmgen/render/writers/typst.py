"""The writer of Typst markup and PDFs. The functions that it calls are defined in layouts/file.typ.j2."""

import re
from functools import lru_cache

from srmgen.render.alignment import Alignment
from srmgen.render.math.column_centering import compute_side_padding, is_plain_number
from srmgen.render.math.typst import convert_to_typst_math, quote_string
from srmgen.render.pdf import compile_pdf
from srmgen.render.writers.typesetter import Column, EmphasisStyle, Typesetter
from srmgen.render.writers.typst_widths import estimate_formula_width, estimate_table_width

MAX_UNBREAKABLE_TABLE_ROWS = 16  # rows; a longer table may be broken across pages
MAX_STACKED_TABLE_ROWS = 44  # A table whose columns are single cells must fit on one page.
_TEXT_RUN = re.compile(r'#"[^"]+";')
_MATRIX_CELL_FORMATS: frozendict[Alignment, str] = frozendict(
    {"left": "& #{}", "center": "#{}", "right": "#{} &"}
)


def _format_labeled_items(items: list[tuple[str, str]]) -> str:
    return ", ".join(f"({quote_string(label)}, [{body}])" for label, body in items)


class TypstWriter(Typesetter):
    """Writes Typst markup, and encodes a document by compiling it to PDF."""

    layout_extension = "typ"
    is_cacheable = True
    supports_raster_files = False  # The compiler accepts only UTF-8 in its in-memory files.

    def encode_document(self, markup: str) -> bytes:
        images, self.files = self.files, {}
        return compile_pdf(markup, images)

    def render_text(self, text: str) -> str:
        return f"#{quote_string(text)};"

    def render_inline_math(self, tex: str) -> str:
        number = tex.replace("{,}", ",")
        # A plain number looks the same in text mode, which Typst lays out several times faster.
        return (
            f"#{quote_string(number.replace('-', '−'))};"
            if is_plain_number(number)
            else f"${convert_to_typst_math(tex, False)}$"
        )

    def render_inline_code(self, text: str) -> str:
        return f"#raw({quote_string(text)});"

    def render_emphasis(self, style: EmphasisStyle, body: str) -> str:
        return f"#{'strong' if style == 'strong' else 'emph'}[{body}];"

    def render_line_break(self) -> str:
        return "#linebreak();"

    def render_heading(self, level: int, body: str) -> str:
        return f"#heading(level: {level})[{body}]"

    def render_display_math(self, tex: str) -> str:
        return _render_display_math(tex)

    def render_code_block(self, text: str) -> str:
        return f"#code-block({quote_string(text)})"

    def render_answer(self, body: str) -> str:
        return f"#answer-box[{body}]"

    def render_list(self, bodies: list[str], start: int | None) -> str:
        items = ", ".join(f"[{body}]" for body in bodies)
        return f"#list({items})" if start is None else f"#enum(start: {start}, {items})"

    def render_labeled_list(self, items: list[tuple[str, str]]) -> str:
        return f"#labeled-list({_format_labeled_items(items)})"

    def render_horizontal_options(self, items: list[tuple[str, str]]) -> str:
        return f"#horizontal-options({_format_labeled_items(items)})"

    def render_option_grid(self, items: list[tuple[str, str]]) -> str:
        return f"#option-grid({_format_labeled_items(items)})"

    def render_table(self, columns: list[Column]) -> str:
        row_count, needs_wrapping = len(columns[0].cells), any(column.needs_wrapping for column in columns)
        if row_count <= MAX_UNBREAKABLE_TABLE_ROWS and not needs_wrapping:
            return _render_matrix_table(columns)
        cell_columns = list(map(_pad_cells, columns))
        if row_count <= MAX_STACKED_TABLE_ROWS and not needs_wrapping and all(map(_has_only_text, columns)):
            # Lines of text have equal heights, and are laid out several times faster than as many cells.
            cell_columns = [[header, f"stacked-cells({', '.join(body)})"] for header, *body in cell_columns]
        alignments = "".join(f"{_get_alignment(column)}, " for column in columns)
        cells = ",\n".join(", ".join(row) for row in zip(*cell_columns, strict=True))
        wraps = str(needs_wrapping).lower()
        width_argument = _format_width_argument(estimate_table_width(columns))
        return f"#ruled-table(({alignments}), wraps: {wraps}, {width_argument}\n{cells})"

    def render_figure(self, name: str, alt: str) -> str:
        return f"#figure-image({quote_string(self.add_figure_file(name, 'svg'))}, {quote_string(alt)})"

    def render_option_figure(self, name: str, alt: str) -> str:
        image = f"image({quote_string(self.add_figure_file(name, 'svg'))}, alt: {quote_string(alt)})"
        return f"#box(baseline: 100% - 0.7em, {image})"

    def render_horizontal_rule(self) -> str:
        return "#line(length: 100%, stroke: 0.4pt)"


def _has_only_text(column: Column) -> bool:
    """Return whether every body cell of `column` is one run of text that is not empty."""
    return all(map(_TEXT_RUN.fullmatch, column.cells[1:]))


def _format_width_argument(max_width_em: float) -> str:
    return f"max-width: {max_width_em:.1f}em, "


@lru_cache(maxsize=4096)
def _render_display_math(tex: str) -> str:
    formula = convert_to_typst_math(tex, True)
    return f"#display-math({_format_width_argument(estimate_formula_width(tex, True))}$ {formula} $)"


def _get_alignment(column: Column) -> Alignment:
    return "center" if all(column.numbers[1:]) else column.alignment


def _render_matrix_table(columns: list[Column]) -> str:
    cells = [
        [_MATRIX_CELL_FORMATS[_get_alignment(column)].format(cell) for cell in _pad_cells(column)]
        for column in columns
    ]
    # The empty outer columns extend the rules beyond the text.
    rows = " ;\n".join(f'"" , {" , ".join(row)} , ""' for row in zip(*cells, strict=True))
    rule = "augment: #(hline: 1, stroke: 0.4pt), " if len(cells[0]) > 1 else ""
    matrix = f"$display(mat(delim: #none, row-gap: #0.45em, column-gap: #1.3em, {rule}\n{rows}))$"
    return f"#matrix-table({_format_width_argument(estimate_table_width(columns))}{matrix})"


def _pad_cells(column: Column) -> list[str]:
    cells = []
    for cell, (left, right) in zip(column.cells, compute_side_padding(column.numbers), strict=True):
        before, after = (f"#h({width:.3f}em);" if width else "" for width in (left, right))
        cells.append(f"[{before}{cell}{after}]")
    return cells
