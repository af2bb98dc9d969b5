"""The writer of HTML documents."""

from html import escape

from srmgen.render.writers.base import Writer
from srmgen.render.writers.html_dialect import PAGE_DIALECT
from srmgen.render.writers.html_fragments import write_html


class HtmlWriter(Writer):
    """Writes HTML with MathML formulas and embedded images."""

    layout_extension = "html"
    is_cacheable = True

    def convert_markdown(self, markdown: str) -> str:
        return write_html(markdown, self.figures, PAGE_DIALECT)

    def render_text(self, text: str) -> str:
        return escape(text)
