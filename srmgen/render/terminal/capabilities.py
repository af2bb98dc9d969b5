"""Detect the width, color support and encoding of the terminal on standard output."""

import os
import shutil
import sys
from collections.abc import Mapping

from srmgen.figures import Figure
from srmgen.render.terminal.markdown import render_terminal_text

MAX_LINE_WIDTH = 100  # cells; longer lines reduce readability


def supports_color() -> bool:
    """Return whether standard output is a TTY and neither NO_COLOR nor TERM=dumb is set."""
    return sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def render_for_stdout(markdown: str, figures: Mapping[str, Figure] | None = None) -> str:
    """Render `markdown` and its `figures` for the current width, color support and encoding of stdout."""
    return render_terminal_text(
        markdown,
        figures,
        width=min(shutil.get_terminal_size().columns, MAX_LINE_WIDTH),
        color=supports_color(),
        ascii=not sys.stdout.encoding.lower().startswith("utf"),
    )
