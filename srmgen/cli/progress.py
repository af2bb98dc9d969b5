"""The `srmgen progress` command."""

import json
import time
from datetime import date
from pathlib import Path

import click

from srmgen.cli import options
lazy from srmgen.catalog.registry import KindRegistry
lazy from srmgen.model.problems import Exam
lazy from srmgen.render.terminal.capabilities import render_for_stdout
lazy from srmgen.study.history.export import export_history
lazy from srmgen.study.history.store import open_history
lazy from srmgen.study.planning.exam_date import parse_exam_date, save_exam_date
lazy from srmgen.study.progress import build_progress_report
lazy from srmgen.study.terminal.progress_report import format_progress_markdown


@click.command("progress")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
@options.syllabus
@click.option(
    "--exam-date",
    "exam_date_text",
    metavar="YYYY-MM-DD",
    help="The day of your exam, which sets a daily target. It is remembered; 'none' clears it.",
)
@click.option(
    "--export",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write your history to a new .csv or .json file, in place of the report.",
)
@options.kinds
def run_command(
    as_json: bool, syllabus: Exam | None, exam_date_text: str | None, export: Path | None, kinds: Path | None
) -> None:
    """Show how your practice is going, and what to do next.

    \b
    Examples:
      srmgen progress
      srmgen progress --exam-date none
      srmgen progress --export answers.csv
    """
    now = time.time()
    exam_date = None if exam_date_text is None else parse_exam_date(exam_date_text, date.fromtimestamp(now))
    with open_history(create=bool(syllabus or exam_date), syllabus=syllabus) as history:
        if exam_date_text is not None:
            save_exam_date(history, exam_date)
        if export:
            export_history(history, export)
            click.echo(export)
            return
        report = build_progress_report(history, KindRegistry(kinds), now)
    click.echo(
        json.dumps(report, indent=1) if as_json else render_for_stdout(format_progress_markdown(report))
    )
