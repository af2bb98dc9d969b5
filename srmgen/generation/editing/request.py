"""What an edit is asked to change, and what it changed."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from srmgen.common.text import format_count
from srmgen.errors import UsageError
from srmgen.model.problems import Problem


@dataclass(frozen=True, kw_only=True)
class EditRequest:
    """The options of `srmgen edit`. A number is a problem's 1-based position on the first paper."""

    redraw: Sequence[int] = ()
    replace: Sequence[tuple[int, str]] = ()  # a number, and the name of what replaces it
    remove: Sequence[int] = ()
    add: Sequence[str] = ()
    title: str | None = None

    @property
    def changes_questions(self) -> bool:
        """Whether the request changes more than the title."""
        return bool(self.redraw or self.replace or self.remove or self.add)

    def validate(self, problem_count: int) -> None:
        """Raise UsageError unless the request can apply to a paper of `problem_count` problems."""
        if not self.changes_questions and self.title is None:
            raise UsageError("Give at least one of --redraw, --replace, --remove, --add and --title.")
        if self.title is not None and not self.title.strip():
            raise UsageError("--title must not be empty.")
        numbers = Counter([*self.redraw, *(number for number, _ in self.replace), *self.remove])
        for number, occurrence_count in numbers.items():
            if not 1 <= number <= problem_count:
                raise UsageError(
                    f"There is no problem {number}: each paper has {format_count(problem_count, 'problem')}."
                )
            if occurrence_count > 1:
                raise UsageError(f"Problem {number} is named more than once. Give one change for it.")
        if len(self.remove) == problem_count and not self.add:
            raise UsageError("--remove would leave no problem on the paper.")


@dataclass(frozen=True)
class Change:
    """One changed problem, as the first paper had it before the edit (`old`) and has it after (`new`)."""

    action: Literal["redraw", "replace", "remove", "add"]
    old: Problem | None
    new: Problem | None
