"""Scores entered in review.xlsx, and feedback pages across runs."""

import json
from pathlib import Path

import pytest

from srmgen import write_set
from tests.cli.grading_helpers import GRADES, edit_review
from tests.cli.helpers import run_cli
from tests.export.sample_papers import build_sample_set, read_files

# Part 1a is worth 1 point and 1b is worth 3/2. Ann's 1b is unreadable, and Bo's is imprecise.
SHEET = "student,id,1a,1b\nAnn,007,86421,two in three\nBo,012,86421,0.67\n"


@pytest.fixture(autouse=True)
def grade_once(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_set(build_sample_set(), "exam", ["md"])
    assert get_scores(grade_sheet()) == [1, 1.75]


def grade_sheet(sheet=SHEET, *options):
    Path("class.csv").write_text(sheet)
    return run_cli("grade", "exam", "class.csv", "--json", *options)


def get_scores(result):
    return [student["score"] for student in json.loads(result.stdout)["students"]]


@pytest.mark.parametrize(("points", "score"), [(1.5, 2.5), ("0,5", 1.5), ("3/4", 1.75), (None, 1)])
def test_a_manual_score_applies_on_every_later_run(points, score):
    edit_review(2, points=points)
    for _ in range(3):
        result = grade_sheet()
        assert (result.exit_code, get_scores(result)) == (0, [score, 1.75])


def test_a_manual_score_can_be_changed_and_its_comment_is_displayed():
    edit_review(3, points=0, comment="Too few digits")
    assert get_scores(grade_sheet()) == [1, 1]
    assert "Too few digits" in (GRADES / "feedback/a-bo-012.html").read_text(encoding="utf-8")
    edit_review(3, points=1)
    assert get_scores(grade_sheet()) == [1, 2]


def test_a_manual_score_is_independent_of_row_order():
    edit_review(2, points=1.5)
    header, ann, bo = SHEET.splitlines()
    assert get_scores(grade_sheet(f"{header}\n{bo}\n{ann}\n")) == [1.75, 2.5]


def test_an_unedited_row_does_not_override_a_corrected_response():
    edit_review(3, points=1.5)
    assert get_scores(grade_sheet(SHEET.replace("two in three", "2/3"))) == [2.5, 2.5]


def test_a_manual_score_for_a_changed_response_is_preserved_but_not_applied():
    edit_review(2, points=1.5)
    grade_sheet()
    edited_review = (GRADES / "review.xlsx").read_bytes()
    result = grade_sheet(SHEET.replace("two in three", "5"))
    assert get_scores(result) == [1, 1.75] and "has changed" in result.stderr
    assert edited_review in read_files(GRADES).values()


@pytest.mark.parametrize("points", [2, -1, "full"])
def test_an_invalid_manual_score_is_an_error(points):
    edit_review(2, points=points)
    result = grade_sheet()
    assert (result.exit_code, get_scores(result)) == (1, [1, 1.75])
    assert "review.xlsx, row 2" in result.stderr and "0 to 1.5" in result.stderr


def test_a_disagreement_with_overrides_is_an_error():
    edit_review(2, points=1.5)
    (GRADES / "overrides.csv").write_text("student,part,points\nAnn,1b,1\n")
    result = grade_sheet()
    assert (result.exit_code, get_scores(result)) == (1, [2, 1.75]) and "overrides.csv" in result.stderr


def test_no_feedback_leaves_the_pages_and_a_later_run_updates_them():
    pages = read_files(GRADES / "feedback")
    corrected = SHEET.replace("two in three", "2/3")
    assert "earlier run" in grade_sheet(corrected, "--no-feedback").stderr
    assert read_files(GRADES / "feedback") == pages and len(pages) == 2
    grade_sheet(corrected)
    updated = read_files(GRADES / "feedback")
    assert updated.keys() == pages.keys() and b"2.5 out of 2.5" in updated["a-ann-007.html"]


def test_a_manual_score_is_pending_while_its_student_is_not_in_the_sheet():
    edit_review(2, points=1.5)
    header, _, bo = SHEET.splitlines()
    for _ in range(2):
        assert "Ann is not among the students" in grade_sheet(f"{header}\n{bo}\n").stderr
    assert get_scores(grade_sheet()) == [2.5, 1.75]


def test_a_manual_score_applies_after_a_name_correction():
    edit_review(2, points=1.5)
    assert get_scores(grade_sheet(SHEET.replace("Ann", "Anna"))) == [2.5, 1.75]


@pytest.mark.parametrize(("points", "scores"), [("full", [2.5, 2.5]), ("drop", [1, 1])])
def test_a_manual_score_returns_when_the_class_row_over_it_is_deleted(points, scores):
    edit_review(2, points=0.5)
    (GRADES / "overrides.csv").write_text(f"student,part,points\n*,1b,{points}\n")
    result = grade_sheet()
    assert (result.exit_code, get_scores(result)) == (0, scores) and "1 mark given by hand" in result.stderr
    (GRADES / "overrides.csv").unlink()
    assert get_scores(grade_sheet()) == [1.5, 1.75]
