"""The command line: one thin module per command, imported only when it is run."""

import gc
import io
import os
import sys
from importlib import import_module

import click

from srmgen.common import parallel
from srmgen.errors import SrmgenError, UsageError

COMMANDS = (
    "list",
    "show",
    "generate",
    "edit",
    "render",
    "scan",
    "grade",
    "learn",
    "formulas",
    "serve",
    "quiz",
    "review",
    "progress",
    "solve",
    "check",
)


class CommandUsageError(click.ClickException):
    """A `UsageError` as click reports it: exit status 2, with no usage text."""

    exit_code = 2


class LazyCommandGroup(click.Group):
    """A group that imports each command's module on first use, and reports errors without a traceback."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        """Return the command names in the order of the help page."""
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        """Import and return the command `cmd_name`, or return None if there is none."""
        return import_module(f"srmgen.cli.{cmd_name}").run_command if cmd_name in COMMANDS else None

    def invoke(self, ctx: click.Context) -> object:
        """Run the command in `ctx`, converting SrmgenError and OSError to click exceptions."""
        try:
            return super().invoke(ctx)
        except SrmgenError as error:
            exception_type = CommandUsageError if isinstance(error, UsageError) else click.ClickException
            raise exception_type(str(error)) from error
        except BrokenPipeError:
            raise
        except OSError as error:
            path_suffix = f": {error.filename}" if error.filename else ""
            raise click.ClickException(f"{error.strerror or error}{path_suffix}") from error


@click.group(cls=LazyCommandGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="srmgen")
def main() -> None:
    """Practice problems with exact keys for SOA Exam SRM and CAS Exam MAS-I.

    \b
    Examples:
      srmgen serve
      srmgen quiz
      srmgen generate polynomial --count 10 --out problem-set
    """


def run() -> None:
    """Configure the process and run the command line. This is the console script's entry point."""
    # Importing sympy makes many objects and no garbage; collecting less often saves a fifth of start-up.
    gc.set_threshold(200_000, 50, 50)
    # The matrices here are too small to offset the cost of starting BLAS threads.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    parallel.may_spawn = True
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    try:
        # On Windows, click would otherwise expand $NAME, ~ and globs in a title or seed.
        main(prog_name="srmgen", windows_expand_args=False)
    finally:
        gc.freeze()  # skips the garbage collection at exit
