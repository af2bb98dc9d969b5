"""Parsing of part labels in their common spellings: Q1a, 1(a), 1 A, Question 1, part (a)."""

import re
import unicodedata
from collections.abc import Container

from srmgen.catalog.rosters.headings import is_score_heading

LABEL_NUMBER = r"(?:(?:q(?:uestion|n)?|problem|answer|part|no)[\s._#-]*)?\(?0*(?P<number>[0-9]{1,5})"
LABEL_LETTER = r"[\s._,-]*(?:part\s*)?[(\[]?(?P<letter>[a-z])(?![^\W_])[)\]]?"
# A form's heading may have the question text after the label.
LABEL_HEADING = re.compile(
    rf"{LABEL_NUMBER}(?:{LABEL_LETTER})?(?:[.:)]*|(?:[.:)]|(?<=\))|\s[-–—])\s.*|\s\(.*\))", re.I | re.S
)


def parse_heading_label(heading: str) -> str | None:
    """Return the normalized label in the column heading `heading`, such as "1a", or None."""
    match = LABEL_HEADING.fullmatch(unicodedata.normalize("NFKC", heading).strip())
    if not match or is_score_heading(heading):
        return None
    return match["number"] + (match["letter"] or "").lower()


def resolve_label(label: str, labels: Container[str]) -> str | None:
    """Return the member of `labels` that `label` denotes, or None. "3a" also denotes a sole part "3"."""
    return next((name for name in (label, label.removesuffix("a")) if name in labels), None)


def get_label_sort_key(label: str) -> tuple[int, str]:
    """Return the number and letters of `label`, so that "2b" sorts before "10a"."""
    letters = label.lstrip("0123456789")
    return int(label.removesuffix(letters) or 0), letters
