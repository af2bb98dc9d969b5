from io import BytesIO

import pytest
from pypdf import PdfReader

from srmgen.catalog.registry import BUNDLED_REGISTRY
from srmgen.export.formats import DOCUMENT_FORMATS
from srmgen.export.paper_view import PaperView
from srmgen.model.problems import Layout, Paper
from srmgen.render.layouts.templates import render_file, render_layout

MARKDOWN = r"Show **all** work, and use $\alpha = 0.05$."


def render_instructions(instructions, format):
    writer, layout, paper = (
        DOCUMENT_FORMATS[format].create_writer("a"),
        Layout(instructions=instructions),
        Paper(id="A", problems=[]),
    )
    body = render_layout(
        "problems",
        writer,
        BUNDLED_REGISTRY,
        paper_view=PaperView("T", layout, paper),
        layout=layout,
        paper=paper,
    )
    content = render_file([body], writer, BUNDLED_REGISTRY, title="T", paper_size="letter")
    return PdfReader(BytesIO(content)).pages[0].extract_text() if format == "pdf" else content.decode()


@pytest.mark.parametrize(
    ("format", "expected"),
    [
        ("md", [MARKDOWN]),
        ("gfm", ["**all**", r"$`\alpha = 0.05`$"]),
        ("html", ["<strong>all</strong>", "<mi>α</mi>"]),
        ("tex", [r"\textbf{all}", r"\alpha = 0.05"]),
        ("pdf", ["Show all work", "𝛼"]),
    ],
)
def test_instructions_are_markdown_with_math(format, expected):
    output = render_instructions(MARKDOWN, format)
    assert all(fragment in output for fragment in expected)


@pytest.mark.parametrize("format", ["html", "pdf"])
@pytest.mark.parametrize(
    "instructions",
    ["Pens cost $5 and $10.", "Work out 2*3*4.", r"Use $\nosuch{x}$ **here**.", "See ![a](b.png) *now*."],
)
def test_plain_or_unconvertible_instructions_print_as_written(format, instructions):
    assert instructions in render_instructions(instructions, format)


@pytest.mark.parametrize("format", ["html", "pdf", "tex"])
def test_stored_instructions_with_control_characters_still_print(format):
    assert "Good luck." in render_instructions("Use $\beta$ and $\frac12$.\n\nGood luck.", format)
