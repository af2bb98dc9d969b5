"""The columns of a class sheet that state its set and revision, and those that hold a marker's scores."""

import re
from collections import defaultdict

from srmgen.catalog.rosters.headings import find_column
from srmgen.common.text import format_truncated_list
from srmgen.errors import SrmgenError
from srmgen.grading.labels import parse_heading_label, resolve_label
from srmgen.grading.model import GradingLog, Submission, get_parts_by_label, parse_points
from srmgen.grading.points import parse_bounded_points
from srmgen.grading.readers.key_check import REVISION_PATTERN, SET_ID_PATTERN, GradingKey
from srmgen.grading.readers.scanned_sheet import (
    MARKER_SCORE_SUFFIX,
    REVISION_HEADING,
    ROW_KEY_HEADING,
    SET_HEADING,
    UNREAD_CELL,
)
from srmgen.model.part import AnswerType, Part
from srmgen.tables import Row, Table
from srmgen.tables.table import format_column_letters

MARKER_HEADING = re.compile(rf"(.+?)[\s_-]*{MARKER_SCORE_SUFFIX.replace(' ', r'[\s_-]*')}\W*", re.IGNORECASE)
# Cell values for a part that is not on the student's paper.
NOT_APPLICABLE_PLACEHOLDERS = ("", "-", "–", "—", "n/a")
# Answer types that a student enters in bubbles, so that a marker does not score them.
BUBBLED_TYPES = (
    AnswerType.NUMBER,
    AnswerType.COUNT,
    AnswerType.BOOLEAN,
    AnswerType.CHOICE,
    AnswerType.CHOICES,
)


def parse_marker_heading(heading: str) -> str | None:
    """Return the label in `heading` if that is like "3b marker score", otherwise None."""
    match = MARKER_HEADING.fullmatch(heading)
    return parse_heading_label(match[1]) if match else None


class ScanColumns:
    """The set, revision and marker score columns of `table`, which is graded against `key`."""

    def __init__(self, table: Table, key: GradingKey) -> None:
        self._table, self._key = table, key
        self._set_index = self._find_column(SET_HEADING, SET_ID_PATTERN)
        self._revision_index = self._find_column(REVISION_HEADING, REVISION_PATTERN)
        self.key_indexes = [index for index in (self._set_index, self._revision_index) if index is not None]
        if self.key_indexes and ROW_KEY_HEADING in table.header:
            self.key_indexes.append(table.header.index(ROW_KEY_HEADING))
        self.marker_labels = {
            index: label for index, text in enumerate(table.header) if (label := parse_marker_heading(text))
        }
        self._marker_scored_labels = {
            label
            for paper in (key.problem_set.papers if self.marker_labels else ())
            for label, part in get_parts_by_label(paper).items()
            if part.type not in BUBBLED_TYPES
        }

    def _find_column(self, heading: str, pattern: re.Pattern[str]) -> int | None:
        index = find_column(self._table.header, (heading,))
        if index is None:
            return None
        cells = [row.cells[index] for row in self._table.rows if row.cells[index]]
        return index if not cells or any(map(pattern.fullmatch, cells)) else None

    def select_matching_rows(self, rows: list[Row], log: GradingLog) -> list[Row]:
        """Return the `rows` that are for the key's set and revision, and record the others in `log`.

        A row that states no revision takes that of the other rows, if they all agree.
        """

        def read_cell(row: Row, index: int | None) -> str:
            return "" if index is None else row.cells[index]

        revisions = {read_cell(row, self._revision_index) for row in rows} - {""}
        default_revision = revisions.pop() if len(revisions) == 1 else ""
        rows_by_key: defaultdict[tuple[str, str], list[Row]] = defaultdict(list)
        for row in rows:
            revision = read_cell(row, self._revision_index) or default_revision
            rows_by_key[read_cell(row, self._set_index), revision].append(row)
        rejected_numbers: set[int] = set()
        for cells, group in rows_by_key.items():
            if mismatch := self._key.find_mismatch(*cells):
                if len(group) == len(rows):
                    raise SrmgenError(f"{self._table.path} was not marked: {mismatch}")
                numbers = [row.number for row in group]
                log.errors.append(f"row {format_truncated_list(numbers)} was not marked: {mismatch}")
                rejected_numbers.update(numbers)
        return [row for row in rows if row.number not in rejected_numbers]

    def read_marker_scores(self, submission: Submission, row: Row, log: GradingLog) -> None:
        """Add the marker scores in `row` to `submission`, whose responses must be read first.

        An invalid score is recorded in `log`, and leaves its part pending.
        """
        parts = get_parts_by_label(submission.paper) if self.marker_labels else {}
        for index, heading_label in self.marker_labels.items():
            text, label = row.cells[index], resolve_label(heading_label, parts)
            is_empty = text.casefold() in NOT_APPLICABLE_PLACEHOLDERS
            if label is None:
                if not is_empty:
                    log.errors.append(
                        f"{self._table.format_location(row, index)}: paper {submission.paper.id} has no "
                        f"part {heading_label}. Check which paper {submission.student} sat."
                    )
                continue
            if is_empty and (text or self._is_for_other_papers(parts[label], submission)):
                continue
            text = UNREAD_CELL if text.casefold() == UNREAD_CELL else text
            earlier_text = submission.marker_scores.get(label)
            if earlier_text and text != earlier_text:
                text = " | ".join(filter(None, [earlier_text, text]))
            submission.marker_scores[label] = text
            submission.locations.setdefault(label, f"column {format_column_letters(index)}")
            try:
                if text not in ("", UNREAD_CELL):
                    parse_bounded_points(text, parse_points(parts[label].points))
            except SrmgenError as error:
                log.errors.append(f"{self._table.format_location(row, index)}: {error} The part is pending.")

    def _is_for_other_papers(self, part: Part, submission: Submission) -> bool:
        """Return whether `part` has a marker score column only because shuffled papers share its label.

        A scanned sheet, which states its set, has a placeholder in such a cell.
        """
        return (
            self._set_index is None
            and part.type in BUBBLED_TYPES
            and part.label in submission.responses
            and part.label in self._marker_scored_labels
        )
