"""The `srmgen check` command."""

import sys
from contextlib import closing
from pathlib import Path

import click

from srmgen.cli import options
lazy from srmgen.catalog.registry import KindRegistry
lazy from srmgen.checks.report import format_report_lines, format_summary
lazy from srmgen.checks.runner import run_checks

CLEAR_LINE = "\r\x1b[K"


@click.command("check")
@options.define_names_argument(required=False)
@click.option(
    "--draws",
    type=click.IntRange(1),
    default=20,
    show_default=True,
    help="Draws at each level and in each style.",
)
@options.kinds
@options.templates
def run_command(names: tuple[str, ...], draws: int, kinds: Path | None, templates: Path | None) -> None:
    """Prove kinds and banks right, varied and unguessable.

    NAME is a kind, a topic with its lesson, a lesson alone (polynomial.lesson) or a bank; with none,
    everything is checked. Exits with 1 when a rule is broken.

    \b
    Examples:
      srmgen check polynomial --draws 200
      srmgen check my-topic --kinds my-kinds
    """
    reports, progress = [], options.create_progress_reporter("Checking")
    # Closing stops the workers if printing fails, as it does when a pipe's reader exits.
    with closing(run_checks(names, draws, KindRegistry(kinds, templates), progress)) as results:
        for report in results:
            if sys.stderr.isatty():  # The bar is drawn again below the report.
                click.echo(CLEAR_LINE, nl=False, err=True)
            click.echo("\n".join(format_report_lines(report)))
            reports.append(report)
    click.echo(format_summary(reports))
    if any(report.failures for report in reports):
        raise SystemExit(1)
