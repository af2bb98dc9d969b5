import re
import subprocess

import pypdf
import pytest

from srmgen.export.directory import write_set
from tests.export.sample_papers import build_free_problem, build_sample_set, extract_pdf_pages

FORMATS = ["pdf", pytest.param("tex", marks=pytest.mark.external)]


def render_pages(directory, format, stems):
    write_set(
        build_sample_set(problems=[build_free_problem(n, s) for n, s in enumerate(stems, 1)]),
        directory,
        [format],
    )
    if format == "tex":
        command = ["pdflatex", "-interaction=nonstopmode", "problems.tex"]
        run = subprocess.run(command, cwd=directory / "student", capture_output=True, check=True)
        assert b"Overfull" not in run.stdout
    return extract_pdf_pages((directory / "student/problems.pdf").read_bytes())


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("line_count", [22, 30])
def test_a_tall_first_question_stays_under_the_title(tmp_path, format, line_count):
    first_page = render_pages(tmp_path, format, ["\n\n".join(f"Line{n}." for n in range(line_count))])[0]
    assert "Midterm" in first_page and "Divide" in first_page
    assert len(re.findall(r"Line\d+", first_page)) == line_count


@pytest.mark.parametrize("format", FORMATS)
def test_a_long_table_and_later_questions_are_not_truncated(tmp_path, format):
    table = "| Name | Loss |\n|--|--|\n" + "".join(f"| Row{n} | 5 |\n" for n in range(70))
    text = " ".join(render_pages(tmp_path, format, [table, *(f"Stem{n}." for n in range(8))]))
    assert (len(re.findall(r"Row\d+", text)), len(re.findall(r"Stem\d", text))) == (70, 8)


@pytest.mark.parametrize(
    ("text", "expected_rows"),
    [
        ("I only", ["ABCDE"]),
        ("I and III only", ["ABC", "DE"]),
        ("At least 10, but less than 20", [*"ABCDE"]),
    ],
)
def test_options_share_a_row_if_they_are_short(tmp_path, text, expected_rows):
    stem = "\n\n".join(f"**({letter})** {text}" for letter in "ABCDE")
    render_pages(tmp_path, "pdf", [stem])
    page = pypdf.PdfReader(tmp_path / "student/problems.pdf").pages[0].extract_text()
    rows = ["".join(re.findall(r"\(([A-E])\)", line)) for line in page.splitlines()]
    assert list(filter(None, rows)) == expected_rows
