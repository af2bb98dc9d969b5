"""Figures as text, for a document that is one stream and so can have no image files."""

import re
from collections.abc import Mapping

from srmgen.figures import Figure
from srmgen.render.markdown.parser import FIGURE_SCHEME
from srmgen.render.terminal.markdown import render_terminal_text

FIGURE_WIDTH = 78  # cells
_FIGURE_LINE = re.compile(rf"^!\[.*\]\({FIGURE_SCHEME}[^)\s]+\) *$", re.MULTILINE)


def replace_figures_with_text(markdown: str, figures: Mapping[str, Figure], *, ascii: bool) -> str:
    """Return `markdown` with each of its `figures` as a code block, in ASCII characters if `ascii`."""
    return _FIGURE_LINE.sub(
        lambda match: f"```\n{render_terminal_text(match[0], figures, width=FIGURE_WIDTH, ascii=ascii)}\n```",
        markdown,
    )
