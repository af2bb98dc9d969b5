"""Reading and validating a roster."""

import logging
import unicodedata
from collections import Counter
from dataclasses import dataclass, field, replace
from pathlib import Path

from srmgen.catalog.rosters.headings import LMS_ID_HEADINGS, LOGIN, Role, has_role
from srmgen.catalog.rosters.student_columns import (
    EMAIL,
    NO_OPTIONS,
    STUDENT_ID_PRIORITY,
    ColumnOptions,
    StudentIdentity,
    select_student_columns,
)
from srmgen.errors import SrmgenError
from srmgen.tables import HeaderNotFoundError, Row, Table, read_table

MAX_ERRORS_SHOWN = 10
_logger = logging.getLogger("srmgen")


@dataclass(frozen=True)
class Student:
    """One student on a roster."""

    name: str
    id: str | None = None
    email: str | None = None
    lms_ids: frozendict[str, str] = field(default_factory=frozendict)  # keys: see LMS_ID_HEADINGS

    def __str__(self) -> str:
        return f"{self.name} ({self.id})" if self.id and self.id != self.name else self.name


def casefold_name(name: str) -> str:
    """Return `name` with its case, spacing and apostrophes normalized, for comparison."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().replace("’", "'").split())


def build_student(identity: StudentIdentity) -> Student:
    """Return the student with the name and the preferred identifiers of `identity`."""
    lms_ids = {kind: value for kind, value in identity.identifiers if kind in LMS_ID_HEADINGS.values()}
    student_id = identity.get_identifier(*STUDENT_ID_PRIORITY)
    return Student(identity.name, student_id, identity.get_identifier(EMAIL), frozendict(lms_ids))


def read_roster(path: Path, options: ColumnOptions = NO_OPTIONS) -> list[Student]:
    """Return the students in the table at `path`; `options` overrides the detection of columns."""

    def is_header(cells: list[str]) -> bool:
        has_split_name = has_role(cells, Role.FIRST_NAME) and has_role(cells, Role.LAST_NAME)
        return has_split_name or has_role(cells, Role.NAME) or options.matches_header(cells)

    missing_name = (
        f"No name column was found in {path}. It needs a column headed 'name', or 'first name' and "
        "'last name'; or pass the heading as --name-column HEADING (likewise --id-column, --email-column)."
    )
    try:
        table = read_table(path, is_header)
    except HeaderNotFoundError as error:
        raise SrmgenError(f"{missing_name} {error.first_row_description}") from error
    if table.other_sheets:
        raise SrmgenError(f"{path} has more students on sheet '{table.other_sheets[0]}'. Keep to one sheet.")
    columns = select_student_columns(table, options)
    if not columns.names:
        raise SrmgenError(missing_name)
    rows = [row for row in table.rows if row.cells != table.header and not columns.is_non_student(row)]
    if not rows:
        raise SrmgenError(f"{path} lists no students under its header.")
    students = _assign_ids_to_duplicate_names([build_student(columns.read_identity(row)) for row in rows])
    if warning := table.get_encoding_warning(student.name for student in students):
        _logger.warning("%s", warning)
    if errors := _find_errors(table, rows, students):
        if len(errors) > MAX_ERRORS_SHOWN:
            errors[MAX_ERRORS_SHOWN:] = [f"and {len(errors) - MAX_ERRORS_SHOWN} more"]
        raise SrmgenError("\n  ".join([f"{path} cannot be used as a roster:", *errors]))
    return students


def _assign_ids_to_duplicate_names(students: list[Student]) -> list[Student]:
    """Use the account name as the id of `students` who share a name and have no id, as in Moodle."""
    name_counts = Counter(casefold_name(student.name) for student in students)

    def assign_id(student: Student) -> Student:
        account = student.lms_ids.get(LOGIN) or student.email
        if student.id or not account or name_counts[casefold_name(student.name)] == 1:
            return student
        return replace(student, id=account.partition("@")[0])

    return list(map(assign_id, students))


def _find_errors(table: Table, rows: list[Row], students: list[Student]) -> list[str]:
    errors = []
    rows_by_id: dict[str, Row] = {}
    first_by_name: dict[str, tuple[Row, Student]] = {}
    for row, student in zip(rows, students, strict=True):
        first_row, first_student = first_by_name.setdefault(casefold_name(student.name), (row, student))
        if overflow := table.find_overflow_error(row):
            error = overflow
        elif not student.name:
            error = "the name is missing."
        elif student.id and (id_row := rows_by_id.setdefault(casefold_name(student.id), row)) is not row:
            error = f"{student} repeats the id in row {id_row.number}."
        elif first_row is not row and not (student.id and first_student.id):
            error = f"{student.name} is also in row {first_row.number}. Remove one, or give each an id."
        else:
            continue
        errors.append(f"{table.format_location(row)}: {error}")
    return errors
