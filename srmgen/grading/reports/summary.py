"""Summaries of grading results for a terminal."""

import re
import textwrap
from collections import Counter

from srmgen.answers.formatting.keys import format_answer_text
from srmgen.common.text import format_count, format_truncated_list
from srmgen.grading.display_names import convert_markdown_to_line
from srmgen.grading.grader import Grades
from srmgen.grading.item_analysis import ItemAnalysis
from srmgen.grading.model import PartGrade, SubmissionResult, format_points
from srmgen.grading.reports.lms_gradebooks import build_lms_gradebooks
from srmgen.grading.reports.totals import (
    format_adjustment,
    format_total,
    is_absent,
    list_absent_students,
    list_class_changes,
)

MAX_LISTED_STUDENTS, MAX_LISTED_REVIEWS, MAX_RANKED_ITEMS = 60, 10, 3
MAX_LISTED_ABSENCES = 15
CONTROL_CHARACTER = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def sanitize_line(text: str, max_length: int = 1_000) -> str:
    """Return `text` as one line of at most `max_length` characters, without control characters."""
    line = CONTROL_CHARACTER.sub(" ", text.replace("\n", "; "))
    return line if len(line) <= max_length else line[: max_length - 3] + "..."


def format_plain_feedback(part_grade: PartGrade) -> str:
    """Return the feedback of `part_grade` as one line of plain text."""
    return convert_markdown_to_line(part_grade.verdict.feedback) if part_grade.verdict.feedback else ""


def format_student_summary(result: SubmissionResult, width: int) -> str:
    """Return the grade and feedback for each part of `result`, wrapped to `width` columns."""
    submission = result.submission
    lines = [sanitize_line(f"{submission.student}, paper {submission.paper.id}"), ""]
    indent = " " * 6
    for part_grade in result.part_grades:
        verdict = part_grade.verdict
        points = f"{format_points(part_grade.score)}/{format_points(part_grade.max_score)}"
        lines.append(f"{part_grade.part.label:<5} {points:<6} {part_grade.status_text}")
        if part_grade.comment:
            lines.append(indent + sanitize_line(f"Comment: {part_grade.comment}"))
        if verdict.status == "blank" or not verdict.response:
            continue  # The key is not shown for a part that was not attempted.
        response = sanitize_line(verdict.response, 120)
        is_read_verbatim = "".join(verdict.parsed_text.split()) in ("", "".join(response.split()))
        details = [
            response if is_read_verbatim else f"{response}, read as {verdict.parsed_text}",
            format_plain_feedback(part_grade),
        ]
        if verdict.status == "correct" and not verdict.follow_through:
            lines[-1] += f": {sanitize_line(details.pop(0))}"
        elif verdict.status == "incorrect" or verdict.follow_through:
            details.append(f"Answer: {format_answer_text(part_grade.part)}")
        for detail in filter(None, details):
            lines += textwrap.wrap(
                sanitize_line(detail), width, initial_indent=indent, subsequent_indent=indent
            )
    lines += ["", *(sanitize_line(format_adjustment(adjustment)) for adjustment in result.adjustments)]
    total = result.score_text if is_absent(result) else format_total(result)
    return "\n".join([*lines, f"Score: {total}. {_format_status_counts([result])}."])


def _format_status_counts(results: list[SubmissionResult]) -> str:
    counts: Counter[str] = Counter(
        "dropped"
        if part_grade.is_dropped
        else "pending"
        if part_grade.is_pending
        else "marked by hand"
        if part_grade.is_unscored or (part_grade.override and part_grade.verdict.status == "blank")
        else part_grade.verdict.status
        for result in results
        for part_grade in result.part_grades
    )
    status_order = (
        *("correct", "imprecise", "incorrect", "unreadable", "blank"),
        *("marked by hand", "pending", "dropped"),
    )
    return ", ".join(f"{counts[status]:,} {status}" for status in status_order if counts[status])


def format_class_summary(grades: Grades, analysis: ItemAnalysis) -> str:
    """Return the scores in `grades`, the main findings of `analysis` and the responses to review."""
    results = [result for result in grades.results if not is_absent(result)]
    lines = [f"{grades.problem_set.title}: {format_count(len(results), 'student')} marked", ""]
    if 0 < len(results) <= MAX_LISTED_STUDENTS:
        lines += [*_format_score_lines(results), ""]
    if statistics := analysis.summary_statistics:
        lines.append(
            "Scores: " + ", ".join(f"{name} {value:.0f}%" for name, value in statistics.items()) + "."
        )
    if results:
        lines.append(f"Answers: {_format_status_counts(results)}.")
    if analysis.reliability is not None:
        lines.append(f"Reliability (Cronbach's alpha): {analysis.reliability:.2f}.")
    if absent_students := [student for student, _ in list_absent_students(grades)]:
        lines.append(
            f"Absent or with no answers, and given no mark ({len(absent_students):,}): "
            f"{format_truncated_list(absent_students, MAX_LISTED_ABSENCES)}."
        )
    if incomplete_count := sum(not result.is_complete for result in results):
        lines.append(
            f"Incomplete, with parts that are not marked yet: {format_count(incomplete_count, 'student')}. "
            "The scores above leave those parts out."
        )
    lines += list_class_changes(grades, analysis)
    lines += _format_section("Hardest", _format_hardest_questions(analysis))
    lines += _format_section(
        "Keys to check",
        [
            f"{options.part.label} on paper {options.paper_id}: more students chose {options.suspected_key} "
            "than the key, and they did no worse elsewhere"
            for question in analysis.questions
            for options in question.option_counts.values()
            if options.suspected_key and not question.dropped_count
        ][:MAX_LISTED_REVIEWS],
    )
    mistake_lines = [
        f"{mistake.name} ({mistake.location_text}): {format_count(len(mistake.students), 'student')}"
        for mistake in analysis.mistakes
    ]
    lines += _format_section("Commonest mistakes", mistake_lines[:MAX_RANKED_ITEMS])
    pending_reviews = [
        (result.submission, part_grade) for result in results for part_grade in result.grades_to_review
    ]
    review_lines = [
        f"{submission.format_location(part_grade.part.label)}: {submission.student.name}, "
        f"{part_grade.part.label}, {part_grade.status_text}"
        + (f": {sanitize_line(part_grade.verdict.response, 40)}" if part_grade.verdict.response else "")
        for submission, part_grade in pending_reviews[:MAX_LISTED_REVIEWS]
    ]
    overflow_lines = (
        [f"and {len(pending_reviews) - len(review_lines):,} more, in review.xlsx"]
        if len(pending_reviews) > len(review_lines)
        else []
    )
    lines += _format_section(
        f"{format_count(len(pending_reviews), 'answer')} to review", review_lines + overflow_lines
    )
    lines += ["To change a mark, type it into review.xlsx and grade again."] if pending_reviews else []
    lines += _format_section("Upload", build_lms_gradebooks(grades).messages)
    return "\n".join(map(sanitize_line, lines))


def _format_hardest_questions(analysis: ItemAnalysis) -> list[str]:
    pairs = [
        (value, question) for question in analysis.questions if (value := question.difficulty) is not None
    ]
    return [
        f"{difficulty:.0%} on {question.number} ({question.name})"
        for difficulty, question in sorted(pairs, key=lambda pair: pair[0])[:MAX_RANKED_ITEMS]
        if difficulty < 1
    ]


def _format_score_lines(results: list[SubmissionResult]) -> list[str]:
    names = [sanitize_line(str(result.submission.student), 40) for result in results]
    papers = [result.submission.paper.id for result in results]
    name_width, paper_width = max(map(len, names)), max(map(len, papers))
    lines = []
    for name, paper, result in zip(names, papers, results, strict=True):
        remarks = "; ".join(
            filter(None, [result.submission.warning, *map(format_adjustment, result.adjustments)])
        )
        lines.append(
            f"  {name:<{name_width}}  {paper:<{paper_width}}  {format_total(result)}  {remarks}".rstrip()
        )
    return lines


def _format_section(heading: str, items: list[str]) -> list[str]:
    return ["", f"{heading}:", *(f"  {item}" for item in items)] if items else []
