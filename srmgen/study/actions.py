"""The inputs of the study engine: what a student can do in a practice or mock session."""

from dataclasses import dataclass
from enum import Enum, auto


@dataclass(frozen=True)
class Respond:
    """Enter `response` for the current part."""

    response: str


@dataclass(frozen=True)
class GoTo:
    """Move to the part of a mock that `label` names: a question number ("12") or a part label ("3b")."""

    label: str


@dataclass(frozen=True)
class GoToPart:
    """Move to the part of a mock at `part_index`. The part count is the index of the review screen."""

    part_index: int


@dataclass(frozen=True)
class SaveResponse:
    """Store `response`, even an unreadable one, for a mock's part at `part_index`. "" clears it.

    This and the other actions that name a part are idempotent, and do not move to another part.
    """

    part_index: int
    response: str


@dataclass(frozen=True)
class SetFlag:
    """Set the flag of a mock's part at `part_index`, and its `note` unless that is None."""

    part_index: int
    is_flagged: bool
    note: str | None = None


@dataclass(frozen=True)
class StrikeOption:
    """Strike out the option `letter` of a mock's part at `part_index`, or restore it if not `is_struck`."""

    part_index: int
    letter: str
    is_struck: bool = True


class PracticeCommand(Enum):
    """The practice actions that take no argument."""

    HINT = auto()
    SOLUTION = auto()  # reveal the current part's solution, or the whole solution of a complete question
    SKIP = auto()  # leave the current part blank; the same as NEXT once the question is complete
    NEXT = auto()  # leave the question
    ANOTHER = auto()  # replace the question with a new draw of the same kind
    QUIT = auto()


class MockCommand(Enum):
    """The mock actions that take no argument."""

    NEXT = auto()
    BACK = auto()
    FLAG = auto()  # toggle the current part's flag
    CLEAR = auto()  # remove the current part's response
    HINT = auto()  # always rejected
    REVIEW = auto()
    SUBMIT = auto()  # opens the review screen first if a part is unanswered or flagged
    CONFIRM_SUBMIT = auto()  # submits from any screen
    PAUSE = auto()
    END_INPUT = auto()  # the same as PAUSE, except that it submits a batch session at the review screen
    CHECK_TIME = auto()  # stores the elapsed time, and submits if the time limit has expired
    RESUME = auto()  # start the clock of a paused mock


type PracticeAction = Respond | PracticeCommand
type MockAction = Respond | GoTo | GoToPart | SaveResponse | SetFlag | StrikeOption | MockCommand
