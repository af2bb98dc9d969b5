"""The gradebook files that Canvas and Moodle import.

Both importers have fallbacks that can assign a score to another student, which these files avoid.
"""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction

from srmgen.catalog.rosters.headings import CANVAS_ID, ID_NUMBER, LOGIN, ORG_DEFINED_ID, SIS_ID
from srmgen.catalog.rosters.name_matching import split_name
from srmgen.catalog.rosters.reader import Student
from srmgen.catalog.rosters.student_columns import EMAIL
from srmgen.common.text import format_count, format_truncated_list
from srmgen.grading.grader import Grades
from srmgen.grading.model import SubmissionResult, format_points
from srmgen.grading.reports.spreadsheets import FORMULA_PREFIXES, Cell, encode_csv
from srmgen.grading.student_matching import build_owner

CANVAS_FILE, MOODLE_FILE = "canvas.csv", "moodle.csv"
CANVAS_HEADINGS = frozendict({CANVAS_ID: "ID", SIS_ID: "SIS User ID", LOGIN: "SIS Login ID"})
# In order of preference. Moodle's form defaults to its internal user id, which an email cannot match.
MOODLE_HEADINGS = frozendict({EMAIL: "Email address", LOGIN: "Username", ID_NUMBER: "ID number"})
POINTS_ROW_NAME = "Points Possible"  # Canvas reads any row whose name contains this as the maximum
CANVAS_TOTAL_HEADING = re.compile(r"(?:Current|Final) (?:Score|Points|Grade)|Override (?:Score|Grade)")
CANVAS_STUDENT_HEADINGS = frozenset(
    {"Student", "LastName", "FirstName", "Section", "Integration ID", "Root Account"}
) | set(CANVAS_HEADINGS.values())
CANVAS_ASSIGNMENT_ID = re.compile(r"\(([0-9]+)\)$")
MAX_TITLE_LENGTH = 200  # both systems store at most 255 characters

type Identifiers = dict[str, str]  # by identifier kind


@dataclass
class LmsGradebooks:
    """The `files` to upload, by name, and `messages` on what they hold and omit."""

    files: dict[str, bytes] = field(default_factory=dict)
    messages: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class _Entry:
    """One student's row. `score` is None if it is not final, and `note` gives the reason."""

    student: Student
    score: Fraction | None
    note: str


def build_lms_gradebooks(grades: Grades) -> LmsGradebooks:
    """Return the upload file of each LMS whose identifiers the students in `grades` have.

    An absent student has no row, because an empty cell erases a grade that was entered in the LMS.
    """
    roster = [build_owner(paper) for paper in grades.problem_set.papers if paper.student]
    students = list(dict.fromkeys(roster or [result.submission.student for result in grades.results]))
    results = [result for result in grades.results if not result.is_blank]
    if not results:
        return LmsGradebooks(messages=[f"No {CANVAS_FILE} or {MOODLE_FILE}: nobody has a mark yet."])
    builder = _GradebookBuilder(grades.problem_set.title, students, results, "roster" if roster else "sheet")
    builder.add_canvas_file()
    builder.add_moodle_file()
    builder.describe_entries()
    return builder.gradebooks


class _GradebookBuilder:
    """Builds the files for `results`. `students` is the whole class, as listed by `source_name`."""

    def __init__(
        self, title: str, students: list[Student], results: list[SubmissionResult], source_name: str
    ) -> None:
        self.gradebooks = LmsGradebooks()
        self._title = " ".join(title.split())[:MAX_TITLE_LENGTH].strip() or "Exam"
        self._results, self._source_name = results, source_name
        self._identifiers = _collect_unique_identifiers(students)
        self._name_counts = Counter(_build_name_key(student) for student in students)
        self._max_score = Counter(result.max_score for result in results).most_common(1)[0][0]
        results_by_student: dict[Student, list[SubmissionResult]] = {}
        for result in results:
            results_by_student.setdefault(result.submission.student, []).append(result)
        self._unlisted_students = [
            student for student in results_by_student if student not in self._identifiers
        ]
        self._entries = [
            self._build_entry(student, student_results)
            for student, student_results in results_by_student.items()
            if student in self._identifiers
        ]

    def _build_entry(self, student: Student, results: list[SubmissionResult]) -> _Entry:
        result = results[0]
        note = result.remark or ("repeated" if len(results) > 1 else "")
        if note or not result.max_score:
            return _Entry(student, None, note or "every part is dropped")
        return _Entry(student, result.score * self._max_score / result.max_score, "")

    def add_canvas_file(self) -> None:
        """Add canvas.csv, or a message that names the missing columns."""
        heading = _format_canvas_heading(self._title)
        rows: list[list[Cell]] = []
        omitted_students = []
        for entry in self._entries:
            cells = [self._get_identifier(entry.student, kind, CANVAS_FILE) for kind in CANVAS_HEADINGS]
            if any(cells):
                name = self._format_canvas_name(entry.student, next(filter(None, cells)))
                rows.append([name, *cells, None, _format_score(entry.score)])
            else:
                omitted_students.append(entry.student)
        if not rows:
            self._describe_missing_file(CANVAS_FILE, "'Canvas ID', 'SIS User ID' or 'SIS Login ID'")
            return
        header = ["Student", *CANVAS_HEADINGS.values(), "Section", heading]
        points_row = [f"    {POINTS_ROW_NAME}", *[None] * (len(header) - 2), _format_score(self._max_score)]
        self.gradebooks.files[CANVAS_FILE] = encode_csv([header, points_row, *rows], encoding="utf-8")
        self.gradebooks.messages.append(
            f"{CANVAS_FILE}: {format_count(sum(bool(row[-1]) for row in rows), 'mark')} for the assignment "
            f"'{heading}', out of {format_points(self._max_score)}."
        )
        self._describe_students(f"Not in {CANVAS_FILE}, for lack of a Canvas id", omitted_students)

    def _format_canvas_name(self, student: Student, identifier: str) -> str:
        """Return the name cell of `student`. If no id matches, Canvas takes the first user with that name."""
        name = student.name.replace(POINTS_ROW_NAME, POINTS_ROW_NAME.lower())
        return f"{name} ({identifier})" if self._name_counts[_build_name_key(student)] > 1 else name

    def add_moodle_file(self) -> None:
        """Add moodle.csv, or a message that names the missing columns.

        It has one identifier column with no empty cell: Moodle assigns such a row to the previous row's user.
        """
        values_by_kind = {
            kind: [self._get_identifier(entry.student, kind, MOODLE_FILE) for entry in self._entries]
            for kind in MOODLE_HEADINGS
        }
        kind, values = min(values_by_kind.items(), key=lambda item: item[1].count(None))
        pairs = list(zip(values, self._entries, strict=True))
        rows = [self._build_moodle_row(value, entry) for value, entry in pairs if value]
        if not rows:
            self._describe_missing_file(MOODLE_FILE, "'Email address', 'Username' or 'ID number'")
            return
        points_heading = f"{self._title} (out of {format_points(self._max_score)})"
        header = [MOODLE_HEADINGS[kind], "Name", points_heading, f"{self._title} (%)", "Note"]
        self.gradebooks.files[MOODLE_FILE] = encode_csv([header, *rows], encoding="utf-8")
        self.gradebooks.messages.append(
            f"{MOODLE_FILE}: {format_count(sum(bool(row[2]) for row in rows), 'mark')}, matched by "
            f"'{header[0]}'. For a new grade item, which is out of 100, import the (%) column."
        )
        self._describe_students(
            f"Not in {MOODLE_FILE}, for lack of their own '{header[0]}'",
            [entry.student for value, entry in pairs if not value],
        )
        self._describe_students(
            f"Capped at full marks in {MOODLE_FILE}, since Moodle refuses more",
            [entry.student for value, entry in pairs if value and (entry.score or 0) > self._max_score],
        )

    def _build_moodle_row(self, identifier: str, entry: _Entry) -> list[Cell]:
        if entry.score is None:
            return [identifier, entry.student.name, None, None, entry.note]
        score = min(entry.score, self._max_score)
        percent = 100 * score / (self._max_score or 1)
        note = f"{format_points(entry.score)} with the bonus" if score < entry.score else None
        return [identifier, entry.student.name, _format_score(score), _format_score(percent), note]

    def _get_identifier(self, student: Student, kind: str, filename: str) -> str | None:
        """Return the identifier `kind` of `student` for `filename`, unless it is another system's login."""
        other_kinds = (ID_NUMBER, ORG_DEFINED_ID) if filename == CANVAS_FILE else (CANVAS_ID, SIS_ID)
        own_kinds = CANVAS_HEADINGS if filename == CANVAS_FILE else MOODLE_HEADINGS
        is_from_other_system = any(other in student.lms_ids for other in other_kinds) and not any(
            own in student.lms_ids for own in own_kinds if own != LOGIN
        )
        return None if kind == LOGIN and is_from_other_system else self._identifiers[student].get(kind)

    def describe_entries(self) -> None:
        """Add messages on the scores that every file omits or scales."""
        if not self.gradebooks.files:
            return
        self._describe_students(
            "Left empty for upload, until the note in the gradebook is dealt with",
            [entry.student for entry in self._entries if entry.score is None],
        )
        self._describe_students("Not on the roster, so enter their marks by hand", self._unlisted_students)
        if any(result.max_score != self._max_score for result in self._results):
            self.gradebooks.messages.append(
                f"The papers' totals differ, so scores are scaled to {format_points(self._max_score)}."
            )

    def _describe_missing_file(self, filename: str, headings: str) -> None:
        self.gradebooks.messages.append(
            f"No {filename}: the {self._source_name} gives no {headings} for these students."
        )

    def _describe_students(self, description: str, students: Sequence[Student]) -> None:
        if students:
            self.gradebooks.messages.append(f"{description}: {format_truncated_list(students)}.")


def _collect_unique_identifiers(students: list[Student]) -> dict[Student, Identifiers]:
    """Return the valid identifiers of each of `students` that no other student has, ignoring case."""
    identifiers = {
        student: {
            kind: value
            for kind, value in {EMAIL: student.email, **student.lms_ids}.items()
            if value and _is_valid_identifier(kind, value)
        }
        for student in students
    }
    counts = Counter(
        (kind, value.casefold()) for values in identifiers.values() for kind, value in values.items()
    )
    return {
        student: {kind: value for kind, value in values.items() if counts[kind, value.casefold()] == 1}
        for student, values in identifiers.items()
    }


def _is_valid_identifier(kind: str, value: str) -> bool:
    if kind == CANVAS_ID:  # Canvas reads "12ab" and "12.5" as the id 12.
        return value.isascii() and value.isdigit()
    # Moodle reads "0" as an empty cell, and the CSV would prefix a formula with an apostrophe.
    return value != "0" and not value.startswith(FORMULA_PREFIXES)


def _build_name_key(student: Student) -> tuple[str, ...]:
    return tuple(sorted(split_name(student.name)))


def _format_canvas_heading(title: str) -> str:
    """Return `title`, changed if Canvas would read it as a total, a student column or an assignment id."""
    heading = CANVAS_TOTAL_HEADING.sub(lambda match: match[0].capitalize(), title)
    return (
        f"{heading} exam" if heading in CANVAS_STUDENT_HEADINGS else CANVAS_ASSIGNMENT_ID.sub(r"\1", heading)
    )


def _format_score(score: Fraction | None) -> str | None:
    return None if score is None else format_points(score)
