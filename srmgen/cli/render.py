"""The `srmgen render` command."""

from pathlib import Path

import click

from srmgen.cli import options
lazy from srmgen.catalog.registry import KindRegistry
lazy from srmgen.export.directory import write_set
lazy from srmgen.storage.set_file import find_set_directory, load_set, lock_set_directory


@click.command("render")
@click.argument("source", metavar="SET", type=click.Path(path_type=Path))
@options.formats
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder to write.  [default: the set's own]",
)
@options.force
@options.templates
def run_command(
    source: Path, formats: tuple[str, ...], out: Path | None, force: bool, templates: Path | None
) -> None:
    """Print an existing set again, in any format.

    SET is a folder that `srmgen generate` wrote, or its set.json.

    \b
    Example:
      srmgen render problem-set --format html --format moodle
    """
    output_directory = out or find_set_directory(source)
    registry = KindRegistry(templates_directory=templates)
    progress = options.create_progress_reporter("Writing papers")
    with lock_set_directory(output_directory):
        paths = write_set(
            load_set(source), output_directory, formats, library=registry, force=force, progress=progress
        )
    options.report_files(paths)
