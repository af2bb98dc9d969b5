"""Grading a submitted mock and recording its results."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice
from typing import NamedTuple

from msgspec.structs import replace

from srmgen.answers.scoring.grader import grade_problem
from srmgen.answers.scoring.verdict import Verdict
from srmgen.catalog.syllabus import TOPICS
from srmgen.errors import SrmgenError
from srmgen.model.part import AnswerType, Part
from srmgen.model.problems import Problem, ProblemSet, get_kind_topic
from srmgen.study.history.questions import MAX_NOTE_LENGTH, QuestionFilter
from srmgen.study.history.records import Answer, Mock, MockResponse, Result, build_answer_record
from srmgen.study.history.store import History, Review
from srmgen.study.interpretation import interpret_response
from srmgen.study.scheduler import map_result_to_skills


@dataclass(frozen=True)
class GradedQuestion:
    """`problem`, question `number` of a mock, with one of `responses` and `verdicts` for each part."""

    number: int
    problem: Problem
    responses: Sequence[MockResponse]
    verdicts: Sequence[Verdict]
    question_id: int  # its id for `study.review`

    @property
    def score(self) -> Fraction:
        """The sum over the parts of points * credit."""
        graded_parts = zip(self.problem.parts, self.verdicts, strict=True)
        return sum((Fraction(part.points) * verdict.credit for part, verdict in graded_parts), Fraction())

    @property
    def max_score(self) -> Fraction:
        """The sum of the points of the parts that are not graded manually."""
        scored_parts = (part for part in self.problem.parts if part.type != AnswerType.MANUAL)
        return sum((Fraction(part.points) for part in scored_parts), Fraction())

    @property
    def has_manual_part(self) -> bool:
        """Whether a part has no key, and is therefore not scored."""
        return any(part.type == AnswerType.MANUAL for part in self.problem.parts)

    @property
    def topic_title(self) -> str:
        """The plain-text title of the problem's topic."""
        topic = get_kind_topic(self.problem.kind)
        return TOPICS.get(topic, "Other" if self.problem.is_custom else topic)

    @property
    def seconds(self) -> float:
        """The time spent on all parts."""
        return sum(record.seconds for record in self.responses)


class Score(NamedTuple):
    """The points `earned` out of the `maximum`."""

    earned: Fraction
    maximum: Fraction


@dataclass(frozen=True)
class MockResults:
    """The graded `questions` of a mock. `warnings` name the questions excluded for an invalid key."""

    title: str
    time_limit_seconds: float
    questions: Sequence[GradedQuestion]
    warnings: Sequence[str]

    @property
    def score(self) -> Score:
        """The total over all questions."""
        return _sum_scores(self.questions)

    @property
    def seconds(self) -> float:
        """The time spent on all questions."""
        return sum(question.seconds for question in self.questions)

    @property
    def missed_questions(self) -> list[GradedQuestion]:
        """The questions that earned less than their maximum score, or that the student must check."""
        return [
            question
            for question in self.questions
            if question.score < question.max_score or question.has_manual_part
        ]

    def rank_topics(self) -> list[tuple[str, Score]]:
        """Return each topic's title and score, by ascending earned / maximum, then descending maximum."""
        scores = {
            title: _sum_scores([question for question in self.questions if question.topic_title == title])
            for title in dict.fromkeys(
                question.topic_title for question in self.questions if question.max_score
            )
        }
        return sorted(scores.items(), key=lambda item: (item[1].earned / item[1].maximum, -item[1].maximum))


def submit_mock(mock: Mock, paper: ProblemSet, history: History, now: float) -> MockResults:
    """Grade the stored responses of `mock` against `paper`, and record them in `history` at time `now`."""
    records = iter(history.load_mock_responses(mock))
    questions, warnings = [], []
    with history.begin_transaction():
        for number, problem in enumerate(paper.problems, 1):
            part_records = list(islice(records, len(problem.parts)))
            question_id = history.questions.add_question(problem, number, now, mock_id=mock.id)
            note = "; ".join(record.note for record in part_records if record.note)[:MAX_NOTE_LENGTH]
            history.questions.set_flag(question_id, any(record.is_flagged for record in part_records), note)
            responses = [record.response for record in part_records]
            try:
                verdicts = grade_problem(responses, problem.parts, question=problem.question)
            except SrmgenError as error:
                warnings.append(f"{error} Question {number} is left out of your score.")
            else:
                questions.append(GradedQuestion(number, problem, part_records, verdicts, question_id))
        return record_mock_results(mock, questions, warnings, history, now)


def record_mock_results(
    mock: Mock,
    questions: Sequence[GradedQuestion],
    warnings: Sequence[str],
    history: History,
    now: float,
    *,
    scheduled_question_ids: Collection[int] = (),
) -> MockResults:
    """Finish `mock` at `now` with the graded `questions`, whose problems `history` already stores.

    A finished `mock` keeps its time. The skills of `scheduled_question_ids` are not rescheduled.
    """
    (earned, maximum), finish_time = _sum_scores(questions), mock.finish_time or now
    history.save_mock(
        replace(
            mock, finish_time=finish_time, score=float(earned), max_score=float(maximum), running_since=None
        )
    )
    for question in questions:
        is_scheduled = question.question_id in scheduled_question_ids
        reviews = _build_reviews(question, mock, finish_time if is_scheduled else now)
        history.record_reviews((answer, {} if is_scheduled else results) for answer, results in reviews)
    return MockResults(mock.title, mock.time_limit_seconds, questions, warnings)


def load_mock_results(mock_id: int, history: History) -> MockResults | None:
    """Return every question of the mock `mock_id` in `history`, with the verdicts that it was given.

    The result is None if the mock is unknown or unfinished. A mock from schema 1 has no questions, only a
    warning; its score is in `History.find_mock`.
    """
    if not (mock := history.find_mock(mock_id)) or mock.finish_time is None:
        return None
    store, responses = history.questions, iter(history.load_mock_responses(mock))
    problems = [
        (record, store.load_problem(record.id))
        for record in reversed(store.load_records(QuestionFilter(mock_id=mock_id, includes_unanswered=True)))
    ]
    questions, warnings = [], []
    for number, (record, problem) in enumerate(problems, 1):
        if not problem:
            warnings = ["An earlier srmgen recorded this mock, and did not keep its questions."]
            break
        part_records = list(islice(responses, len(problem.parts)))
        if answers := store.load_answers(record.id):
            verdicts = [_restore_verdict(problem, *pair) for pair in zip(problem.parts, answers, strict=True)]
            questions.append(GradedQuestion(number, problem, part_records, verdicts, record.id))
        else:
            warnings.append(f"Question {number} is left out of your score.")
    return MockResults(mock.title, mock.time_limit_seconds, questions, warnings)


def _restore_verdict(problem: Problem, part: Part, answer: Answer) -> Verdict:
    return Verdict(
        "blank" if answer.status == "revealed" else answer.status,
        answer.response,
        interpret_response(answer.response, problem, part).text,
        Fraction(answer.credit).limit_denominator(),
        answer.mistake_id,
        answer.feedback,
    )


def _sum_scores(questions: Sequence[GradedQuestion]) -> Score:
    return Score(
        earned=sum((question.score for question in questions), Fraction()),
        maximum=sum((question.max_score for question in questions), Fraction()),
    )


def _determine_result(question: GradedQuestion) -> Result | None:
    """Return the result of `question`, or None if it is not scored. A blank question is a miss."""
    if not question.max_score:
        return None
    if not question.score or any(verdict.status == "incorrect" for verdict in question.verdicts):
        return "missed"
    return "correct" if question.score == question.max_score else "partial"


def _build_reviews(question: GradedQuestion, mock: Mock, now: float) -> Iterator[Review]:
    problem, verdicts = question.problem, question.verdicts
    result = _determine_result(question)
    skill_results = map_result_to_skills(problem, result, verdicts[0]) if result else {}
    for part, record, verdict in zip(problem.parts, question.responses, verdicts, strict=True):
        is_counted = verdict.status not in ("blank", "unreadable", "pending")
        answer = build_answer_record(
            problem, part.id, verdict, timestamp=now, is_counted=is_counted, seconds=record.seconds
        )
        answer.mock_id, answer.question_id = mock.id, question.question_id
        yield answer, skill_results if part is problem.parts[-1] else {}
