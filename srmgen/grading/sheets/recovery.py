"""Recovering the sheet of a grades directory that has a gradebook and no submissions.json, as 0.1.0 wrote."""

from contextlib import suppress
from pathlib import Path

from srmgen.catalog.rosters.reader import Student, casefold_name
from srmgen.catalog.rosters.student_columns import NO_OPTIONS, ColumnOptions
from srmgen.common.manifest import Manifest
from srmgen.common.text import format_count
from srmgen.errors import SrmgenError
from srmgen.grading.model import GradingLog, Sheet
from srmgen.grading.readers.key_check import GradingKey
from srmgen.grading.readers.sheet import read_sheet
from srmgen.grading.sheets.replacement import MAX_REMOVED_FRACTION
from srmgen.tables import read_table

GRADEBOOK_FILE = "gradebook.csv"


def recover_sheets(
    directory: Path, manifest: Manifest, new_sheets: list[Sheet], key: GradingKey, options: ColumnOptions
) -> list[Sheet]:
    """Return the sheet that `manifest` names, unless `new_sheets` have the students graded in `directory`.

    It is read for `key`, with `options` if they apply. Raises SrmgenError if those students would be lost.
    """
    if not (directory / GRADEBOOK_FILE).exists():
        return []
    students = manifest.students if manifest.sheet else _read_gradebook_students(directory / GRADEBOOK_FILE)
    is_given = any(sheet.path == manifest.sheet for sheet in new_sheets)
    old_sheets = []
    for candidate_options in dict.fromkeys([options, NO_OPTIONS]) if manifest.sheet and not is_given else ():
        with suppress(SrmgenError, OSError):  # The check below reports a sheet that is missing or invalid.
            old_sheets = [read_sheet(Path(manifest.sheet), key, candidate_options, GradingLog())]
            break
    sheets = [*old_sheets, *new_sheets]
    missing_count = len(students - list_answering_students(sheets))
    # The sheet itself may have been corrected, and a copy may lack a few students or spell them differently.
    max_missing_count = len(students) / 2 if is_given else MAX_REMOVED_FRACTION * len(students)
    if missing_count > max_missing_count:
        raise SrmgenError(
            f"{directory} holds the marks of {format_count(len(students), 'student')} from "
            f"{manifest.sheet or 'another sheet'}, but not their answers, and {missing_count:,} of them "
            "are in no sheet that can be read. Give that sheet too, or choose another --out."
        )
    return old_sheets


def list_answering_students(sheets: list[Sheet]) -> set[str]:
    """Return the students who have an answer in `sheets`, as `Manifest.students` stores them."""
    return {casefold_name(str(row.student)) for sheet in sheets for row in sheet.submissions if row.answers}


def _read_gradebook_students(path: Path) -> set[str]:
    table = read_table(path)
    rows = (dict(zip(table.header, row.cells, strict=False)) for row in table.rows)
    return {
        casefold_name(str(Student(row["student"], row.get("id"))))
        for row in rows
        if row.get("student") and row.get("note") != "no answers"
    }
