"""The check that responses are graded against the set and revision that their paper was printed from."""

import re
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from srmgen.errors import SrmgenError
from srmgen.model.problems import ProblemSet
from srmgen.model.set_id import compute_set_id
from srmgen.storage.revision_files import find_current_set_file, find_revision_path
from srmgen.storage.set_file import SET_FILE, find_set_directory, load_set

# A column headed "set" may also hold a teaching group, which is ignored.
SET_ID_PATTERN = re.compile("S[A-Z2-7]{8}", re.IGNORECASE)
REVISION_PATTERN = re.compile(r"(?:r|rev\.?|revision)?\s*([0-9]{1,6})(?:[.,]0+)?", re.IGNORECASE)


@dataclass
class GradingKey:
    """The `problem_set` to grade against, and the `path` that it was loaded from, if any.

    `is_revision_chosen` is true if the user named the revision, so that a sheet need not state it.
    """

    problem_set: ProblemSet
    path: Path | None = None
    is_revision_chosen: bool = False

    @cached_property
    def set_id(self) -> str:
        """The id of `problem_set`."""
        return compute_set_id(self.problem_set)

    def find_mismatch(self, set_text: str, revision_text: str) -> str | None:
        """Return why responses with `set_text` and `revision_text` must not be graded, or None.

        Either is empty if the sheet does not state it.
        """
        if SET_ID_PATTERN.fullmatch(set_text) and set_text.upper() != self.set_id:
            directory = self._find_other_set(set_text.upper())
            advice = f"Its key is in {directory}." if directory else "Give the directory of that set as SET."
            return f"it is from set {set_text.upper()}, but this key is for set {self.set_id}. {advice}"
        revision = self.problem_set.revision
        if not revision_text:
            if revision == 1 or self.is_revision_chosen:
                return None
            return (
                f"the set has {revision} revisions, and no revision is given. Pass --revision N with the "
                "revision in the footer of the students' papers, or --revision 1 if the footer has none."
            )
        match = REVISION_PATTERN.fullmatch(revision_text)
        if not match:
            return f"the revision must be a number, not {revision_text[:40]!r}."
        if int(match[1]) == revision:
            return None
        directory = find_revision_path(self.path, int(match[1])) if self.path else None
        advice = (
            f"Its key is in {directory}; give that as SET." if directory else "The set has no such revision."
        )
        return f"it is from revision {int(match[1])}, but this key is for revision {revision}. {advice}"

    def _find_other_set(self, set_id: str) -> Path | None:
        """Return the directory of the set `set_id`, if it is this set's backup or neighbor."""
        if self.path is None:
            return None
        current_path = find_current_set_file(self.path)
        for set_path in (
            *current_path.parent.glob("earlier-answers-*/set.json"),
            *find_set_directory(current_path).resolve().parent.glob(f"*/{SET_FILE}"),
        ):
            with suppress(SrmgenError, OSError):
                if compute_set_id(load_set(set_path)) == set_id:
                    return find_set_directory(set_path)
        return None
