"""Helpers that run the quiz through the CLI or a pseudo-terminal, and inspect its history."""

import json
import os
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import pytest
from click.testing import CliRunner

from srmgen.cli import main

BANK = """
title = "Three questions"

[[entry]]
question = "A line has intercept 3 and slope 2, so $\\\\hat{\\\\beta}_1 = 2$."
hint = "Substitute."
solution = "Use the equation."
[[entry.part]]
prompt = "Predict at 4."
answer = 11
solution = "Working for four."
[[entry.part]]
prompt = "Predict at one third."
answer = "11/3"
solution = "Working for a third."

[[entry]]
question = "Which is a link?"
options = ["Mean", "Mode", "Logit", "Range", "Rank"]
answer = "C"
solution = "The logit links."

[[entry]]
question = "Can a variance be negative?"
answer = false
"""


def write_bank():
    """Write `BANK`, whose keys are 11, 11/3, C and no, and return its file name."""
    Path("three.toml").write_text(BANK)
    return "three.toml"


def run_cli(arguments, *input_lines):
    """Run srmgen with `arguments`, piping `input_lines` to stdin."""
    text = "".join(f"{input_line}\n" for input_line in input_lines)
    return CliRunner().invoke(main, arguments.split(), input=text, catch_exceptions=False)


def read_progress():
    """Return the parsed output of `srmgen progress --json`."""
    return json.loads(run_cli("progress --json").stdout)


def get_history_file():
    """Return the path of this test's history file."""
    return Path(os.environ["SRMGEN_HOME"]) / "history.sqlite"


def execute_sql(statement):
    """Execute `statement` on the history file, and return its rows."""
    with closing(sqlite3.connect(get_history_file(), isolation_level=None)) as database:
        return database.execute(statement).fetchall()


def spawn_terminal(arguments, **variables):
    """Spawn srmgen with `arguments` on a pseudo-terminal, with the environment `variables` added."""
    if sys.platform == "win32":
        pytest.skip("Windows has no pseudo-terminals")
    import pexpect

    environment = {**os.environ, "TERM": "xterm", "NO_COLOR": "1", "PYTHONIOENCODING": "utf-8", **variables}
    child = pexpect.spawn(
        sys.executable, ["-m", "srmgen", *arguments.split()], env=environment, encoding="utf-8", timeout=30
    )
    child.delaybeforesend = None
    return child


def send_line(child, line, expected):
    """Send `line` to `child` once its editor is ready, and return the output before `expected`."""
    child.expect_exact("\x1b[?2004h")  # the line editor switches on bracketed paste as it starts
    child.send(line + "\r")
    child.expect_exact(expected)
    return child.before


def read_final_output(child):
    """Return the remaining output of `child`, and assert that it exits successfully."""
    output = child.read()
    assert child.wait() == 0, output
    assert "Traceback" not in output
    return output


def list_event_types(events):
    """Return the class of each of `events`."""
    return [type(event) for event in events]
