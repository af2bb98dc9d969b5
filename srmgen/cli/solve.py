"""The `srmgen solve` command."""

import sys
from pathlib import Path

import click

from srmgen.cli import options
from srmgen.cli.document_output import (
    FORMATS_WITH_IMAGE_FILES,
    add_output_options,
    resolve_output,
    write_document_files,
)
from srmgen.errors import SrmgenError, UsageError
lazy from srmgen.export.standalone_document import render_document
lazy from srmgen.render.terminal.capabilities import render_for_stdout
lazy from srmgen.solve.reporting.markdown import render_report
lazy from srmgen.solve.solution import Family, Solution, solve_regression


@click.command("solve")
@click.argument("data_path", metavar="DATA", type=click.Path(dir_okay=False, path_type=Path))
@click.argument("formula")
@click.option(
    "--family",
    type=click.Choice(["gaussian", "binomial", "poisson"], case_sensitive=False),
    default="gaussian",
    show_default=True,
)
@click.option(
    "--at",
    "point_texts",
    multiple=True,
    metavar="COLUMN=VALUE,...",
    help="Predict at this point. Repeatable.",
)
@add_output_options
@click.option("--json", "as_json", is_flag=True, help="Print the results as JSON.")
def run_command(
    data_path: Path,
    formula: str,
    family: Family,
    point_texts: tuple[str, ...],
    output_format: str | None,
    output_path: Path | None,
    force: bool,
    as_json: bool,
) -> None:
    """Fit an R-style formula to your own table, and show the working.

    DATA is a CSV, TSV or XLSX file with a header row. FORMULA can use I(), poly(), cut(), bs(), ns(),
    factor(), log(), scale(), offset() and interactions. A small table gets the full hand solution.

    \b
    Examples:
      srmgen solve claims.csv "y ~ x + I(x^2)" --at x=5
      srmgen solve wage.csv "wage ~ ns(age, df=4) + education" --out fit.pdf
      srmgen solve wage.csv "I(wage > 250) ~ poly(age, 4)" --family binomial
      srmgen solve book.csv "claims ~ zone + offset(log(exposure))" --family poisson
    """

    if as_json and output_format and not output_path:
        raise UsageError("--json and --format would both print. Add --out for the document.")
    output_format, output_path = resolve_output(output_format, output_path, "solution")
    try:
        solution = solve_regression(
            data_path, formula, family, point_texts, options.create_progress_reporter("Fitting")
        )
        if output_format:
            _write_document(solution, output_format, output_path, force)
        if as_json:
            click.echo(solution.encode_json())
        elif not output_format:
            _print_solution(solution)
    except OverflowError as error:
        raise SrmgenError(
            "The results are too large to print. Rescale the data or lower the degree."
        ) from error
    if as_json or output_format or not sys.stdout.isatty():
        for warning in solution.warnings:
            click.echo(warning, err=True)


def _print_solution(solution: Solution) -> None:

    click.echo(render_for_stdout(*render_report(solution)))


def _write_document(solution: Solution, output_format: str, output_path: Path | None, force: bool) -> None:

    with_plots = bool(output_path) or output_format not in FORMATS_WITH_IMAGE_FILES
    markdown, figures = render_report(solution, with_plots=with_plots)
    files = render_document(
        markdown,
        figures,
        output_format,
        title="Worked solution",
        name=output_path.stem if output_path else "solution",
    )
    if output_path is None:
        if not with_plots:
            click.echo("The plots are separate files in this format; add --out to get them.", err=True)
        click.echo(b"".join(files.values()), nl=False)
        return
    write_document_files(files, output_path, force)
