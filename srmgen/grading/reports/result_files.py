"""The names and contents of the reports in a grades directory."""

from collections.abc import Collection, Iterator

from srmgen.common.progress import ProgressFactory
from srmgen.common.text import format_count
from srmgen.common.transaction import DirectoryTransaction
from srmgen.grading.grader import Grades
from srmgen.grading.item_analysis import ItemAnalysis
from srmgen.grading.reports.class_report import render_report_page
from srmgen.grading.reports.feedback import FeedbackFormat
from srmgen.grading.reports.feedback_files import FEEDBACK_DIRECTORIES, FeedbackNames, stage_feedback
from srmgen.grading.reports.gradebook import build_gradebook_rows, build_mail_merge_rows
from srmgen.grading.reports.lms_gradebooks import CANVAS_FILE, MOODLE_FILE, build_lms_gradebooks
from srmgen.grading.reports.spreadsheets import encode_csv, encode_xlsx

MAIL_MERGE_FILE = "mail-merge.csv"
UPLOAD_FILES = (CANVAS_FILE, MOODLE_FILE, MAIL_MERGE_FILE)  # read by other programs, so never left outdated


def stage_reports(
    transaction: DirectoryTransaction,
    grades: Grades,
    analysis: ItemAnalysis,
    feedback_formats: Collection[FeedbackFormat],
    create_progress: ProgressFactory,
) -> None:
    """Stage the reports on `grades` and their `analysis`, and the removal of an earlier run's other files.

    Stage every other generated file in `transaction` first. A student has a feedback file in each of
    `feedback_formats`. `create_progress` is called at the start of each long stage.
    """
    feedback_names = stage_feedback(
        transaction, grades, feedback_formats, create_progress("Writing feedback")
    )
    for name, content in _build_files(grades, analysis, feedback_names, create_progress):
        transaction.write(name, content)
    current_names = set(transaction.list_staged_files()).union(
        *(names.values() for names in feedback_names.values())
    )
    old_names = {
        name
        for name in transaction.manifest.checksums.keys() - current_names
        if (transaction.directory / name).exists()
    }
    page_directory = FEEDBACK_DIRECTORIES["html"]
    old_pages = {name for name in old_names if name.startswith(f"{page_directory}/")}
    if old_pages and "html" not in feedback_formats:
        old_names -= old_pages
        grades.log.notes.append(
            f"The pages in {transaction.directory / page_directory} are from an earlier run, "
            "and show its marks. Grade without --no-feedback or --feedback to update them."
        )
    # The transaction renames an upload file that was edited.
    outdated_names = [name for name in old_names if name in UPLOAD_FILES or transaction.is_unedited(name)]
    for name in outdated_names:
        transaction.remove(name)
        transaction.manifest.source_digests.pop(name, None)
    if outdated_names:
        grades.log.notes.append(
            f"Removed {format_count(len(outdated_names), 'out-of-date file')} of an earlier run."
        )


def _build_files(
    grades: Grades,
    analysis: ItemAnalysis,
    filenames: FeedbackNames,
    create_progress: ProgressFactory,
) -> Iterator[tuple[str, bytes]]:
    """Yield the relative path and content of each report on the whole class."""
    gradebook = build_gradebook_rows(grades, filenames["pdf"] | filenames["html"])
    yield "gradebook.xlsx", encode_xlsx("Gradebook", gradebook, create_progress("Writing the gradebook"))
    yield "gradebook.csv", encode_csv(gradebook)
    if grades.is_class_sheet:
        yield "report.html", render_report_page(grades, analysis).encode()
        yield from build_lms_gradebooks(grades).files.items()
        if attachments := filenames["html"] | filenames["pdf"]:
            yield MAIL_MERGE_FILE, encode_csv(build_mail_merge_rows(grades.results, attachments))
