"""The records of the study history: one Struct for the rows of each table.

A field's encoded name is its column name and its export key, both of which are fixed. To rename a
field, give the old name in `field(name=...)`. Times are Unix timestamps in seconds.
"""

from typing import Literal, NamedTuple

from msgspec import Struct, field

from srmgen.answers.scoring.verdict import Status, Verdict
from srmgen.model.problems import Problem

type Result = Literal["correct", "partial", "missed"]  # "partial": with a hint, or with part of the credit
type Outcome = Literal["correct", "missed", "skipped", "unscored"]  # by the first attempts at a question


class QuestionRecord(Struct, kw_only=True):
    """One presentation of a problem. A question from schema 1 has no `title` or `number`."""

    id: int
    timestamp: float
    kind: str
    level: int
    code: str | None
    title: str  # plain text
    number: int | None  # its position in its session or mock
    mock_id: int | None
    is_open: bool  # whether a practice session still takes responses to it
    outcome: Outcome | None  # None until it has an answer
    is_flagged: bool
    note: str  # plain text

    @property
    def status_text(self) -> str:
        """The outcome as a review displays it. An open question may still be missed in a later part."""
        return "unfinished" if self.is_open and self.outcome == "correct" else self.outcome or "unanswered"


class Answer(Struct, kw_only=True):
    """One attempt at one part."""

    timestamp: float = field(name="at")
    kind: str
    level: int = 2
    code: str | None = None
    part_id: str = field(name="part")
    response: str = field(name="typed")
    status: Status | Literal["revealed"]
    credit: float
    is_counted: bool = field(name="counted")  # the part's first graded attempt, which accuracy is based on
    is_hinted: bool = field(name="hinted", default=False)
    mistake_id: str | None = field(name="mistake", default=None)
    feedback: str = ""
    seconds: float = 0
    mock_id: int | None = field(name="mock", default=None)
    question_id: int | None = None


class Skill(Struct, kw_only=True):
    """The schedule of a kind, or of one idea of a statements kind ("slr.statements/slr.point-of-means")."""

    name: str
    weighted_credit: float = field(name="right")  # this and the next are exponentially decayed sums
    weighted_attempts: float = field(name="tries")
    review_time: float = field(name="reviewed")
    due_time: float = field(name="due")
    state: int  # this and the remaining fields belong to the FSRS card
    step: int | None
    stability: float
    difficulty: float


class Mock(Struct, kw_only=True):
    """A timed mock. `finish_time`, `score` and `max_score` are None until it is submitted."""

    id: int
    title: str
    start_time: float = field(name="started")
    time_limit_seconds: float = field(name="allowed")
    part_index: int = field(name="place")  # the current part; the part count means the review screen
    finish_time: float | None = field(name="finished")
    score: float | None
    max_score: float | None = field(name="out_of")
    running_since: float | None = None  # the start of the time not yet charged, if the browser runs the clock
    paper_digest: str | None = None  # identifies the printed paper that `grade --record` added


class MockResponse(Struct, kw_only=True):
    """The response, flag and elapsed time of one part of a mock."""

    mock_id: int = field(name="mock")
    part_index: int = field(name="place")
    response: str = field(name="typed")
    is_flagged: bool = field(name="flagged")
    seconds: float
    struck_letters: str = ""  # the letters of the struck-out options, such as "AD"
    note: str = ""  # plain text


class AttemptTotals(NamedTuple):
    """The number of counted attempts in a group, and the sum of their `credit`."""

    attempt_count: int
    credit: float


class MistakeTotals(NamedTuple):
    """How often the mistake `mistake_id` of `kind` was made, with its latest `feedback` and question."""

    kind: str
    mistake_id: str
    occurrence_count: int
    feedback: str
    question_id: int | None


def build_answer_record(
    problem: Problem, part_id: str, verdict: Verdict, *, timestamp: float, is_counted: bool, seconds: float
) -> Answer:
    """Build the record of `verdict` on `part_id` of `problem`, which took `seconds` up to `timestamp`."""
    return Answer(
        timestamp=timestamp,
        kind=problem.kind,
        level=problem.level,
        code=problem.code,
        part_id=part_id,
        response=verdict.response,
        status=verdict.status,
        credit=float(verdict.credit),
        is_counted=is_counted,
        mistake_id=verdict.mistake,
        feedback=verdict.feedback,
        seconds=round(seconds, 1),
    )
