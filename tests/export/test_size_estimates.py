"""The estimates that let a layout skip a measurement are compared with Typst's own measurement."""

import json
import re

import pytest
import typst

from srmgen.catalog.registry import BUNDLED_REGISTRY
from srmgen.export.question_height import estimate_question_height
from srmgen.figures import Figure, Panel, line
from srmgen.render.layouts.templates import render_layout
from srmgen.render.writers.typst import TypstWriter

SENTENCE = "The insurer models each claim. "
PANEL = Panel([line([0, 1], [0, index], name=f"Series {index} " * 4, style=index) for index in range(5)])
FIGURES = {"one": Figure([PANEL]), "four": Figure([PANEL] * 4), "seven": Figure([PANEL] * 7)}


def format_table(rows):
    header, *body = ("| " + " | ".join(row) + " |" for row in rows)
    return "\n".join([header, "|--" * len(rows[0]) + "|", *body])


def measure(expression, writer):
    body = f"#context [#metadata({expression}) <size>]"
    source = render_layout("file", writer, BUNDLED_REGISTRY, bodies=[body], title="", paper_size="a4")
    fonts = typst.Fonts(include_system_fonts=False)
    compiler = typst.Compiler({"main.typ": source.encode(), **writer.files}, font_paths=fonts)
    return json.loads(compiler.query("<size>", field="value", one=True))


@pytest.mark.parametrize(
    "markdown",
    [
        "A.\n\n" * 30,
        SENTENCE.upper() * 60,
        "# Heading\n\n" * 10,
        "> Quotation\n\n" * 10,
        "- Item\n" * 30,
        "$$\\frac{\\frac{a}{b}}{\\frac{c}{d}} \\sum_{i=1}^n x$$\n\n" * 10,
        "$$\\begin{bmatrix}" + "\\dfrac{1}{2} \\\\ " * 12 + "1\\end{bmatrix}$$",
        format_table([["1", "2"]] * 30),
        format_table([[SENTENCE * 2] * 6] * 6),
        format_table([[SENTENCE * 3 if row == column else "" for column in range(6)] for row in range(6)]),
        *(f"![Plot](figure:{name})" for name in FIGURES),
    ],
    ids=lambda markdown: re.sub(r"\W", "", markdown)[:16],
)
def test_a_question_is_no_higher_than_its_estimate(markdown):
    writer = TypstWriter("question")
    body = f"#problem-heading[Problem 1][1 point]\n\n{writer.render_markdown(markdown, FIGURES)}"
    height_cm = measure(f"measure(block(width: 16cm)[{body}]).height.cm()", writer)
    assert 5 < height_cm <= estimate_question_height(markdown, FIGURES)


@pytest.mark.parametrize(
    "cell", ["WWMM@%", "**mmww bold**", "handbound", "`illicit code`", "$WM + x^2$", "-1,234.5", "$-12.5$"]
)
@pytest.mark.parametrize("row_count", [2, 3])
def test_a_table_is_no_wider_than_its_estimate(cell, row_count):
    writer = TypstWriter("table")
    markup = writer.render_markdown(format_table([[cell] * 4] * row_count))
    estimate, matrix = re.fullmatch(r"#matrix-table\(max-width: (.+?)em, (.*)\)", markup, re.DOTALL).groups()
    assert 10 < measure(f"measure({matrix}).width / 1em.to-absolute()", writer) <= float(estimate)
