import pytest

from tests.checks.demo_kind import check_demo_kind, get_failed_rules

SUBTRACTED = "== mistake subtracted\nYou subtracted."
FIRST_ONLY = "== mistake first-only\nYou left out the second office."
CALCULATED = "== mistake subtracted: Subtracted the offices\nThat is $<< a >> - << b >> << eq(wrong) >>$."
CALCULATED_WITHOUT_WRONG = CALCULATED.replace("eq(wrong)", "eq(a - b)")
QUOTED = "== mistake first-only: Left out an office\nThe first office alone has $<< a >>$."
CORRUPTED_DIFFERENCE = {'"subtracted": a - b': '"subtracted": a - b - 500'}


@pytest.mark.parametrize(
    "edits", [{SUBTRACTED: CALCULATED}, {SUBTRACTED: CALCULATED_WITHOUT_WRONG}, {FIRST_ONLY: QUOTED}]
)
def test_a_calculated_or_quoted_value_passes(tmp_path, edits):
    assert not check_demo_kind(tmp_path, edits).failures


@pytest.mark.parametrize(
    ("rule", "edits"),
    [
        ("arithmetic.link", {SUBTRACTED: CALCULATED} | CORRUPTED_DIFFERENCE),
        ("arithmetic.mistake", {SUBTRACTED: CALCULATED_WITHOUT_WRONG} | CORRUPTED_DIFFERENCE),
        (
            "arithmetic.mistake",
            {SUBTRACTED: CALCULATED, FIRST_ONLY: QUOTED, '"first-only": a': '"first-only": a - b'},
        ),
        ("arithmetic.mistake", {FIRST_ONLY: QUOTED, '"first-only": a': '"first-only": b'}),
        ("arithmetic.mistake", {SUBTRACTED: "== mistake subtracted: Subtracted\nYou subtracted."}),
        (
            "arithmetic.mistake",
            {SUBTRACTED: "== mistake subtracted: Subtracted\nThat is $d << eq(wrong) >>$."}
            | {'"subtracted": a - b': '"subtracted": (a - b) / 7'},
        ),
    ],
)
def test_a_value_that_the_feedback_does_not_derive_fails(tmp_path, rule, edits):
    assert get_failed_rules(check_demo_kind(tmp_path, edits)) == {rule}


def test_an_untitled_mistake_is_only_noted(tmp_path):
    report = check_demo_kind(tmp_path, {SUBTRACTED: CALCULATED})
    assert not report.failures
    assert report.notes[0].endswith("not verified: doubled, first-only, second-twice")
