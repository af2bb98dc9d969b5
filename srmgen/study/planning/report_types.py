"""The records of the progress report. Their keys are the keys of `srmgen progress --json`."""

from typing import TypedDict

from srmgen.model.problems import Exam
from srmgen.study.planning.daily_plan import DailyPlan, ForecastDay
from srmgen.study.planning.expected_score import ExpectedScore
from srmgen.study.planning.mastery import MasteryLevel


class AccuracySummary(TypedDict):
    """The number of counted `answers`, and `accuracy` = total credit / answers (None with no answers)."""

    answers: int
    accuracy: float | None


class CoverageSummary(AccuracySummary):
    """The accuracy over a group of kinds, with the number of `kinds` and of `kinds_tried`."""

    kinds: int
    kinds_tried: int


class KindSummary(CoverageSummary):
    """The coverage and `mastery` of one `kind`."""

    kind: str
    title: str
    mastery: MasteryLevel


class GroupSummary(CoverageSummary):
    """The coverage of a group of kinds, the kind count at each `mastery` level, and its concept `ideas`."""

    mastery: dict[MasteryLevel, int]
    ideas: int
    ideas_met: int


class TopicSummary(GroupSummary):
    """The coverage of the topic `id`, whose title is `name` and whose kinds are `skills`."""

    id: str
    name: str
    skills: list[KindSummary]


class AreaSummary(GroupSummary):
    """The coverage of a syllabus area. `weight` is its lowest and highest percentage of the exam."""

    name: str
    weight: list[int]
    topics: list[TopicSummary]


TrendPeriod = TypedDict("TrendPeriod", {"from": str, "days": int, "answers": int, "accuracy": float | None})


class MockSummary(TypedDict):
    """A finished mock, whose maximum score is `out_of`."""

    id: int
    date: str
    title: str
    score: float
    out_of: float
    seconds: int


class MistakeSummary(TypedDict):
    """The mistake `id`, titled `name`, of the `kind` titled `title`, with its latest `feedback`."""

    kind: str
    title: str
    id: str
    name: str
    count: int
    feedback: str


class Recommendation(TypedDict):
    """A `command` to run next, and the reason `why`."""

    command: str
    why: str


class ProgressOverview(GroupSummary):
    """What both views show. `history` is the file's path, and `due` is the number of kinds due for review."""

    exam: Exam
    history: str | None
    due: int
    plan: DailyPlan
    expected_score: ExpectedScore
    forecast: list[ForecastDay]
    areas: list[AreaSummary]
    mocks: list[MockSummary]
    mistakes: list[MistakeSummary]
    weakest: list[KindSummary]


class ProgressReport(ProgressOverview):
    """The overview, with the `trend` of accuracy and the commands to run `next`."""

    trend: list[TrendPeriod]
    next: list[Recommendation]
