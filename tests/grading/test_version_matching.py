"""A row may give its version as its paper, which never selects a student."""

import pytest

from tests.grading.samples import build_paper, build_question, build_set, grade_text

KEYS = {"A": "4", "B": "9"}
CLASS = build_set(
    *(
        build_paper(
            paper_id, [build_question("Count.", KEYS[paper_id[0]])], name, number, version=paper_id[0]
        )
        for paper_id, name, number in [
            ("A1", "Ana Peña", "1"),
            ("B1", "Bo Li", "2"),
            ("A2", "Bo Li", "3"),
            ("B2", "Mei Wang", "4"),
        ]
    )
)
HEADER = "name,id,paper,version,1\n"


@pytest.mark.parametrize(
    ("row", "expected_id", "expected_paper"),
    [
        ("Mei Wang,,B,,9", "4", "B2"),
        ("Mei Wang,,Version b,,9", "4", "B2"),
        ("Mei Wang,,B2,B,9", "4", "B2"),
        (",3,A,,4", "3", "A2"),
        (",,b2,,9", "4", "B2"),
        ("Visitor (spare),,B,,9", None, "B1"),
    ],
)
def test_a_row_is_graded_against_its_version(tmp_path, row, expected_id, expected_paper):
    (result,) = grade_text(tmp_path, HEADER + row, CLASS).results
    assert (result.submission.student.id, result.submission.paper.id) == (expected_id, expected_paper)
    assert result.score == 1


@pytest.mark.parametrize(
    ("row", "expected_message"),
    [
        (",,B,,9", "version B does not identify a student"),
        ("Mei Wang,,A,,4", "was given version B, not A"),
        ("Bo Li,,B,,9", "could be"),
        ("Visitor,,B,,9", "is not on the roster"),
        ("Mei Wang,,B2,A,9", "more than one paper"),
        ("Mei Wang,,C,,9", "the versions A, B and the papers A1"),
    ],
)
def test_a_doubtful_row_is_graded_for_nobody(tmp_path, row, expected_message):
    grades = grade_text(tmp_path, f"{HEADER}Ana Peña,,A,,4\n{row}", CLASS)
    assert [result.submission.student.id for result in grades.results] == ["1"]
    assert expected_message in grades.log.errors[0]
