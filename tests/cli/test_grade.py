import json

import pytest
from openpyxl import load_workbook

from srmgen.common.atomic_files import write_atomically
from srmgen.storage.set_file import serialize_set
from srmgen.tables import read_table
from tests.cli.helpers import run_cli
from tests.export.sample_papers import read_files
from tests.grading.samples import CORRECT_CELLS, HEADER, SINGLE

CLASS_SHEET = f"id,{HEADER}007,Ann,{CORRECT_CELLS}012,Bo,,4,<b>two</b>,,A\n"


@pytest.fixture
def run_grade(tmp_path):
    write_atomically(tmp_path / "instructor" / "set.json", serialize_set(SINGLE))

    def run_grade(text, *options, name="class.csv"):
        write_atomically(tmp_path / name, text)
        return run_cli("grade", str(tmp_path), str(tmp_path / name), *options)

    return run_grade


@pytest.fixture
def output_directory(tmp_path):
    return tmp_path / "instructor" / "grades"


def read_text(path):
    return path.read_text(encoding="utf-8")


def test_a_text_sheet_prints_scores_and_writes_no_files(run_grade, output_directory):
    result = run_grade("1b: 4\n1c: 2\n", name="answers.txt")
    assert result.exit_code == 0
    for expected_text in ("Square the residuals first.", "Answer: 10", "follow-through", "2 out of 6 (33%)"):
        assert expected_text in result.stdout
    assert not output_directory.exists()


def test_a_class_gets_a_gradebook_pages_a_review_list_and_a_report(run_grade, output_directory):
    result = run_grade(CLASS_SHEET)
    assert result.exit_code == 0
    assert "row 3, column E: Bo, 1c, unreadable" in result.stdout
    for name in ("gradebook.csv", "gradebook.xlsx"):
        rows = [row.cells[:6] for row in read_table(output_directory / name).rows]
        assert rows == [["Ann", "007", "A", "6", "6", "100"], ["Bo", "012", "A", "1", "6", "16.7"]]
    assert [row.cells[:3] for row in read_table(output_directory / "review.xlsx").rows] == [
        ["Bo", "012", "1c"]
    ]
    page = read_text(output_directory / "feedback" / "a-bo-012.html")
    for expected_text in (
        "&lt;b&gt;two&lt;/b&gt;",
        "Square the residuals first.",
        "The working for fit.",
        "1 out of 6",
    ):
        assert expected_text in page
    head, _, body = page.partition("<body")
    assert "<b>two" not in body and "Ann" not in body and "font/woff2" in head
    assert "1b: Fit</strong>: 1 student. Square the residuals first." in read_text(
        output_directory / "report.html"
    )


def test_stdout_is_only_json_when_a_row_is_invalid(run_grade):
    result = run_grade(f"{CLASS_SHEET}9,Cy,(3, 2, 1/2),10,5,,A\n", "--json")
    ann, bo = json.loads(result.stdout)["students"]
    assert (result.exit_code, ann["score"], ann["out_of"]) == (1, 6, 6)
    assert {"label": "1b", "typed": "4", "status": "incorrect", "mistake": "unsquared"}.items() <= bo[
        "parts"
    ][1].items()
    assert "row 4 was not marked" in result.stderr


def test_student_names_are_escaped_in_cells_pages_and_paths(run_grade, output_directory):
    names = ["=A1", "../../up", "李", "王", "<i>x</i>", "a b", "a-b", "Ann\x1b[2J"]
    result = run_grade(HEADER + "".join(f"{name},{CORRECT_CELLS}" for name in names))
    assert result.exit_code == 0 and "\x1b" not in result.stdout
    cell = load_workbook(output_directory / "gradebook.xlsx").active["A2"]
    assert (cell.value, cell.data_type) == ("=A1", "s")
    rows = read_table(output_directory / "gradebook.csv").rows
    assert rows[0].cells[0] == "'=A1"
    pages = {output_directory / row.cells[-1] for row in rows}
    assert pages == set((output_directory / "feedback").iterdir()) and len(pages) == len(names)
    assert not any("<i>x" in read_text(page) for page in pages)


def test_an_override_survives_grading_again(run_grade, output_directory):
    run_grade(CLASS_SHEET)
    overrides_text = 'student;id;part;points;comment\r\nbo;12;Q1(c);1,5;"Right, in words"\r\n'
    write_atomically(output_directory / "overrides.csv", overrides_text)
    for _ in range(2):
        bo = json.loads(run_grade(CLASS_SHEET, "--json").stdout)["students"][1]
        assert (bo["score"], bo["parts"][2]["review"]) == (2.5, False)
    assert (output_directory / "overrides.csv").read_bytes() == overrides_text.encode()
    assert "Right, in words" in read_text(output_directory / "feedback" / "a-bo-012.html")


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("Cy,1c,1", "'Cy' is not among"),
        ("Bo,9,1", "no part '9'"),
        ("Bo,1c,3", "0 to 2"),
        ("Bo,1c,", "0 to 2"),
    ],
)
def test_an_invalid_override_is_reported(run_grade, output_directory, row, message):
    write_atomically(output_directory / "overrides.csv", f"student,part,points\n{row}\n")
    result = run_grade(CLASS_SHEET)
    assert result.exit_code == 1
    assert "overrides.csv, row 2" in result.stderr and message in result.stderr


def test_grading_again_keeps_edits_and_drops_stale_pages(run_grade, output_directory):
    run_grade(CLASS_SHEET)
    write_atomically(output_directory / "gradebook.csv", "my edits")
    write_atomically(output_directory / "feedback" / "mine.html", "my page")
    run_grade(f"id,{HEADER}007,Ann,{CORRECT_CELLS}")
    assert [(path.name, read_text(path)) for path in output_directory.glob("*kept*")] == [
        ("gradebook.kept-1.csv", "my edits")
    ]
    assert {path.name for path in (output_directory / "feedback").iterdir()} == {
        "a-ann-007.html",
        "mine.html",
    }


def test_the_input_is_never_replaced(run_grade, tmp_path):
    result = run_grade(CLASS_SHEET, "--out", str(tmp_path), name="gradebook.csv")
    assert result.exit_code == 2
    assert read_text(tmp_path / "gradebook.csv") == CLASS_SHEET


def test_a_full_disk_leaves_the_previous_results_unchanged(run_grade, output_directory, monkeypatch):
    def raise_disk_full(*_):
        raise OSError(28, "No space left on device")

    run_grade(CLASS_SHEET)
    before = read_files(output_directory)
    monkeypatch.setattr("srmgen.grading.reports.result_files.render_report_page", raise_disk_full)
    result = run_grade(CLASS_SHEET.replace("<b>two</b>", "2"))
    assert result.exit_code == 1 and "No space left" in result.stderr
    assert read_files(output_directory) == before


def test_a_large_class_keeps_its_order_and_scores(run_grade):
    rows = "".join(f"S{n}," + (CORRECT_CELLS if n % 3 else ",,,,A\n") for n in range(300))
    students = json.loads(run_grade(HEADER + rows, "--json", "--no-feedback").stdout)["students"]
    assert [student["score"] for student in students] == [1, 6, 6] * 100


def test_brackets_that_may_be_a_minus_sign_are_listed_for_review(run_grade):
    (ann,) = json.loads(run_grade(f"{HEADER}Ann,,(10),,,\n", "--json").stdout)["students"]
    assert ann["parts"][1]["review"]


def test_a_custom_boolean_question_accepts_the_verb_of_its_stem(tmp_path):
    bank = tmp_path / "bank.toml"
    bank.write_text('title = "T"\n[[entry]]\nquestion = "Do you reject the null hypothesis?"\nanswer = false')
    (tmp_path / "c.csv").write_text("student,1\nAnn,Fail to reject H0\nBo,reject\n")
    run_cli("generate", str(bank), "--format", "md", "--out", str(tmp_path))
    result = run_cli("grade", str(tmp_path), str(tmp_path / "c.csv"), "--json")
    assert [student["score"] for student in json.loads(result.stdout)["students"]] == [1, 0]
