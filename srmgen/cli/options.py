"""Options and arguments that several commands share."""

import sys
from collections import Counter
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from time import monotonic

import click

from srmgen.export.formats import OUTPUT_FORMATS
lazy from srmgen.catalog.registry import BUNDLED_REGISTRY, find_bundled_banks

type CommandDecorator = Callable[[Callable[..., None]], Callable[..., None]]

MAX_LISTED_FILES_PER_DIRECTORY = 20
PROGRESS_DELAY_SECONDS = 0.5
_EXISTING_DIRECTORY = click.Path(exists=True, file_okay=False, path_type=Path)


def complete_names(ctx: click.Context, param: click.Parameter, incomplete: str) -> list[str]:
    """Return the bundled topics, banks and kind ids that start with `incomplete`, for shell completion."""
    names = [*BUNDLED_REGISTRY.list_topics(), *find_bundled_banks(), *BUNDLED_REGISTRY.list_kind_ids()]
    return [name for name in names if name.startswith(incomplete)]


def decode_argument(argument: str) -> str:
    """Return `argument` decoded as UTF-8, even if the locale is ASCII."""
    return argument.encode(errors="surrogateescape").decode(errors="replace")


def define_names_argument(*, required: bool) -> CommandDecorator:
    """Return the decorator for the NAMES argument, which needs at least one value if `required`."""
    return click.argument("names", nargs=-1, required=required, shell_complete=complete_names)


def create_progress_reporter(action: str) -> Callable[[int, int], None]:
    """Return a callback for a completed and a total count, which shows a bar labeled `action` on stderr.

    The bar has the time left. It appears only on a terminal, once the job has taken `PROGRESS_DELAY_SECONDS`.
    A count that follows a completed one starts another bar.
    """
    # The bar hides the cursor, so the command's context closes it if the job fails.
    open_bars, start_time = click.get_current_context().with_resource(ExitStack()), monotonic()
    advance_bar: Callable[[int], None] | None = None
    shown_count = 0

    def report_progress(completed_count: int, total_count: int) -> None:
        nonlocal advance_bar, shown_count, start_time
        is_finished = completed_count >= total_count
        is_slow = monotonic() - start_time >= PROGRESS_DELAY_SECONDS
        if not advance_bar and not is_finished and is_slow and sys.stderr.isatty():
            bar = click.progressbar(length=total_count, label=action, show_pos=True, file=sys.stderr)
            bar.start -= monotonic() - start_time  # The estimate counts the work before the bar appeared.
            advance_bar = open_bars.enter_context(bar).update
        if advance_bar:
            advance_bar(completed_count - shown_count)
            shown_count = completed_count
        if is_finished:
            open_bars.close()
            advance_bar, shown_count, start_time = None, 0, monotonic()

    return report_progress


count = click.option("--count", type=click.IntRange(min=1), help="Number of problems.  [default: 10]")
seed = click.option(
    "--seed",
    type=decode_argument,
    metavar="TEXT",
    help="Any text or number; the same seed gives the same problems. Leave it out for an exam.",
)
level = click.option("--level", type=click.IntRange(1, 3), help="1 warm-up, 2 exam, 3 hard.  [default: 2]")
style = click.option(
    "--style",
    type=click.Choice(["free", "choice", "range"], case_sensitive=False),
    help="Free response, five options, or five ranges as on MAS-I.  [default: free]",
)
wording = click.option(
    "--wording",
    type=click.Choice(["guided", "exam"], case_sensitive=False),
    help="Guided wording prints formulas that exam wording leaves to memory. Mocks use exam wording.",
)
formats = click.option(
    "--format",
    "formats",
    multiple=True,
    default=["pdf"],
    type=click.Choice(OUTPUT_FORMATS, case_sensitive=False),
    help="Repeat it for several formats.  [default: pdf]",
)
kinds = click.option(
    "--kinds", type=_EXISTING_DIRECTORY, help="A folder of your own kinds. Its Python files are run."
)
templates = click.option(
    "--templates", type=_EXISTING_DIRECTORY, help="A folder of templates that override the built-in ones."
)
syllabus = click.option(
    "--syllabus",
    type=click.Choice(["SRM", "MAS-I"], case_sensitive=False),
    metavar="SRM|MAS-I",
    help="The exam that you study for. It is remembered.  [default: SRM]",
)
force = click.option(
    "--force",
    is_flag=True,
    help="Replace the set in the directory. Its set.json is kept in instructor/earlier-answers-N.",
)


def report_files(paths: list[Path]) -> None:
    """Print `paths`, with one summary line for a directory that has too many to list."""
    large_directories = {
        directory: file_count
        for directory, file_count in Counter(path.parent for path in paths).items()
        if file_count > MAX_LISTED_FILES_PER_DIRECTORY
    }
    lines = [
        f"{path.parent} ({large_directories[path.parent]} files)"
        if path.parent in large_directories
        else str(path)
        for path in paths
    ]
    click.echo("\n".join(dict.fromkeys(lines)))
