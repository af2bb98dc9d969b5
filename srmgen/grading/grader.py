"""Scoring of submissions, before any change by the instructor other than an accepted answer."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import batched, chain

from msgspec.structs import replace

from srmgen.answers.scoring.grader import grade_response
from srmgen.answers.scoring.tolerances import compute_stored_tolerances
from srmgen.answers.scoring.verdict import Verdict
from srmgen.common.parallel import map_in_parallel
from srmgen.common.progress import ProgressCallback, track_progress
from srmgen.grading.model import (
    AcceptedAnswer,
    GradingLog,
    Override,
    PartGrade,
    Sheet,
    Submission,
    SubmissionResult,
    parse_points,
)
from srmgen.grading.points import parse_manual_points
from srmgen.grading.student_matching import build_owner
from srmgen.model.part import AnswerType, Part
from srmgen.model.problems import Paper, ProblemSet

CONFLICT_FEEDBACK = "There are different answers to this part."
UNREAD_FEEDBACK = "The scanner could not read this answer."
UNREAD_SOURCE_FEEDBACK = "This may follow from an earlier answer that the scanner could not read."
UNREAD_SCORE_FEEDBACK = "The marker's score could not be read."
ACCEPTED_FEEDBACK = "This differs from the key, but the instructor accepts it too."
PARENTHESIZED_NUMBER = re.compile(r"\$?\s*\(\$?[0-9.,]+\)")
# A smaller batch does not offset the cost of sending its papers to a worker, and repeats fewer responses.
BATCH_SIZE = 250  # submissions

type ScoredVerdict = tuple[
    Verdict, Fraction, str
]  # a verdict, the points earned and the instructor's comment


@dataclass
class Grades:
    """The `results` of grading `sheets` against `problem_set`, with the `log` of input errors."""

    problem_set: ProblemSet
    sheets: list[Sheet]
    results: list[SubmissionResult]
    log: GradingLog

    @property
    def is_class_sheet(self) -> bool:
        """Whether the results are a class's, and not those of one student's text sheet."""
        return not is_single_text_sheet(self.sheets)

    @property
    def absent_papers(self) -> list[Paper]:
        """The papers of the students on the roster who have no result."""
        students = {result.submission.student for result in self.results}
        return [
            paper for paper in self.problem_set.papers if paper.student and build_owner(paper) not in students
        ]


def is_single_text_sheet(sheets: list[Sheet]) -> bool:
    """Return whether `sheets` is one student's text sheet and nothing else."""
    return len(sheets) == 1 and sheets[0].header_row_number is None


def grade_submissions(submissions: list[Submission], progress: ProgressCallback) -> list[SubmissionResult]:
    """Return the result of each of `submissions`, in the same order. `progress` counts them."""
    sorted_submissions = sorted(submissions, key=lambda submission: submission.paper.id)
    batches = list(batched(sorted_submissions, BATCH_SIZE, strict=False))
    verdict_lists = chain.from_iterable(map_in_parallel(_grade_batch, batches))
    results = {}
    for submission, verdicts in zip(track_progress(sorted_submissions, progress), verdict_lists, strict=True):
        parts = (part for problem in submission.paper.problems for part in problem.parts)
        part_grades = [
            PartGrade(part, verdict, score, is_unscored=verdict.status == "pending", class_comment=comment)
            for part, (verdict, score, comment) in zip(parts, verdicts, strict=True)
        ]
        if submission.marker_scores:
            _apply_marker_scores(submission, part_grades)
        results[id(submission)] = SubmissionResult(submission, part_grades)
    return [results[id(submission)] for submission in submissions]


def _apply_marker_scores(submission: Submission, part_grades: list[PartGrade]) -> None:
    """Apply each valid marker score of `submission`. Its part is pending if it is invalid, or is needed."""
    for part_grade in part_grades:
        text = submission.marker_scores.get(part_grade.part.label)
        if text is None or (not text and part_grade.verdict.status != "blank"):
            continue
        points = parse_manual_points(text)
        if points is not None and points <= part_grade.max_score:
            part_grade.set_override(Override(points, "", is_from_sheet=True))
        else:
            feedback = UNREAD_SCORE_FEEDBACK if text else ""
            part_grade.verdict = Verdict("pending", part_grade.verdict.response, feedback=feedback)
            part_grade.is_unscored, part_grade.score = True, Fraction(0)
            part_grade.has_unread_score = bool(text)


def _grade_batch(submissions: Sequence[Submission]) -> list[list[ScoredVerdict]]:
    # Responses to one paper repeat, so each distinct response is graded once.
    verdict_cache: dict[tuple[object, ...], ScoredVerdict] = {}
    verdict_lists: list[list[ScoredVerdict]] = []
    for submission in submissions:
        verdict_lists.append([])
        for problem in submission.paper.problems:
            previous_verdicts: dict[str, Verdict] = {}
            for part in problem.parts:
                cache_key = (
                    id(part),
                    submission.responses.get(part.label, ""),
                    part.label in submission.conflicting_labels,
                    part.label in submission.unread_labels,
                    *map(id, submission.accepted_answers.get(part.label, ())),
                    *(map(id, previous_verdicts.values()) if part.follows else ()),
                )
                if cache_key not in verdict_cache:
                    verdict, comment = _grade_part(submission, part, previous_verdicts, problem.question)
                    verdict_cache[cache_key] = verdict, verdict.credit * parse_points(part.points), comment
                verdict_lists[-1].append(verdict_cache[cache_key])
                previous_verdicts[part.id] = verdict_cache[cache_key][0]
    return verdict_lists


def _grade_part(
    submission: Submission, part: Part, previous_verdicts: dict[str, Verdict], question: str
) -> tuple[Verdict, str]:
    """Return the verdict on the response to `part`, and the comment of any accepted answer that it is."""
    response = submission.responses.get(part.label, "")
    if part.label in submission.unread_labels:
        return Verdict("pending", response, feedback=UNREAD_FEEDBACK), ""
    if part.label in submission.conflicting_labels and part.type != AnswerType.MANUAL:
        return Verdict("unreadable", response, feedback=CONFLICT_FEEDBACK, needs_review=True), ""
    verdict = grade_response(response, part, previous_verdicts if part.follows else None, question=question)
    verdict, comment = _apply_accepted_answers(
        verdict, part, submission.accepted_answers.get(part.label, ()), question
    )
    if (
        part.follows
        and verdict.status == "incorrect"
        and any(previous.feedback == UNREAD_FEEDBACK for previous in previous_verdicts.values())
    ):
        verdict = replace(verdict, needs_review=True, feedback=UNREAD_SOURCE_FEEDBACK)
    return _flag_accounting_negative(verdict), comment


def _apply_accepted_answers(
    verdict: Verdict, part: Part, accepted_answers: Sequence[AcceptedAnswer], question: str
) -> tuple[Verdict, str]:
    """Return the best of `verdict` and the verdicts with each of `accepted_answers` as the key of `part`.

    `Part.accepted` is not used, because it applies the key's tolerance, which may suit another magnitude.
    """
    comment, key_state = "", verdict.follow_through_state
    for answer in accepted_answers:
        band = compute_stored_tolerances(part.type, answer.exact)
        other_part = replace(part, exact=answer.exact, band=band, accepted=[], mistakes=[])
        other = grade_response(verdict.response, other_part, question=question)
        if other.credit > verdict.credit:
            state = other.follow_through_state
            verdict = replace(
                other,
                feedback=other.feedback or ACCEPTED_FEEDBACK,
                # Follow-through applies to a response that differs from the original key.
                follow_through_state=replace(state, key=key_state.key) if state and key_state else state,
            )
            comment = answer.comment
    return verdict, comment


def _flag_accounting_negative(verdict: Verdict) -> Verdict:
    """Flag `verdict` for review if its response may be in accounting format, which writes -5 as (5)."""
    if not (verdict.generic_mistake == "sign" or verdict.credit) or not PARENTHESIZED_NUMBER.fullmatch(
        verdict.response
    ):
        return verdict
    return replace(verdict, needs_review=True, feedback="Brackets are not read as a minus sign.")
