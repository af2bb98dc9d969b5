"""The rules of a timed mock: navigation, stored responses, the time limit and submission."""

from typing import Self, assert_never

from srmgen.answers.parsing.limits import MAX_RESPONSE_LENGTH
from srmgen.answers.scoring.grader import grade_response
from srmgen.errors import SrmgenError
from srmgen.study.actions import (
    GoTo,
    GoToPart,
    MockAction,
    MockCommand,
    Respond,
    SaveResponse,
    SetFlag,
    StrikeOption,
)
from srmgen.study.clock import Clock
from srmgen.study.events import (
    MockEvent,
    MockNotice,
    MockPaused,
    MockSubmitted,
    PartScreen,
    ResponseSaved,
    ResponseUnreadable,
    ReviewScreen,
    WarningIssued,
)
from srmgen.study.history.questions import normalize_note
from srmgen.study.history.records import Mock
from srmgen.study.history.store import History
from srmgen.study.interpretation import format_graded_response
from srmgen.study.mock_results import submit_mock

AUTOSAVE_INTERVAL_SECONDS = 3  # the most elapsed time that is lost if a terminal's process is killed
# The most time that is charged between two requests, so that a tab closed overnight does not end the mock.
MAX_UNATTENDED_SECONDS = 30 * 60


class MockSession:
    """Runs the unfinished `mock`, whose paper, responses and elapsed time are stored in `history`.

    A terminal constructs it once, and the time of `clock` is charged only while that process lives. A server
    calls `load` at each request, which sets `has_stored_clock`: the clock then runs from any action until
    `MockCommand.PAUSE`, across reloads and restarts.

    Without `is_interactive` (batch mode) every response advances, even an unreadable one, and input that
    continues past the last part submits the paper.
    """

    def __init__(
        self,
        mock: Mock,
        history: History,
        clock: Clock,
        *,
        is_interactive: bool = True,
        has_stored_clock: bool = False,
    ) -> None:
        self.paper = history.load_paper(mock)
        self.is_active = True  # False once paused or submitted
        self.mock, self._history, self._clock = mock, history, clock
        self._is_interactive, self._has_stored_clock = is_interactive, has_stored_clock
        self._numbered_parts = [
            (number, problem, part)
            for number, problem in enumerate(self.paper.problems, 1)
            for part in problem.parts
        ]
        self._records = history.load_mock_responses(mock)
        self._last_save_time = clock.monotonic()

    @classmethod
    def load(cls, mock_id: int, history: History, clock: Clock) -> Self | None:
        """Return the mock `mock_id` in `history` with a stored `clock`; None if it is unknown or submitted.

        Loading changes nothing. Send `MockCommand.RESUME` or `GoToPart` before displaying a part, so that the
        clock runs and an expired mock is submitted. `load_mock_results` reads a submitted mock.
        """
        with history.begin_transaction():
            mock = history.find_mock(mock_id)
            if not mock or mock.finish_time is not None:
                return None
            return cls(mock, history, clock, has_stored_clock=True)

    @property
    def is_paused(self) -> bool:
        """Whether the stored clock is stopped, as it is in a new mock."""
        return self.mock.running_since is None

    @property
    def is_reviewing(self) -> bool:
        """Whether the review screen is open. Its index is one past the last part's."""
        return self.mock.part_index >= len(self._numbered_parts)

    @property
    def answered_count(self) -> int:
        """The number of parts that have a response."""
        return sum(bool(record.response) for record in self._records)

    @property
    def remaining_seconds(self) -> float:
        """The time limit minus the elapsed time, which is negative after expiry."""
        saved_seconds = sum(record.seconds for record in self._records)
        return round(self.mock.time_limit_seconds - saved_seconds - self._unsaved_seconds, 6)

    @property
    def is_expired(self) -> bool:
        """Whether the time limit has been reached, after which any action submits the paper."""
        return self.remaining_seconds <= 0

    @property
    def _unsaved_seconds(self) -> float:
        start_time = self.mock.running_since
        stored_seconds = 0 if start_time is None else self._clock.time() - start_time
        process_seconds = 0 if self._has_stored_clock else self._clock.monotonic() - self._last_save_time
        return max(process_seconds, min(stored_seconds, MAX_UNATTENDED_SECONDS))

    @property
    def _part_index(self) -> int:
        """The index of the current part. Time on the review screen is charged to the last part."""
        return min(self.mock.part_index, len(self._numbered_parts) - 1)

    def list_part_screens(self) -> list[PartScreen]:
        """Return the screen of every part in paper order, as for a question grid."""
        return [
            PartScreen(
                *numbered_part, row.response, row.is_flagged, row.part_index, row.struck_letters, row.note
            )
            for numbered_part, row in zip(self._numbered_parts, self._records, strict=True)
        ]

    def get_screen(self) -> PartScreen | ReviewScreen:
        """Return the current screen, without changing any state."""
        screens = self.list_part_screens()
        if not self.is_reviewing:
            return screens[self._part_index]
        return ReviewScreen(
            unanswered_labels=[screen.part.label for screen in screens if not screen.response],
            flagged_labels=[screen.part.label for screen in screens if screen.is_flagged],
        )

    def autosave(self) -> None:
        """Store the elapsed time if `AUTOSAVE_INTERVAL_SECONDS` have passed. A view calls this while idle."""
        if self.is_active and self._unsaved_seconds >= AUTOSAVE_INTERVAL_SECONDS:
            with self._history.begin_transaction():
                if self._reload_state():
                    self._charge_elapsed_time()

    def handle_action(self, action: MockAction) -> list[MockEvent]:
        """Apply `action` in one transaction, and return its events, which end with any new screen.

        An action that arrives after the time limit is discarded. An inactive session returns no events. An
        action with an invalid `part_index` or `letter` gives `MockNotice.UNKNOWN_LABEL`.
        """
        if not self.is_active:
            return []
        with self._history.begin_transaction():
            if not self._reload_state():
                self.is_active = False
                return [MockNotice.ALREADY_SUBMITTED]
            self._charge_elapsed_time(starts_clock=action is not MockCommand.CHECK_TIME)
            if self.is_expired:
                is_leaving = action in (MockCommand.PAUSE, MockCommand.END_INPUT)
                return self._submit() if is_leaving else [MockNotice.TIME_EXPIRED, *self._submit()]
            if self.is_reviewing and not self._is_interactive:
                # Batch input may be unbounded, so input past the last part must end the session.
                match action:
                    case Respond() | MockCommand.NEXT | MockCommand.HINT | MockCommand.END_INPUT:
                        return self._submit()
            previous_index = self.mock.part_index
            events = self._apply_action(action)
            if self.mock.part_index != previous_index or action is MockCommand.REVIEW:
                self._history.save_mock(self.mock)
                events.append(self.get_screen())
            return events

    def _reload_state(self) -> bool:
        """Load what other sessions have stored, except a terminal's position. Return False if submitted."""
        mock = self._history.find_mock(self.mock.id)
        if not mock or mock.finish_time is not None:
            return False
        if not self._has_stored_clock:  # `Respond` applies to the part that this terminal displays
            mock.part_index = self.mock.part_index
        self.mock, self._records = mock, self._history.load_mock_responses(mock)
        return True

    def _charge_elapsed_time(self, *, starts_clock: bool = False) -> None:
        record = self._records[self._part_index]
        record.seconds += self._unsaved_seconds + min(0, self.remaining_seconds)  # capped at the time limit
        self._last_save_time = self._clock.monotonic()
        is_running = self._has_stored_clock and (starts_clock or not self.is_paused)
        self.mock.running_since = self._clock.time() if is_running else None
        self._history.save_mock(self.mock, [record])

    def _apply_action(self, action: MockAction) -> list[MockEvent]:
        index, part_count = self.mock.part_index, len(self._numbered_parts)
        match action:
            case Respond() | MockCommand.NEXT | MockCommand.FLAG | MockCommand.CLEAR if self.is_reviewing:
                return [MockNotice.NO_CURRENT_PART]
            case Respond(response):
                event = self._interpret_response(index, response)
                if isinstance(event, ResponseSaved) or not self._is_interactive:
                    self._edit_part(SaveResponse(index, response))
                    self.mock.part_index += 1
                return [event]
            case SaveResponse() | SetFlag() | StrikeOption():
                return self._edit_part(action)
            case GoTo() | GoToPart():
                target = (
                    self._find_part_index(action.label) if isinstance(action, GoTo) else action.part_index
                )
                if target is None or not 0 <= target <= part_count:
                    return [MockNotice.UNKNOWN_LABEL]
                self.mock.part_index = target
            case MockCommand.NEXT:
                self.mock.part_index += 1
            case MockCommand.BACK:
                self.mock.part_index = max(0, index - 1)
            case MockCommand.FLAG:
                return self._edit_part(SetFlag(index, not self._records[index].is_flagged))
            case MockCommand.CLEAR:
                return self._edit_part(SaveResponse(index, ""))
            case MockCommand.HINT:
                return [MockNotice.HINT_UNAVAILABLE]
            case MockCommand.SUBMIT if not self._needs_review():
                return self._submit()
            case MockCommand.CONFIRM_SUBMIT:
                return self._submit()
            case MockCommand.SUBMIT | MockCommand.REVIEW:
                self.mock.part_index = part_count
            case MockCommand.PAUSE | MockCommand.END_INPUT:
                # An in-memory history cannot be resumed, so its mock is graded instead.
                return self._pause() if self._history.is_persistent else self._submit()
            case MockCommand.CHECK_TIME | MockCommand.RESUME:
                pass
            case _:
                assert_never(action)
        return []

    def _needs_review(self) -> bool:
        has_open_parts = any(record.is_flagged or not record.response for record in self._records)
        return self._is_interactive and not self.is_reviewing and has_open_parts

    def _find_part_index(self, label: str) -> int | None:
        label = label.lower().replace(" ", "")
        for index, (number, _, part) in enumerate(self._numbered_parts):
            if label in (str(number), part.label):
                return index
        return None

    def _interpret_response(self, part_index: int, response: str) -> ResponseSaved | ResponseUnreadable:
        _, problem, part = self._numbered_parts[part_index]
        try:
            verdict = grade_response(response, part, question=problem.question)
        except SrmgenError:  # the key is invalid; submission reports that and excludes the question
            return ResponseSaved(response)
        if verdict.status == "unreadable":
            return ResponseUnreadable(response, verdict.feedback)
        return ResponseSaved(format_graded_response(verdict, problem, part))

    def _edit_part(self, action: SaveResponse | SetFlag | StrikeOption) -> list[MockEvent]:
        if not 0 <= action.part_index < len(self._records):
            return [MockNotice.UNKNOWN_LABEL]
        record, (*_, part) = self._records[action.part_index], self._numbered_parts[action.part_index]
        events: list[MockEvent] = []
        match action:
            case SaveResponse(index, response):
                # One character past the limit is kept, so that the parser rejects the response.
                record.response = response = response.strip()[: MAX_RESPONSE_LENGTH + 1]
                events = [
                    self._interpret_response(index, response) if response else MockNotice.RESPONSE_CLEARED
                ]
            case SetFlag(_, is_flagged, note):
                record.note = record.note if note is None else normalize_note(note)
                record.is_flagged = is_flagged
                events = [MockNotice.FLAG_SET if is_flagged else MockNotice.FLAG_REMOVED]
            case StrikeOption(_, letter, is_struck):
                if letter not in (option.letter for option in part.options):
                    return [MockNotice.UNKNOWN_LABEL]
                other_letters = record.struck_letters.replace(letter, "")
                record.struck_letters = "".join(sorted(other_letters + letter * is_struck))
        self._history.save_mock(self.mock, [record])
        return events

    def _pause(self) -> list[MockEvent]:
        self.is_active, self.mock.running_since = False, None
        self._history.save_mock(self.mock)
        return [MockPaused(self.answered_count, len(self._numbered_parts), self.remaining_seconds)]

    def _submit(self) -> list[MockEvent]:
        results = submit_mock(self.mock, self.paper, self._history, self._clock.time())
        self.is_active = False
        return [*map(WarningIssued, results.warnings), MockSubmitted(results)]
