"""Writing the class sheet, and reading back the corrections that an instructor typed into it."""

import csv
import io
import re
from collections.abc import Sequence
from pathlib import Path

from srmgen.answers.parsing.dates import reject_date
from srmgen.answers.parsing.limits import AnswerParseError
from srmgen.errors import SrmgenError
from srmgen.export.answer_sheets import list_part_labels
from srmgen.grading.readers.scanned_sheet import (
    MARKER_SCORE_SUFFIX,
    REVISION_HEADING,
    ROW_KEY_HEADING,
    SET_HEADING,
    UNREAD_CELL,
    format_marker_heading,
)
from srmgen.grading.reports.spreadsheets import FORMULA_PREFIXES
from srmgen.model.problems import ProblemSet
from srmgen.scanning.model import (
    ID_HEADING,
    PAPER_HEADING,
    STUDENT_HEADING,
    Cells,
    Owner,
    ScanState,
    WrittenRow,
)
from srmgen.scanning.rows import format_row_key
from srmgen.tables import read_table
from srmgen.tables.table import HeaderNotFoundError

IDENTITY_HEADINGS = (STUDENT_HEADING, ID_HEADING, PAPER_HEADING, SET_HEADING, REVISION_HEADING)
NOT_APPLICABLE = "n/a"  # in a marker score column, for a paper on which that label is a bubbled part
_FRACTION = re.compile(r"-?[\d.]+/[\d.]+")
_DECIMAL = re.compile(r"-?\d+(?:[.,]\d+)?(?:E[-+]?\d{1,2})?", re.IGNORECASE)


def list_headings(problem_set: ProblemSet, rows: Sequence[Cells]) -> list[str]:
    """Return the headings of a class sheet with `rows`, including any that the instructor added."""
    used_headings = dict.fromkeys(heading for row in rows for heading in row)
    headings = list(IDENTITY_HEADINGS)
    for label in list_part_labels(problem_set.papers):
        headings.append(label)
        if format_marker_heading(label) in used_headings:
            headings.append(format_marker_heading(label))
    headings += [heading for heading in used_headings if heading not in (*headings, ROW_KEY_HEADING)]
    return [*headings, ROW_KEY_HEADING]


def complete_row(cells: Cells, headings: Sequence[str]) -> Cells:
    """Return `cells` with a value for each of `headings`."""
    return {
        heading: cells.get(heading, NOT_APPLICABLE if heading.endswith(MARKER_SCORE_SUFFIX) else "")
        for heading in headings
    }


def _protect_cell(text: str) -> str:
    """Return `text` in a form that a spreadsheet converts to neither a date nor a formula."""
    if _FRACTION.fullmatch(text):
        return f" {text}"
    return f"'{text}" if text.startswith(FORMULA_PREFIXES) and not _DECIMAL.fullmatch(text) else text


def encode_class_sheet(headings: Sequence[str], rows: Sequence[Cells]) -> bytes:
    """Return the CSV file with `headings` and the completed `rows`."""
    buffer = io.StringIO()
    csv.writer(buffer).writerows(
        map(_protect_cell, row) for row in (headings, *(row.values() for row in rows))
    )
    return buffer.getvalue().encode("utf-8-sig")


def _is_unedited(text: str, written_text: str) -> bool:
    """Return whether `text` is `written_text`, perhaps as a spreadsheet reformats it on saving."""
    if text == written_text.strip():
        return True
    if _DECIMAL.fullmatch(text) and _DECIMAL.fullmatch(written_text):
        return float(text.replace(",", ".")) == float(written_text.replace(",", "."))
    try:
        reject_date(text.lower())
    except AnswerParseError:
        return bool(_FRACTION.fullmatch(written_text))
    return False


def _apply_edits(state: ScanState, written: WrittenRow, cells: Cells, *, has_roster: bool) -> None:
    """Store, in the pages of `state`, each of `cells` that differs from the row as it was `written`."""
    pages = [state.pages[key] for key in written.page_keys]
    edits = {
        heading: text
        for heading, text in cells.items()
        if not _is_unedited(text, written.cells.get(heading, ""))
    }
    if STUDENT_HEADING in edits or ID_HEADING in edits:
        # A roster supplies the other of the name and id, whose old value is another student's.
        identity = edits if has_roster else written.cells | edits
        owner = Owner(
            *(identity.get(key, "").replace(UNREAD_CELL, "") for key in (STUDENT_HEADING, ID_HEADING))
        )
        for page in pages:
            page.owner = owner if any(owner) else None
    for heading in [heading for heading in edits if heading not in (*IDENTITY_HEADINGS, ROW_KEY_HEADING)]:
        for page in pages:
            page.corrections.pop(heading, None)
        if edits[heading] != UNREAD_CELL:
            # A correction stays with the page that holds its field, if that page is reassigned.
            holders = (page for page in pages if any(reading.heading == heading for reading in page.readings))
            next(holders, pages[0]).corrections[heading] = edits[heading]


def _read_rows(path: Path) -> list[Cells]:
    """Return the rows of the class sheet at `path`, with the standard headings in lower case."""
    try:
        table = read_table(path, lambda cells: ROW_KEY_HEADING in map(str.casefold, cells))
    except HeaderNotFoundError as error:
        raise SrmgenError(
            f"{path} has lost its '{ROW_KEY_HEADING}' column, which ties each row to its pages. "
            "Restore that column, or choose another file with --out."
        ) from error
    headings = [
        lower
        if (lower := heading.lower()) in (*IDENTITY_HEADINGS, ROW_KEY_HEADING) or lower[:1].isdigit()
        else heading
        for heading in (" ".join(text.split()) for text in table.header)
    ]
    rows = []
    for row in table.rows:
        if overflow_error := table.find_overflow_error(row):
            raise SrmgenError(f"{path}, {table.format_location(row)}: {overflow_error}")
        texts = (re.sub(r"^'(?=[-=+@])", "", text) for text in row.cells)
        rows.append({heading: text for heading, text in zip(headings, texts, strict=True) if heading or text})
    return rows


def import_corrections(state: ScanState, path: Path, *, has_roster: bool) -> list[Cells]:
    """Store in `state` the edits of the class sheet at `path`, and return the rows that were added to it.

    Deleting the row of an unassigned page discards that page. A student's deleted row is written again.
    """
    discarded_pages = {format_row_key(page.key): page for page in state.pages.values() if page.is_discarded}
    remaining_rows, added_rows = dict(state.written_rows), []
    for cells in _read_rows(path):
        key = cells[ROW_KEY_HEADING].lower()
        if key in remaining_rows:
            _apply_edits(state, remaining_rows.pop(key), cells, has_roster=has_roster)
        elif key in discarded_pages:
            discarded_pages[key].is_discarded = False
        elif key in state.written_rows:
            raise SrmgenError(
                f"{path} has two rows with {key} in the '{ROW_KEY_HEADING}' column. "
                "Clear that cell in the row that you added."
            )
        else:
            added_rows.append(cells)
    for written in remaining_rows.values():
        if not written.is_assigned:
            state.pages[written.page_keys[0]].is_discarded = True
    return added_rows
