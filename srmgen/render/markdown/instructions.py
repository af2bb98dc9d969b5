"""Convert a bank's `[paper] instructions`, which a set stores verbatim, to Markdown."""

from functools import lru_cache

from srmgen.catalog.custom_text import normalize_custom_markdown
from srmgen.errors import SrmgenError
from srmgen.render.markdown.parser import escape_markdown, tokenize_markdown
lazy from srmgen.render.math.typst import convert_to_typst_math


def split_paragraphs(text: str) -> list[str]:
    """Split `text` at blank lines into stripped, non-empty paragraphs."""
    return [paragraph.strip() for paragraph in text.split("\n\n") if paragraph.strip()]


@lru_cache(maxsize=8)
def convert_instructions(instructions: str) -> str:
    """Return `instructions` as Markdown, by the rules for custom questions.

    A stored set must always print, so instructions with an image or unsupported TeX become plain text.
    """
    try:
        markdown = normalize_custom_markdown(instructions)
        if "$" in markdown:
            _validate_formulas(markdown)
    except SrmgenError:
        return "\n\n".join(map(escape_markdown, split_paragraphs(instructions)))
    return markdown


def _validate_formulas(markdown: str) -> None:
    """Raise SrmgenError if `markdown` has a formula that PDF, the strictest format, does not support."""
    for block in tokenize_markdown(markdown):
        for token in (block, *(block.children or ())):
            if token.type in ("math_inline", "math_block"):
                convert_to_typst_math(token.content, token.type == "math_block")
