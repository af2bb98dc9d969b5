"""Building the rows of the class sheet from the scanned pages and the instructor's corrections."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from hashlib import sha256

from srmgen.common.text import format_truncated_list
from srmgen.export.bubble_sheets.geometry import FieldType, get_field_type
from srmgen.grading.model import get_parts_by_label
from srmgen.grading.readers.scanned_sheet import (
    MARKER_SCORE_SUFFIX,
    REVISION_HEADING,
    ROW_KEY_HEADING,
    SET_HEADING,
    UNREAD_CELL,
    format_marker_heading,
)
from srmgen.model.problems import Paper, ProblemSet
from srmgen.scanning.assignment import assign_pages
from srmgen.scanning.model import (
    ID_HEADING,
    PAPER_HEADING,
    STUDENT_HEADING,
    Cells,
    FieldReading,
    Issue,
    ScannedPage,
    ScanState,
    SheetRow,
)

type Copies = list[tuple[ScannedPage, FieldReading]]  # one field, as read from each scan of its page


def format_row_key(text: str) -> str:
    """Return the ROW_KEY_HEADING cell for `text`. Its prefix stops a spreadsheet from reading a number."""
    return f"x{sha256(text.encode()).hexdigest()[:9]}"


def _merge_copies(copies: Copies) -> str | Issue:
    """Return the value on which the clear readings among `copies` agree, or an issue."""
    heading = copies[0][1].heading
    values = {reading.value for _, reading in copies if not reading.reason}
    doubts = [(page, reading) for page, reading in copies if reading.reason]
    if heading.endswith(MARKER_SCORE_SUFFIX) and len(values) > 1:
        values.discard("")  # The marker added the score between two scans.
    if len(values) > 1:
        listed_values = " and ".join(sorted(value or "a blank" for value in values))
        page_names = "; ".join(page.name for page, _ in copies)
        return Issue(f"Copies of this page have {listed_values}.", heading, page_names)
    if not values or (doubts and values == {""}):
        page, reading = doubts[-1]
        return Issue(reading.reason, heading, page.name, (reading.crop,))
    return values.pop()


def _read_cell(fields: Sequence[Copies]) -> str | Issue | None:
    """Return the cell that `fields` give, or an issue; None if an interval's other grid was not scanned."""
    results = [_merge_copies(copies) for copies in fields]
    page, reading = fields[0][0]
    if not reading.is_endpoint:
        return results[0]
    if len(results) != 2:
        return None
    if not any(results):
        return ""
    if all(result and isinstance(result, str) for result in results):
        return f"({results[0]}, {results[1]})"
    descriptions = (
        f"{name} end: {result.reason if isinstance(result, Issue) else f'{result or "empty"}.'}"
        for name, result in zip(("Lower", "Upper"), results, strict=True)
    )
    crops = tuple(copy.crop for copies in fields for _, copy in copies if copy.crop)
    return Issue(" ".join(descriptions), reading.heading, page.name, crops)


def _group_readings(pages: Sequence[ScannedPage]) -> dict[str, list[Copies]]:
    """Return the fields on `pages` by heading, in printed order."""
    fields: dict[str, dict[tuple[int, int], Copies]] = defaultdict(lambda: defaultdict(list))
    for page in sorted(pages, key=lambda page: page.page_number):
        for index, reading in enumerate(page.readings):
            fields[reading.heading][page.page_number, index].append((page, reading))
    return {heading: list(copies.values()) for heading, copies in fields.items()}


def _build_answer_cells(paper: Paper, pages: Sequence[ScannedPage]) -> tuple[Cells, list[Issue], list[str]]:
    """Return the cells that `pages` of `paper` give, their issues, and the headings on unscanned pages."""
    fields = _group_readings(pages)
    results = {heading: _read_cell(copies) for heading, copies in fields.items()}
    for label, part in get_parts_by_label(paper).items():
        if label not in results and (marker_heading := format_marker_heading(label)) not in results:
            results[marker_heading if get_field_type(part) is FieldType.SCORE else label] = None
    corrected: set[str] = set()
    for page in pages:
        for heading, value in page.corrections.items():
            is_contradicted = heading in corrected and results[heading] != value
            issue = Issue("Pages that were joined have different corrections.", heading)
            results[heading] = issue if is_contradicted else value
            corrected.add(heading)
    cells = {
        heading: result if isinstance(result, str) else UNREAD_CELL for heading, result in results.items()
    }
    issues = [result for result in results.values() if isinstance(result, Issue)]
    return cells, issues, [heading for heading, result in results.items() if result is None]


def _list_page_issues(pages: Sequence[ScannedPage], missing_headings: list[str]) -> Iterator[Issue]:
    """Yield an issue for each repeated page among one student's `pages`, and one for `missing_headings`."""
    missing_numbers = []
    for number in range(1, pages[0].page_count + 1):
        copies = [page for page in pages if page.page_number == number]
        if not copies:
            missing_numbers.append(f"page {number}")
        elif len(copies) > 1:
            reason = (
                f"Page {number} is repeated, and its copies were merged. Check that they are one student's."
            )
            page_names = "; ".join(page.name for page in copies)
            yield Issue(reason, page_name=page_names, crops=tuple(page.crop for page in copies[:4]))
    if missing_headings:
        reason = f"This student has no {format_truncated_list(missing_numbers) or 'field for some parts'}."
        advice = "Scan it, or find it among the other pages listed here."
        yield Issue(f"{reason} {advice}", format_truncated_list(missing_headings, 20), crops=(pages[0].crop,))


def build_rows(problem_set: ProblemSet, state: ScanState) -> list[SheetRow]:
    """Return a row for each student in `state`, and then one for each page whose student is in doubt."""
    papers = {paper.id: paper for paper in problem_set.papers}
    paper_indices = {paper_id: index for index, paper_id in enumerate(papers)}
    assignment = assign_pages(problem_set, state.pages.values())

    def build_identity_cells(name: str, student_id: str, paper_id: str, key: str) -> Cells:
        return {
            STUDENT_HEADING: name,
            ID_HEADING: student_id,
            PAPER_HEADING: paper_id,
            SET_HEADING: state.set_id,
            REVISION_HEADING: str(state.revision),
            ROW_KEY_HEADING: format_row_key(key),
        }

    rows = []
    for (key, paper_id), claims in assignment.pages.items():
        pages = [page for _, page in claims]
        cells, issues, missing_headings = _build_answer_cells(papers[paper_id], pages)
        name = max((assignee.name for assignee, _ in claims), key=len)
        student_id = max((assignee.id for assignee, _ in claims), key=len)
        cells |= build_identity_cells(name, student_id, paper_id, f"{key} {paper_id}")
        rows.append(SheetRow(cells, pages, [*_list_page_issues(pages, missing_headings), *issues]))
    if any(paper.student for paper in papers.values()):
        rows.sort(key=lambda row: (paper_indices[row.cells[PAPER_HEADING]], row.cells[STUDENT_HEADING]))
    else:
        rows.sort(key=lambda row: (row.cells[ID_HEADING], row.cells[STUDENT_HEADING]))
    for page, reason in assignment.unassigned:
        paper = papers[page.paper_id]
        cells, issues, _ = _build_answer_cells(paper, [page])
        name, student_id = (UNREAD_CELL, "") if paper.student else ("", UNREAD_CELL)
        cells |= build_identity_cells(name, student_id, paper.id, page.key)
        crops = (page.crop, page.identity.crop) if page.identity and not paper.student else (page.crop,)
        issue = Issue(reason, STUDENT_HEADING if paper.student else ID_HEADING, page.name, crops)
        rows.append(SheetRow(cells, [page], [issue, *issues], is_assigned=False))
    return rows
