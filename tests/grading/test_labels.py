import pytest

from srmgen.grading.labels import parse_heading_label


@pytest.mark.parametrize(
    "heading",
    ["1a", "Q1a", "1(a)", "1 A", "q1_a", "1.a", "Question 1, part (a)", "01a)", "1a. Find b", "1(a) Find b"],
)
def test_spellings_of_a_label(heading):
    assert parse_heading_label(heading) == "1a"


@pytest.mark.parametrize(
    "heading", ["Timestamp", "1a. Find b [Score]", "1st attempt", "2027-01-02", "1.5", ""]
)
def test_other_headings_are_not_labels(heading):
    assert parse_heading_label(heading) is None
