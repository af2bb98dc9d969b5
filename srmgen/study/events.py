"""The outputs of the study engine: plain data that tells a view what to display."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from enum import Enum, auto
from fractions import Fraction

from srmgen.answers.scoring.verdict import Verdict
from srmgen.errors import SrmgenError
from srmgen.figures import Figure
from srmgen.model.part import Part
from srmgen.model.problems import Problem
from srmgen.study.mock_results import MockResults
from srmgen.study.selection import SelectionReason


@dataclass(frozen=True)
class WarningIssued:
    """A kind or question was excluded because of an error. `message` is plain text."""

    message: str


@contextmanager
def attach_warnings_to_errors(warnings: Sequence[str]) -> Iterator[None]:
    """Add `warnings` as notes to an escaping `SrmgenError`, because a call that raises returns no events."""
    try:
        yield
    except SrmgenError as error:
        for warning in warnings:
            error.add_note(warning)
        raise


@dataclass(frozen=True)
class QuestionPresented:
    """The stem of `problem`, question `number` of `question_count`, with the selector's `reason` if any."""

    problem: Problem
    number: int
    question_count: int
    reason: SelectionReason | None


@dataclass(frozen=True)
class PartPresented:
    """`part` of `problem` awaits a response."""

    problem: Problem
    part: Part


@dataclass(frozen=True)
class HintRevealed:
    """`hint` is Markdown, and is empty if the question has none."""

    hint: str


@dataclass(frozen=True)
class ResponseGraded:
    """The `verdict` on a practice response. A free attempt changes neither score nor attempt count."""

    verdict: Verdict
    is_free_attempt: bool
    is_second_attempt: bool
    interpretation: str = ""  # the parsed response as plain text, with a fraction's decimal


@dataclass(frozen=True)
class SecondAttemptOffered:
    """The part accepts one more response. `misjudged_count` is set only for a select-all part."""

    misjudged_count: int | None
    option_count: int


@dataclass(frozen=True)
class KeyRevealed:
    """The key of `part`, without its solution."""

    part: Part


@dataclass(frozen=True)
class PartSolutionRevealed:
    """One part's solution as `markdown`, with the `figures` that it may refer to."""

    markdown: str
    figures: Mapping[str, Figure]


@dataclass(frozen=True)
class SolutionRevealed:
    """The whole solution of `problem`, all of whose parts are complete."""

    problem: Problem


@dataclass(frozen=True)
class PracticeFinished:
    """The session's total score. `missed_problems` has one problem for each kind that was missed."""

    score: Fraction
    max_score: Fraction
    missed_problems: Sequence[Problem]
    is_recorded: bool


class PracticeNotice(Enum):
    """The practice events that carry no data."""

    QUESTION_ALREADY_COMPLETE = auto()
    NO_SIMILAR_QUESTION = auto()
    STALE_ACTION = auto()  # the session has moved on since the step of the action, which was discarded


@dataclass(frozen=True)
class PartScreen:
    """A mock's `part` of `problem`, question `number`, with the stored `response` and flag.

    A view must not display `problem.code` or `problem.title`: the code gives the solution. A flag and its
    `note` are copied to the history at submission, where the review shows them with the code.
    """

    number: int
    problem: Problem
    part: Part
    response: str
    is_flagged: bool
    part_index: int
    struck_letters: str  # such as "AD"
    note: str


@dataclass(frozen=True)
class ReviewScreen:
    """The screen after a mock's last part, which lists part labels."""

    unanswered_labels: Sequence[str]
    flagged_labels: Sequence[str]


@dataclass(frozen=True)
class ResponseSaved:
    """A mock response was stored. `interpretation` is how it was parsed, and never reveals its grade."""

    interpretation: str


@dataclass(frozen=True)
class ResponseUnreadable:
    """A mock's `response` could not be parsed, for the reason in `feedback` (Markdown)."""

    response: str
    feedback: str


@dataclass(frozen=True)
class MockPaused:
    """The mock is stored, and its clock is stopped."""

    answered_count: int
    part_count: int
    remaining_seconds: float


@dataclass(frozen=True)
class MockSubmitted:
    """The mock is graded, and `results` are stored in the history."""

    results: MockResults


class MockNotice(Enum):
    """The mock events that carry no data."""

    FLAG_SET = auto()
    FLAG_REMOVED = auto()
    RESPONSE_CLEARED = auto()
    HINT_UNAVAILABLE = auto()
    UNKNOWN_LABEL = auto()
    NO_CURRENT_PART = auto()  # the action needs a part, but the review screen is open
    TIME_EXPIRED = auto()
    ALREADY_SUBMITTED = auto()  # by another tab or process


type PracticeEvent = (
    QuestionPresented
    | PartPresented
    | HintRevealed
    | ResponseGraded
    | SecondAttemptOffered
    | KeyRevealed
    | PartSolutionRevealed
    | SolutionRevealed
    | PracticeFinished
    | PracticeNotice
    | WarningIssued
)
type MockEvent = (
    PartScreen
    | ReviewScreen
    | ResponseSaved
    | ResponseUnreadable
    | MockPaused
    | MockSubmitted
    | MockNotice
    | WarningIssued
)
