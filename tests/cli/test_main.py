"""Help pages, shell completion and start-up imports."""

import subprocess
import sys

import pytest

from srmgen.cli import COMMANDS
from tests.cli.helpers import run_cli, run_command


@pytest.mark.parametrize("command", COMMANDS)
def test_every_help_has_an_example(command):
    assert f"srmgen {command}" in run_command(f"{command} --help").stdout.partition("Example")[2]


def test_completion_offers_kinds_and_banks():
    environment = {"_SRMGEN_COMPLETE": "bash_complete", "COMP_WORDS": "srmgen generate s", "COMP_CWORD": "2"}
    completions = run_cli(env=environment, prog_name="srmgen").stdout
    assert "srm-mock" in completions and "slr.rescale" in completions


@pytest.mark.parametrize("argument", ["--help", "list"])
def test_startup_imports_no_slow_dependency(argument):
    process = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "srmgen", argument], capture_output=True, check=True
    )
    imported = {line.split("|")[-1].strip() for line in process.stderr.decode().splitlines()}
    assert "click" in imported and not imported & {"sympy", "numpy", "matplotlib", "jinja2"}
