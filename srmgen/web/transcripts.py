"""Grouping the events of a practice question by part, for its template."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from srmgen.model.part import Part
from srmgen.study.actions import PracticeAction, Respond
from srmgen.study.events import (
    HintRevealed,
    PartPresented,
    PracticeEvent,
    PracticeNotice,
    QuestionPresented,
    ResponseGraded,
    SolutionRevealed,
    WarningIssued,
)


@dataclass
class PartTranscript:
    """The `events` of `part`, each with the name of its class. `is_open` means that it awaits a response."""

    part: Part
    events: list[tuple[str, PracticeEvent]] = field(default_factory=list)
    response: str = ""  # the latest response that was not blank
    attempt_count: int = 0
    is_open: bool = False
    has_hint: bool = False
    is_latest: bool = False  # whether the latest action applied to this part


@dataclass
class Transcript:
    """A `question`, the `parts` presented so far, and plain-text `notices`."""

    question: QuestionPresented
    parts: list[PartTranscript] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)

    def find_input_error(self, action: PracticeAction) -> str:
        """Return why `action` looks like a stray Enter, which must not spend an attempt, or else ""."""
        part = self.parts[-1]
        if action == Respond(""):  # the engine would skip the part and reveal its key
            return "Enter an answer first."
        if part.is_open and action == Respond(part.response):
            return "That is the answer you have just checked. Change it, or show the solution."
        return ""


def group_transcript(events: Sequence[PracticeEvent], *, is_complete: bool) -> Transcript:
    """Group the `events` of one question. Its last part is open unless the question `is_complete`."""
    transcript = Transcript(next(event for event in events if isinstance(event, QuestionPresented)))
    parts = transcript.parts
    for event in events:
        match event:
            case QuestionPresented() | SolutionRevealed():  # a complete question always offers its solution
                pass
            case PracticeNotice.NO_SIMILAR_QUESTION:
                transcript.notices.append("There is no other question like that one.")
            case WarningIssued(message):
                transcript.notices.append(message)
            case PartPresented(_, part):
                parts.append(PartTranscript(part))
            case HintRevealed() if parts[-1].has_hint:
                pass
            case _:
                parts[-1].events.append((type(event).__name__, event))
                parts[-1].has_hint |= isinstance(event, HintRevealed)
                if isinstance(event, ResponseGraded):
                    parts[-1].attempt_count += 1
                    parts[-1].response = event.verdict.response or parts[-1].response
    parts[-1].is_open = not is_complete
    next((part for part in reversed(parts) if part.events), parts[-1]).is_latest = True
    return transcript
