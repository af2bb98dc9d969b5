"""The gradebook and the mail merge index, which have one row for each student."""

from fractions import Fraction

from srmgen.answers.formatting.numerals import format_fixed
from srmgen.grading.grader import Grades
from srmgen.grading.labels import get_label_sort_key
from srmgen.grading.model import PartGrade, SubmissionResult, format_points
from srmgen.grading.reports.spreadsheets import Cell, Rows
from srmgen.grading.reports.totals import has_final_score

MAIL_MERGE_HEADER = ("name", "id", "email", "score", "out_of", "percent", "file", "note")


def build_gradebook_rows(grades: Grades, feedback_filenames: dict[int, str]) -> Rows:
    """Return a header, and a row for each result and each absent student in `grades`.

    `feedback_filenames` is keyed by the index of the result, and adds a column unless it is empty.
    """
    results = grades.results
    labels = sorted(
        {part_grade.part.label for result in results for part_grade in result.part_grades},
        key=get_label_sort_key,
    )
    header = [
        *("student", "id", "paper", "score", "out_of", "percent", "to_review", "note", *labels),
        *["adjustment"] * any(result.adjustments for result in results),
        *["feedback"] * bool(feedback_filenames),
    ]
    records = [
        _build_record(result) | {"feedback": feedback_filenames.get(index)}
        for index, result in enumerate(results)
    ]
    if grades.is_class_sheet:
        records += [
            {"student": paper.student, "id": paper.student_id, "paper": paper.id, "note": "absent"}
            for paper in grades.absent_papers
        ]
    return [header, *([record.get(heading) for heading in header] for record in records)]


def _round_points(points: Fraction) -> float:
    return float(format_fixed(points, 4))


def _build_record(result: SubmissionResult) -> dict[str, Cell]:
    """Return the cells of `result` by heading. A total that is not final is omitted."""
    submission = result.submission
    record: dict[str, Cell] = {
        "student": submission.student.name,
        "id": submission.student.id,
        "paper": submission.paper.id,
        "out_of": _round_points(result.max_score),
        "to_review": len(result.grades_to_review),
        "note": result.remark or None,
    }
    if result.is_blank:
        return record
    record |= {part_grade.part.label: _build_part_cell(part_grade) for part_grade in result.part_grades}
    if result.adjustments:
        record["adjustment"] = _round_points(result.score - result.unadjusted_score)
    if result.is_complete:
        record |= {"score": _round_points(result.score), "percent": float(format_fixed(result.percent, 1))}
    return record


def _build_part_cell(part_grade: PartGrade) -> Cell:
    if part_grade.is_dropped:
        return "dropped"
    return None if part_grade.is_pending else round(float(part_grade.score), 4)


def build_mail_merge_rows(results: list[SubmissionResult], feedback_filenames: dict[int, str]) -> Rows:
    """Return a header and a row for each of `results` whose index is in `feedback_filenames`.

    A result with a remark has no email or score, so that a mail merge does not send it.
    """
    rows: list[list[Cell]] = []
    for index, filename in sorted(feedback_filenames.items()):
        result = results[index]
        student = result.submission.student
        cells: list[Cell] = [None] * 4
        if has_final_score(result) and not result.remark:
            cells = [
                student.email,
                format_points(result.score),
                format_points(result.max_score),
                format_fixed(result.percent, 1),
            ]
        rows.append([student.name, student.id, *cells, filename, result.remark])
    return [MAIL_MERGE_HEADER, *rows]
