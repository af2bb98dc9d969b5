"""The result of grading one response."""

from fractions import Fraction
from typing import Literal

from msgspec import Struct

from srmgen.answers.values import Value

# "pending" is the status of every response to a manually graded part.
type Status = Literal["correct", "imprecise", "incorrect", "unreadable", "blank", "pending"]

_REPR_FIELDS = ("status", "response", "parsed_text", "mistake", "feedback", "follow_through", "needs_review")


class FollowThroughState(Struct, frozen=True):
    """The values of a graded part that a later part's `follows` formula can use."""

    key: Value
    response_value: Value | None = None  # the parsed response, when it has the key's shape
    unrounded_value: Value | None = None  # the exact value that the response is a rounding of
    is_feasible: bool = True  # whether the response is in the part's domain


class Verdict(Struct, frozen=True):
    """The status, credit and feedback of one response."""

    status: Status
    response: str
    parsed_text: str = ""  # the parsed response as plain text
    credit: Fraction = Fraction(0)  # the fraction of the part's points
    mistake: str | None = None  # the id of a named mistake
    feedback: str = ""  # Markdown
    follow_through: bool = False
    needs_review: bool = False  # whether an instructor should check the verdict
    generic_mistake: str | None = None  # such as "sign" or "power-of-ten"
    follow_through_state: FollowThroughState | None = None

    def __repr__(self) -> str:
        fields = (f"{name}={getattr(self, name)!r}" for name in _REPR_FIELDS if getattr(self, name))
        return f"Verdict({', '.join(fields)})"
