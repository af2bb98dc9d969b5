"""What every report says about totals: who has none, and what changed them."""

from srmgen.catalog.rosters.reader import Student
from srmgen.common.text import format_count, format_truncated_list, pluralize
from srmgen.grading.grader import Grades
from srmgen.grading.item_analysis import ItemAnalysis
from srmgen.grading.model import Adjustment, SubmissionResult, format_points
from srmgen.grading.student_matching import build_owner
from srmgen.model.problems import Paper


def has_final_score(result: SubmissionResult) -> bool:
    """Return whether `result` has a response and no pending part."""
    return result.is_complete and not result.is_blank


def is_absent(result: SubmissionResult) -> bool:
    """Return whether `result` is blank. A paper with only pending parts needs no responses, so it is not."""
    return result.is_blank and not (
        result.pending_grades and all(grade.is_pending or grade.is_dropped for grade in result.part_grades)
    )


def list_absent_students(grades: Grades) -> list[tuple[Student, Paper]]:
    """Return the students in `grades` with no submission or only blank ones, each with their paper."""
    if not grades.is_class_sheet:
        return []
    present_students = {result.submission.student for result in grades.results if not is_absent(result)}
    blank_papers = {
        result.submission.student: result.submission.paper
        for result in grades.results
        if result.submission.student not in present_students
    }
    return [*blank_papers.items(), *((build_owner(paper), paper) for paper in grades.absent_papers)]


def format_total(result: SubmissionResult) -> str:
    """Return the total of `result`, such as "2 out of 6 (33%)", or the reason that it has none."""
    if is_absent(result):
        return "no answers"
    if result.is_complete:
        return result.score_text
    labels = [part_grade.part.label for part_grade in result.pending_grades]
    return (
        f"incomplete, {format_points(result.score)} out of {format_points(result.max_score)} so far, "
        f"with {pluralize(len(labels), 'question')} {format_truncated_list(labels)} not marked yet"
    )


def format_adjustment(adjustment: Adjustment) -> str:
    """Return `adjustment` as text, such as "Penalty -2: one day late"."""
    text = f"{'Penalty' if adjustment.points < 0 else 'Bonus'} {adjustment.points_text}"
    return f"{text}: {adjustment.comment}" if adjustment.comment else text


def list_class_changes(grades: Grades, analysis: ItemAnalysis) -> list[str]:
    """Return sentences on the dropped questions in `analysis` and the adjusted totals in `grades`."""
    sentences = []
    if numbers := [question.number for question in analysis.questions if question.dropped_count]:
        sentences.append(f"Dropped: {', '.join(numbers)}.")
    if adjusted_count := sum(bool(result.adjustments) and not result.is_blank for result in grades.results):
        sentences.append(
            f"The scores include a penalty or bonus for {format_count(adjusted_count, 'student')}."
        )
    return sentences
