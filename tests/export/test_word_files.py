"""Word files, read back with python-docx."""

import io
import re
import subprocess
import zipfile

import docx
import pytest

from srmgen.catalog.registry import BUNDLED_REGISTRY, KindRegistry
from srmgen.errors import SrmgenError
from srmgen.export.directory import write_set
from srmgen.export.standalone_document import render_document
from srmgen.generation.composer import compose_set
from srmgen.model.part import Part
from srmgen.model.problems import Problem
from tests.export.sample_papers import (
    INSTRUCTOR_ONLY_STRINGS,
    build_choice_problem,
    build_free_problem,
    build_sample_set,
    extract_pdf_pages,
    read_files,
)
from tests.render.sample_notation import NOTATION


def write_document(directory, problem_set, name="student/problems.docx"):
    write_set(problem_set, directory, ["docx"])
    return docx.Document(str(directory / name))


def convert_markdown(markdown):
    return docx.Document(io.BytesIO(render_document(markdown, {}, "docx", title="T", name="a")["a.docx"]))


def list_styled_texts(document):
    return [(paragraph.style.name, paragraph.text) for paragraph in document.paragraphs]


def read_archive_text(path):
    with zipfile.ZipFile(path) as archive:
        return "".join(name + archive.read(name).decode("latin-1") for name in archive.namelist())


def list_cell_texts(table):
    return [[cell.text for cell in row.cells] for row in table.rows]


def test_a_question_uses_named_styles_and_stays_with_its_work_space(tmp_path):
    problems = [build_choice_problem(1, "A"), build_free_problem(2, stem="One.\n\nTwo.")]
    document = write_document(tmp_path, build_sample_set(problems=problems))
    texts = list_styled_texts(document)
    assert ("Title", "Midterm") in texts
    assert ("Blank Name Line", "Name: \t\u2003ID: \t\tPaper A") in texts
    assert [text.split() for style, text in texts if style == "Option Row"] == [
        ["(A)", "0", "(B)", "1", "(C)", "2", "(D)", "3", "(E)", "4"]
    ]
    assert texts[-6:] == [
        ("Problem Heading", "Problem 2\t2.5 points"),
        ("Question", "One."),
        ("Question", "Two."),
        ("Part", "(a)\t(1 point) Add."),
        ("Part", "(b)\t(1.5 points) Divide."),
        ("Work Space", ""),
    ]
    formats = [paragraph.paragraph_format for paragraph in document.paragraphs[-6:]]
    assert [entry.keep_with_next for entry in formats] == [True] * 5 + [None]
    assert formats[-1].line_spacing.cm == pytest.approx(6, abs=0.01)


def test_each_paper_of_a_class_file_has_its_own_section_and_footer(tmp_path):
    document = write_document(tmp_path, build_sample_set(["Ann", "Bo"], size="a4"))
    footers = [section.footer.paragraphs[0].text.split("\u2003")[0] for section in document.sections]
    assert footers == ["Ann\tPaper A", "Bo\tPaper B"]
    assert {section.start_type.name for section in document.sections} == {"ODD_PAGE"}
    assert {(round(s.page_width.mm), round(s.page_height.mm)) for s in document.sections} == {(210, 297)}


def test_a_student_file_has_its_figure_and_no_instructor_only_text(tmp_path):
    problem_set = build_sample_set(["Ann", "Bo"], problems=[build_free_problem(figures=True)])
    document = write_document(tmp_path, problem_set)
    assert document.element.xpath("//wp:docPr/@descr") == ["A plot", "A plot"]
    assert len(document.part.package.image_parts) == 1
    student = "".join(map(read_archive_text, tmp_path.glob("student/*.docx")))
    assert [text for text in INSTRUCTOR_ONLY_STRINGS if text in student] == []
    assert "WORKING" in read_archive_text(tmp_path / "instructor/solutions.docx")
    assert not list(tmp_path.glob("*/figures"))


def test_output_is_reproducible(tmp_path):
    for name in "ab":
        write_set(build_sample_set(["Ann", "Bo"]), tmp_path / name, ["docx"])
    assert read_files(tmp_path / "a/student") == read_files(tmp_path / "b/student")
    with zipfile.ZipFile(tmp_path / "a/student/problems.docx") as archive:
        assert {entry.date_time[0] for entry in archive.infolist()} == {1980}


def test_names_and_titles_stay_text(tmp_path):
    name, title = 'A&B <tab/> "$x$" ]]> 王小明 نور الدين', "<p>Final\x07\uffff</p>"
    document = write_document(tmp_path, build_sample_set([name], title=title))
    assert ("Name Line", f"Name: {name}\tPaper A") in list_styled_texts(document)
    assert document.paragraphs[0].text == document.core_properties.title == "<p>Final\ufffd\ufffd</p>"
    assert document.element.xpath("//w:r[w:rPr/w:rtl]/w:t/text()") == ["نور الدين"]


def test_the_class_key_starts_with_the_letter_grid(tmp_path):
    problems = [build_choice_problem(1, "C"), build_choice_problem(2, "A")]
    document = write_document(
        tmp_path, build_sample_set([None, None], problems=problems), "instructor/key.docx"
    )
    assert list_cell_texts(document.tables[0]) == [["Paper", "1", "2"], ["A", "C", "A"], ["B", "C", "A"]]


def test_the_key_has_a_row_for_each_part_and_the_rubric_of_a_proof(tmp_path):
    part = Part(id="proof", label="2", type="manual", exact="")
    proof = Problem(kind="custom", question="Prove.", method="| Step |\n|---|\n| Expand |", parts=[part])
    problem_set = build_sample_set(problems=[build_free_problem(), proof])
    table = write_document(tmp_path, problem_set, "instructor/key.docx").tables[0]
    rows = list_cell_texts(table)
    assert [row[0] for row in rows] == ["Part", "1a", "1b", "2", ""]
    assert "86421" in rows[1][2].replace(",", "")
    assert list_cell_texts(table.rows[-1].cells[1].tables[0]) == [["Step"], ["Expand"]]


def test_an_exam_table_starts_a_page(tmp_path):
    document = write_document(tmp_path, build_sample_set(all_tables=True))
    page_starts = [entry for entry in document.paragraphs if entry.paragraph_format.page_break_before]
    assert len(page_starts) == 3
    assert "12.706" in str([list_cell_texts(table) for table in document.tables])  # t(1) at 0.025


def test_markdown_becomes_native_objects_in_defined_styles():
    document = convert_markdown(NOTATION)
    assert len(document.element.xpath("//m:oMathPara")) == 6
    assert not re.search(r"\\[a-z]", "".join(document.element.xpath("//w:t/text() | //m:t/text()")))
    assert list_cell_texts(document.tables[0])[2][:3] == ["[Rural]", "10", "−113.25"]
    used_styles = document.element.xpath("//w:pStyle/@w:val | //w:rStyle/@w:val | //w:tblStyle/@w:val")
    assert set(used_styles) <= {style.style_id for style in document.styles}
    assert ("List Paragraph", "Third.") in list_styled_texts(document)
    assert document.part.numbering_part.element.xpath("//w:startOverride/@w:val") == ["3"]


def test_a_wide_table_fits_the_page():
    document = convert_markdown("\n".join("|" + cell * 16 for cell in ("a|", "-|", "12345.6|")))
    section = document.sections[0]
    text_width = section.page_width - section.left_margin - section.right_margin
    assert sum(column.width for column in document.tables[0].columns) <= text_width
    assert document.tables[0].cell(1, 0).paragraphs[0].runs[0].font.size.pt < 10


@pytest.mark.parametrize("markup", ["<section><p></section>", "<section><b>Key</b></section>", "Key"])
def test_invalid_layout_markup_is_reported(tmp_path, markup):
    (tmp_path / "layouts").mkdir()
    (tmp_path / "layouts/key.docx.j2").write_text(markup)
    registry = KindRegistry(templates_directory=tmp_path)
    with pytest.raises(SrmgenError, match=r"\.docx\.j2 layout produced invalid markup"):
        write_set(build_sample_set(), tmp_path / "set", ["docx"], library=registry)


@pytest.mark.external
def test_every_kind_converts_to_word(tmp_path):
    kinds = BUNDLED_REGISTRY.list_kind_ids()
    problem_set = compose_set(kinds, count=len(kinds), seed="print")
    document = write_document(tmp_path, problem_set, "instructor/solutions.docx")
    assert sum(style == "Solution Heading" for style, _ in list_styled_texts(document)) == len(kinds)
    assert not re.search(r"\\[a-z]", "".join(document.element.xpath("//w:t/text() | //m:t/text()")))


@pytest.mark.external
def test_libreoffice_numbers_the_pages_of_each_paper(tmp_path):
    write_set(build_sample_set(["Ann", "Bo"], all_tables=True), tmp_path, ["docx"])
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "pdf", "student/problems.docx"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    text = " ".join(extract_pdf_pages((tmp_path / "problems.pdf").read_bytes()))
    assert re.findall(r"Paper (\w) Page (\d) of (\d)", text) == [
        (paper_id, page_number, "4") for paper_id in "AB" for page_number in "1234"
    ]


def test_a_column_has_room_for_its_longest_integer_and_decimal_parts():
    [table] = convert_markdown("| x |\n|---|\n| 1234567 |\n| 0.123456 |").tables
    assert table.columns[0].width.pt > 13 * 5.54 + 10  # 13 Cambria digits at 10 points, and the cell margins
