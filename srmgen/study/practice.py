"""The rules of a practice session: the sequence of questions and the total score."""

from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction
from typing import Self, assert_never

from msgspec import Struct

from srmgen.answers.parsing.limits import MAX_RESPONSE_LENGTH
from srmgen.catalog.registry import BUNDLED_REGISTRY, KindRegistry
from srmgen.study.actions import PracticeAction, PracticeCommand, Respond
from srmgen.study.clock import Clock
from srmgen.study.events import (
    PartPresented,
    PracticeEvent,
    PracticeFinished,
    PracticeNotice,
    QuestionPresented,
    SolutionRevealed,
    WarningIssued,
    attach_warnings_to_errors,
)
from srmgen.study.history.store import History
from srmgen.study.problem_sources import Question, QuestionSource, SourceState, create_source_state
from srmgen.study.question_session import QuestionSession
from srmgen.study.quiz_request import QuizRequest
from srmgen.study.selection import SelectionReason

MAX_ATTEMPT_SECONDS = 3600  # a longer interval is a break, not time spent on the part


class _SessionState(Struct, kw_only=True):
    """The stored state. That of the current question is rebuilt by replaying `actions`."""

    source: SourceState
    is_interactive: bool
    is_active: bool = True
    step: int = 0
    question_number: int = 0
    question_id: int = 0
    reason: SelectionReason | None = None
    warnings: list[str] = []  # issued while the current question was drawn
    is_redraw_refused: bool = False
    actions: list[tuple[str, str]] = []  # a `PracticeCommand` name, or "" and a response
    attempt_start_time: float = 0
    score: str = "0"  # this and the next are exact sums over the closed questions
    max_score: str = "0"
    missed_question_ids: dict[str, int] = {}  # by kind


class PracticeSession:
    """A practice session stored in `history`, timed by `clock`, that draws from the kinds in `registry`.

    Call `create` or `load`, display `get_transcript`, and call `handle_action` until `is_active` is False.
    The object holds nothing that the history does not, so a server loads it again at each request.
    """

    def __init__(self, session_id: int, history: History, clock: Clock, registry: KindRegistry) -> None:
        self.id = session_id
        self._history, self._clock, self._registry = history, clock, registry
        self._state: _SessionState
        self.current_question: QuestionSession  # views read it, and change it only through `handle_action`
        self._question_events: list[PracticeEvent] = []

    @classmethod
    def create(
        cls, request: QuizRequest, history: History, clock: Clock, *, is_interactive: bool = True
    ) -> Self:
        """Store a session for `request` in `history`, and draw its first question.

        Without `is_interactive` (batch mode) each part takes exactly one response. Raise `SrmgenError`, and
        store nothing, if `request` gives no question.
        """
        warnings: list[str] = []
        with attach_warnings_to_errors(warnings):
            source, fixed_problems = create_source_state(request, history, warnings.append)
        state = _SessionState(source=source, is_interactive=is_interactive)
        with history.begin_transaction():
            session_id = history.sessions.add_session(state, fixed_problems)
            session = cls(session_id, history, clock, request.registry)
            session._state = state
            session._present_next_question(warnings)
            history.sessions.save_state(session_id, state, is_active=True)
        return session

    @classmethod
    def load(
        cls, session_id: int, history: History, clock: Clock, registry: KindRegistry = BUNDLED_REGISTRY
    ) -> Self | None:
        """Return the session `session_id` in `history`, finished or not, or None if there is none.

        `History.sessions.find_resumable_id` gives the id of the latest session if it is unfinished.
        """
        session = cls(session_id, history, clock, registry)
        return session if session._restore_state() else None

    @property
    def is_active(self) -> bool:
        """Whether the session takes actions."""
        return self._state.is_active

    @property
    def step(self) -> int:
        """The number of actions applied so far. A form sends it back to `handle_action`."""
        return self._state.step

    @property
    def question_id(self) -> int:
        """The id of the current question, for `History.questions` (its flag and note) and `study.review`."""
        return self._state.question_id

    @property
    def has_next_question(self) -> bool:
        """Whether `PracticeCommand.NEXT` would present a question rather than finish the session."""
        return self._state.question_number < self._state.source.question_count

    def get_screen(self) -> list[PracticeEvent]:
        """Return the events that display the current question and its open part, without changing state."""
        current, stem = self.current_question, self._build_stem_event()
        return [stem] if current.is_complete else [stem, PartPresented(current.problem, current.part)]

    def get_transcript(self) -> list[PracticeEvent]:
        """Return every event of the current question so far, or `[PracticeFinished]` after the last.

        The events are any warnings and notices from the draw, `QuestionPresented`, and then each
        `PartPresented` followed by that part's hints, verdicts and solution.
        """
        state, problem = self._state, self.current_question.problem
        if not state.is_active:
            return [self._build_summary()]
        return [
            *([PracticeNotice.NO_SIMILAR_QUESTION] if state.is_redraw_refused else []),
            *map(WarningIssued, state.warnings),
            self._build_stem_event(),
            PartPresented(problem, problem.parts[0]),
            *self._question_events,
        ]

    def handle_action(self, action: PracticeAction, step: int | None = None) -> list[PracticeEvent]:
        """Apply `action`, store its records in the same transaction, and return its events.

        `step` is that of the screen that the student saw, by default that of this object. If the stored
        session has moved on, nothing changes and the result is `[PracticeNotice.STALE_ACTION]`. An inactive
        session returns no events.
        """
        expected_step = self.step if step is None else step
        with self._begin_update():
            if not self.is_active:
                return []
            if expected_step != self.step:
                return [PracticeNotice.STALE_ACTION]
            events = self._apply_action(action)
            self._state.step += 1
            self._history.sessions.save_state(self.id, self._state, is_active=self.is_active)
        return events

    @contextmanager
    def _begin_update(self) -> Iterator[None]:
        """Lock the history and reload the state. After a rollback, reload it again."""
        try:
            with self._history.begin_transaction():
                self._restore_state()
                yield
        except BaseException:
            self._restore_state()
            raise

    def _restore_state(self) -> bool:
        state = self._history.sessions.find_state(self.id, _SessionState)
        problem = self._history.questions.load_problem(state.question_id) if state else None
        if not state or not problem:
            return False
        self._state = state
        self._start_question(Question(problem, state.reason))
        for command_name, response in state.actions:
            self._apply_question_action(PracticeCommand[command_name] if command_name else Respond(response))
        self.current_question.pending_reviews.clear()  # they were stored when the actions were first applied
        return True

    def _apply_action(self, action: PracticeAction) -> list[PracticeEvent]:
        is_complete = self.current_question.is_complete
        match action:
            case PracticeCommand.QUIT:
                self._close_question()
                self._state.is_active = False
            case PracticeCommand.ANOTHER:
                return self._present_similar_question()
            case _ if action is PracticeCommand.NEXT or (action is PracticeCommand.SKIP and is_complete):
                self._advance_question()
            case Respond() | PracticeCommand.HINT if is_complete:
                return [PracticeNotice.QUESTION_ALREADY_COMPLETE]
            case Respond(response):  # one character past the limit is kept, so that the parser rejects it
                return self._record_question_action(Respond(response[: MAX_RESPONSE_LENGTH + 1]))
            case _:
                return self._record_question_action(action)
        return self.get_transcript()

    def _apply_question_action(self, action: PracticeAction) -> list[PracticeEvent]:
        current = self.current_question
        events: list[PracticeEvent]
        match action:
            case _ if current.is_complete:
                events = [SolutionRevealed(current.problem)]
            case PracticeCommand.SOLUTION:
                events = current.forfeit_part()
            case PracticeCommand.SKIP:
                events = current.submit_response("")
            case PracticeCommand.HINT:
                events = [current.reveal_hint()]
            case Respond(response):
                events = current.submit_response(response)
            case PracticeCommand.NEXT | PracticeCommand.ANOTHER | PracticeCommand.QUIT:
                raise ValueError(f"action must apply within a question; got {action!r}")
            case _:
                assert_never(action)
        self._question_events += events
        return events

    def _record_question_action(self, action: PracticeAction) -> list[PracticeEvent]:
        state, current, now = self._state, self.current_question, self._clock.time()
        events = self._apply_question_action(action)
        state.actions.append(("", action.response) if isinstance(action, Respond) else (action.name, ""))
        for answer, _ in current.pending_reviews:
            answer.timestamp, answer.question_id = now, state.question_id
            answer.seconds = round(min(max(0, now - state.attempt_start_time), MAX_ATTEMPT_SECONDS), 1)
            state.attempt_start_time = now
        self._history.record_reviews(current.pending_reviews)
        if current.is_complete:
            self._history.questions.close_question(state.question_id)
        return events

    def _create_source(self, warnings: list[str]) -> QuestionSource:
        state = self._state.source
        return QuestionSource(state, self.id, self._history, self._clock, self._registry, warnings.append)

    def _start_question(self, question: Question) -> None:
        self.current_question = QuestionSession(question, is_interactive=self._state.is_interactive)
        self._question_events = []

    def _close_question(self) -> None:
        state, current = self._state, self.current_question
        state.score = str(Fraction(state.score) + current.score)
        state.max_score = str(Fraction(state.max_score) + current.max_score)
        if current.is_missed:
            state.source.schedule_retry()
            if not current.problem.is_custom:
                state.missed_question_ids[current.problem.kind] = state.question_id
        self._history.questions.close_question(state.question_id, is_complete=current.is_complete)

    def _advance_question(self) -> None:
        self._close_question()
        if self.has_next_question:
            self._present_next_question([])
        else:
            self._state.is_active = False

    def _present_next_question(self, warnings: list[str]) -> None:
        self._state.question_number += 1
        with attach_warnings_to_errors(warnings):
            question = self._create_source(warnings).draw_question(self._state.question_number)
        self._present_question(question, warnings)

    def _present_question(self, question: Question, warnings: list[str]) -> None:
        state, now = self._state, self._clock.time()
        state.question_id = self._history.questions.add_question(question.problem, state.question_number, now)
        state.reason, state.warnings, state.is_redraw_refused = question.reason, warnings, False
        state.actions, state.attempt_start_time = [], now
        self._start_question(question)

    def _present_similar_question(self) -> list[PracticeEvent]:
        state, current = self._state, self.current_question
        if problem := self._create_source([]).draw_similar_problem(current.problem, state.question_number):
            self._close_question()
            self._present_question(Question(problem), [])
            return self.get_transcript()
        if not current.max_score and not current.is_complete:
            state.is_redraw_refused = True
            return [PracticeNotice.NO_SIMILAR_QUESTION, *self.get_screen()]
        self._advance_question()
        state.is_redraw_refused = True
        return (
            self.get_transcript()
            if state.is_active
            else [PracticeNotice.NO_SIMILAR_QUESTION, self._build_summary()]
        )

    def _build_stem_event(self) -> QuestionPresented:
        state = self._state
        problem = self.current_question.problem
        return QuestionPresented(problem, state.question_number, state.source.question_count, state.reason)

    def _build_summary(self) -> PracticeFinished:
        state = self._state
        problems = map(self._history.questions.load_problem, state.missed_question_ids.values())
        return PracticeFinished(
            score=Fraction(state.score),
            max_score=Fraction(state.max_score),
            missed_problems=[problem for problem in problems if problem],
            is_recorded=bool(Fraction(state.max_score)) and self._history.is_persistent,
        )
