"""Selection of the columns that identify a row's student and paper, by heading and by content."""

import re
import unicodedata
from dataclasses import astuple, dataclass
from typing import NamedTuple

from srmgen.catalog.rosters.headings import (
    CANVAS_ID,
    ID_NUMBER,
    LMS_ID_HEADINGS,
    LOGIN,
    ORG_DEFINED_ID,
    SIS_ID,
    Role,
    classify_heading,
    find_column,
)
from srmgen.errors import UsageError
from srmgen.tables import Row, Table, normalize_heading

STUDENT_ID, EMAIL = "id", "email"  # the identifier kinds that are not keys of `lms_ids`
STUDENT_ID_PRIORITY = (STUDENT_ID, SIS_ID, ID_NUMBER, ORG_DEFINED_ID, CANVAS_ID)
EMAIL_ADDRESS = re.compile(r"[^@\s]+@[^@\s]+\.[^@\s]+")
ID_VALUE = re.compile(r"\S*[0-9]{3}\S*|[0-9]+")
SERIAL_NUMBER = re.compile(r"[1-9][0-9]{0,4}")
TIMESTAMP = re.compile(r"[0-9]{1,4}[-/.][0-9]{1,2}[-/.][0-9]{1,4}[ T,]+[0-9]{1,2}[:.][0-9]{2}.*")
OTHER_PERSON = re.compile(r"parent|guardian|advis[eo]r|instructor|teacher|tutor|partner", re.IGNORECASE)
PLACEHOLDERS = ("anonymous", "-", "n/a")
# Only Canvas has these headings. Another system's ID would match the wrong student in Canvas.
CANVAS_HEADINGS = ("sis user id", "sis login id", "section sis id", "n correct")
MICROSOFT_FORMS_HEADINGS = ("start time", "completion time", "last modified time", "quiz feedback")
POSTING_POLICIES = frozenset({"", "manual posting", "automatic posting", "muted"})
NON_STUDENT_NAMES = frozenset(
    {
        *("points possible", "total", "totals", "mean", "median"),
        *("average", "overall average", "group average", "class average"),
        *("student test", "zzdemo zzstudent", "zzstudent zzdemo"),  # Canvas's and Brightspace's test students
    }
)


@dataclass(frozen=True)
class ColumnOptions:
    """The headings passed as --name-column, --id-column, --email-column and --paper-column."""

    name: str | None = None
    id: str | None = None
    email: str | None = None
    paper: str | None = None

    def matches_header(self, header: list[str]) -> bool:
        """Return whether `header` has any of these headings."""
        return any(_match_heading(header, heading) for heading in astuple(self) if heading)


NO_OPTIONS = ColumnOptions()


class Identifier(NamedTuple):
    """An id, login or email address of a student."""

    kind: str  # STUDENT_ID, EMAIL or a key of `lms_ids`
    value: str

    def __str__(self) -> str:
        label = {CANVAS_ID: "Canvas ID", EMAIL: "email", LOGIN: "login"}.get(self.kind, "id")
        return f"the {label} {self.value}"


@dataclass(frozen=True)
class StudentIdentity:
    """Everything in one row or text sheet that identifies its student. No value is empty."""

    names: tuple[str, ...] = ()  # A form can hold both a sign-in name and an entered name.
    identifiers: tuple[Identifier, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.names or self.identifiers)

    def __str__(self) -> str:
        return self.name or (self.identifiers[0].value if self.identifiers else "")

    @property
    def name(self) -> str:
        """The first of `names`, or an empty string."""
        return self.names[0] if self.names else ""

    def get_identifier(self, *kinds: str) -> str | None:
        """The value of the first of `kinds` that is present."""
        return next((item.value for kind in kinds for item in self.identifiers if item.kind == kind), None)


@dataclass(frozen=True)
class StudentColumns:
    """The indexes of the columns that identify a student and their paper."""

    names: list[list[int]]  # each is one column, or the columns of a first and a last name
    identifiers: dict[int, str]  # the identifier kind, by column index
    papers: list[int]
    is_canvas: bool
    has_hash_prefix: bool  # Brightspace exports the id 0017 as #0017.

    @property
    def student_indexes(self) -> list[int]:
        """The indexes of all name and identifier columns."""
        return [*(index for group in self.names for index in group), *self.identifiers]

    def read_identity(self, row: Row) -> StudentIdentity:
        """Return the names and identifiers in `row`."""
        names = (normalize_name(" ".join(row.cells[index] for index in group)) for group in self.names)
        identifiers = (
            Identifier(kind, row.cells[index].removeprefix("#" if self.has_hash_prefix else ""))
            for index, kind in self.identifiers.items()
        )
        return StudentIdentity(
            tuple(dict.fromkeys(filter(_has_value, names))),
            tuple(identifier for identifier in identifiers if _has_value(identifier.value)),
        )

    def is_non_student(self, row: Row) -> bool:
        """Whether an LMS or a spreadsheet added `row`: a posting policy, a summary or a test student."""
        identity = self.read_identity(row)
        if not identity:
            is_posting_row = {cell.casefold() for cell in row.cells} <= POSTING_POLICIES
            return is_posting_row or normalize_heading(row.cells[0]) in NON_STUDENT_NAMES
        name = normalize_heading(str(identity))
        if name == "test student":
            return self.is_canvas and not identity.get_identifier(SIS_ID)
        return name in NON_STUDENT_NAMES


def normalize_name(name: str) -> str:
    """Return `name` in Unicode NFC, with single spaces."""
    return unicodedata.normalize("NFC", " ".join(name.split()))


def _has_value(cell: str) -> bool:
    return bool(cell) and cell.casefold() not in PLACEHOLDERS


def select_student_columns(table: Table, options: ColumnOptions = NO_OPTIONS) -> StudentColumns:
    """Return the identifying columns of `table`; `options` overrides their detection."""
    roles = _assign_roles(table, options)
    is_canvas = find_column(table.header, CANVAS_HEADINGS) is not None or any(
        row.cells[0] == "Points Possible" for row in table.rows[:2]
    )
    identifiers = {}
    for index, role in roles.items():
        heading = normalize_heading(table.header[index])
        if role is Role.EMAIL:
            identifiers[index] = EMAIL
        elif role is Role.ID and index in _match_heading(table.header, options.id):
            identifiers[index] = STUDENT_ID
        elif role is Role.ID and is_canvas and heading == "id":
            identifiers[index] = CANVAS_ID
        elif role is Role.ID and not _is_response_number(table, index, roles):
            identifiers[index] = LMS_ID_HEADINGS.get(heading, STUDENT_ID)
    if options.id:
        identifiers = {
            index: kind
            for index, kind in identifiers.items()
            if kind != STUDENT_ID or index in _match_heading(table.header, options.id)
        }
    return StudentColumns(
        names=_group_name_columns(table, roles, is_explicit=bool(options.name)),
        identifiers=identifiers,
        papers=[index for index, role in roles.items() if role is Role.PAPER],
        is_canvas=is_canvas,
        has_hash_prefix=find_column(table.header, ("orgdefinedid", "end of line indicator")) is not None,
    )


def _match_heading(header: list[str], heading: str | None) -> list[int]:
    if not heading:
        return []
    return [index for index, cell in enumerate(header) if cell == heading] or [
        index
        for index, cell in enumerate(header)
        if cell and normalize_heading(cell) == normalize_heading(heading)
    ]


def _assign_roles(table: Table, options: ColumnOptions) -> dict[int, Role]:
    roles = {index: role for index, cell in enumerate(table.header) if (role := classify_heading(cell))}
    _correct_roles_by_content(table, roles)
    explicit = {}
    for role, heading, replaced_roles in (
        (Role.NAME, options.name, (Role.NAME, Role.FIRST_NAME, Role.LAST_NAME)),
        (Role.ID, options.id, ()),  # An LMS's own ids still identify the student.
        (Role.EMAIL, options.email, (Role.EMAIL,)),
        (Role.PAPER, options.paper, (Role.PAPER,)),
    ):
        if not heading:
            continue
        indexes = _match_heading(table.header, heading)
        if len(indexes) != 1:
            raise UsageError(
                f"--{role.name.lower()}-column {heading!r} matches {len(indexes)} headings of {table.path}; "
                f"it must match 1. The headings are: {', '.join(cell[:40] for cell in table.header[:30])}."
            )
        roles = {index: other for index, other in roles.items() if other not in replaced_roles}
        explicit[indexes[0]] = role
    return dict(sorted((roles | explicit).items()))


def _correct_roles_by_content(table: Table, roles: dict[int, Role]) -> None:
    """Reclassify columns such as a "Username" of email addresses, or a "Student" of ids beside "Name"."""
    name_indexes = [index for index, role in roles.items() if role is Role.NAME]
    identifier_indexes = [
        index for index in name_indexes if _has_mostly_matching_cells(table, index, ID_VALUE, EMAIL_ADDRESS)
    ]
    if len(identifier_indexes) < len(name_indexes) or {Role.FIRST_NAME, Role.LAST_NAME} <= set(
        roles.values()
    ):
        roles.update(
            {
                index: Role.EMAIL if _has_mostly_matching_cells(table, index, EMAIL_ADDRESS) else Role.ID
                for index in identifier_indexes
            }
        )
    if Role.EMAIL in roles.values():
        return
    for index, heading in enumerate(table.header):
        is_candidate = index not in roles or normalize_heading(heading) == "username"
        is_student_address = is_candidate and not OTHER_PERSON.search(heading)
        if is_student_address and _has_mostly_matching_cells(table, index, EMAIL_ADDRESS):
            roles[index] = Role.EMAIL
            return


def _has_mostly_matching_cells(table: Table, index: int, *patterns: re.Pattern[str]) -> bool:
    """Whether most non-empty cells at the top of column `index` match one of `patterns`."""
    cells = [row.cells[index] for row in table.rows[:200] if _has_value(row.cells[index])]
    return 2 * sum(any(pattern.fullmatch(cell) for pattern in patterns) for cell in cells) > len(cells)


def _is_response_number(table: Table, index: int, roles: dict[int, Role]) -> bool:
    """Whether a column headed "ID" numbers the rows. The numbers may start anywhere and have gaps."""
    if normalize_heading(table.header[index]) != "id":
        return False
    start_index = find_column(table.header, MICROSOFT_FORMS_HEADINGS)
    if start_index is not None and index < start_index:
        return True
    has_timestamp_next = index + 1 < len(table.header) and _has_mostly_matching_cells(
        table, index + 1, TIMESTAMP
    )
    has_other_id = any(
        role is Role.ID
        and other != index
        and LMS_ID_HEADINGS.get(normalize_heading(table.header[other])) != LOGIN
        for other, role in roles.items()
    )
    return _has_mostly_matching_cells(table, index, SERIAL_NUMBER) and (
        has_other_id or (index == 0 and has_timestamp_next)
    )


def _group_name_columns(table: Table, roles: dict[int, Role], *, is_explicit: bool) -> list[list[int]]:
    full, first, last = (
        [index for index, other in roles.items() if other is role]
        for role in (Role.NAME, Role.FIRST_NAME, Role.LAST_NAME)
    )
    groups = [[index] for index in full]
    if first and last:
        return [*groups, [first[0], last[0]]]
    if full and (first or last) and not is_explicit:
        # "Name" beside "Surname" is the first name, and beside "First name" the last name,
        # unless it already contains that other column.
        partial = (first or last)[0]
        rows = [row.cells for row in table.rows if row.cells[partial]]
        if not all(len(cells[full[-1]].split()) > 1 and cells[partial] in cells[full[-1]] for cells in rows):
            groups[-1] = [*first[:1], full[-1], *last[:1]]
    return groups
