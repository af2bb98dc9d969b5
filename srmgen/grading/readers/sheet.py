"""Reading a response file: selects the reader for a class sheet or for one student's text sheet."""

from pathlib import Path

from srmgen.catalog.rosters.headings import Role, has_role
from srmgen.catalog.rosters.student_columns import ColumnOptions
from srmgen.common.manifest import compute_checksum
from srmgen.errors import SrmgenError, UsageError
from srmgen.grading.model import GradingLog, Sheet
from srmgen.grading.readers.answer_columns import has_answer_heading
from srmgen.grading.readers.brightspace import is_attempt_details, pivot_attempts
from srmgen.grading.readers.class_sheet import STUDENT_COLUMN_HINT, ClassSheet
from srmgen.grading.readers.key_check import GradingKey
from srmgen.grading.readers.text_sheet import has_labeled_line, read_text_sheet
from srmgen.model.problems import ProblemSet
from srmgen.tables import HeaderNotFoundError, Table, read_table, read_text
from srmgen.tables.decoding import DecodedText
from srmgen.tables.delimited import parse_delimited_table

TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx")
MAX_LISTED_ERRORS = 20


def read_sheets(paths: list[Path], key: GradingKey, options: ColumnOptions, log: GradingLog) -> list[Sheet]:
    """Return the sheets at `paths`, as `read_sheet` does. If there are several, messages name their file.

    A file that cannot be graded is recorded in `log`. Raises SrmgenError if that applies to every file.
    """
    if len(paths) == 1:
        return [read_sheet(paths[0], key, options, log)]
    sheets = []
    for path in {path.resolve(): path for path in paths}.values():
        sheet_log = GradingLog()
        try:
            sheets.append(read_sheet(path, key, options, sheet_log))
        except UsageError:
            raise
        except SrmgenError as error:
            log.errors.append(str(error))
        else:
            log.errors += (f"{path}: {message}" for message in sheet_log.errors)
            log.notes += (f"{path}: {message}" for message in sheet_log.notes)
    if paths and not sheets:
        raise SrmgenError("\n  ".join(["No sheet can be marked.", *log.errors[:MAX_LISTED_ERRORS]]))
    return sheets


def read_sheet(path: Path, key: GradingKey, options: ColumnOptions, log: GradingLog) -> Sheet:
    """Return the class sheet or text sheet at `path`, whose responses are for `key`.

    `options` names a class sheet's identity columns, and input errors are recorded in `log`. Raises
    SrmgenError if no submission can be graded.
    """
    earlier_error_count = len(log.errors)
    decoded = None if path.suffix.lower() in TABLE_SUFFIXES else read_text(path)
    table = _read_class_table(key.problem_set, path, decoded, options)
    if table:
        submissions = ClassSheet(table, key, log, options).read_submissions()
    else:
        assert decoded is not None
        submissions = [read_text_sheet(path, decoded, key, log)]
    errors = log.errors[earlier_error_count:]
    if not submissions:
        raise SrmgenError(
            "\n  ".join([f"{path} holds no student who can be marked.", *errors[:MAX_LISTED_ERRORS]])
        )
    # JSON cannot store the surrogates of an undecodable file name.
    name, resolved_path = (
        text.encode(errors="replace").decode() for text in (path.name, str(path.resolve()))
    )
    return Sheet(
        name=name,
        path=resolved_path,
        checksum=compute_checksum(path),
        modified_time=path.stat().st_mtime,
        header_row_number=table.header_row_number if table else None,
        submissions=submissions,
        error_count=len(errors),
    )


def _read_class_table(
    problem_set: ProblemSet, path: Path, decoded: DecodedText | None, options: ColumnOptions
) -> Table | None:
    """Return the table at `path`, or None if the file is one student's text sheet.

    `decoded` is the file's text, or None if its suffix is in `TABLE_SUFFIXES`.
    """

    def has_student_column(header: list[str]) -> bool:
        return has_role(header, *Role) or options.matches_header(header)

    def has_answer_column(header: list[str]) -> bool:
        return is_attempt_details(header) or has_answer_heading(header, problem_set)

    def is_header(header: list[str]) -> bool:
        return has_student_column(header) and has_answer_column(header)

    if decoded and has_labeled_line(decoded.text):
        return None
    # With a partly recognized header, ClassSheet can report which column is missing.
    for header_predicate in (is_header,) if decoded else (is_header, has_student_column, has_answer_column):
        try:
            table = (
                parse_delimited_table(path, decoded, header_predicate)
                if decoded
                else read_table(path, header_predicate)
            )
        except HeaderNotFoundError as error:
            first_row_description = error.first_row_description
        else:
            return pivot_attempts(table) if is_attempt_details(table.header) else table
    if decoded:
        return None
    raise SrmgenError(
        f"{path} needs a header row with 'student' and a column for each part, "
        f"such as '{problem_set.problems[0].parts[0].label}'. {first_row_description} {STUDENT_COLUMN_HINT}"
    )
