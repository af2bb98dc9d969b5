import subprocess

import pypdfium2
import pytest

from srmgen.errors import SrmgenError, UsageError
from srmgen.export.standalone_document import render_document
from tests.export.sample_papers import extract_pdf_pages
from tests.render.sample_notation import NOTATION

MARGIN = 2.5 / 2.54 * 72


def render_pdf(markdown):
    return render_document(markdown, {}, "pdf", title="T", name="d")["d.pdf"]


def iterate_characters(content):
    """Yield each printed character with its bounding box: left, bottom, right, top."""
    for page in pypdfium2.PdfDocument(content):
        text = page.get_textpage()
        for index in range(text.count_chars()):
            if (character := text.get_text_range(index, 1)).strip():
                yield character, text.get_charbox(index)


def is_within_margins(content):
    return all(box[0] > MARGIN - 2 and box[2] < 612 - MARGIN + 2 for _, box in iterate_characters(content))


def test_all_notation_is_typeset_within_the_margins():
    content = render_pdf(NOTATION)
    assert "An insurer’s “severity” model costs $5 or $6, 16,000.5 in all" in extract_pdf_pages(content)[0]
    assert is_within_margins(content)


@pytest.mark.parametrize(
    "markdown",
    [
        "|" + " 123456.789 |" * 14 + "\n|" + "---|" * 14,
        "```\n" + "wide " * 40 + "\n```",
        "**(a)** Indented.\n\n$$\n" + "123 + " * 40 + "1\n$$",
    ],
)
def test_overwide_content_is_scaled_down(markdown):
    assert is_within_margins(render_pdf(markdown))


def test_decimal_points_are_aligned():
    content = render_pdf("| Cost |\n|---|\n| $6.5$ |\n| $-113.25$ |\n| $12{,}000.125$ |")
    points = [box[0] for character, box in iterate_characters(content) if character == "."]
    assert len(points) == 3
    assert max(points) - min(points) < 0.1


def test_typst_code_in_a_question_is_escaped():
    source = '#panic("x") @label <tag> // not a comment ] = 1'
    assert source.replace('"x"', "“x”") in extract_pdf_pages(render_pdf(source))[0]


def test_a_character_without_a_font_is_rejected():
    for markdown in ("a \U00033470 b", "$\\text{\U00033470}$"):
        with pytest.raises(SrmgenError, match=r"U\+33470"):
            render_pdf(markdown)


def test_latex_rejects_non_math_commands():
    with pytest.raises(SrmgenError, match="input"):
        render_document(r"$\input{notes}$", {}, "tex", title="T", name="d")


def test_an_unknown_format_or_figure_is_named():
    with pytest.raises(UsageError, match="'pdf'"):
        render_document("x", {}, "pfd", title="T", name="d")
    with pytest.raises(SrmgenError, match="absent"):
        render_pdf("![x](figure:absent)")


@pytest.mark.external
def test_pdflatex_compiles_all_notation_and_any_script(tmp_path):
    latin = " ".join(chr(code) for code in range(0xA1, 0x180) if code != 0xAD)
    title = r"R&D 5% a_b #1 $ ~ ^ \ { } Иван Ωμέγα"
    for name, content in render_document(f"{NOTATION}\n{latin}", {}, "tex", title=title, name="d").items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(content)
    run = subprocess.run(["pdflatex", "-interaction=nonstopmode", "d.tex"], cwd=tmp_path, capture_output=True)
    assert run.returncode == 0, run.stdout[-2000:]
    assert b"Overfull" not in run.stdout
    first_page = extract_pdf_pages((tmp_path / "d.pdf").read_bytes())[0]
    assert "Иван" in first_page
    assert "R&D 5% a_b #1 $" in first_page
