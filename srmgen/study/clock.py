"""The source of time that a study session is given."""

from typing import Protocol


class Clock(Protocol):
    """A source of time. The `time` module satisfies this protocol; tests pass a fake."""

    def time(self) -> float:
        """Return the Unix timestamp in seconds, for history records and due dates."""

    def monotonic(self) -> float:
        """Return seconds from an arbitrary origin that never decrease, for durations."""
