"""Transactional writing of the grades directory, which preserves the files that a user edited."""

from collections.abc import Collection
from itertools import count
from pathlib import Path

from srmgen.common.progress import ProgressFactory
from srmgen.common.transaction import DirectoryTransaction, begin_transaction
from srmgen.errors import UsageError
from srmgen.grading.grader import Grades
from srmgen.grading.item_analysis import ItemAnalysis, analyze_grades
from srmgen.grading.model import GradingLog
from srmgen.grading.overrides.reader import OVERRIDES_FILE, OVERRIDES_HEADER
from srmgen.grading.pipeline import grade_sheets
from srmgen.grading.readers.key_check import GradingKey
from srmgen.grading.reports.result_files import UPLOAD_FILES, FeedbackFormat, stage_reports
from srmgen.grading.reports.spreadsheets import encode_csv, encode_xlsx
from srmgen.grading.review import REVIEW_FILE, build_review_rows
from srmgen.grading.sheets.store import SUBMISSIONS_FILE, OtherKeyError
from srmgen.grading.sheets.update import REPLACED_DIRECTORY, SheetRequest, update_sheets

RESULT_FILES = ("gradebook.csv", "gradebook.xlsx", REVIEW_FILE, "report.html", *UPLOAD_FILES)


def save_grades(
    key: GradingKey,
    request: SheetRequest,
    output_directory: Path,
    log: GradingLog,
    *,
    feedback_formats: Collection[FeedbackFormat],
    create_progress: ProgressFactory,
) -> tuple[Grades, ItemAnalysis]:
    """Apply `request` to the sheets in `output_directory`, grade them against `key`, and write the results.

    Input errors are recorded in `log`. Each student gets feedback in each of `feedback_formats`.
    `create_progress` is called at the start of each long stage. Returns the grades, with that directory's
    manual scores, and their analysis.
    """
    for name in (*RESULT_FILES, OVERRIDES_FILE, SUBMISSIONS_FILE):
        for sheet in request.new_sheets if (output_directory / name).exists() else ():
            if Path(sheet.path).exists() and (output_directory / name).samefile(sheet.path):
                raise UsageError(
                    f"The results would replace {sheet.path}. Rename it, or choose another --out."
                )
    with begin_transaction(output_directory) as transaction:
        is_new_gradebook = False
        try:
            sheets = update_sheets(transaction, key, request, log)
        except OtherKeyError:
            if not (request.force and request.new_sheets):
                raise
            _move_results_aside(transaction)
            is_new_gradebook = True
            sheets = update_sheets(transaction, key, request, log, ignore_stored=True)
        grades, unapplied = grade_sheets(
            key.problem_set,
            sheets,
            log,
            None if is_new_gradebook else output_directory,
            create_progress("Marking"),
        )
        if unapplied.has_rejected_rows:
            transaction.mark_edited(REVIEW_FILE)  # It holds scores that the new file omits.
        analysis = analyze_grades(grades, create_progress("Computing statistics"))
        review_rows = build_review_rows(grades.results, unapplied.pending_rows)
        transaction.write(REVIEW_FILE, encode_xlsx("Review", review_rows))
        if is_new_gradebook or not (output_directory / OVERRIDES_FILE).exists():
            transaction.write_user_file(OVERRIDES_FILE, encode_csv([OVERRIDES_HEADER.split(",")]))
        stage_reports(transaction, grades, analysis, feedback_formats, create_progress)
        transaction.commit()
    return grades, analysis


def _move_results_aside(transaction: DirectoryTransaction) -> None:
    """Move another set's results, with their submissions and overrides, to a new backup directory."""
    candidates = (f"{REPLACED_DIRECTORY}/results-{number}" for number in count(1))
    backup_name = next(name for name in candidates if not (transaction.directory / name).exists())
    for name in {*transaction.manifest.checksums, *RESULT_FILES, OVERRIDES_FILE, SUBMISSIONS_FILE}:
        if (transaction.directory / name).exists():
            transaction.move(name, f"{backup_name}/{name}")
    transaction.manifest.checksums.clear()
    transaction.add_message(f"Moved the earlier results to {transaction.directory / backup_name}.")
