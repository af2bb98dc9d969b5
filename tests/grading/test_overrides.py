"""Rows of overrides.csv that drop, award, accept or adjust."""

from fractions import Fraction

import pytest
from msgspec.structs import replace

from srmgen.model.part import Option, Part
from tests.grading.samples import (
    CHOICE_PROBLEM,
    GRAM_PROBLEM,
    build_fit_problem,
    build_paper,
    build_problem,
    build_set,
    grade_text,
)


def build_shuffled_set(*problem_lists):
    """Return a set with a paper for each of `problem_lists`, in which each kind is one slot."""
    slot_ids = {problem.kind: number for number, problem in enumerate(problem_lists[0], 1)}
    return build_set(
        *(
            build_paper(letter, [replace(problem, slot_id=slot_ids[problem.kind]) for problem in problems])
            for letter, problems in zip("ABC", problem_lists, strict=False)
        )
    )


def build_choice_problem(key, *texts):
    options = [Option(letter, text) for letter, text in zip("ABC", texts, strict=True)]
    return build_problem("pick", replace(CHOICE_PROBLEM.parts[0], exact=key, options=options))


# The fit problem has parts worth 1, 1 and 2 points, and the choice is worth 1.
SHUFFLED = build_shuffled_set(
    [build_fit_problem(10), build_choice_problem("A", "mean", "mode", "range")],
    [build_choice_problem("B", "range", "mean", "mode"), build_fit_problem(14)],
)
# Ann has 1 point, for 1a. Bo has 3, for 2b and 2c. Both chose "mode". Cy was absent.
SHEET = """student,paper,1,1a,1b,1c,2,2a,2b,2c
Ann,A,,3 2 0.5,12,99,B,,,
Bo,B,C,,,,,0 0 0,14,7
Cy,A,,,,,,,,
"""


def grade_with_rows(tmp_path, *rows, header="student,part,points,paper,accept", sheet=SHEET, exam=SHUFFLED):
    (tmp_path / "overrides.csv").write_text("\n".join([header, *rows]), encoding="utf-8")
    return grade_text(tmp_path, sheet, exam)


def format_totals(grades):
    return " ".join(f"{float(result.score):g}/{result.max_score}" for result in grades.results)


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ([], "1/5 3/5 0/5"),
        (["*,1c,drop"], "1/3 1/3 0/3"),
        (["*,2c,Drop,B"], "1/3 1/3 0/3"),
        (["*,Q1,drop"], "0/1 0/1 0/1"),
        (["*,1,drop,B"], "1/4 3/4 0/4"),
        (["*,2,full"], "2/5 4/5 0/5"),
        (["*,1,2"], "2/5 2/5 0/5"),
        (["Bo,2,full"], "1/5 4/5 0/5"),
        (["Bo,1,drop"], "1/5 3/4 0/5"),
        (["*,2,full", "Bo,1,0.5"], "2/5 3.5/5 0/5"),
        (["Bo,1,0.5", "*,2,drop"], "1/4 3/4 0/4"),
        (["*,2,,,B"], "2/5 4/5 0/5"),
        (["*,1,,B,C"], "2/5 4/5 0/5"),
        (["*,2,,,C"], "1/5 3/5 0/5"),
        (["Ann,2,,,B"], "2/5 3/5 0/5"),
        (["*,1b,,A,12"], "2/5 3/5 0/5"),
        (["*,2a,,B,0 0 0"], "1/5 4/5 0/5"),
        (["Bo,total,-2"], "1/5 1/5 0/5"),
        (["Ann,total,−2"], "0/5 3/5 0/5"),
        (["Bo,Total,-10%"], "1/5 2.5/5 0/5"),
        (["Bo,total,penalty 10%", "*,2,drop"], "1/4 2.6/4 0/4"),
        (["*,total,+3"], "4/5 6/5 0/5"),
        (["*,total,bonus 0.25 points,B"], "1/5 3.25/5 0/5"),
        (["*,total,+1", "Bo,total,-2"], "2/5 2/5 0/5"),
    ],
)
def test_rows_change_the_same_question_on_every_paper(tmp_path, rows, expected):
    grades = grade_with_rows(tmp_path, *rows)
    assert (format_totals(grades), grades.log.errors) == (expected, [])
    assert grades.results[2].is_blank


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("Bo,total,3", "'bonus 3' or 'penalty 3'"),
        ("Bo,total,-0.1", "'penalty 10%'"),
        ("Bo,total,-6", "more than the paper's 5"),
        ("Bo,total,drop", "must be like -2"),
        ("*,1b,,,12", "Give the paper"),
        ("*,1,,A,12", "needs one part"),
        ("*,2,,,Z", "not one answer"),
        ("*,1a,,A,1 2", "1a"),
        ("*,2,0.5,,B", "leave points empty"),
        ("*,1b,2", "0 to 1"),
        ("*,9,drop", "no part '9'"),
        ("*,1,drop,Z", "no paper 'Z'"),
        ("all,1,drop", "Write '*'"),
        (",1,drop", "'*'"),
    ],
)
def test_an_invalid_row_changes_nothing(tmp_path, row, message):
    grades = grade_with_rows(tmp_path, row)
    (error,) = grades.log.errors
    assert format_totals(grades) == "1/5 3/5 0/5"
    assert error.startswith("overrides.csv, row 2 was not applied") and message in error


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        (["*,1c,drop", "*,2,full,B"], "1/3 1/3 0/3"),
        (["Ann,1,full", "Ann,1b,0"], "4/5 3/5 0/5"),
        (["Bo,total,-1", "Bo,total,-1"], "1/5 2/5 0/5"),
    ],
)
def test_the_later_of_two_conflicting_rows_is_rejected(tmp_path, rows, expected):
    grades = grade_with_rows(tmp_path, *rows)
    (error,) = grades.log.errors
    assert format_totals(grades) == expected and "row 3 was not applied" in error and "row 2" in error


def test_a_class_row_works_under_the_original_header_and_notes_its_matches(tmp_path):
    grades = grade_with_rows(tmp_path, "*,,1c,drop,Misprint", header="student,id,part,points,comment")
    assert grades.log.notes == ["overrides.csv, row 2 drops 1c (Fit) on paper A, which is 2c on B."]
    assert grades.results[1].part_grades[3].comment == "Misprint"


def test_an_accepted_letter_is_refused_where_the_options_differ(tmp_path):
    exam = build_shuffled_set(
        [build_choice_problem("A", "1", "2", "3")], [build_choice_problem("A", "1", "5", "3")]
    )
    sheet = "student,paper,1\nAnn,A,B\nBo,B,B\n"
    assert format_totals(grade_with_rows(tmp_path, "*,1,,,B", sheet=sheet, exam=exam)) == "0/1 0/1"
    assert format_totals(grade_with_rows(tmp_path, "*,1,,B,B", sheet=sheet, exam=exam)) == "0/1 1/1"


def test_an_accepted_number_has_its_own_tolerance_and_follows_through(tmp_path):
    exam = build_shuffled_set([build_fit_problem(1000)])  # The key's tolerance is 5.
    sheet = "student,1a,1b,1c\nAnn,,0.667,0.333\nBo,,0.67,\nCy,,0.7,\nDi,,1000,500\n"
    grades = grade_with_rows(tmp_path, "*,1b,,,2/3", sheet=sheet, exam=exam)
    assert [result.score for result in grades.results] == [3, Fraction(1, 2), 0, 3]


@pytest.mark.parametrize(
    ("problem", "answer", "response"),
    [
        (GRAM_PROBLEM, "[4 3; 3 -1/3]", "[4 3; 3 -0.333]"),
        (build_problem("curve", Part(id="p", type="polynomial", exact="1 + t")), "2 - t^2/2", "-0.5t^2 + 2"),
        (build_problem("test", Part(id="p", type="boolean", exact="True")), "no", "False"),
        (build_problem("rate", Part(id="p", type="number", exact="1/2", unit="probability")), "25%", "1/4"),
        (build_problem("all", replace(CHOICE_PROBLEM.parts[0], type="choices", exact="A,B")), "C A", "AC"),
    ],
)
def test_any_type_of_answer_can_be_accepted(tmp_path, problem, answer, response):
    exam, sheet = build_shuffled_set([problem]), f"student,1\nAnn,{response}\n"
    assert format_totals(grade_with_rows(tmp_path, f"*,1,,,{answer}", sheet=sheet, exam=exam)) == "1/1"
