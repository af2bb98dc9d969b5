import re
import subprocess
import sys
from pathlib import Path

import pytest

KIND_SOURCE = """\
from srmgen.kinds import Number, Vector, matrix, number, numbers

def build_parts(x: Number, values: Vector) -> None:
    number("a", 3)
    number("a", max(abs(2 - x), 0) ** 2 / sum(value for value in sorted(values) if value))
    number("a", int(x) + round(float(x)))
    number("a", "not a number")  # rejected
    number("a", None)  # rejected
    number("a", values)  # rejected
    numbers("a", ["text"])  # rejected
    matrix("a", values)  # rejected
"""


@pytest.mark.external
def test_mypy_rejects_only_the_non_numbers(tmp_path):
    source_path = tmp_path / "custom_kind.py"
    source_path.write_text(KIND_SOURCE, encoding="utf-8")
    # An empty --config-file ignores the project's settings, as in a user's own project.
    options = ["--config-file=", "--follow-imports=silent", f"--cache-dir={tmp_path / 'cache'}"]
    result = subprocess.run(
        [sys.executable, "-m", "mypy", *options, source_path],
        cwd=Path(__file__).parents[2],
        capture_output=True,
        text=True,
    )
    error_lines = set(map(int, re.findall(r"custom_kind\.py:(\d+): error", result.stdout)))
    expected = {number for number, line in enumerate(KIND_SOURCE.splitlines(), 1) if "# rejected" in line}
    assert error_lines == expected, result.stdout + result.stderr
