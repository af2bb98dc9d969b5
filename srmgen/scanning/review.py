"""The review page, which lists everything that the scanner did not read with certainty."""

from base64 import b64encode
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from jinja2 import FileSystemLoader

from srmgen.catalog.registry import BUNDLED_REGISTRY
from srmgen.catalog.templating import create_environment
from srmgen.common.text import format_count
from srmgen.grading.readers.scanned_sheet import MARKER_SCORE_SUFFIX, UNREAD_CELL
from srmgen.grading.student_matching import SPARE_MARKER
from srmgen.model.problems import Paper, ProblemSet
from srmgen.scanning.model import (
    ID_HEADING,
    PAPER_HEADING,
    STUDENT_HEADING,
    Cells,
    Issue,
    ScannedPage,
    ScanState,
    SheetRow,
)
from srmgen.scanning.rows import format_row_key
from srmgen.tables.table import format_column_letters


class ReviewItem(NamedTuple):
    """An `issue` of `student` in the spreadsheet's row `row_number`; `address` is like "F7", or empty."""

    issue: Issue
    student: str
    row_number: int
    address: str


@dataclass(frozen=True, kw_only=True)
class ScanReview:
    """The outcome of all the scans of one class sheet."""

    title: str
    student_count: int
    items: list[ReviewItem]
    absent_papers: list[Paper]  # of the roster's students with no page
    rejected_pages: list[ScannedPage]
    uncoded_pages: list[ScannedPage]  # usually question pages
    discarded_pages: list[ScannedPage]
    pending_cell_count: int  # in the students' rows
    unassigned_page_count: int
    empty_score_count: int
    bilevel_blank_count: int  # empty answers on black-and-white pages, which may be lost pencil marks

    def list_findings(self) -> list[str]:
        """Return a phrase for each kind of thing that needs attention."""
        repeated_count = sum(not item.issue.heading for item in self.items)
        findings = (
            (self.pending_cell_count, "cell", "to type in"),
            (self.unassigned_page_count, "page", "whose student is unclear"),
            (repeated_count, "repeated page", ""),
            (len(self.rejected_pages), "page", "that could not be used"),
            (len(self.uncoded_pages), "page", "with no corner code"),
            (len(self.absent_papers), "student", "with no page"),
            (self.empty_score_count, "empty marker score", ""),
            (
                self.bilevel_blank_count,
                "blank answer",
                "scanned in black and white, which can lose faint pencil",
            ),
        )
        return [f"{format_count(count, noun)} {suffix}".strip() for count, noun, suffix in findings if count]


def _describe_student(row: SheetRow) -> str:
    paper = f"paper {row.cells[PAPER_HEADING]}"
    if not row.is_assigned:
        return f"Page {row.pages[0].page_number} of {paper}"
    return ", ".join(filter(None, (row.cells[STUDENT_HEADING], row.cells[ID_HEADING], paper)))


def build_review(
    problem_set: ProblemSet, state: ScanState, rows: Sequence[SheetRow], table: Sequence[Cells]
) -> ScanReview:
    """Return the review of `state`. `table` is the class sheet: `rows`, then those added by hand."""
    letters = {
        heading: format_column_letters(index) for index, heading in enumerate(table[0] if table else ())
    }
    items = [
        ReviewItem(
            issue,
            _describe_student(row),
            number,
            f"{letters[issue.heading]}{number}" if issue.heading in letters else "",
        )
        for number, row in enumerate(rows, 2)
        for issue in row.issues
    ]
    present_ids = {
        cells[PAPER_HEADING]
        for cells in table
        if cells[STUDENT_HEADING] != UNREAD_CELL and SPARE_MARKER not in cells[STUDENT_HEADING]
    }
    student_cells = [cell for row in rows if row.is_assigned for cell in row.cells.items()]
    student_count, pages = sum(row.is_assigned for row in rows), state.pages.values()
    return ScanReview(
        title=problem_set.title,
        student_count=student_count,
        items=items,
        absent_papers=[
            paper for paper in problem_set.papers if paper.student and paper.id not in present_ids
        ],
        rejected_pages=[page for page in pages if page.error and not page.has_no_code],
        uncoded_pages=[page for page in pages if page.has_no_code],
        discarded_pages=[page for page in pages if page.is_discarded],
        pending_cell_count=sum(text == UNREAD_CELL for _, text in student_cells),
        unassigned_page_count=len(rows) - student_count,
        bilevel_blank_count=sum(
            not (row.cells.get(reading.heading) or reading.heading.endswith(MARKER_SCORE_SUFFIX))
            for row in rows
            for page in row.pages
            if page.is_bilevel
            for reading in page.readings
        ),
        empty_score_count=sum(
            heading.endswith(MARKER_SCORE_SUFFIX) and not text for heading, text in student_cells
        ),
    )


def render_review_page(review: ScanReview, sheet_name: str) -> str:
    """Return `review`, of the class sheet named `sheet_name`, as HTML with its images embedded."""
    environment = create_environment(
        FileSystemLoader(Path(__file__).parent), BUNDLED_REGISTRY, autoescape=True
    )
    environment.filters["encode_jpeg_url"] = lambda content: (
        f"data:image/jpeg;base64,{b64encode(content).decode()}"
    )
    environment.filters["format_row_key"] = format_row_key
    template = environment.get_template("review.html.j2")
    return template.render(review=review, sheet_name=sheet_name, unread_cell=UNREAD_CELL)
