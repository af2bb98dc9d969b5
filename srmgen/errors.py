"""Errors that a user can act on. The command line prints these without a traceback."""

from collections.abc import Iterable
lazy from difflib import get_close_matches


class SrmgenError(Exception):
    """An operation failed (exit status 1). `kind_id` identifies the kind that caused it, if one did."""

    # Unpickling calls the class with `args` and then restores the attributes, so keywords need defaults.
    def __init__(self, *args: object, kind_id: str | None = None) -> None:
        super().__init__(*args)
        self.kind_id = kind_id


class UsageError(SrmgenError):
    """The request is invalid (exit status 2)."""


class DrawError(SrmgenError):
    """The kind `kind_id` could not produce a problem.

    `reason` is `message` without the problem's code. `is_exhausted` is true if every attempt was rejected.
    """

    def __init__(
        self, message: str, *, kind_id: str | None = None, reason: str = "", is_exhausted: bool = False
    ) -> None:
        super().__init__(message, kind_id=kind_id)
        self.reason = reason
        self.is_exhausted = is_exhausted


def format_name_suggestion(name: str, known_names: Iterable[str]) -> str:
    """Return " Did you mean ...?" with the closest of `known_names` to `name`, or "" if none is close."""
    matches = get_close_matches(name.lower(), list(known_names), n=1, cutoff=0.5)
    return f" Did you mean '{matches[0]}'?" if matches else ""
