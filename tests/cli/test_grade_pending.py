"""Parts that wait for a score, and sheets that state their set and revision."""

import json
from io import BytesIO
from pathlib import Path

import pytest
from msgspec.structs import replace
from openpyxl import load_workbook

from srmgen.export.answer_sheets import build_class_workbook
from srmgen.grading.item_analysis import analyze_grades
from srmgen.grading.reports.summary import format_class_summary
from srmgen.model.part import Part
from srmgen.tables import read_table
from tests.cli.grading_helpers import GRADES, edit_review, get_totals, grade_files, store_set
from tests.grading.samples import ARITHMETIC, GRAM_PROBLEM, build_paper, build_problem, build_set, grade_text

PROOF = build_problem("own", Part(id="proof", type="manual", exact="", points="8"))
SET_ID = "SAAAAAAAA"
EXAM = replace(build_set(build_paper("A", [ARITHMETIC[0], PROOF])), id=SET_ID)
MATRIX_EXAM = build_set(build_paper("A", [ARITHMETIC[0], GRAM_PROBLEM]))
SHUFFLED = build_set(build_paper("A", [ARITHMETIC[0], PROOF]), build_paper("B", [PROOF, ARITHMETIC[0]]))


@pytest.fixture(autouse=True)
def store_exam(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    store_set(EXAM)


@pytest.mark.parametrize(
    ("exam", "sheet", "score", "pending_labels", "error_count"),
    [
        (EXAM, "student,1,2\nAnn,7,8", 1, ["2"], 0),
        (EXAM, "student,1\nAnn,7", 1, ["2"], 0),
        (EXAM, "student,1,2 marker score\nAnn,7,", 1, ["2"], 0),
        (EXAM, "student,1,2 marker score\nAnn,7,0", 1, [], 0),
        (EXAM, "student;1;Q2 Marker Score\nAnn;7;6,5", 7.5, [], 0),
        (EXAM, "student,1,2 marker score\nAnn,7,9", 1, ["2"], 1),
        (EXAM, "student,1,2 marker score\nAnn,(check the scan),(check the scan)", 0, ["1", "2"], 0),
        (EXAM, "Timestamp,student,1\n2027-01-01,Ann,(check the scan)", 0, ["2"], 0),
        (EXAM, "Name: Ann\n1: (check the scan)\n2: 8", 0, ["2"], 0),
        (MATRIX_EXAM, "student,1,2,2 marker score\nAnn,7,,", 1, ["2"], 0),
        (MATRIX_EXAM, "student,1,2,2 marker score\nAnn,7,[4 3; 3 30],", 2, [], 0),
        (MATRIX_EXAM, "student,1,2,2 marker score\nAnn,7,[4 3; 3 30],0.5", 1.5, [], 0),
        (SHUFFLED, "student,paper,1,2,1 marker score,2 marker score\nAnn,A,,,,5", 5, [], 0),
        (SHUFFLED, "student,set,paper,1,2,1 marker score,2 marker score\nAnn,,A,,,,5", 5, ["1"], 0),
        (SHUFFLED, "student,set,paper,1,2,1 marker score,2 marker score\nAnn,,A,,,n/a,5", 5, [], 0),
    ],
)
def test_only_a_valid_marker_score_settles_a_part(tmp_path, exam, sheet, score, pending_labels, error_count):
    grades = grade_text(tmp_path, sheet, exam, "sheet.txt")
    (result,) = grades.results
    assert [part_grade.part.label for part_grade in result.pending_grades] == pending_labels
    assert (result.score, len(grades.log.errors), result.is_blank) == (score, error_count, False)


def test_the_class_workbook_takes_marker_scores_on_shuffled_papers():
    store_set(SHUFFLED)
    workbook = load_workbook(BytesIO(build_class_workbook(SHUFFLED)))
    assert list(workbook.active.values) == [
        ("student", "paper", "1", "1 marker score", "2", "2 marker score"),
        (None, "A", None, "n/a", None, None),
        (None, "B", None, None, None, "n/a"),
    ]
    for address, value in {"A2": "Ann", "C2": "7", "F2": "6", "A3": "Bo", "D3": "2.5"}.items():
        workbook.active[address] = value
    workbook.save("answers.xlsx")
    students = json.loads(grade_files({}, "answers.xlsx").stdout)["students"]
    assert [student["final_score"] for student in students] == [7, 2.5]


def test_an_empty_row_is_blank_although_a_part_is_pending(tmp_path):
    assert grade_text(tmp_path, "student,1,2 marker score\nAnn,,\n", EXAM).results[0].is_blank


def test_review_points_and_a_second_sheet_settle_pending_parts():
    grade_files({"scan.csv": f"student,id,set,1,2 marker score\nAnn,1,{SET_ID},(check the scan),\n"})
    assert [row.cells[2:4] for row in read_table(GRADES / "review.xlsx").rows] == [["1", ""], ["2", ""]]
    edit_review(3, points=0)
    (student,) = json.loads(grade_files({}).stdout)["students"]
    assert [part["pending"] for part in student["parts"]] == [True, False]
    (student,) = json.loads(grade_files({"typed.csv": "id,1\n1,7\n"}).stdout)["students"]
    assert (student["score"], student["complete"]) == (1, True)


def test_a_review_score_for_work_on_paper_does_not_apply_to_a_resit():
    grade_files({"class.csv": "student,id,1\nAnn,1,0\n"})
    edit_review(2, points=5)
    result = grade_files({"resit.csv": "student,id,1\nAnn,1,7\n"}, "--force")
    assert get_totals(result) == [("Ann", 1)] and "another attempt" in result.stderr
    edit_review(2, points=8)
    assert get_totals(grade_files({})) == [("Ann", 9)]


def store_two_revisions():
    """Store revision 1, whose key is 7, and revision 2, whose key is 12."""
    for revision, name in ((1, "exam/instructor/revision-1/set.json"), (2, "exam/instructor/set.json")):
        papers = [build_paper("A", [ARITHMETIC[revision - 1]])]
        store_set(replace(EXAM, revision=revision, papers=papers), name)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("student,1\nAnn,7\n", "--revision N"),
        ("Name: Ann\n1: 7\n", "--revision N"),
        ("student,revision,1\nAnn,1,7\n", str(Path("exam/instructor/revision-1"))),
        ("Name: Ann\nRevision: 1\n1: 7\n", str(Path("exam/instructor/revision-1"))),
    ],
)
def test_a_sheet_is_never_graded_against_another_revision(text, message):
    store_two_revisions()
    result = grade_files({"sheet.txt": text})
    assert result.exit_code == 1 and message in result.stderr and not GRADES.exists()
    assert get_totals(grade_files({}, "sheet.txt", "--revision", "1")) == [("Ann", 1)]


def test_only_the_rows_of_another_key_are_refused():
    store_two_revisions()
    store_set(replace(EXAM, id="SBBBBBBBB"), "quiz/instructor/set.json")
    rows = f"Ann,{SET_ID},2,12\nBo,{SET_ID},1,7\nCy,SBBBBBBBB,1,7\n"
    result = grade_files({"scan.csv": f"student,set,revision,1\n{rows}"})
    assert (result.exit_code, get_totals(result)) == (1, [("Ann", 1)])
    assert "row 3 was not marked: it is from revision 1" in result.stderr
    assert f"Its key is in {Path('quiz').resolve()}" in result.stderr


def test_a_column_of_teaching_groups_is_not_a_set_id():
    assert get_totals(grade_files({"class.csv": "student,Set,1\nAnn,top,7\n"})) == [("Ann", 1)]


def test_the_summary_counts_a_marker_score_as_marked_by_hand(tmp_path):
    grades = grade_text(tmp_path, "student,1 marker score,2 marker score\nAnn,1,1\n", EXAM)
    assert "Answers: 2 marked by hand." in format_class_summary(grades, analyze_grades(grades))
