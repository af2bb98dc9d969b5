"""The reader of a class sheet: a table with one row for each student."""

from contextlib import suppress
from dataclasses import replace

from srmgen.catalog.rosters.headings import LOGIN
from srmgen.catalog.rosters.reader import Student, casefold_name
from srmgen.catalog.rosters.student_columns import ColumnOptions, select_student_columns
from srmgen.common.text import format_truncated_list
from srmgen.errors import SrmgenError
from srmgen.grading.model import NO_NAME_WARNING, GradingLog, Submission
from srmgen.grading.readers.answer_columns import AnswerColumns
from srmgen.grading.readers.duplicates import flag_duplicates
from srmgen.grading.readers.key_check import GradingKey
from srmgen.grading.readers.lms_responses import (
    ResponseMismatchError,
)
from srmgen.grading.readers.row_responses import ResponseReader, select_nonempty_columns
from srmgen.grading.readers.scan_columns import ScanColumns
from srmgen.grading.readers.scanned_sheet import UNREAD_CELL
from srmgen.grading.student_index import IdentityError
from srmgen.grading.student_matching import Identification, PaperRegistry
from srmgen.tables import Row, Table
from srmgen.tables.table import format_column_letters

STUDENT_COLUMN_HINT = "Pass the student column's heading as --name-column, --id-column or --email-column."


class ClassSheet:
    """A reader of the responses in `table`, which are graded against `key`.

    Input errors are recorded in `log`. `options` names the identity columns explicitly.
    """

    def __init__(self, table: Table, key: GradingKey, log: GradingLog, options: ColumnOptions) -> None:
        self.table, self.log = table, log
        self.paper_registry = PaperRegistry(key.problem_set)
        self.student_columns = select_student_columns(table, options)
        self.paper_indexes = self.student_columns.papers if options.paper else self._select_paper_columns()
        self.scan_columns = ScanColumns(table, key)
        reserved_indexes = {
            *self.student_columns.student_indexes,
            *self.paper_indexes,
            *self.scan_columns.key_indexes,
            *self.scan_columns.marker_labels,
        }
        self.answer_columns = AnswerColumns(table, key.problem_set, reserved_indexes)
        self.used_indexes = {*self.answer_columns.indexes, *reserved_indexes}.union(
            *(slot.indexes for slot in self.answer_columns.slots)
        )
        # A student types the cells of a form's export, which has question text or a timestamp.
        may_be_scanned = bool(self.scan_columns.key_indexes) or not (
            self.answer_columns.slots
            or self.answer_columns.text_indexes
            or len(self.used_indexes) < len(table.header)
        )
        self.response_reader = ResponseReader(
            table=table,
            answer_columns=self.answer_columns,
            log=log,
            has_versions=self.paper_registry.needs_paper or len(self.paper_registry.paper_by_student) > 1,
            may_be_scanned=may_be_scanned,
        )

    def _select_paper_columns(self) -> list[int]:
        """Return the indexes of the paper id columns. "Form" can also head a school class, such as 10B."""
        table, indexes = self.table, self.student_columns.papers
        valid_indexes = [
            index
            for index in indexes
            if any(self.paper_registry.find_paper(row.cells[index]) for row in table.rows)
        ]
        return valid_indexes or [index for index in indexes if casefold_name(table.header[index]) != "form"]

    def read_submissions(self) -> list[Submission]:
        """Return a submission for each row whose student and paper are identified, and log the others."""
        self._check_columns()
        rows = [row for row in self.table.rows if self._is_submission(row)]
        rows = self.scan_columns.select_matching_rows(rows, self.log)
        identifications: dict[int, Identification] = {}
        for row in rows:
            with suppress(IdentityError):  # _read_submission retries the row, and logs the error.
                if not self.table.find_overflow_error(row):
                    identifications[row.number] = self._identify_row(row, set())
        submitters = {
            identifications[row.number].student
            for row in rows
            if row.number in identifications and select_nonempty_columns(row, self.answer_columns.indexes)
        }
        submissions = [
            submission
            for row in rows
            if (submission := self._read_submission(row, identifications.get(row.number), submitters))
        ]
        flag_duplicates(submissions, self.paper_registry.paper_by_student, self.log)
        return submissions

    def _check_columns(self) -> None:
        table = self.table
        if not self.student_columns.student_indexes and not (
            self.paper_registry.paper_by_student and self.paper_indexes
        ):
            raise SrmgenError(
                f"{table.path} needs a header row with 'student', 'id' or 'email'; "
                f"row {table.header_row_number} has {', '.join(table.header)[:100]!r}. {STUDENT_COLUMN_HINT}"
            )
        if not self.scan_columns.marker_labels:
            self.answer_columns.check_not_empty()
        if not self.paper_indexes and self.paper_registry.needs_paper:
            raise SrmgenError(
                f"{table.path}, row {table.header_row_number}: no column is headed 'paper', "
                "and the set has several versions. Pass that column's heading as --paper-column."
            )
        if warning := table.get_encoding_warning(
            self.student_columns.read_identity(row).name for row in table.rows
        ):
            self.log.notes.append(warning)
        ignored_headings = [
            heading[:40] or f"column {format_column_letters(index)}"
            for index, heading in enumerate(table.header)
            if index not in self.used_indexes and any(row.cells[index] for row in table.rows)
        ]
        if ignored_headings:
            self.log.notes.append(f"Columns not used: {format_truncated_list(ignored_headings)}.")
        if any(
            slot.question_index is None and slot.right_answer_index is None
            for slot in self.answer_columns.slots
        ):
            self.log.notes.append(
                "'Response N' was read as the answer to problem N. "
                "Export the question text or the right answers too, and that order is verified."
            )
        for sheet in table.other_sheets:
            self.log.errors.append(f"sheet {sheet!r} was not marked. Move its rows to the first sheet.")

    def _is_submission(self, row: Row) -> bool:
        if row.cells == self.table.header:
            return False
        identity = self.student_columns.read_identity(row)
        if self.student_columns.is_non_student(row):
            if identity:
                self.log.notes.append(
                    f"{self.table.format_location(row)} ({identity}) is not a student, so it was skipped."
                )
            return False
        return bool(
            identity
            or self.table.find_overflow_error(row)
            or select_nonempty_columns(row, [*self.answer_columns.indexes, *self.scan_columns.marker_labels])
        )

    def _find_unread_student_column(self, row: Row) -> int | None:
        """Return the index of the name or id cell of `row` that the scanner could not read, if any."""
        indexes = self.student_columns.student_indexes
        return next((index for index in indexes if row.cells[index] == UNREAD_CELL), None)

    def _identify_row(self, row: Row, submitters: set[Student]) -> Identification:
        if self._find_unread_student_column(row) is not None:
            raise IdentityError(
                "the student of this page is unclear. Type the name or id, and run `srmgen scan` again."
            )
        paper_ids = (row.cells[index] for index in self.paper_indexes)
        return self.paper_registry.identify_submission(
            self.student_columns.read_identity(row), paper_ids, submitters
        )

    def _read_submission(
        self, row: Row, identification: Identification | None, submitters: set[Student]
    ) -> Submission | None:
        table = self.table
        if overflow_error := table.find_overflow_error(row):
            self.log.errors.append(f"{table.format_location(row)} was not marked: {overflow_error}")
            return None
        identity = self.student_columns.read_identity(row)
        name_index = next(iter(self.student_columns.student_indexes), None)
        unread_index = self._find_unread_student_column(row)
        outcome = f"{identity} was not marked." if identity and unread_index is None else "Not marked."
        try:
            identification = identification or self._identify_row(row, submitters)
            student = identification.student
            name = student.name or student.id or student.email or student.lms_ids.get(LOGIN, "")
            submission = Submission(replace(student, name=name), identification.paper, row_number=row.number)
            self.response_reader.read_responses(submission, row)
        except IdentityError as error:
            is_about_paper = self.paper_registry.needs_paper or select_nonempty_columns(
                row, self.paper_indexes
            )
            if (index := unread_index) is None:
                index = self.paper_indexes[0] if is_about_paper else name_index
            self.log.errors.append(f"{table.format_location(row, index)}: {error} {outcome}")
            return None
        except ResponseMismatchError as error:
            self.log.errors.append(f"{table.format_location(row)}: {error} {outcome}")
            return None
        self.scan_columns.read_marker_scores(submission, row, self.log)
        if not name:
            submission.student, submission.warning = Student(f"No name (row {row.number})"), NO_NAME_WARNING
            self.log.errors.append(f"{table.format_location(row, name_index)}: these answers have no name.")
        if identification.note:
            self.log.notes.append(f"{table.format_location(row)}: {identification.note}")
        submission.has_duplicate_name = len(self.paper_registry.student_index.find_by_name(name)) > 1
        if row.has_missing_cells and any(submission.responses.values()):
            self.log.notes.append(
                f"{table.format_location(row)} has fewer cells than the header. Check that they line up."
            )
        return submission
