"""Running the command line in the test process."""

from click.testing import CliRunner

from srmgen.cli import main


def run_cli(*arguments, **options):
    """Run srmgen with `arguments`, converted to strings. `options` are passed to `CliRunner.invoke`."""
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False, **options)


def run_command(line):
    """Run srmgen with the whitespace-separated arguments in `line`."""
    return run_cli(*line.split())
