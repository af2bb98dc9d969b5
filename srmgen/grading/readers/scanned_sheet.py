"""The headings and the placeholder that a class sheet from `srmgen scan` adds to an ordinary one."""

from srmgen.export.answer_sheets import MARKER_SCORE_SUFFIX, format_marker_heading

__all__ = [
    "MARKER_SCORE_SUFFIX",
    "REVISION_HEADING",
    "ROW_KEY_HEADING",
    "SET_HEADING",
    "UNREAD_CELL",
    "format_marker_heading",
]

SET_HEADING, REVISION_HEADING = "set", "revision"
# The content of a response or marker score cell that the scanner could not read.
UNREAD_CELL = "(check the scan)"
ROW_KEY_HEADING = "scan"  # ties a row to its pages; grading ignores it
