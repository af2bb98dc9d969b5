"""Plain-text names of mistakes, and other single lines for reports."""

import re
from functools import lru_cache
from textwrap import shorten

from srmgen.answers.scoring.verdict import Verdict
from srmgen.model.part import Part
from srmgen.model.solutions import BLOCK_PREFIXES
lazy from srmgen.render.terminal.markdown import render_terminal_text

MAX_NAME_LENGTH = 90
UNDESCRIBED_MISTAKE = "A known wrong answer"
SENTENCE_BOUNDARY = re.compile(r"(?<=[^A-Z][.?!])\s+(?=[A-Z])")


@lru_cache(maxsize=4096)
def convert_markdown_to_line(markdown: str) -> str:
    """Return `markdown` as one line of plain text, with formulas in Unicode."""
    return " ".join(render_terminal_text(markdown, width=1_000).split())


def format_mistake_name(part: Part, verdict: Verdict) -> str:
    """Return the title of the mistake in `verdict` on `part`, or else the first sentence of its feedback."""
    title = next((mistake.title for mistake in part.mistakes if mistake.id == verdict.mistake), "")
    paragraphs = (block for block in verdict.feedback.split("\n\n") if not block.startswith(BLOCK_PREFIXES))
    sentence = SENTENCE_BOUNDARY.split(convert_markdown_to_line(next(paragraphs, "")))[0].rstrip(".:")
    return title or shorten(sentence, MAX_NAME_LENGTH, placeholder=" …") or UNDESCRIBED_MISTAKE
