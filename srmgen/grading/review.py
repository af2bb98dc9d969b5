"""review.xlsx: the responses that need an instructor's decision, and the scores entered for them."""

from collections import defaultdict
from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path

from srmgen.answers.formatting.keys import format_answer_text
from srmgen.catalog.rosters.name_matching import compare_names
from srmgen.catalog.rosters.reader import casefold_name
from srmgen.errors import SrmgenError
from srmgen.grading.model import (
    GradingLog,
    Override,
    PartGrade,
    SubmissionResult,
    format_points,
    parse_points,
)
from srmgen.grading.points import parse_bounded_points, parse_manual_points
from srmgen.grading.reports.spreadsheets import Cell, Rows
from srmgen.grading.reports.summary import format_plain_feedback
from srmgen.model.part import AnswerType
from srmgen.tables import normalize_heading, read_table

REVIEW_FILE = "review.xlsx"
REVIEW_HEADER = "student id part points out_of typed read key status why paper where comment".split()  # noqa: SIM905
# The sheet shows points to 4 decimals, so values within this tolerance are equal.
ROUNDING_TOLERANCE = Fraction(1, 10_000)
_CREDIT_BY_STATUS = frozendict({"correct": Fraction(1), "imprecise": Fraction(1, 2)})

type _Row = dict[str, str]  # by heading
type _Candidates = list[tuple[SubmissionResult, PartGrade]]


class _ChangedResponseError(SrmgenError):
    """A manual score applies to a response that is no longer in the sheet."""


@dataclass
class UnappliedScores:
    """The manual scores in the previous review.xlsx that were not applied to any result."""

    pending_rows: list[_Row] = field(default_factory=list)  # of students who are not in the sheet
    has_rejected_rows: bool = False  # with an invalid score, or one for a response that has changed


def build_review_rows(results: list[SubmissionResult], pending_rows: list[_Row]) -> Rows:
    """Return a row for each response in `results` that needs review or has a manual score.

    A pending part's points are empty. `pending_rows` are appended, so that their scores apply once their
    students are graded again.
    """
    rows: list[list[Cell]] = [list(REVIEW_HEADER)]
    for result in results:
        submission = result.submission
        for part_grade in result.part_grades:
            override = part_grade.review_override
            if not (part_grade.needs_review or override):
                continue
            verdict, label = part_grade.verdict, part_grade.part.label
            is_manual = part_grade.part.type == AnswerType.MANUAL
            points = override.points if override else part_grade.score
            cells: dict[str, Cell] = {
                "student": submission.student.name,
                "id": submission.student.id,
                "part": label,
                "points": None if part_grade.is_pending else round(float(points), 4),
                "out_of": float(parse_points(part_grade.part.points)),
                "typed": verdict.response,
                "read": verdict.parsed_text,
                "key": None if is_manual else format_answer_text(part_grade.part),
                "status": part_grade.status_text if override else verdict.status,
                "why": format_plain_feedback(part_grade),
                "paper": submission.paper.id,
                "where": submission.format_location(label),
                "comment": override.comment if override else None,
            }
            rows.append([cells[heading] for heading in REVIEW_HEADER])
    return [*rows, *([row[heading] for heading in REVIEW_HEADER] for row in pending_rows)]


def apply_review_scores(path: Path, results: list[SubmissionResult], log: GradingLog) -> UnappliedScores:
    """Apply the manual scores in the workbook at `path` to `results`, and return the unapplied ones.

    Each unapplied row is recorded in `log`. Call this after applying the students' own rows of
    overrides.csv, which take precedence, and before reading any total.
    """
    try:
        table = read_table(path, lambda cells: {"part", "points"} <= set(map(normalize_heading, cells)))
    except SrmgenError as error:
        log.errors.append(f"No mark in {path.name} was applied: {error}")
        return UnappliedScores(has_rejected_rows=True)
    headings = [normalize_heading(heading).replace(" ", "_") for heading in table.header]
    results_by_id: defaultdict[str, list[SubmissionResult]] = defaultdict(list)
    for result in results:
        results_by_id[_normalize_text(result.submission.student.id or "")].append(result)
    unapplied = UnappliedScores()
    for table_row in table.rows:
        row = dict.fromkeys(REVIEW_HEADER, "") | dict(zip(headings, table_row.cells, strict=False))
        if not _has_manual_score(row):
            continue
        location = f"{path.name}, {table.format_location(table_row)}"
        student_results = _select_by_name(row, results_by_id[_normalize_text(row["id"])])
        if not student_results:
            unapplied.pending_rows.append(row)
            student = row["student"] or row["id"]
            log.notes.append(
                f"{location} stays in the list, since {student} is not among the students marked."
            )
            continue
        try:
            part_grade = _find_part_grade(row, student_results)
            marker_score = part_grade.override
            _apply_manual_score(row, part_grade)
        except SrmgenError as error:
            messages = log.notes if isinstance(error, _ChangedResponseError) else log.errors
            messages.append(f"{location} was not applied: {error}")
            unapplied.has_rejected_rows = True
        else:
            if marker_score and marker_score.points != part_grade.score:
                log.notes.append(
                    f"{location} replaces the marker score {format_points(marker_score.points)}."
                )
    return unapplied


def _select_by_name(row: _Row, results: list[SubmissionResult]) -> list[SubmissionResult]:
    """Return those of `results`, which share the row's id, that have its name or a correction of it."""
    name = _normalize_text(casefold_name(row["student"]))
    matches = [
        result for result in results if _normalize_text(casefold_name(result.submission.student.name)) == name
    ]
    if matches or not row["id"]:
        return matches
    return [
        result for result in results if compare_names(row["student"], result.submission.student.name).score
    ]


def _normalize_text(text: str) -> str:
    """Return `text` without the whitespace and control characters that a workbook may not preserve."""
    return "".join(character for character in text if character.isprintable() and not character.isspace())


def _has_manual_score(row: _Row) -> bool:
    """Return whether the points differ from those that srmgen gives to the row's status."""
    if not row["points"]:
        return False
    points, max_score = parse_manual_points(row["points"]), parse_manual_points(row["out_of"])
    if points is None or max_score is None or row["comment"]:
        return True
    if row["status"] not in (*_CREDIT_BY_STATUS, "incorrect", "unreadable"):
        return True
    return abs(points - max_score * _CREDIT_BY_STATUS.get(row["status"], 0)) > ROUNDING_TOLERANCE


def _find_part_grade(row: _Row, results: list[SubmissionResult]) -> PartGrade:
    label = row["part"].lower()
    candidates: _Candidates = [
        (result, part_grade)
        for result in results
        for part_grade in result.part_grades
        if part_grade.part.label == label and row["paper"] in ("", result.submission.paper.id)
    ]
    if not candidates:
        raise SrmgenError(f"the sheet has no part {row['part']!r} for {row['student'] or row['id']!r}.")
    if row["typed"]:
        response = _normalize_text(row["typed"])
        candidates = [
            (result, part_grade)
            for result, part_grade in candidates
            if _normalize_text(part_grade.verdict.response) == response
        ]
        if not candidates:
            raise _ChangedResponseError(f"the response of {row['student']} to {label} has changed.")
    if len(candidates) > 1:
        candidates = [
            (result, part_grade)
            for result, part_grade in candidates
            if result.submission.format_location(label).endswith(row["where"])
        ]
    if len(candidates) != 1:
        raise SrmgenError(f"{row['student']!r} is more than one of the students marked.")
    result, part_grade = candidates[0]
    # Work on paper has no response to compare, so only its sheet tells two attempts apart.
    submission = result.submission
    if (
        submission.is_later_attempt
        and not row["typed"]
        and not row["where"].startswith(submission.sheet_names[label])
    ):
        raise _ChangedResponseError(f"it marks another attempt of {row['student']} at {label}.")
    return part_grade


def _apply_manual_score(row: _Row, part_grade: PartGrade) -> None:
    points = parse_bounded_points(row["points"], part_grade.max_score, ROUNDING_TOLERANCE)
    for exact_points in (part_grade.max_score, part_grade.max_score / 2, part_grade.score):
        if abs(points - exact_points) <= ROUNDING_TOLERANCE:
            points = exact_points
    if part_grade.override is None or part_grade.override.is_from_sheet:
        part_grade.review_override = Override(points, row["comment"])
        part_grade.set_override(part_grade.review_override)
    elif part_grade.override.points != points:
        source = "an earlier row" if part_grade.review_override else "overrides.csv"
        raise SrmgenError(
            f"{source} gives {part_grade.part.label} {format_points(part_grade.override.points)}."
        )
