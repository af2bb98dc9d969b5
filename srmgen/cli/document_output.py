"""The output options of the commands that produce one document, and writing that document."""

import sys
from collections.abc import Callable, Mapping
from pathlib import Path

import click

from srmgen.common.atomic_files import write_atomically
from srmgen.errors import SrmgenError, UsageError
from srmgen.export.formats import DOCUMENT_FORMATS
lazy from srmgen.catalog.registry import KindRegistry
lazy from srmgen.common.text import join_with_conjunction
lazy from srmgen.export.standalone_document import DocumentStyle, render_document
lazy from srmgen.figures import Figure
lazy from srmgen.render.markdown.parser import escape_markdown
lazy from srmgen.render.terminal.capabilities import render_for_stdout
lazy from srmgen.render.terminal.text_figures import replace_figures_with_text

BINARY_FORMATS = ("pdf", "docx")
FORMATS_WITH_IMAGE_FILES = ("md", "gfm", "tex")


def add_output_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add --format, --out and --force to `command`, as `output_format`, `output_path` and `force`."""
    command = click.option("--force", is_flag=True, help="Replace files that exist.")(command)
    command = click.option(
        "--out",
        "output_path",
        type=click.Path(path_type=Path),
        help="Write the document to this file, whose ending gives the format, or into this folder.",
    )(command)
    return click.option(
        "--format",
        "output_format",
        type=click.Choice(DOCUMENT_FORMATS, case_sensitive=False),
        help="A document in place of terminal text.",
    )(command)


def resolve_output(
    output_format: str | None, output_path: Path | None, default_stem: str
) -> tuple[str | None, Path | None]:
    """Return the format and the file that --format `output_format` and --out `output_path` select.

    The file in a directory is named `default_stem`. A path of None means standard output.
    """
    if not output_path:
        if output_format in BINARY_FORMATS and sys.stdout.isatty():
            raise UsageError(
                f"A {output_format.upper()} needs a file: add --out {default_stem}.{output_format}."
            )
        return output_format, None
    extension = "" if output_path.is_dir() else output_path.suffix[1:].lower()
    output_format = output_format or extension or "pdf"
    if output_format in DOCUMENT_FORMATS:
        extensions = [DOCUMENT_FORMATS[output_format].extension]
    else:
        extensions = sorted({entry.extension for entry in DOCUMENT_FORMATS.values()})
    if extension not in ("", *extensions):
        allowed = join_with_conjunction((f".{name}" for name in extensions), "or")
        raise UsageError(f"--out must be a folder or end in {allowed}.")
    return output_format, output_path if extension else output_path / f"{default_stem}.{extensions[0]}"


def write_document_files(files: Mapping[str, bytes], output_path: Path, force: bool) -> None:
    """Write `files`, by their paths relative to the document `output_path`. Only `force` replaces one."""
    paths = {output_path.parent / name: content for name, content in files.items()}
    for path in paths:
        if path.exists() and not force:
            raise SrmgenError(f"{path} already exists. Add --force to replace it.")
    for path, content in paths.items():
        write_atomically(path, content)
    click.echo(f"Wrote {output_path}", err=True)


def print_paged(text: str) -> None:
    """Print `text`, through the pager if standard output is a terminal."""
    if sys.stdout.isatty():
        click.echo_via_pager(text)
    else:
        click.echo(text)


def emit_document(
    title: str,
    markdown: str,
    figures: Mapping[str, Figure],
    *,
    output_format: str | None,
    output_path: Path | None,
    force: bool,
    registry: KindRegistry,
    style: DocumentStyle,
) -> None:
    """Print or write `markdown` and its `figures` under `title`, in `style` with the layouts of `registry`.

    `output_format` and `output_path` are the results of `resolve_output`, and `force` replaces files.
    """
    if not output_format:
        print_paged(render_for_stdout(f"# {escape_markdown(title)}\n\n{markdown}", figures))
        return
    if not output_path and output_format in FORMATS_WITH_IMAGE_FILES:
        markdown = replace_figures_with_text(markdown, figures, ascii=output_format == "tex")
    name = output_path.stem if output_path else "document"
    files = render_document(
        markdown, figures, output_format, title=title, name=name, registry=registry, style=style
    )
    if output_path:
        write_document_files(files, output_path, force)
    else:
        click.echo(b"".join(files.values()), nl=False)
