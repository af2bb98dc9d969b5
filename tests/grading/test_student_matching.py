"""A row is graded for the right student, or for nobody with an error."""

import pytest

from srmgen.errors import SrmgenError
from tests.grading.samples import ARITHMETIC, build_paper, build_set, get_scores, grade_text

STUDENTS = [
    ("Ana Peña", "1", "ana@example.org", "2"),
    ("Robert Smith", "2", "rs@example.org", "1"),
    ("Anna Smith", "3", "as@example.org", "903"),
    ("Kim Lee", "4", "kl@example.org", "904"),
    ("Lee Kim", "5", "lk@example.org", "905"),
    ("Bo Li", "6", "bo1@example.org", "906"),
    ("Bo Li", "7", "bo2@example.org", "907"),
    ("Xiaoming Wang", "8", "xw@example.org", "908"),
    ("Mei Wang", "9", "mw@example.org", "909"),
    ("Maria de Souza", "10", "ms@example.org", "910"),
]


def build_class(*, has_canvas_ids=False):
    return build_set(
        *(
            build_paper(letter, ARITHMETIC, name, student_id, email=email, lms_ids=lms_ids)
            for letter, (name, student_id, email, canvas_id) in zip("ABCDEFGHIJ", STUDENTS, strict=True)
            for lms_ids in [{"canvas_id": canvas_id, "sis_id": student_id} if has_canvas_ids else {}]
        )
    )


CLASS = build_class()
HEADER = "name,id,email,paper,1,2\n"


def get_ids(grades):
    return [result.submission.student.id for result in grades.results]


@pytest.mark.parametrize(
    ("cells", "expected_id", "is_listed"),
    [
        (",,ANA@example.org,", "1", False),
        ("ana@example.org,,,", "1", False),
        ("Pena Ana,01,,", "1", False),
        ("Kim Lee,,,", "4", False),
        ('"Kim, Lee",,,', "5", False),
        ("Bo Li,7,,", "7", False),
        ("Bo Li,,bo2@example.org,", "7", False),
        ("Bo Li,,,G", "7", False),
        ("Annie,1,,", "1", True),
        ("A. P.,1,,", "1", True),
        ("Bob,2,,", "2", True),
        ("Bob Smith,2,,", "2", True),
        ("Robret Smith,2,,", "2", True),
        ("Xiao Ming Wang,8,,", "8", True),
        ("Kevin Wang,8,xw@example.org,", "8", True),
        ("Rob Smith,,,B", "2", True),
        ("Ana Peña,111,,", "1", True),
        ("Ana Peña,,private@example.com,", "1", True),
    ],
)
def test_a_consistent_identity_matches_the_student(tmp_path, cells, expected_id, is_listed):
    grades = grade_text(tmp_path, f"{HEADER}{cells},7,12\n", CLASS)
    assert (get_ids(grades), grades.log.errors) == ([expected_id], [])
    assert grades.log.notes[0].startswith("row 2: marked as") == is_listed


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ("Ana Peña,2,,", "the id 2 belongs to Robert Smith"),
        (",1,rs@example.org,", "the email rs@example.org belongs to Robert Smith"),
        ("Ana Peña,1,rs@example.org,", "belongs to Robert Smith"),
        ("Zed Quill,,ana@example.org,", "nothing in common"),
        ("A. Quill,1,,", "nothing in common"),
        ("Mark Jones,10,,", "nothing in common"),
        ("Jan de Vries,10,,", "nothing in common"),
        ("Bob Smith,3,,", "could be Robert Smith"),
        ("R. Smith,3,,", "could be Robert Smith"),
        ("Kevin Wang,8,,", "could be Mei Wang"),
        ("Kim Lee,5,,", "the name Kim Lee matches Kim Lee"),
        ("Bo Li,,,", "could be Bo Li"),
        ("Bo Li,6,bo2@example.org,", "belongs to Bo Li"),
        ("Bo Li,6,,G", "was given paper F, not G"),
        ("Bob Smith,,,C", "not on the roster"),
        ("Smith,,,C", "not on the roster"),
        ("Zed Quill,,,A", "not on the roster"),
        (",99,,A", "not on the roster"),
        (",,zed@example.org,A", "not on the roster"),
    ],
)
def test_a_contradictory_or_ambiguous_identity_matches_no_student(tmp_path, cells, message):
    grades = grade_text(tmp_path, f"{HEADER}{cells},7,12\nLee Kim,,,,7,0\n", CLASS)
    assert get_scores(grades) == [("Lee Kim", 1)]
    (error,) = grades.log.errors
    assert error.startswith("row 2") and message in error


def test_a_shared_surname_is_no_conflict_when_the_other_student_has_a_row(tmp_path):
    grades = grade_text(tmp_path, f"{HEADER}Kevin Wang,8,,,7,12\nMei Wang,9,,,7,0\n", CLASS)
    assert (get_scores(grades), grades.log.errors) == ([("Xiaoming Wang", 2), ("Mei Wang", 1)], [])


def test_a_spare_paper_is_not_credited_to_its_owner(tmp_path):
    grades = grade_text(tmp_path, f"{HEADER}Kim Lee (spare),,,A,7,12\n", CLASS)
    assert (get_scores(grades), get_ids(grades), grades.log.errors) == ([("Kim Lee (spare)", 2)], [None], [])


CANVAS_HEADER = "name,id,sis_id,7001: What is 3 + 4?,1,7002: What is 3 times 4?,1,n correct\n"


@pytest.mark.parametrize("has_canvas_ids", [True, False])
def test_a_canvas_id_is_not_compared_with_sis_ids(tmp_path, has_canvas_ids):
    rows = "Ana Peña,2,1,7,1,12,1,2\nRobert Smith,1,2,0,0,0,0,0\n"
    grades = grade_text(tmp_path, CANVAS_HEADER + rows, build_class(has_canvas_ids=has_canvas_ids))
    assert (get_scores(grades), grades.log.errors) == ([("Ana Peña", 2), ("Robert Smith", 0)], [])


def test_a_stored_student_id_may_be_a_canvas_id(tmp_path):
    grades = grade_text(tmp_path, f"{CANVAS_HEADER}Bo Li,7,S0042,7,1,12,1,2\n", CLASS)
    assert get_ids(grades) == ["7"]
    assert not any("marked as" in note for note in grades.log.notes)


@pytest.mark.parametrize(
    ("text", "message"),
    [("id,1,2\n1,7,12\n", "could be Ana Peña"), (f"{CANVAS_HEADER}Mei Wang,777,,7,1,12,1,2\n", "is not 777")],
)
def test_overlapping_or_different_canvas_ids_identify_nobody(tmp_path, text, message):
    with pytest.raises(SrmgenError, match=message):
        grade_text(tmp_path, text, build_class(has_canvas_ids=True))


@pytest.mark.parametrize("problem_set", [CLASS, build_set(build_paper("A", ARITHMETIC))])
def test_a_sign_in_name_must_agree_with_the_entered_name(tmp_path, problem_set):
    grades = grade_text(
        tmp_path, "Name,Your name,1,2\nAna Peña,Mei Wang,7,12\nKim Lee,Kim,7,0\n", problem_set
    )
    assert (get_scores(grades), len(grades.log.errors)) == ([("Kim Lee", 1)], 1)


def test_without_a_roster_emails_distinguish_equal_names_and_detect_duplicates(tmp_path):
    rows = (
        "Bo Li,a@example.org,7,12\nBo Li,b@example.org,7,0\nCy,c@example.org,7,0\nCyrus,c@example.org,7,0\n"
    )
    grades = grade_text(tmp_path, f"name,email,1,2\n{rows}", build_set(build_paper("A", ARITHMETIC)))
    assert get_ids(grades)[:2] == ["a@example.org", "b@example.org"]
    assert [error[:29] for error in grades.log.errors] == ["row 4, row 5: Cy is repeated."]


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ("Name: Zed Quill\nID: 1", "nothing in common"),
        ("Full name: Ana Peña\nStudent number: 2", "belongs to Robert Smith"),
        ("Name: Ana Peña\nID: #2", "belongs to Robert Smith"),
        ("Name: Ana Peña\nE-mail: rs@example.org", "belongs to Robert Smith"),
        ("First name: Ana\nLast name: Peña\nPaper: B", "was given paper A"),
        ("Name: Zed Quill\nPaper: A", "not on the roster"),
    ],
)
def test_a_text_sheet_uses_every_identity_field(tmp_path, lines, message):
    with pytest.raises(SrmgenError, match=message):
        grade_text(tmp_path, f"{lines}\n1: 7\n", CLASS, "answers.txt")


@pytest.mark.parametrize(
    ("cells", "expected_scores"),
    [
        ("Bo Li,6,", [1, 0]),
        ("Anna,3,C", [0, 1]),
        ("Bo Li,7,", [0, 0]),
        ("Bo Li,,", [0, 0]),
        ("Anna Smith,6,", [0, 0]),
        ("Robert Smith,3,", [0, 0]),
        ("Anna Smith,,B", [0, 0]),
    ],
)
def test_an_override_never_applies_to_another_student(tmp_path, cells, expected_scores):
    path = tmp_path / "overrides.csv"
    path.write_text(f"student,id,paper,part,points\n{cells},1,1\n")
    grades = grade_text(tmp_path, f"{HEADER}Bo Li,6,,,0,0\nAnna Smith,3,,,0,0\n", CLASS)
    assert [result.score for result in grades.results] == expected_scores
    assert bool(grades.log.errors) == (not any(expected_scores))


LOGIN_CLASS = build_set(
    build_paper("A", ARITHMETIC, "Robert Smith", "1001", lms_ids={"login": "rsmith"}),
    build_paper("B", ARITHMETIC, "Jane Smith", "1002", lms_ids={"login": "jsmith"}),
)


@pytest.mark.parametrize(
    ("cells", "expected_ids"),
    [
        (",,JSmith@u.example.edu", ["1002"]),
        (",,1002@u.example.edu", ["1002"]),
        (",1001,jsmith@u.example.edu", []),
        ("Robert Smith,,jsmith@u.example.edu", []),
        (",,jsmith@gmail.com", []),
    ],
)
def test_an_email_is_compared_with_the_logins_of_a_roster_without_emails(tmp_path, cells, expected_ids):
    grades = grade_text(tmp_path, f"name,id,email,1,2\n{cells},7,12\nRobert Smith,1001,,7,12\n", LOGIN_CLASS)
    assert get_ids(grades) == [*expected_ids, "1001"]
    assert bool(grades.log.errors) == (not expected_ids)
