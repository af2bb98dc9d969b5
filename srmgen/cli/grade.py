"""The `srmgen grade` command."""

import time
from pathlib import Path
lazy import shutil

import click
lazy import msgspec

from srmgen.cli import column_options, options
from srmgen.errors import SrmgenError, UsageError
lazy from srmgen.catalog.rosters.student_columns import ColumnOptions
lazy from srmgen.common.text import format_count
lazy from srmgen.grading.directory import save_grades
lazy from srmgen.grading.grader import Grades, is_single_text_sheet
lazy from srmgen.grading.item_analysis import analyze_grades
lazy from srmgen.grading.model import GradingLog
lazy from srmgen.grading.pipeline import grade_sheets
lazy from srmgen.grading.readers.key_check import GradingKey
lazy from srmgen.grading.readers.sheet import read_sheets
lazy from srmgen.grading.reports import summary
lazy from srmgen.grading.reports.json_report import serialize_grades
lazy from srmgen.grading.reports.result_files import FeedbackFormat
lazy from srmgen.grading.sheets.update import SheetRequest, format_sheet_list
lazy from srmgen.render.terminal.capabilities import render_for_stdout
lazy from srmgen.storage.grading_record import record_grades_directory
lazy from srmgen.storage.revision_files import find_current_set_file, find_revision_path
lazy from srmgen.storage.set_file import find_set_directory, find_set_file, load_set, lock_set_directory
lazy from srmgen.study.history.store import open_history
lazy from srmgen.study.paper_records import record_paper
lazy from srmgen.study.terminal.mock_results import format_topic_table

_RECORD_MESSAGES = frozendict(
    added="Added to your history.",
    corrected="This paper was already in your history, and these marks replace the earlier ones.",
    unchanged="This paper is already in your history, and counts once.",
)


@click.command("grade")
@click.argument("set_path", metavar="SET", type=click.Path(path_type=Path))
@click.argument("answers", nargs=-1, type=click.Path(dir_okay=False, path_type=Path))
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    help="Folder for the results. Without it, a class's go to SET/instructor/grades "
    "and one student's are only shown.",
)
@click.option("--json", "as_json", is_flag=True, help="Print every mark as JSON in place of the summary.")
@click.option(
    "--feedback",
    "feedback_formats",
    multiple=True,
    default=["html", "pdf"],
    type=click.Choice(["html", "pdf"], case_sensitive=False),
    help="Write each student's feedback in this format only.  [default: both]",
)
@click.option("--no-feedback", is_flag=True, help="Skip the page and the PDF for each student.")
@click.option("--add", is_flag=True, help="Add one student's text file to the class's gradebook.")
@click.option(
    "--force",
    is_flag=True,
    help="Use these answers for a student who has different ones in another sheet, as after a resit. "
    "The other sheet's are kept.",
)
@click.option(
    "--remove", "removed_names", metavar="SHEET", multiple=True, help="Take a sheet out of the gradebook."
)
@click.option(
    "--revision",
    type=click.IntRange(min=1),
    metavar="N",
    help="The revision of an edited set that the students sat, if the sheet does not say.",
)
@click.option("--record", is_flag=True, help="Add your own text file to your study history, as a mock.")
@column_options.name_column
@column_options.id_column
@column_options.email_column
@column_options.paper_column
def run_command(
    set_path: Path,
    answers: tuple[Path, ...],
    out: Path | None,
    as_json: bool,
    feedback_formats: tuple[FeedbackFormat, ...],
    no_feedback: bool,
    add: bool,
    force: bool,
    removed_names: tuple[str, ...],
    revision: int | None,
    record: bool,
    name_column: str | None,
    id_column: str | None,
    email_column: str | None,
    paper_column: str | None,
) -> None:
    """Mark one student's answers, or a whole class's.

    SET is a folder that `srmgen generate` wrote. Each of ANSWERS is a text file with lines such as
    "1a: 7.5", or a CSV, TSV or XLSX file with a row per student. A new sheet adds its students to the
    gradebook, and a corrected one replaces its earlier rows. To change a mark, type it into review.xlsx or
    add a row to overrides.csv, both in the results directory, and grade again with no ANSWERS.

    \b
    Examples:
      srmgen grade problem-set problem-set/student/answers.txt
      srmgen grade midterm midterm/instructor/answers.xlsx
      srmgen grade midterm late.csv ana.txt
      srmgen grade midterm
    """
    columns = ColumnOptions(name_column, id_column, email_column, paper_column)
    # The set stays locked, so that it cannot be replaced between reading its keys and writing the grades.
    with lock_set_directory(find_set_directory(find_current_set_file(set_path))):
        key, log = _load_key(set_path, revision), GradingLog()
        sheets = read_sheets(list(answers), key, columns, log)
        if record and (add or removed_names or not is_single_text_sheet(sheets)):
            raise UsageError(
                "--record adds your own paper to your study history, so it takes one student's text file, "
                "and no class sheet, --add or --remove."
            )
        class_directory = find_set_file(key.path or set_path).parent / "grades"
        if out is None and (add or removed_names or len(answers) > 1 or not is_single_text_sheet(sheets)):
            out = class_directory
        if out and not (sheets or out.is_dir()):
            raise UsageError(f"There are no results in {out} to grade again. Give a sheet as ANSWERS.")
        if out:
            request = SheetRequest(sheets, removed_names, force, columns)
            grades, analysis = save_grades(
                key,
                request,
                out,
                log,
                feedback_formats=() if no_feedback else feedback_formats,
                create_progress=options.create_progress_reporter,
            )
            if out != class_directory:
                record_grades_directory(find_set_file(key.path or set_path), key.problem_set, out)
        else:
            grades, _ = grade_sheets(key.problem_set, sheets, log)
            analysis = analyze_grades(grades)
            if class_directory.is_dir():
                log.notes.append(
                    "These marks are not saved, and overrides.csv is not applied. "
                    "Pass --add to put this student in the class's gradebook."
                )

    if as_json:
        click.echo(msgspec.json.encode(serialize_grades(grades, analysis)))
    elif grades.is_class_sheet:
        click.echo(summary.format_class_summary(grades, analysis))
        click.echo("\n".join(["", *map(summary.sanitize_line, format_sheet_list(grades.sheets))]))
    else:
        click.echo(
            summary.format_student_summary(grades.results[0], min(100, shutil.get_terminal_size().columns))
        )
    for note in grades.log.notes:
        click.echo(f"Note: {summary.sanitize_line(note)}", err=True)
    if out:
        click.echo(f"The results are in {out}", err=True)
    if errors := grades.log.errors:
        source = f" in {answers[0]}" if len(answers) == 1 else ""
        heading = f"{format_count(len(errors), 'fault')} to fix; everything else{source} was marked."
        heading += " Nothing was added to your history." * record
        raise SrmgenError("\n  ".join([heading, *map(summary.sanitize_line, errors)]))
    if record:  # graded again, because `grades` may include the other sheets in `out`
        _record_grades(grade_sheets(key.problem_set, sheets, GradingLog())[0], as_json=as_json)


def _record_grades(grades: Grades, *, as_json: bool) -> None:
    """Add the one result in `grades` to the history, and print its marks by topic unless `as_json`."""
    (result,) = grades.results
    verdicts = [part_grade.verdict for part_grade in result.part_grades]
    with open_history() as history:
        recorded = record_paper(grades.problem_set, result.submission.paper, verdicts, history, time.time())
    if not as_json:
        click.echo("\n" + render_for_stdout(format_topic_table(recorded.results)))
    review_command = f"srmgen review --mock {recorded.mock_id}"
    click.echo(f"{_RECORD_MESSAGES[recorded.change]} `{review_command}` has its solutions.", err=True)


def _load_key(set_path: Path, revision: int | None) -> GradingKey:
    """Return the key at `set_path`, or that of its `revision` if one is given."""
    path = find_revision_path(set_path, revision) if revision else set_path
    if path is None:
        raise UsageError(f"--revision {revision}: the set at {set_path} has no such revision.")
    is_earlier_revision = find_set_file(path) != find_current_set_file(path)
    return GradingKey(load_set(path), path, is_revision_chosen=bool(revision) or is_earlier_revision)
