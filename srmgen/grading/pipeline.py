"""The steps from sheets to final results: merging, scoring, and the instructor's changes."""

from collections import defaultdict
from pathlib import Path

from srmgen.common.progress import ProgressCallback, ignore_progress
from srmgen.common.text import format_truncated_list
from srmgen.grading.grader import Grades, grade_submissions
from srmgen.grading.model import GradingLog, Sheet, SubmissionResult
from srmgen.grading.overrides.reader import OVERRIDES_FILE, read_overrides
from srmgen.grading.overrides.rules import OverrideRules
from srmgen.grading.review import REVIEW_FILE, UnappliedScores, apply_review_scores
from srmgen.grading.sheets.merging import merge_sheets
from srmgen.grading.student_matching import build_owner
from srmgen.model.problems import ProblemSet

MAX_LISTED_LABELS = 20


def grade_sheets(
    problem_set: ProblemSet,
    sheets: list[Sheet],
    log: GradingLog,
    directory: Path | None = None,
    progress: ProgressCallback = ignore_progress,
) -> tuple[Grades, UnappliedScores]:
    """Return the grades of `sheets` against `problem_set`, and the rows of review.xlsx that do not apply.

    The overrides.csv and review.xlsx in `directory` are applied, and input errors are recorded in `log`.
    `progress` counts the scored submissions.
    """
    submissions = merge_sheets(sheets, log)
    rules, unapplied = OverrideRules(), UnappliedScores()
    if directory and (directory / OVERRIDES_FILE).exists():
        rules = read_overrides(directory / OVERRIDES_FILE, problem_set, submissions, log)
    grades = Grades(problem_set, sheets, grade_submissions(submissions, progress), log)
    rules.apply_student_points(grades.results)
    if directory and (directory / REVIEW_FILE).exists():
        unapplied = apply_review_scores(directory / REVIEW_FILE, grades.results, log)
    rules.apply_remaining_rules(grades.results, log)
    _report_missing_columns(grades)
    if grades.is_class_sheet and (absent_papers := grades.absent_papers):
        students = [build_owner(paper) for paper in absent_papers]
        log.notes.append(f"On the roster, but not marked: {format_truncated_list(students)}.")
    return grades, unapplied


def _report_missing_columns(grades: Grades) -> None:
    """Log an error, and set a warning, where a part is scored 0 only because no sheet has its column."""
    results_by_sheet: defaultdict[str, list[SubmissionResult]] = defaultdict(list)
    for result in grades.results:
        results_by_sheet[result.submission.sheet_name].append(result)
    for sheet in grades.sheets:
        labels: dict[str, None] = {}
        students = []
        for result in results_by_sheet[sheet.name]:
            submission = result.submission
            covered_labels = submission.covered_labels
            missing_labels = [
                part_grade.part.label
                for part_grade in result.part_grades
                if part_grade.part.label not in covered_labels
                and not (part_grade.override or part_grade.is_dropped or part_grade.is_pending)
            ]
            if missing_labels and result.has_work:
                labels |= dict.fromkeys(missing_labels)
                students.append(submission.student)
                submission.warning = submission.warning or "a column is missing"
        if not labels:
            continue
        label_text = format_truncated_list(list(labels), MAX_LISTED_LABELS)
        grades.log.errors.append(
            f"row {sheet.header_row_number}: no column for {label_text}, so nobody has marks there."
            if len(grades.sheets) == 1
            else f"{sheet.name} has no column for {label_text}, and no other sheet has one for "
            f"{format_truncated_list(students)}, who get no marks there."
        )
