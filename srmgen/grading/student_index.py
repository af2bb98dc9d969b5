"""Lookup of students by name, id, email and LMS ids."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable

from srmgen.catalog.rosters.headings import CANVAS_ID, LOGIN, SIS_ID
from srmgen.catalog.rosters.name_matching import NameFilter, compare_names, split_name
from srmgen.catalog.rosters.reader import Student, casefold_name
from srmgen.catalog.rosters.student_columns import EMAIL, STUDENT_ID, Identifier, StudentIdentity
from srmgen.errors import SrmgenError

NAME = "name"
# Key kinds for an account name, which is a login and also the part of an institution's email before the @.
ACCOUNT_FROM_LOGIN, ACCOUNT_FROM_EMAIL = "account from login", "account from email"
# At these providers, the part before the @ is unrelated to a login.
PUBLIC_EMAIL = re.compile(
    r"@(?:gmail|googlemail|outlook|hotmail|live|yahoo|icloud|me|aol|proton|protonmail|gmx|qq|163)\."
)


class IdentityError(SrmgenError):
    """An identity does not determine exactly one student and one paper."""


def _build_identifier_keys(kind: str, value: str) -> list[tuple[str, ...]]:
    """Return the index keys of `value`, strictest first. A spreadsheet saves the id 007 as 7."""
    key = casefold_name(value)
    return [(kind, "exact", key), (kind, "unpadded", key.lstrip("'#0") or key)]


def _build_account_keys(kind: str, login_or_email: str | None) -> list[tuple[str, ...]]:
    text = casefold_name(login_or_email or "")
    return [(kind, text.partition("@")[0])] if text and not PUBLIC_EMAIL.search(text) else []


def _build_name_keys(name: str) -> list[tuple[str, ...]]:
    words = split_name(name)
    return [(NAME, "ordered", *words), (NAME, "unordered", *sorted(words))]


class StudentIndex:
    """An index of `students` by name, id, email and LMS ids."""

    def __init__(self, students: Iterable[Student]) -> None:
        self._students = list(dict.fromkeys(students))
        self._name_filter = NameFilter(student.name for student in self._students)
        self._has_canvas_ids = any(CANVAS_ID in student.lms_ids for student in self._students)
        self._students_by_key: defaultdict[tuple[str, ...], list[Student]] = defaultdict(list)
        for student in self._students:
            keys = _build_name_keys(student.name)
            for kind, value in {STUDENT_ID: student.id, EMAIL: student.email, **student.lms_ids}.items():
                # Canvas IDs are a separate number sequence, which may overlap the institution's ids.
                keys += (
                    _build_identifier_keys(kind if kind == CANVAS_ID else STUDENT_ID, value) if value else []
                )
            # Canvas rosters have logins and no emails, whereas forms record emails; and the reverse occurs.
            if not student.email:
                keys += _build_account_keys(ACCOUNT_FROM_LOGIN, student.lms_ids.get(LOGIN))
                keys += _build_account_keys(ACCOUNT_FROM_LOGIN, student.id)
            elif LOGIN not in student.lms_ids:
                keys += _build_account_keys(ACCOUNT_FROM_EMAIL, student.email)
            for key in dict.fromkeys(keys):
                self._students_by_key[key].append(student)

    def _find_by_keys(self, keys: list[tuple[str, ...]]) -> list[Student]:
        return next((self._students_by_key[key] for key in keys if key in self._students_by_key), [])

    def find_by_name(self, name: str) -> list[Student]:
        """Return the students whose full name, or failing that whose id or email, is `name`."""
        students = self._find_by_keys(_build_name_keys(name) + _build_identifier_keys(STUDENT_ID, name))
        return [
            student for student in students if casefold_name(student.name) == casefold_name(name)
        ] or students

    def find_similar(self, name: str) -> list[Student]:
        """Return every student whose name may partially match `name`."""
        return [self._students[index] for index in self._name_filter.find_indexes(name)]

    def find_by_identifier(self, identifier: Identifier, identity: StudentIdentity) -> list[Student]:
        """Return the students who have `identifier`. The rest of `identity` disambiguates a Canvas ID."""
        id_matches = self._find_by_keys(_build_identifier_keys(STUDENT_ID, identifier.value))
        canvas_id_matches = self._find_by_keys(_build_identifier_keys(CANVAS_ID, identifier.value))
        if identifier.kind == STUDENT_ID:  # The heading does not specify the id sequence.
            return list(dict.fromkeys(id_matches + canvas_id_matches))
        if identifier.kind in (EMAIL, LOGIN):
            account_kind = ACCOUNT_FROM_LOGIN if "@" in identifier.value else ACCOUNT_FROM_EMAIL
            return id_matches or self._find_by_keys(_build_account_keys(account_kind, identifier.value))
        if identifier.kind != CANVAS_ID:
            return id_matches
        if self._has_canvas_ids:
            return canvas_id_matches
        # A set without `lms_ids` holds either SIS ids or Canvas IDs as its student ids.
        sis_id = identity.get_identifier(SIS_ID)
        return [] if sis_id and self.find_by_identifier(Identifier(SIS_ID, sis_id), identity) else id_matches

    def find_candidates(
        self, identity: StudentIdentity, submitters: Collection[Student] = ()
    ) -> list[Student]:
        """Return the students who match all of `identity`; empty if no part of it is in the index.

        `submitters` are the students identified by other rows. Raises IdentityError if `identity` is
        contradictory.
        """
        identifier_matches = [
            (f"{identifier} belongs to", students)
            for identifier in identity.identifiers
            if (students := self.find_by_identifier(identifier, identity))
        ]
        name_matches = {name: self.find_by_name(name) for name in identity.names}
        matches = identifier_matches + [
            (f"the name {name} matches", students) for name, students in name_matches.items() if students
        ]
        if not matches:
            return []
        source, candidates = matches[0]
        for other_source, students in matches[1:]:
            if not (common_students := [student for student in candidates if student in students]):
                raise IdentityError(f"{source} {candidates[0]}, but {other_source} {students[0]}.")
            candidates = common_students
        for name in (name for name, students in name_matches.items() if not students):
            # Two matches that agree take precedence over a name that matches another student equally well.
            excluded = self._students if len(matches) > 1 else submitters
            conflicts = [self.find_name_conflict(name, student, excluded) for student in candidates]
            if all(conflicts):
                raise IdentityError(f"{source} {candidates[0]}, {conflicts[0]}")
            candidates = [
                student for student, conflict in zip(candidates, conflicts, strict=True) if not conflict
            ]
        canvas_id = identity.get_identifier(CANVAS_ID)
        if canvas_id and all(
            student.lms_ids.get(CANVAS_ID, canvas_id) != canvas_id for student in candidates
        ):
            raise IdentityError(f"{source} {candidates[0]}, whose Canvas ID is not {canvas_id}.")
        return candidates

    def find_name_conflict(self, name: str, student: Student, excluded: Collection[Student]) -> str | None:
        """Return the reason that `name` is not an acceptable variant of `student.name`, or None.

        A name with an unpaired word must not match any student outside `excluded` equally well.
        """
        match = compare_names(name, student.name)
        if not match.score:
            return f"whose name has nothing in common with {name}."
        if set(split_name(name)) <= set(split_name(student.name)):
            return None
        for other in self.find_similar(name):
            if split_name(other.name) == split_name(student.name):
                continue
            score = compare_names(name, other.name).score
            if score > match.score or (
                score == match.score and not match.is_complete and other not in excluded
            ):
                return f"but the name {name} could be {other}."
        return None

    def find_unknown_ids(self, identity: StudentIdentity, student: Student) -> list[Identifier]:
        """Return the ids in `identity` that match no student, provided that `student` has an id."""
        if student.id == identity.get_identifier(CANVAS_ID):
            return []  # The stored id is a Canvas ID, so no SIS id can match it.
        return [
            identifier
            for identifier in identity.identifiers
            if student.id
            and identifier.kind not in (EMAIL, LOGIN, CANVAS_ID)
            and not self.find_by_identifier(identifier, identity)
        ]
