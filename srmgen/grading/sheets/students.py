"""Recognition of one student's rows in different sheets."""

from collections import defaultdict
from enum import Enum, auto

from srmgen.catalog.rosters.name_matching import compare_names, split_name
from srmgen.catalog.rosters.reader import Student, casefold_name
from srmgen.grading.model import NO_NAME_WARNING, Submission
from srmgen.grading.student_matching import build_owner


class Relation(Enum):
    """What the identities in two rows have in common."""

    SAME_STUDENT = auto()  # by the roster, an id or an email
    SAME_NAME = auto()  # and nothing else to compare, so they may be namesakes
    CONTRADICTORY = auto()  # one name with different ids or emails, or one id with unrelated names


def is_on_roster(submission: Submission) -> bool:
    """Return whether `submission` is by the student to whom its paper is assigned."""
    return bool(submission.paper.student) and submission.student == build_owner(submission.paper)


def have_similar_names(student: Student, other: Student) -> bool:
    """Return whether the names of `student` and `other` have a word in common, or either has no name."""
    if any(each.name in (each.id, each.email) for each in (student, other)):
        return True
    return bool(
        compare_names(student.name, other.name).score or compare_names(other.name, student.name).score
    )


def _build_keys(submission: Submission) -> dict[str, object]:
    """Return the normalized values that identify the student of `submission`, by their kind."""
    student = submission.student
    if is_on_roster(submission):
        return {"roster": submission.paper.id}
    if submission.warning == NO_NAME_WARNING:
        return {}
    student_id = "" if student.id == student.email else casefold_name(student.id or "")
    keys = {
        "id": student_id.lstrip("'#0") or student_id,  # A spreadsheet saves the id 007 as 7.
        "email": casefold_name(student.email or ""),
        "name": tuple(sorted(split_name(student.name))) or student.name,
    }
    return {kind: value for kind, value in keys.items() if value}


class SubmissionIndex[T]:
    """An index of values by the students of their submissions."""

    def __init__(self) -> None:
        self._entries: list[tuple[Submission, dict[str, object], T]] = []
        self._indexes_by_key: defaultdict[tuple[str, object], list[int]] = defaultdict(list)

    def add_value(self, submission: Submission, value: T) -> None:
        """Store `value` under the student of `submission`."""
        keys = _build_keys(submission)
        for key in keys.items():
            self._indexes_by_key[key].append(len(self._entries))
        self._entries.append((submission, keys, value))

    def find_values(self, submission: Submission) -> list[tuple[Relation, T]]:
        """Return each value whose student shares a name, id or email with that of `submission`."""
        keys = _build_keys(submission)
        matches = []
        for index in sorted({index for key in keys.items() for index in self._indexes_by_key.get(key, ())}):
            other, other_keys, value = self._entries[index]
            kind = next(
                (kind for kind in ("roster", "id", "email") if kind in keys and kind in other_keys), None
            )
            if kind is None:
                relation = Relation.SAME_NAME
            elif keys[kind] == other_keys[kind] and have_similar_names(submission.student, other.student):
                relation = Relation.SAME_STUDENT
            else:
                relation = Relation.CONTRADICTORY
            matches.append((relation, value))
        return matches
