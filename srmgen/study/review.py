"""Past questions as they were presented, with their responses and solutions.

To flag one, call `History.questions.set_flag`. To retry it, pass its id in `QuizRequest.retry_question_ids`.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from srmgen.model.part import Option, Part
from srmgen.model.problems import Problem
from srmgen.study.history.questions import QuestionFilter
from srmgen.study.history.records import Answer, QuestionRecord
from srmgen.study.history.store import History

PAGE_SIZE = 20
MAX_OPEN_SECONDS = 12 * 3600  # after this, a question counts as closed unless its session is resumable
MISSING_PROBLEM_NOTE = "An earlier srmgen recorded this question, and kept only its code and your responses."
OPEN_QUESTION_NOTE = "This question is still open in a practice session, so its solution is not shown yet."


class _SessionPosition(Struct):
    """The one field of a practice session's stored state that a review reads."""

    question_id: int


@dataclass(frozen=True)
class PastQuestion:
    """A question's `record`, its `problem` as presented, and every attempt in `answers`.

    `problem` is None for a question from schema 1. If `is_open`, it has no keys, hints or solutions.
    """

    record: QuestionRecord
    problem: Problem | None
    answers: Sequence[Answer]  # each has a response, status, credit, mistake_id and Markdown feedback
    is_open: bool

    @property
    def notice(self) -> str:
        """Plain text that says why the problem or its solution is missing, or "" if neither is."""
        return MISSING_PROBLEM_NOTE if not self.problem else OPEN_QUESTION_NOTE if self.is_open else ""

    def list_attempts(self, part_id: str) -> list[Answer]:
        """Return the attempts at the part `part_id`, in order."""
        return [answer for answer in self.answers if answer.part_id == part_id]


class QuestionPage(NamedTuple):
    """The `records` on page `page_number` of `page_count`, latest first, out of `total_count` matches."""

    records: list[QuestionRecord]
    total_count: int
    page_number: int
    page_count: int


def load_question_page(
    history: History, question_filter: QuestionFilter, page_number: int = 1, page_size: int = PAGE_SIZE
) -> QuestionPage:
    """Return one page of the questions in `history` that match `question_filter`.

    `page_number` counts from 1 and is clamped. A question is listed once it has an answer or a flag, and a
    mock's question once the mock is submitted.
    """
    total_count = history.questions.count_records(question_filter)
    page_count = max(1, -(-total_count // page_size))
    page_number = min(max(1, page_number), page_count)
    records = history.questions.load_records(question_filter, page_size, (page_number - 1) * page_size)
    return QuestionPage(records, total_count, page_number, page_count)


def find_past_question(history: History, question_id: int, now: float) -> PastQuestion | None:
    """Return the question `question_id` in `history` at the Unix time `now`, or None if there is none."""
    record = history.questions.find_record(question_id)
    return load_past_question(history, record, now) if record else None


def load_past_question(history: History, record: QuestionRecord, now: float) -> PastQuestion:
    """Return the question of `record` in `history` at the Unix time `now`."""
    problem = history.questions.load_problem(record.id)
    is_recent = now - record.timestamp < MAX_OPEN_SECONDS
    is_open = record.is_open and (is_recent or _is_resumable(history, record.id))
    if problem and is_open:
        problem = _remove_solutions(problem)
    return PastQuestion(record, problem, history.questions.load_answers(record.id), is_open)


def _is_resumable(history: History, question_id: int) -> bool:
    """Return whether `question_id` is the current question of the resumable session in `history`."""
    session_id = history.sessions.find_resumable_id()
    return session_id is not None and (
        history.sessions.find_state(session_id, _SessionPosition) == _SessionPosition(question_id)
    )


def _remove_solutions(problem: Problem) -> Problem:
    parts = [
        Part(
            id=part.id,
            label=part.label,
            type=part.type,
            exact="",
            unit=part.unit,
            prompt=part.prompt,
            points=part.points,
            options=[Option(option.letter, option.text) for option in part.options],
        )
        for part in problem.parts
    ]
    markdown = problem.question + "".join(
        part.prompt + "".join(option.text for option in part.options) for part in parts
    )
    figures = {name: figure for name, figure in problem.figures.items() if f"(figure:{name})" in markdown}
    return replace(problem, parts=parts, hint="", method="", given={}, figures=figures)
