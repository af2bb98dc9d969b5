"""A student's copy of a lesson section: its seed, and a practice session for each exercise that was tried."""

import secrets
from collections.abc import Iterable

from srmgen.catalog.registry import KindRegistry
from srmgen.model.problems import Problem
from srmgen.study.actions import PracticeAction, PracticeCommand
from srmgen.study.clock import Clock
from srmgen.study.events import PracticeEvent, PracticeNotice
from srmgen.study.history.store import History
from srmgen.study.practice import PracticeSession
from srmgen.study.quiz_request import QuizRequest

INITIAL_SEED = "1"


class SectionProgress:
    """The state in `history` of the section `section_id` of the lesson on `topic`.

    The section keeps its numbers and its responses until `replace_seed`.
    """

    def __init__(
        self, topic: str, section_id: str, history: History, clock: Clock, registry: KindRegistry
    ) -> None:
        self._key = f"lesson/{topic}/{section_id}"
        self._history, self._clock, self._registry = history, clock, registry

    @property
    def seed(self) -> str:
        """The seed of the student's copy, for `draw_lesson`."""
        return self._history.get_setting(self._key) or INITIAL_SEED

    @property
    def is_started(self) -> bool:
        """Whether the student has tried an exercise of the section, or asked for new numbers."""
        return self._history.get_setting(self._key) is not None

    def find_session(self, exercise_number: int) -> PracticeSession | None:
        """Return the session of the exercise `exercise_number`, or None before its first action."""
        session_id = self._history.sessions.find_id_by_key(self._format_session_key(exercise_number))
        if session_id is None:
            return None
        return PracticeSession.load(session_id, self._history, self._clock, self._registry)

    def handle_action(
        self, exercise_number: int, problem: Problem, action: PracticeAction, *, seed: str, step: int
    ) -> list[PracticeEvent]:
        """Apply `action` to the exercise `exercise_number`, which is `problem`, and return its events.

        `seed` and `step` are those of the screen that the student saw; `step` is 0 before the first action.
        If either is outdated, nothing changes and the result is `[PracticeNotice.STALE_ACTION]`.
        """
        with self._history.begin_transaction():
            if seed != self.seed:
                return [PracticeNotice.STALE_ACTION]
            if not (session := self.find_session(exercise_number)):
                request = QuizRequest(problems=[problem], registry=self._registry, exam=self._history.exam)
                session = PracticeSession.create(request, self._history, self._clock)
                self._history.sessions.set_key(session.id, self._format_session_key(exercise_number))
                self._history.set_setting(self._key, seed)
            return session.handle_action(action, step)

    def replace_seed(self, seed: str, exercise_numbers: Iterable[int]) -> None:
        """Finish the sessions of `exercise_numbers` and choose a new seed, unless `seed` is outdated."""
        with self._history.begin_transaction():
            if seed != self.seed:
                return
            for session in filter(None, map(self.find_session, exercise_numbers)):
                session.handle_action(PracticeCommand.QUIT)
            self._history.set_setting(self._key, secrets.token_hex(6))

    def _format_session_key(self, exercise_number: int) -> str:
        return f"{self._key}/{self.seed}/{exercise_number}"
