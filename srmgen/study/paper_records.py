"""Recording a mock that was sat on paper and graded by `srmgen grade`."""

from collections.abc import Sequence
from hashlib import blake2b
from itertools import islice
from typing import Literal, NamedTuple

import msgspec
from msgspec.structs import replace

from srmgen.answers.scoring.verdict import Verdict
from srmgen.errors import SrmgenError
from srmgen.model.problems import Paper, ProblemSet
from srmgen.study.history.questions import QuestionFilter
from srmgen.study.history.records import Mock, MockResponse
from srmgen.study.history.store import History
from srmgen.study.mock_results import GradedQuestion, MockResults, record_mock_results


class RecordedPaper(NamedTuple):
    """The `results` of the mock `mock_id`, and the `change` that recording made to the history."""

    mock_id: int
    results: MockResults
    change: Literal["added", "corrected", "unchanged"]


def record_paper(
    problem_set: ProblemSet, paper: Paper, verdicts: Sequence[Verdict], history: History, now: float
) -> RecordedPaper:
    """Store `paper` of `problem_set`, with its parts' `verdicts`, as a mock in `history` at time `now`.

    A paper has one record. Recording it again replaces its marks, and reschedules only the skills of the
    questions whose credit has changed.
    """
    with history.begin_transaction():
        previous_mock = history.find_paper_mock(digest := _compute_paper_digest(paper))
        mock = previous_mock or _add_paper_mock(problem_set, paper, digest, history, now)
        questions = _build_graded_questions(paper, verdicts, mock, history)
        responses = [response for question in questions for response in question.responses]
        if not previous_mock:
            history.save_mock(mock, responses)
            return RecordedPaper(mock.id, record_mock_results(mock, questions, [], history, now), "added")

        previous_responses = history.load_mock_responses(mock)
        is_blank = not any(record.response for record in responses)
        if is_blank and any(record.response for record in previous_responses):
            raise SrmgenError("This sheet is blank, so the answers recorded for its paper were not replaced.")
        unchanged_ids = {
            question.question_id
            for question in questions
            if [answer.credit for answer in history.questions.load_answers(question.question_id)]
            == [float(verdict.credit) for verdict in question.verdicts]
        }
        history.questions.delete_mock_answers(mock.id)
        history.save_mock(mock, responses)
        results = record_mock_results(mock, questions, [], history, now, scheduled_question_ids=unchanged_ids)
        is_unchanged = responses == previous_responses and len(unchanged_ids) == len(questions)
        return RecordedPaper(mock.id, results, "unchanged" if is_unchanged else "corrected")


def _compute_paper_digest(paper: Paper) -> str:
    """Return a digest of what `paper` prints, which a corrected key or a copied directory does not change."""
    texts = [
        (problem.code, problem.question, [(part.prompt, len(part.options)) for part in problem.parts])
        for problem in paper.problems
    ]
    return blake2b(msgspec.json.encode(texts), digest_size=16).hexdigest()


def _add_paper_mock(problem_set: ProblemSet, paper: Paper, digest: str, history: History, now: float) -> Mock:
    paper_set = replace(problem_set, title=f"{problem_set.title} (on paper)", papers=[paper])
    mock = history.add_mock(paper_set, 60 * (problem_set.layout.minutes or 0), now)
    for number, problem in enumerate(paper.problems, 1):
        history.questions.add_question(problem, number, now, mock_id=mock.id)
    return replace(mock, paper_digest=digest)


def _build_graded_questions(
    paper: Paper, verdicts: Sequence[Verdict], mock: Mock, history: History
) -> list[GradedQuestion]:
    records = history.questions.load_records(QuestionFilter(mock_id=mock.id, includes_unanswered=True))[::-1]
    indexed_verdicts = enumerate(verdicts)
    questions = []
    for number, (record, problem) in enumerate(zip(records, paper.problems, strict=True), 1):
        history.questions.save_problem(record.id, problem)  # its key may have been corrected
        part_verdicts = dict(islice(indexed_verdicts, len(problem.parts)))
        responses = [
            MockResponse(
                mock_id=mock.id, part_index=index, response=verdict.response, is_flagged=False, seconds=0
            )
            for index, verdict in part_verdicts.items()
        ]
        questions.append(GradedQuestion(number, problem, responses, list(part_verdicts.values()), record.id))
    return questions
