"""The `srmgen edit` command."""

import re
from pathlib import Path

import click

from srmgen.cli import options
lazy from srmgen.catalog.registry import KindRegistry
lazy from srmgen.export.directory import write_set
lazy from srmgen.export.edit_guard import find_editable_directory, validate_unanswered
lazy from srmgen.export.edit_summary import describe_changes
lazy from srmgen.generation.editing.editor import edit_set
lazy from srmgen.generation.editing.request import EditRequest
lazy from srmgen.generation.manual_parts import describe_manual_parts
lazy from srmgen.storage.set_file import load_set, lock_set_directory


def parse_problem_number(text: str) -> int:
    """Return the problem number `text`. Raise ValueError, which click reports, if it is anything else."""
    if not (match := re.fullmatch(r"([0-9]{1,9})([a-z]?)", text.strip().lower())):
        raise ValueError(f"N must be one problem's number; got {text!r}. Repeat the option for several.")
    if match[2]:
        raise ValueError(f"{text} is a part, and an edit changes a whole problem. Give {match[1]}.")
    return int(match[1])


def parse_replacement(text: str) -> tuple[int, str]:
    """Return the number and the name in `text`, which is like "3=polynomial.fit"."""
    number, _, name = text.partition("=")
    if not name.strip():
        raise ValueError(f"the value must be N=NAME, such as 3=polynomial.fit; got {text!r}.")
    return parse_problem_number(number), name.strip()


@click.command("edit")
@click.argument("set_path", metavar="SET", type=click.Path(path_type=Path))
@click.option("--redraw", multiple=True, type=parse_problem_number, metavar="N", help="Draw problem N again.")
@click.option(
    "--replace", multiple=True, type=parse_replacement, metavar="N=NAME", help="Replace problem N with NAME."
)
@click.option("--remove", multiple=True, type=parse_problem_number, metavar="N", help="Remove problem N.")
@click.option(
    "--add", multiple=True, metavar="NAME", shell_complete=options.complete_names, help="Add NAME at the end."
)
@click.option("--title", type=options.decode_argument, metavar="TEXT", help="Change the title.")
@options.kinds
@options.templates
def run_command(
    set_path: Path,
    redraw: tuple[int, ...],
    replace: tuple[tuple[int, str], ...],
    remove: tuple[int, ...],
    add: tuple[str, ...],
    title: str | None,
    kinds: Path | None,
    templates: Path | None,
) -> None:
    """Change some problems of a set, and keep the others.

    SET is a folder that `srmgen generate` wrote. N is a problem's number on the first paper, before this
    command; the same question changes on every paper. NAME is a kind, a topic, a problem code, a bank, or
    one entry of a bank, such as extra.toml:2. Repeat an option for several problems.

    Every format is printed again as a new revision, and the earlier key is kept in instructor/revision-N.

    \b
    Examples:
      srmgen edit midterm --redraw 3 --remove 7
      srmgen edit midterm --replace 2=polynomial.fit --add extra.toml
    """
    request = EditRequest(redraw=redraw, replace=replace, remove=remove, add=add, title=title)
    registry = KindRegistry(kinds, templates)
    directory = find_editable_directory(set_path)
    with lock_set_directory(directory):
        previous_set = load_set(set_path)
        request.validate(len(previous_set.problems))
        if request.changes_questions:
            validate_unanswered(previous_set, directory)
        problem_set, changes = edit_set(
            previous_set, request, registry, options.create_progress_reporter("Drawing problems")
        )
        progress = options.create_progress_reporter("Writing papers")
        paths = write_set(problem_set, directory, [], library=registry, progress=progress)
    lines = describe_changes(previous_set, problem_set, changes)
    click.echo("\n".join(lines) or "The set already has that title.")
    if note := describe_manual_parts(problem_set.papers[0]):
        click.echo(note, err=True)
    if changes:
        click.echo(
            f"Discard every copy of revision {previous_set.revision}. Print, send or import these again:"
        )
        options.report_files(_select_replaced_files(paths))


def _select_replaced_files(paths: list[Path]) -> list[Path]:
    """Return `paths` without set.json, figures and the files of single papers, whose names end in an id."""
    stems = {path.stem for path in paths}
    return [
        path
        for path in paths
        if path.suffix != ".json"
        and path.parent.name != "figures"
        and path.stem.rpartition("-")[0] not in stems
    ]
