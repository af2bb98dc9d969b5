"""submissions.json: the sheets in a gradebook, so that grading again needs none of the original files."""

from pathlib import Path

import msgspec

from srmgen.catalog.rosters.reader import Student
from srmgen.errors import SrmgenError
from srmgen.grading.labels import get_label_sort_key
from srmgen.grading.model import Sheet, Submission
from srmgen.grading.readers.key_check import GradingKey
from srmgen.grading.readers.scanned_sheet import REVISION_HEADING, SET_HEADING, format_marker_heading
from srmgen.grading.reports.spreadsheets import Cell, Rows
from srmgen.grading.sheets.students import is_on_roster
from srmgen.grading.student_matching import build_owner
from srmgen.model.problems import Paper

SUBMISSIONS_FILE = "submissions.json"
FORMAT_VERSION = 1


class OtherKeyError(SrmgenError):
    """The stored submissions are for another set or revision."""


# The field names of these three classes are a stored format.
class _StoredSubmission(msgspec.Struct, omit_defaults=True, kw_only=True):
    paper: str
    name: str
    id: str | None = None
    email: str | None = None
    lms_ids: dict[str, str] = {}
    is_on_roster: bool = False  # If so, the set's record of the student is used, with any corrections.
    has_duplicate_name: bool = False
    row_number: int | None = None
    warning: str = ""
    responses: dict[str, str] = {}
    marker_scores: dict[str, str] = {}
    conflicting_labels: set[str] = set()
    unread_labels: set[str] = set()
    locations: dict[str, str] = {}


class _StoredSheet(msgspec.Struct, omit_defaults=True, kw_only=True):
    name: str
    path: str
    checksum: int
    modified_time: float
    header_row_number: int | None = None
    error_count: int = 0
    superseded_names: list[str] = []
    submissions: list[_StoredSubmission]


class _StoredGradebook(msgspec.Struct, kw_only=True):
    format: int
    set_id: str
    revision: int
    sheets: list[_StoredSheet]


_SHEET_FIELDS = tuple(name for name in _StoredSheet.__struct_fields__ if name != "submissions")
_SUBMISSION_FIELDS = tuple(
    name
    for name in _StoredSubmission.__struct_fields__
    if name in Submission.__dataclass_fields__ and name != "paper"
)


def serialize_sheets(sheets: list[Sheet], key: GradingKey) -> bytes:
    """Return the content of submissions.json for `sheets`, which are graded against `key`."""
    stored_sheets = [
        _StoredSheet(
            **{name: getattr(sheet, name) for name in _SHEET_FIELDS},
            submissions=list(map(_convert_submission, sheet.submissions)),
        )
        for sheet in sheets
    ]
    gradebook = _StoredGradebook(
        format=FORMAT_VERSION, set_id=key.set_id, revision=key.problem_set.revision, sheets=stored_sheets
    )
    return msgspec.json.encode(gradebook, order="deterministic") + b"\n"


def _convert_submission(submission: Submission) -> _StoredSubmission:
    student = submission.student
    return _StoredSubmission(
        paper=submission.paper.id,
        name=student.name,
        id=student.id,
        email=student.email,
        lms_ids=dict(student.lms_ids),
        is_on_roster=is_on_roster(submission),
        **{name: getattr(submission, name) for name in _SUBMISSION_FIELDS},
    )


def load_sheets(path: Path, key: GradingKey) -> list[Sheet]:
    """Return the sheets in the submissions.json at `path`. Raise OtherKeyError unless they are for `key`."""
    try:
        stored = msgspec.json.decode(path.read_bytes(), type=_StoredGradebook)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise SrmgenError(
            f"{path} is damaged ({error}). Restore it from a backup, or delete it and give every sheet again."
        ) from error
    if stored.format > FORMAT_VERSION:
        raise SrmgenError(
            f"{path} has format {stored.format}, from a newer srmgen. Upgrade srmgen to open it."
        )
    papers = {paper.id: paper for paper in key.problem_set.papers}
    if (stored.set_id, stored.revision) != (key.set_id, key.problem_set.revision) or any(
        submission.paper not in papers for sheet in stored.sheets for submission in sheet.submissions
    ):
        subject = f"revision {stored.revision}" if stored.set_id == key.set_id else "another set"
        raise OtherKeyError(
            f"{path.parent} holds the results of {subject}. Choose another --out, "
            "or pass --force to move those results aside."
        )
    return [
        Sheet(
            **{name: getattr(sheet, name) for name in _SHEET_FIELDS},
            submissions=[_restore_submission(each, papers[each.paper]) for each in sheet.submissions],
        )
        for sheet in stored.sheets
    ]


def _restore_submission(stored: _StoredSubmission, paper: Paper) -> Submission:
    student = Student(stored.name, stored.id, stored.email, frozendict(stored.lms_ids))
    return Submission(
        build_owner(paper) if stored.is_on_roster else student,
        paper,
        **{name: getattr(stored, name) for name in _SUBMISSION_FIELDS},
    )


def build_class_sheet_rows(submissions: list[Submission], key: GradingKey) -> Rows:
    """Return `submissions` as a class sheet for `key`, which `srmgen grade` can read."""
    labels, marker_labels = (
        sorted(
            {label for submission in submissions for label in getattr(submission, name)},
            key=get_label_sort_key,
        )
        for name in ("responses", "marker_scores")
    )
    header = ["student", "id", "email", "paper", SET_HEADING, REVISION_HEADING]
    rows: list[list[Cell]] = [[*header, *labels, *map(format_marker_heading, marker_labels)]]
    for submission in submissions:
        student = submission.student
        rows.append(
            [
                *(student.name, student.id, student.email, submission.paper.id),
                *(key.set_id, key.problem_set.revision),
                *map(submission.responses.get, labels),
                *map(submission.marker_scores.get, marker_labels),
            ]
        )
    return rows
