"""Applying the sheets of one `grade` command to those that a grades directory stores."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from srmgen.catalog.rosters.student_columns import NO_OPTIONS, ColumnOptions
from srmgen.common.manifest import compute_checksum
from srmgen.common.text import format_count
from srmgen.common.transaction import DirectoryTransaction
from srmgen.errors import UsageError
from srmgen.grading.model import GradingLog, Sheet
from srmgen.grading.readers.key_check import GradingKey
from srmgen.grading.reports.spreadsheets import encode_xlsx
from srmgen.grading.sheets.recovery import list_answering_students, recover_sheets
from srmgen.grading.sheets.replacement import add_sheets, remove_sheets
from srmgen.grading.sheets.store import (
    SUBMISSIONS_FILE,
    build_class_sheet_rows,
    load_sheets,
    serialize_sheets,
)

REPLACED_DIRECTORY = "replaced"


@dataclass(frozen=True)
class SheetRequest:
    """The `new_sheets` to add to a gradebook, which were read with `options`, and the sheets to remove."""

    new_sheets: list[Sheet]
    removed_names: Sequence[str] = ()
    force: bool = False  # whether `new_sheets` take precedence where another sheet has different answers
    options: ColumnOptions = NO_OPTIONS


def update_sheets(
    transaction: DirectoryTransaction,
    key: GradingKey,
    request: SheetRequest,
    log: GradingLog,
    *,
    ignore_stored: bool = False,
) -> list[Sheet]:
    """Return the sheets for `key` in the directory of `transaction` after `request`, and stage them.

    Rows that are changed or removed are staged as a class sheet, which `log` names. `ignore_stored` starts
    an empty gradebook.
    """
    directory, manifest = transaction.directory, transaction.manifest
    is_stored = (directory / SUBMISSIONS_FILE).exists()
    if ignore_stored:
        sheets = []
    elif is_stored:
        sheets = load_sheets(directory / SUBMISSIONS_FILE, key)
    else:
        sheets = recover_sheets(directory, manifest, request.new_sheets, key, request.options)
    lost_rows = remove_sheets(sheets, request.removed_names)
    lost_rows += add_sheets(sheets, request.new_sheets, force=request.force)
    if not sheets:
        reason = "--remove would leave no sheet" if request.removed_names else "There are no stored answers"
        raise UsageError(f"{reason} in {directory}. Give a sheet as ANSWERS.")
    students = list_answering_students(sheets)
    if not (is_stored or manifest.students <= students):
        transaction.mark_edited("gradebook.xlsx")  # It is the only record of some students.
    manifest.sheet, manifest.students = sheets[0].path, students
    transaction.write_atomically(SUBMISSIONS_FILE, serialize_sheets(sheets, key))
    if lost_rows:
        candidates = (f"{REPLACED_DIRECTORY}/answers-{number}.xlsx" for number in count(1))
        name = next(name for name in candidates if not (directory / name).exists())
        transaction.write_user_file(name, encode_xlsx("Answers", build_class_sheet_rows(lost_rows, key)))
        log.notes.append(f"Kept {format_count(len(lost_rows), 'earlier row')} in {directory / name}.")
    _note_outdated_sheets(sheets, log)
    return sheets


def _note_outdated_sheets(sheets: list[Sheet], log: GradingLog) -> None:
    """Note in `log` each of `sheets` that this run did not read, if it had errors or its file has changed."""
    checksums = {sheet.checksum for sheet in sheets}
    for sheet in (sheet for sheet in sheets if not sheet.change):
        if sheet.error_count:
            log.notes.append(
                f"{sheet.name} had {format_count(sheet.error_count, 'fault')} when it was read, "
                "so rows may be missing. Correct it and give it again."
            )
        with suppress(OSError):  # The file is not needed.
            if compute_checksum(Path(sheet.path)) not in checksums:
                log.notes.append(
                    f"{sheet.path} has changed since it was read. Give it again to mark the changes."
                )


def format_sheet_list(sheets: list[Sheet], max_count: int = 20) -> list[str]:
    """Return a line for each of `sheets`, with what this run did to it. At most `max_count` are listed."""
    # A line that reports a replacement is never omitted before one that does not.
    ranked = sorted(sheets, key=lambda sheet: (sheet.change in ("", "added"), not sheet.change))
    listed_names = {sheet.name for sheet in ranked[:max_count]}
    lines = [f"{format_count(len(sheets), 'sheet')} in the gradebook:"]
    lines += (
        f"  {sheet.name}: {format_count(len(sheet.submissions), 'student')}, "
        f"{sheet.change or 'from an earlier run'}"
        for sheet in sheets
        if sheet.name in listed_names
    )
    return lines + [f"  and {len(sheets) - max_count:,} more"] * (len(sheets) > max_count)
