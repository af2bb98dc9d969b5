"""The writer of Word files. The styles that it names are defined in layouts/file.docx.j2."""

import re
from base64 import b64encode
from functools import lru_cache
from html import escape
from xml.etree.ElementTree import ParseError, fromstring

from srmgen.errors import SrmgenError
from srmgen.render.characters import replace_control_characters
from srmgen.render.math.column_centering import compute_side_padding, is_plain_number
from srmgen.render.math.mathml import parse_math
from srmgen.render.math.omml import convert_to_omml
from srmgen.render.writers.docx.sections import build_document
from srmgen.render.writers.typesetter import Column, EmphasisStyle, Typesetter

MAX_UNBREAKABLE_TABLE_ROWS = 16  # rows; a longer table may be broken across pages
OPTIONS_PER_ROW = 5
_NONCHARACTER = re.compile("[\ud800-\udfff\ufffe\uffff]")  # XML forbids these, like control characters


def _choose_item_style(label: str) -> str:
    return "Statement" if label.endswith(".") else "Part" if label.islower() else "Option"


@lru_cache(maxsize=8192)
def _convert_inline_math(tex: str) -> str:
    number = tex.replace("{,}", ",")
    if is_plain_number(number):  # It looks the same as text, which is easier to edit.
        return number.replace("-", "−")
    length = sum(
        len(element.text or "") + (element.tag == "mo" and element.get("stretchy") != "false")
        for element in parse_math(tex).iter()
    )
    return f'<math length="{length}">{escape(convert_to_omml(tex, False), quote=False)}</math>'


class DocxWriter(Typesetter):
    """Writes self-contained markup with formulas as OMML, and encodes a document as a .docx package."""

    layout_extension = "docx"
    is_cacheable = True

    def encode_document(self, markup: str) -> bytes:
        try:
            return build_document(fromstring(markup))
        except (ParseError, ValueError) as error:
            raise SrmgenError(f"A .docx.j2 layout produced invalid markup: {error}") from error

    def render_text(self, text: str) -> str:
        return escape(_NONCHARACTER.sub("\ufffd", replace_control_characters(text)))

    def convert_markdown(self, markdown: str) -> str:
        return f"<group>{super().convert_markdown(markdown)}</group>"

    def render_inline_math(self, tex: str) -> str:
        return _convert_inline_math(tex)

    def render_inline_code(self, text: str) -> str:
        return f'<span style="InlineCode">{self.render_text(text)}</span>'

    def render_emphasis(self, style: EmphasisStyle, body: str) -> str:
        return f"<{style}>{body}</{style}>"

    def render_line_break(self) -> str:
        return "<br/>"

    def render_heading(self, level: int, body: str) -> str:
        return f'<p style="Heading{min(level, 4)}">{body}</p>'

    def render_display_math(self, tex: str) -> str:
        return f'<p style="Equation"><math>{escape(convert_to_omml(tex, True), quote=False)}</math></p>'

    def render_code_block(self, text: str) -> str:
        return f"<pre>{self.render_text(text)}</pre>"

    def render_answer(self, body: str) -> str:
        return f'<group style="Answer">{body}</group>'

    def render_list(self, bodies: list[str], start: int | None) -> str:
        attribute = "" if start is None else f' start="{start}"'
        return f"<list{attribute}>{''.join(f'<item>{body}</item>' for body in bodies)}</list>"

    def render_labeled_list(self, items: list[tuple[str, str]]) -> str:
        # Labels are literal text: automatic numbering would change them in an edit, and the key would not.
        return "".join(
            f'<item style="{_choose_item_style(label)}">{label}<tab/>{body}</item>' for label, body in items
        )

    def render_horizontal_options(self, items: list[tuple[str, str]]) -> str:
        options = "<tab/>".join(f"{label}\u00a0\u00a0{body}" for label, body in items)
        return f'<p style="OptionRow" tabs="{OPTIONS_PER_ROW}">{options}</p>'

    def render_table(self, columns: list[Column]) -> str:
        rows = "".join(f"<tr>{''.join(row)}</tr>" for row in zip(*map(_format_cells, columns), strict=True))
        is_unbreakable = len(columns[0].cells) <= MAX_UNBREAKABLE_TABLE_ROWS
        return f'<table keep="{str(is_unbreakable).lower()}">{rows}</table>'

    def render_figure(self, name: str, alt: str) -> str:
        content = b64encode(self.files.pop(self.add_figure_file(name, "png"))).decode()
        return f'<image alt="{self.render_text(alt)}">{content}</image>'

    def render_horizontal_rule(self) -> str:
        return '<p style="Rule"/>'


def _format_cells(column: Column) -> list[str]:
    alignment = "center" if all(column.numbers[1:]) else column.alignment
    return [
        f'<td align="{alignment}" padding="{left:.3f} {right:.3f}">{cell}</td>'
        for cell, (left, right) in zip(column.cells, compute_side_padding(column.numbers), strict=True)
    ]
