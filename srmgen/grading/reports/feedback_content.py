"""The content of a student's feedback, which the HTML page and the PDF both render."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from msgspec.structs import replace

from srmgen.answers.formatting.keys import format_answer_markdown
from srmgen.grading.model import PartGrade, SubmissionResult, format_points
from srmgen.grading.reports.totals import format_adjustment, format_total
from srmgen.model.part import AnswerType
from srmgen.model.problems import Problem
from srmgen.render.markdown.problems import format_question_markdown, format_solution_markdown

MAX_DISPLAYED_RESPONSE_LENGTH = 2_000

type Outcome = Literal["full", "some", "none", "blank"]  # the credit earned; "blank" also if not scored


class Span(NamedTuple):
    """Plain `text` in one `style`. It may be a user's, so it is never parsed as markup."""

    text: str
    style: Literal["strong", "code"] | None = None


type Line = tuple[Span, ...]


class PartFeedback(NamedTuple):
    """The grade of one part: `lines` on the response, then the diagnosis and key as `markdown_blocks`."""

    outcome: Outcome
    lines: tuple[Line, ...]
    markdown_blocks: tuple[str, ...]


class ProblemFeedback(NamedTuple):
    """The grades of one problem's `parts`, and whether every response to them `is_correct`."""

    parts: list[PartFeedback]
    is_correct: bool


class StudentFeedback(NamedTuple):
    """All that differs between the feedback of two students who had the same problems."""

    student_name: str
    score_lines: list[Line]
    problems: list[ProblemFeedback]


class ProblemContent(NamedTuple):
    """The text of one problem that is equal for every student who had it."""

    heading: str
    question_markdown: str
    solution_markdown: str


def format_problem_heading(number: int, problem: Problem) -> str:
    """Return the heading of `problem`, which has `number` on its paper."""
    return f"Problem {number}: {problem.title}".removesuffix(": ")


def build_problem_content(number: int, problem: Problem) -> ProblemContent:
    """Return the heading, question and solution of `problem`, which has `number` on its paper."""
    # The student's mistake is diagnosed beside the response, so the solution omits `Part.mistakes`.
    without_mistakes = replace(problem, parts=[replace(part, mistakes=[]) for part in problem.parts])
    return ProblemContent(
        format_problem_heading(number, problem),
        format_question_markdown(problem),
        format_solution_markdown(without_mistakes),
    )


def build_student_feedback(results: Sequence[SubmissionResult]) -> Iterator[StudentFeedback]:
    """Yield the feedback on each of `results`. Equal grades of a part share one `PartFeedback`."""
    cache: dict[tuple[object, ...], PartFeedback] = {}

    def get_part_feedback(part_grade: PartGrade) -> PartFeedback:
        cache_key = (
            id(part_grade.part),
            id(part_grade.verdict),
            part_grade.override,
            part_grade.is_dropped,
            part_grade.is_unscored,
            part_grade.class_comment,
        )
        if cache_key not in cache:
            cache[cache_key] = _build_part_feedback(part_grade)
        return cache[cache_key]

    for result in results:
        problems = [
            ProblemFeedback(
                list(map(get_part_feedback, part_grades)),
                all(part_grade.verdict.status == "correct" for part_grade in part_grades),
            )
            for _, part_grades in result.group_by_problem()
        ]
        yield StudentFeedback(result.submission.student.name, _build_score_lines(result), problems)


def _build_score_lines(result: SubmissionResult) -> list[Line]:
    """Return the student and total of `result`, followed by its penalties and bonuses."""
    submission = result.submission
    lines: list[Line] = [
        (Span(f"{submission.student}, paper {submission.paper.id}: "), Span(format_total(result), "strong"))
    ]
    if result.adjustments and not result.is_blank:
        lines.append((Span(f"Your answers earned {format_points(result.unadjusted_score)}."),))
        lines += [(Span(format_adjustment(adjustment)),) for adjustment in result.adjustments]
    return lines


def _build_part_feedback(part_grade: PartGrade) -> PartFeedback:
    """Return what the student is told about `part_grade`."""
    part, verdict, outcome = part_grade.part, part_grade.verdict, _classify_outcome(part_grade)
    lines: list[Line] = [
        (Span(f"{part.label}: {part_grade.status_text}", "strong"), Span(f" ({_format_score(part_grade)})"))
    ]
    has_response = verdict.status != "blank" and bool(verdict.response)
    if has_response:
        line = [Span("You wrote "), Span(verdict.response[:MAX_DISPLAYED_RESPONSE_LENGTH], "code")]
        if verdict.parsed_text not in ("", verdict.response):
            line += [Span(", read as "), Span(verdict.parsed_text, "code")]
        lines.append((*line, Span(".")))
    if part_grade.comment:
        lines.append((Span(f"Instructor’s comment: {part_grade.comment}"),))
    blocks = []
    # The key of a dropped part may be wrong, so neither it nor a diagnosis is shown.
    if not part_grade.is_dropped and not part_grade.is_pending:
        is_superseded = part_grade.is_unscored or (part_grade.override and outcome == "full")
        if verdict.feedback and has_response and not is_superseded:
            blocks.append(verdict.feedback)
        if (verdict.status != "correct" or verdict.follow_through) and part.type != AnswerType.MANUAL:
            blocks.append(f"Answer: {format_answer_markdown(part)}")
    return PartFeedback(outcome, tuple(lines), tuple(blocks))


def _classify_outcome(part_grade: PartGrade) -> Outcome:
    if part_grade.is_dropped or part_grade.is_pending:
        return "blank"
    if part_grade.score:
        return "full" if part_grade.score == part_grade.max_score else "some"
    return "blank" if part_grade.verdict.status == "blank" else "none"


def _format_score(part_grade: PartGrade) -> str:
    if part_grade.is_dropped:
        return "not counted"
    max_score_text = format_points(part_grade.max_score)
    if part_grade.is_pending:
        return f"not marked yet, out of {max_score_text}"
    return f"{format_points(part_grade.score)} of {max_score_text}"
