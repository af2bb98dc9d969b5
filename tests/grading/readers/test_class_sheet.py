import pytest

from srmgen.errors import SrmgenError
from tests.grading.samples import (
    CORRECT_CELLS,
    HEADER,
    ROSTER,
    SINGLE,
    VERSIONS,
    build_fit_problem,
    build_paper,
    build_set,
    get_scores,
    grade_text,
)


def test_a_form_export_is_graded_with_follow_through(tmp_path):
    grades = grade_text(
        tmp_path,
        "Quiz 1\n\nTimestamp;Your name;Q1a;1(b);1 C;Q2;3a\n"
        "9:00;Ann;(3, 2, 1/2);10;5;4 3 \\\\ 3 30;a\n;;;;;;\n9:05;Bo;;4;2;;B\n",
    )
    assert get_scores(grades)[1] == ("Bo", 2)
    rss, mse = grades.results[1].part_grades[1:3]
    assert (rss.verdict.mistake, mse.verdict.follow_through) == ("unsquared", True)
    assert (grades.log.errors, grades.log.notes) == ([], ["Columns not used: Timestamp."])


def test_each_shuffled_paper_uses_only_its_columns(tmp_path):
    sheet = (
        "student,paper,1,1a,1b,1c,2,2a,2b,2c,3\nAnn,A,,,10,5,,,,,A\nBo,version b,A,,,,,,14,7,\n,A,,,,,,,,,\n"
    )
    grades = grade_text(tmp_path, sheet, VERSIONS)
    assert get_scores(grades) == [("Ann", 4), ("Bo", 4)]
    assert grades.log.errors == grades.log.notes == []


@pytest.mark.parametrize(
    ("row", "expected_error"),
    [
        ("Cy,Z,,10,,,\n", "row 2, column B (paper): there is no paper 'Z'"),
        ("Cy,,,10,,,\n", "row 2, column B (paper): no paper is given"),
        ("Cy,A,(3, 2, 1/2),10,5,,A\n", "row 2 was not marked: it has 9 cells"),
    ],
)
def test_an_invalid_row_is_reported_and_other_rows_are_graded(tmp_path, row, expected_error):
    grades = grade_text(tmp_path, f"student,paper,1a,1b,1c,2,3\n{row}Ann,A,{CORRECT_CELLS}", VERSIONS)
    assert get_scores(grades) == [("Ann", 6)]
    assert [error[: len(expected_error)] for error in grades.log.errors] == [expected_error]


def test_a_duplicate_student_is_reported_and_both_rows_are_graded(tmp_path):
    grades = grade_text(tmp_path, f"{HEADER}Ann,{CORRECT_CELLS}ann ,,10,,,\n")
    assert get_scores(grades) == [("Ann", 6), ("ann", 1)]
    assert grades.log.errors[0].startswith("row 2, row 3: Ann is repeated")
    assert not grade_text(tmp_path, f"id,{HEADER}1,Ann,{CORRECT_CELLS}2,Ann,{CORRECT_CELLS}").log.errors


def test_missing_columns_conflicting_responses_and_missing_names_are_reported(tmp_path):
    grades = grade_text(tmp_path, "student,1a,1b,1b,2,3\nAnn,,10,11,,\n,,10,,,\n")
    assert grades.log.errors == [
        "row 2, column D (1b): column C has a different answer.",
        "row 3, column A (student): these answers have no name.",
        "row 1: no column for 1c, so nobody has marks there.",
    ]
    assert get_scores(grades) == [("Ann", 0), ("No name (row 3)", 1)]


@pytest.mark.parametrize("date", ["2026-03-05", "5-Mar", "3/5/2026"])
def test_a_fraction_converted_to_a_date_is_reported(tmp_path, date):
    grades = grade_text(tmp_path, f"{HEADER}Ann,,{date},,,\n")
    assert grades.results[0].grades_to_review[0].verdict.status == "unreadable"
    assert grades.log.notes[0].startswith("row 2, column C (1b)") and "3/5" in grades.log.notes[0]


@pytest.mark.parametrize("identity_cells", ["Ana Peña,007,", '"PENA, Ana",,', ",7,", "007,,", ",,A"])
def test_a_roster_finds_the_student_and_the_paper(tmp_path, identity_cells):
    grades = grade_text(tmp_path, f"student,id,paper,1a,1b,1c,2,3\n{identity_cells},{CORRECT_CELLS}", ROSTER)
    assert get_scores(grades) == [("Ana Peña", 6)]
    assert grades.results[0].submission.student.id == "007"
    assert grades.log.notes == ["On the roster, but not marked: Bo Li (012)."]


@pytest.mark.parametrize(
    ("text", "problem_set", "message"),
    [
        (f"id,{HEADER}012,Ana Peña,{CORRECT_CELLS}", ROSTER, "the id 012 belongs to Bo Li"),
        (f"paper,{HEADER}B,Ana Peña,{CORRECT_CELLS}", ROSTER, "was given paper A, not B"),
        (f"{HEADER}Cy,{CORRECT_CELLS}", ROSTER, "Cy is not on the roster"),
        (f"{HEADER}Cy,{CORRECT_CELLS}", VERSIONS, "no column is headed 'paper'"),
        ("who,1a\nCy,3\n", SINGLE, "needs a header row with 'student'"),
        (HEADER, SINGLE, "no student"),
    ],
)
def test_an_unidentifiable_student_or_paper_is_an_error(tmp_path, text, problem_set, message):
    with pytest.raises(SrmgenError, match=message):
        grade_text(tmp_path, text, problem_set)


def test_a_row_with_missing_cells_is_reported(tmp_path):
    grades = grade_text(tmp_path, f"```csv\n{HEADER}Ann,,10,,,\nBo,10,5\n```\n")
    assert grades.log.notes == ["row 4 has fewer cells than the header. Check that they line up."]
    assert grades.log.errors == []


def test_accounting_brackets_are_reviewed_and_a_total_row_is_skipped(tmp_path):
    problem_set = build_set(build_paper("A", [build_fit_problem(-10)]))
    grades = grade_text(tmp_path, "student,1a,1b,1c\nAnn,,(10.00),\nTotal,,10,\n", problem_set)
    assert get_scores(grades) == [("Ann", 0)]
    assert [part_grade.part.label for part_grade in grades.results[0].grades_to_review] == ["1b"]
    assert grades.log.notes == ["row 3 (Total) is not a student, so it was skipped."]


def test_follow_through_uses_the_same_students_responses(tmp_path):
    grades = grade_text(tmp_path, f"{HEADER}Ann,,4,2,,\nBo,,10,2,,\nCy,,4,2,,\n")
    assert get_scores(grades) == [("Ann", 2), ("Bo", 1), ("Cy", 2)]
