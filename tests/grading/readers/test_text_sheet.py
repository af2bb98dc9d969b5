import pytest

from srmgen.errors import SrmgenError
from tests.grading.samples import ROSTER, SINGLE, VERSIONS, get_scores, grade_text


def grade_text_sheet(tmp_path, text, problem_set=SINGLE):
    return grade_text(tmp_path, text, problem_set, "answers.txt")


@pytest.mark.parametrize(
    "text",
    [
        "# Quiz\nName: Ann\nPaper: A\n\n1a: (3, 2, 1/2)  # a vector\n1b: 10\n1c: 5\n2: [4 3; 3 30]\n3: A\n",
        "name = Ann\nQ1a) 3, 2, 0.5\nQ1b) RSS = 10\nQ1c) 5\nQ2)\n4 3\n3 30\nQ3) a",
        "Name: Ann\n1(a). 3 2 .5\n1(b). 10\n1 (c) 5\n2. [4 3\n    3 30]\n3. (A)\n",
        "Student: Ann\n1.\n(a) (3, 2, 1/2)\n(b) 10\nc) 5\n2a: (4 3\n3\t30)\n3 A\n",
        "Name: Ann\n\n1A\t3; 2; 0,5\n\n1B = 10\n\n1C 5\n\nQuestion 2:\n\n4 3\n\n3 30\n\n3A\n",
        "Name: Ann\n- 1a:\n3\n2\n1/2\n- 1b:\n10\n- 1c: 5\n- 2: [[4, 3],\n[3, 30]]\n- 3:\n(A)\n",
    ],
)
def test_common_label_formats_are_parsed(tmp_path, text):
    grades = grade_text_sheet(tmp_path, text)
    assert get_scores(grades) == [("Ann", 6)]
    assert (grades.is_class_sheet, grades.log.errors, grades.log.notes) == (False, [], [])


def test_a_point_or_dash_after_a_label_stays_in_the_answer(tmp_path):
    assert grade_text_sheet(tmp_path, "1b .10\n1c -5\n").results[0].submission.responses == {
        "1b": ".10",
        "1c": "-5",
        **dict.fromkeys(["1a", "2", "3"], ""),
    }


def test_every_ungraded_line_is_reported(tmp_path):
    grades = grade_text_sheet(tmp_path, "1b: 10\n1b: 11\n1d: 4\n1c: 5\n\nThanks!\n")
    assert [part_grade.verdict.status for part_grade in grades.results[0].part_grades[:3]] == [
        "blank",
        "unreadable",
        "correct",
    ]
    assert grades.log.errors == [
        "line 2: 1b has a different answer on line 1.",
        "line 3: paper A has no part 1d. It was not marked.",
    ]
    assert "line 6 has no label" in grades.log.notes[0]


def test_the_paper_comes_from_its_line_or_from_the_roster(tmp_path):
    assert get_scores(grade_text_sheet(tmp_path, "Name:\nPaper: b\n2b: 14\n", VERSIONS)) == [("answers", 1)]
    assert get_scores(grade_text_sheet(tmp_path, "Name: li, bo\n2b: 14\n", ROSTER)) == [("Bo Li", 1)]


@pytest.mark.parametrize(
    ("text", "problem_set", "message"),
    [
        ("1b: 10\n", VERSIONS, "no paper is given. The set has A, B"),
        ("Paper: Z\n1b: 10\n", VERSIONS, "no paper 'Z'"),
        ("Name: Ann\n1b: 10\nName: Bo\n1b: 9\n", SINGLE, "line 3: a second name"),
        ("Dear diary\n", SINGLE, "holds no answers"),
        ("", SINGLE, "holds no answers"),
    ],
)
def test_an_ambiguous_or_empty_file_is_rejected(tmp_path, text, problem_set, message):
    with pytest.raises(SrmgenError, match=message):
        grade_text_sheet(tmp_path, text, problem_set)


def test_an_id_line_is_not_parsed_as_a_header(tmp_path):
    grades = grade_text_sheet(tmp_path, "Name: Ana Peña\nID: 007\nPaper: A\n1b: 10\n3: A\n", ROSTER)
    assert (grades.is_class_sheet, get_scores(grades)) == (False, [("Ana Peña", 2)])


def test_a_class_saved_as_unicode_text_is_still_a_class(tmp_path):
    assert grade_text_sheet(tmp_path, "student\t1a\t1b\t1c\t2\t3\nAnn\t\t10\t\t\tA\n").is_class_sheet
