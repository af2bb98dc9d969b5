"""Responses as forms and learning management systems export them."""

import pytest
from msgspec.structs import replace

from srmgen.errors import SrmgenError
from srmgen.model.part import Option, Part
from tests.grading.samples import (
    ARITHMETIC,
    SINGLE,
    build_paper,
    build_problem,
    build_question,
    build_set,
    get_scores,
    grade_file,
    grade_text,
)

ONE_PAPER = build_set(build_paper("A", ARITHMETIC))
SHUFFLED = build_set(build_paper("A", ARITHMETIC), build_paper("B", ARITHMETIC[::-1]))
ROSTER = build_set(
    build_paper("A", ARITHMETIC, "Pupil One", "1", email="p1@example.org"),
    build_paper("B", ARITHMETIC, "Pupil Two", "2", email="p2@example.org"),
)
EXPECTED_SCORES = [("Pupil Two", 0), ("Pupil One", 2)]
EXPORTS = {
    "microsoft_anonymous": """ID,Start time,Completion time,Email,Name,Your name,Student ID,1,2
1,1/5/27 10:00,1/5/27 10:05,anonymous,,Pupil Two,2,0,0
2,1/5/27 10:00,1/5/27 10:05,anonymous,,Pupil One,1,7,12
""",
    "microsoft_quiz": """Id,Start time,Completion time,Email,Name,Total points,Quiz feedback,\
What is 3 + 4?,Points - What is 3 + 4?,Feedback - What is 3 + 4?,\
What is 3 times 4?,Points - What is 3 times 4?,Feedback - What is 3 times 4?
1,1/5/27 10:00,1/5/27 10:05,p2@example.org,Pupil Two,19,,0,7,,0,12,
14,1/5/27 10:00,1/5/27 10:05,p1@example.org,Pupil One,2,,7,1,Good,12,1,
""",
    "microsoft_localized": """ID,Startzeit,Fertigstellungszeit,E-Mail,Name,Name2,1,Punkte – 1,2
2,05.01.27 10:00,05.01.27 10:05,anonymous,,Pupil Two,0,7,0
5,05.01.27 10:00,05.01.27 10:05,anonymous,,Pupil One,7,1,12
""",
    "google_quiz": """Timestamp,Username,Total score,What is your full name?,What is your full name? [Score],\
What is 3 times 4?,What is 3 times 4? [Score],What is 3 times 4? [Feedback],1,1 [Score],1 [Feedback]
2027/03/12 10:15:02 AM EST,p2@example.org,0.00 / 2,Pupil Two,-- / 0,0,0.00 / 1,,0,0.00 / 1,
2027/03/12 10:16:02 AM EST,p1@example.org,2.00 / 2,Pupil One,-- / 0,12,1.00 / 1,,7,1.00 / 1,Good
""",
    "canvas_analysis": """name,id,sis_id,section,section_id,submitted,attempt,"7001: What is
3 + 4?",1.0,7002: What is 3 times 4?,2,n correct,n incorrect,score
Pupil Two,501,2,S,9,2027-01-05 10:00:00 UTC,1,0,0.0,,0,0,2,0
Pupil One,502,1,S,9,2027-01-05 10:00:00 UTC,1,7.0000,1.0,12,2,2,0,3
Test Student,599,,S,9,2027-01-05 10:00:00 UTC,1,7,1.0,12,2,2,0,3
""",
    "moodle": """Last name,First name,Email address,Status,Grade/2.00,Response 1,Response 2
Two,Pupil,p2@example.org,Finished,0.00,-,0
One,Pupil,p1@example.org,Finished,2.00,7,12
Overall average,,,,1.00,,
""",
    "moodle_reordered": """Last name,First name,Question 1,Response 1,Right answer 1,\
Question 2,Response 2,Right answer 2
Two,Pupil,What is 3 + 4?,-,7,Enter your answer to problem 2.,0,12
One,Pupil,What is 3 times 4?,12,12,What is 3 + 4?,7,7
""",
    "brightspace": """Org Defined ID,Username,FirstName,LastName,Attempt #,Section #,Q #,Q Type,Q Text,\
Answer,Answer Match,Score,Out Of
2,p2,Pupil,Two,1,,1,MC,What is 3 + 4?,7,UnChecked,0,1
2,p2,Pupil,Two,1,,1,MC,What is 3 + 4?,8,Checked,0,1
2,p2,Pupil,Two,1,,2,SA,What is 3 times 4?,12,13,0,1
1,p1,Pupil,One,1,,1,SA,What is 3 times 4?,12,12,1,1
1,p1,Pupil,One,1,,2,MC,What is 3 + 4?,7,Checked,1,1
1,p1,Pupil,One,1,,2,MC,What is 3 + 4?,8,UnChecked,1,1
""",
    "points_columns": """Student #,Name,Q1 (2 points),Q1 (points),2: Find the score,2 - Score
2,Pupil Two,0,7,0,12
1,Pupil One,7,1,12,1
""",
}


@pytest.mark.parametrize("problem_set", [ONE_PAPER, ROSTER], ids=["no_roster", "roster"])
@pytest.mark.parametrize("export", EXPORTS)
def test_export_is_graded(tmp_path, export, problem_set):
    grades = grade_text(tmp_path, EXPORTS[export], problem_set)
    assert (get_scores(grades), grades.log.errors) == (EXPECTED_SCORES, [])
    assert [result.submission.student.id for result in grades.results] in (["2", "1"], [None, None])
    assert not any(result.grades_to_review for result in grades.results)


def test_an_email_alone_identifies_a_student(tmp_path):
    text = "Timestamp,Email Address,1,2\n1/5/2027 10:09:00,p1@example.org,7,12\n"
    assert get_scores(grade_text(tmp_path, text, ROSTER)) == [("Pupil One", 2)]


def test_a_response_number_alone_identifies_nobody(tmp_path):
    with pytest.raises(SrmgenError, match="no name, id, email or paper is given"):
        grade_text(tmp_path, "ID,Start time,Completion time,Email,Name,1,2\n1,,,anonymous,,7,12\n", ROSTER)


def test_identity_headings_may_be_questions(tmp_path):
    text = (
        "Timestamp,Score,What is your full name?,Student ID number,Which version of the exam do you have?,"
        "Question 1,Question 2\n,0 / 0,Pupil One,0017,Version B,12,7\n"
    )
    (result,) = grade_text(tmp_path, text, SHUFFLED).results
    assert (str(result.submission.student), result.submission.paper.id, result.score) == (
        "Pupil One (0017)",
        "B",
        2,
    )


def test_options_select_columns(tmp_path):
    text = "Wer,Nr,Gruppe,1,2\nPupil One,0017,B,12,7\n"
    with pytest.raises(SrmgenError, match="--name-column"):
        grade_text(tmp_path, text, SHUFFLED)
    with pytest.raises(SrmgenError, match="--paper-column"):
        grade_text(tmp_path, text, SHUFFLED, name_column="Wer")
    (result,) = grade_text(tmp_path, text, SHUFFLED, name_column="Wer", id="Nr", paper="Gruppe").results
    assert (str(result.submission.student), result.score) == ("Pupil One (0017)", 2)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("name,id,sis_id,7001: Other,1,7002: Text,2,n correct\nA,5,1,7,1,12,2,2\n", "No part has.*'Other'"),
        ("name,What is 3 + 4?,What is 3 - 4?\nA,7,12\n", "question text of 2.*'What is 3 - 4"),
        ("name,1. What is 3 times 4?,2. What is 3 + 4?\nA,12,7\n", "text of 2 on paper A but another number"),
        ("Student,ID,SIS Login ID,Q1 (901),Q2 (902)\nA,5,a,7,12\n", "no answer column"),
        ("First name,Last name,Q. 1 /7.00,Q2 (Real)\nA,B,7,12\n", "no answer column"),
        ("student,id,paper,score,out_of,percent,to_review,1,2\nA,,A,2,2,100,0,1,1\n", "is a gradebook"),
        ("name,Response 1,Right answer 1,Response 2\nA,12,12,7\n", "'12', is not the key of 1"),
        ("name,Question 1,Response 1,Response 2\nA,What is 3 + 45?,7,12\n", "matches 0 problems"),
        ("Name,Q #,Q Type,Q Text,Answer,Answer Match,Score\nA,1,SA,What is 3 + 4?,7,,0\n", "either"),
        ("name,Response 1,Response 2\nA,part 1: 7; part 2: 1,12\n", "has 2 fields"),
        ("FirstName,LastName,Q #,Q Type,Q Text,Answer,Answer Match\nA,B,1,SA,What is 3 + 4?,7,8\n", "either"),
    ],
)
def test_unmatched_columns_are_rejected_with_the_cause(tmp_path, text, message):
    with pytest.raises(SrmgenError, match=message):
        grade_text(tmp_path, text, ONE_PAPER)


def test_text_shared_by_two_parts_is_rejected(tmp_path):
    problem_set = build_set(
        build_paper("A", [build_question("Find b.", "1"), build_question("Find b.", "2")])
    )
    with pytest.raises(SrmgenError, match="more than one part: 1, 2"):
        grade_text(tmp_path, "name,Find b.,Find b.\nA,1,2\n", problem_set)


def test_a_question_of_another_version_is_not_graded(tmp_path):
    problem_set = build_set(
        build_paper("A", ARITHMETIC[:1]), build_paper("B", [build_question("10 - 3 = ?", "7")])
    )
    grades = grade_text(tmp_path, "name,paper,What is 3 + 4?,10 - 3 = ?\nAnn,A,,7\nBo,B,,7\n", problem_set)
    assert get_scores(grades) == [("Bo", 1)]
    assert "column D answers a question that is not on paper A" in grades.log.errors[0]


def test_options_distinguish_moodle_questions_with_one_stem(tmp_path):
    def build_choice(*texts):
        options = [Option(letter, text) for letter, text in zip("AB", texts, strict=True)]
        return build_problem("own", Part(id="answer", type="choice", exact="A", options=options))

    problem_set = build_set(
        build_paper("A", [build_choice("Lasso", "Ridge"), build_choice("Bagging", "Boosting")])
    )
    text = (
        "name,Question 1,Response 1,Question 2,Response 2\n"
        "Ann,Find x.: Bagging; Boosting,Bagging,Find x.: Lasso; Ridge,Lasso\n"
    )
    assert get_scores(grade_text(tmp_path, text, problem_set)) == [("Ann", 2)]


def test_a_total_under_the_response_numbers_is_not_a_student(tmp_path):
    grades = grade_text(tmp_path, EXPORTS["microsoft_anonymous"] + "Total,,,,,,,7,12\n", ROSTER)
    assert (get_scores(grades), grades.log.errors) == (EXPECTED_SCORES, [])


def test_cloze_fields_are_joined_into_parts(tmp_path):
    text = (
        "Last name,First name,Response 1,Response 2,Response 3\n"
        'One,Pupil,"part 1: 3; part 2: 2; part 3: 0,5; part 4: 10; part 5: 5",'
        "part 1: 4; part 2: 3; part 3: 3; part 4: 30,A\n"
        "Two,Pupil,part 1: 3; part 2: ; part 3: 0.5; part 4: ; part 5: 5,-,-\n"
    )
    complete, partial = grade_text(tmp_path, text, SINGLE).results
    assert complete.score == 6
    assert [part_grade.verdict.status for part_grade in partial.part_grades] == [
        "unreadable",
        "blank",
        "correct",
        "blank",
        "blank",
    ]


def test_canvas_entries_multipliers_and_option_text(tmp_path):
    options = [Option("A", "It rises"), Option("B", "It falls")]
    parts = [
        Part(id="interval", type="interval", exact=["1/5000", "2"], prompt=r"Find the $95\%$ interval."),
        Part(id="trend", type="choice", exact="B", options=options, prompt="What does $y$ do?"),
    ]
    problem_set = build_set(
        build_paper("A", [replace(build_problem("own", *parts), question="A model is fitted.")])
    )
    prefix = r"(a) Find the \(95\%\) interval. Enter only this:"
    text = (
        f'name,id,801: {prefix} Upper end.,0.5,"802: {prefix} Lower end. '
        r'Multiply your answer by 1,000 before you enter it.",0.5,803: (b) What does \(y\) do?,1,n correct'
        "\nAnn,5,2.0000,0.5,0.2000,0.5,It falls,1,3\n"
    )
    (result,) = grade_text(tmp_path, text, problem_set).results
    assert (result.score, result.submission.responses["1b"]) == (2, "It falls")


@pytest.mark.parametrize(
    ("name", "text"), [("class.csv", "name,1,2\nAna Peña,7,12\n"), ("ana.txt", "Name: Ana Peña\n1: 7\n")]
)
def test_a_non_unicode_sheet_gets_a_note_with_a_name(tmp_path, name, text):
    (tmp_path / name).write_text(text, encoding="cp1252")
    (note,) = grade_file(ONE_PAPER, tmp_path / name).log.notes
    assert "not Unicode, so it was read as Windows-1252, which gives 'Ana Peña'" in note
