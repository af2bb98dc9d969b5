"""An answer line and a marking key print an exact form under the same rule."""

import pytest

from srmgen.answers.formatting.keys import format_answer_markdown
from srmgen.answers.formatting.marking import list_marking_keys
from srmgen.model.part import AnswerType, Part


@pytest.mark.parametrize(
    ("exact", "is_printed"),
    [("2/3", True), ("sqrt(2)", True), ("1234/4567", False), ("7569*sqrt(870)*exp(-7/2)/10", False)],
)
def test_exact_form_is_printed_only_if_short(exact, is_printed):
    part = Part(id="x", label="1", type=AnswerType.NUMBER, exact=exact)
    assert (r"\approx" in format_answer_markdown(part)) == is_printed
    assert bool(list_marking_keys(part)[0].note) == is_printed
