"""Helpers that run `srmgen grade` on a set named "exam" in the working directory."""

import json
from pathlib import Path

from openpyxl import load_workbook

from srmgen.common.atomic_files import write_atomically
from srmgen.storage.set_file import SET_FILE, serialize_set
from tests.cli.helpers import run_cli

GRADES = Path("exam/instructor/grades")


def store_set(problem_set, name=f"exam/{SET_FILE}"):
    """Write `problem_set` to the file `name`."""
    write_atomically(Path(name), serialize_set(problem_set))


def grade_files(texts, *options):
    """Write the files in `texts`, by name, and grade them together with `options`."""
    for name, text in texts.items():
        write_atomically(Path(name), text)
    return run_cli("grade", "exam", *texts, "--json", "--no-feedback", *options)


def get_totals(result):
    """Return the name and score of each student in the JSON output of `result`."""
    return [(student["student"], student["score"]) for student in json.loads(result.stdout)["students"]]


def edit_review(row_number, **cells):
    """Set `cells`, by heading, in row `row_number` of review.xlsx."""
    workbook = load_workbook(GRADES / "review.xlsx")
    headings = [cell.value for cell in workbook.active[1]]
    for heading, value in cells.items():
        workbook.active.cell(row_number, headings.index(heading) + 1).value = value
    workbook.save(GRADES / "review.xlsx")
