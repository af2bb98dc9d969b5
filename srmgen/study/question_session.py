"""The rules of one practice question: attempts, credit, follow-through and hints."""

from fractions import Fraction

from srmgen.answers.scoring.grader import grade_response
from srmgen.answers.scoring.verdict import Verdict
from srmgen.errors import SrmgenError
from srmgen.model.part import AnswerType, Part
from srmgen.study.events import (
    HintRevealed,
    KeyRevealed,
    PartPresented,
    PartSolutionRevealed,
    PracticeEvent,
    ResponseGraded,
    SecondAttemptOffered,
    WarningIssued,
)
from srmgen.study.history.records import Result, build_answer_record
from srmgen.study.history.store import Review
from srmgen.study.interpretation import format_graded_response
from srmgen.study.problem_sources import Question
from srmgen.study.scheduler import map_result_to_skills

SECOND_ATTEMPT_CREDIT = Fraction(1, 2)  # the fraction of a part's points that a second attempt can earn


class QuestionSession:
    """Takes responses to the parts of `question` in order, and adds each attempt to `pending_reviews`.

    Equal responses give equal events, so a stored session can be replayed. Without `is_interactive` there is
    no free attempt and no second attempt.
    """

    def __init__(self, question: Question, *, is_interactive: bool) -> None:
        self.problem, self.reason = question.problem, question.reason
        self.score = self.max_score = Fraction(0)
        self.is_missed = False
        self.pending_reviews: list[Review] = []  # the caller sets their times and stores them
        self._is_interactive = is_interactive
        self._part_index = 0
        self._final_verdicts: dict[str, Verdict] = {}  # by part id; later parts follow through from these
        self._is_second_attempt = False
        self._is_hint_used = False
        self._is_method_revealed = False

    @property
    def is_complete(self) -> bool:
        """Whether every part has its final verdict."""
        return self._part_index == len(self.problem.parts)

    @property
    def part(self) -> Part:
        """The part that awaits a response. Defined only while `is_complete` is False."""
        return self.problem.parts[self._part_index]

    def reveal_hint(self) -> HintRevealed:
        """Return the current part's hint. A question solved after a hint has the result "partial"."""
        hint = self.problem.get_hint(self.part)
        self._is_hint_used |= bool(hint)
        return HintRevealed(hint)

    def submit_response(self, response: str) -> list[PracticeEvent]:
        """Grade and record `response` to the current part. An empty `response` skips the part."""
        return self._grade_attempt(response, is_forfeited=False)

    def forfeit_part(self) -> list[PracticeEvent]:
        """Record the current part as revealed, with no credit, and return its solution."""
        return self._grade_attempt("", is_forfeited=True)

    def _grade_attempt(self, response: str, *, is_forfeited: bool) -> list[PracticeEvent]:
        part = self.part
        try:
            verdict = grade_response(response, part, self._final_verdicts, question=self.problem.question)
        except SrmgenError as error:
            warning = WarningIssued(f"{error} It is left out of your score.")
            return [warning, *self._complete_part(Verdict("blank", ""))]
        if verdict.status == "pending":  # A manually graded part is neither scored nor recorded.
            graded = ResponseGraded(verdict, is_free_attempt=False, is_second_attempt=False)
            solution = self._reveal_part_solution()
            return [graded, solution, *self._complete_part(verdict)]
        is_free = self._is_interactive and verdict.status in ("unreadable", "imprecise")
        is_first_attempt = not is_free and not self._is_second_attempt
        self._record_attempt(verdict, is_forfeited=is_forfeited, is_first_attempt=is_first_attempt)
        feedback = ResponseGraded(
            verdict,
            is_free_attempt=is_free,
            is_second_attempt=self._is_second_attempt,
            interpretation=format_graded_response(verdict, self.problem, part),
        )
        if is_free:
            return [feedback]
        if is_first_attempt:
            self.max_score += Fraction(part.points)
        self.score += (
            Fraction(part.points) * verdict.credit * (1 if is_first_attempt else SECOND_ATTEMPT_CREDIT)
        )
        if self._allows_second_attempt(verdict):
            self._is_second_attempt = True
            return [
                feedback,
                SecondAttemptOffered(_count_misjudged_options(part, verdict), len(part.options)),
            ]

        events: list[PracticeEvent] = [] if is_forfeited else [feedback]
        # A correct option may be a guess, so a statements problem (one with ideas) is always explained.
        if is_forfeited or self._is_second_attempt or verdict.status == "incorrect" or self.problem.ideas:
            events.append(self._reveal_part_solution())
        elif verdict.status != "correct" or verdict.follow_through:
            events.append(KeyRevealed(part))
        return [*events, *self._complete_part(verdict)]

    def _allows_second_attempt(self, verdict: Verdict) -> bool:
        is_binary = self.part.type == AnswerType.BOOLEAN or len(self.part.options) == 2
        is_first_miss = verdict.status == "incorrect" and not self._is_second_attempt
        return self._is_interactive and is_first_miss and not is_binary

    def _reveal_part_solution(self) -> PartSolutionRevealed:
        markdown = self.problem.format_part_solution(
            self._part_index, include_method=not self._is_method_revealed
        )
        self._is_method_revealed = True
        return PartSolutionRevealed(markdown, self.problem.figures)

    def _complete_part(self, verdict: Verdict) -> list[PracticeEvent]:
        self._final_verdicts[self.part.id] = verdict
        self._part_index += 1
        self._is_second_attempt = False
        return [] if self.is_complete else [PartPresented(self.problem, self.part)]

    def _record_attempt(self, verdict: Verdict, *, is_forfeited: bool, is_first_attempt: bool) -> None:
        is_counted = is_first_attempt and (is_forfeited or verdict.status not in ("blank", "unreadable"))
        answer = build_answer_record(
            self.problem, self.part.id, verdict, timestamp=0, is_counted=is_counted, seconds=0
        )
        answer.is_hinted = self._is_hint_used
        if is_forfeited:
            answer.status = "revealed"
        result = self._determine_result(verdict, is_counted=is_counted) if is_first_attempt else None
        skill_results = map_result_to_skills(self.problem, result, verdict) if result else {}
        self.pending_reviews.append((answer, skill_results))
        self.is_missed |= result == "missed"

    def _determine_result(self, verdict: Verdict, *, is_counted: bool) -> Result | None:
        """Return the problem's one result, at its first miss or else at its last part; otherwise None."""
        if self.is_missed:
            return None
        if is_counted and not verdict.credit:
            return "missed"
        verdicts = (*self._final_verdicts.values(), verdict)
        credits = [part_verdict.credit for part_verdict in verdicts if part_verdict.status != "pending"]
        remaining_parts = self.problem.parts[self._part_index + 1 :]
        if any(part.type != AnswerType.MANUAL for part in remaining_parts) or not any(credits):
            return None
        return "correct" if min(credits) == 1 and not self._is_hint_used else "partial"


def _count_misjudged_options(part: Part, verdict: Verdict) -> int | None:
    """Count the options on which `verdict` and the key differ, for a select-all `part` with no feedback."""
    if part.type != AnswerType.CHOICES or not part.options or verdict.feedback:
        return None
    return sum(
        (option.letter in verdict.parsed_text) != (option.letter in part.exact) for option in part.options
    )
