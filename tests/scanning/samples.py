"""Small sets, and filled-in page images of their bubble sheets."""

import csv
from functools import cache

import numpy as np

from srmgen.export.bubble_sheets.geometry import lay_out_paper
from srmgen.export.bubble_sheets.grid_width import choose_grid_width
from srmgen.export.bubble_sheets.printing import build_bubble_sheets
from srmgen.model.part import AnswerType, Option, Part
from srmgen.model.problems import Layout, Paper, Problem, ProblemSet
from srmgen.storage.set_file import SET_FILE, deserialize_set, serialize_set
from tools.sheet_simulator import Pen, SimulatedSheet, render_page

DPI = 120
OPTIONS = [Option(letter, letter) for letter in "ABCDE"]
# The type, key and points of the parts 1 to 6.
PARTS = [
    ("choice", "B", "1"),
    ("choices", "A,C", "1"),
    ("boolean", "True", "1"),
    ("number", "-25/2", "1"),
    ("interval", ["1", "5/2"], "1"),
    ("vector", ["1", "2"], "8"),
]
ROSTER = [("Ana Peña", "007"), ("=Bo <b>", "12"), ("Cy Diaz", "13")]


def build_set(parts=PARTS, students=(), size="letter", id_format="", **fields):
    problems = [
        Problem(
            kind="own",
            question="Answer.",
            parts=[
                Part(
                    id="part",
                    label=str(number),
                    type=AnswerType(answer_type),
                    exact=exact,
                    points=points,
                    options=OPTIONS if answer_type.startswith("choice") else [],
                )
            ],
        )
        for number, (answer_type, exact, points) in enumerate(parts, 1)
    ]
    papers = [
        Paper(id=paper_id, student=name, student_id=student_id, problems=problems)
        for paper_id, (name, student_id) in zip("ABC", students or [(None, None)], strict=False)
    ]
    fields = {"id": "SAAAAAAAA", "title": "Midterm", "seed": "SEEDWORD", **fields}
    return ProblemSet(papers=papers, layout=Layout(size=size, id_format=id_format), **fields)


def save_set(problem_set, directory):
    (directory / SET_FILE).parent.mkdir(parents=True, exist_ok=True)
    (directory / SET_FILE).write_bytes(serialize_set(problem_set))
    return directory


@cache
def _render_blank(set_content, page_index):
    return render_page(build_bubble_sheets(deserialize_set(set_content)), page_index, DPI)


def fill_sheet(problem_set, entries, page_index=0, pen=None):
    """Return the page at `page_index` of the set's PDF, with `entries` by field name."""
    grid_width = choose_grid_width(problem_set)
    id_format = problem_set.layout.id_format
    layouts = [page for paper in problem_set.papers for page in lay_out_paper(paper, grid_width, id_format)]
    blank = _render_blank(serialize_set(problem_set), page_index)
    sheet = SimulatedSheet(blank, DPI, layouts[page_index], pen or Pen(), np.random.default_rng(0))
    for name, text in entries.items():
        sheet.enter(name, text)
    return sheet


def read_rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def write_rows(path, rows, delimiter=","):
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), delimiter=delimiter)
        writer.writeheader()
        writer.writerows(rows)
