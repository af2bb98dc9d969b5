import msgspec
import pytest

from srmgen.answers.values import has_valid_shape
from srmgen.model.part import AnswerType, Part

SCALAR_TYPES = {"number", "count", "polynomial", "boolean", "choice", "choices"}


@pytest.mark.parametrize(
    ("exact", "expected_types"),
    [
        ("1", SCALAR_TYPES),
        (["1"], {"vector", "polynomial", "choices"}),
        (["1", "2"], {"vector", "interval", "polynomial", "choices"}),
        ([["1", "2"], ["3", "4"]], {"matrix"}),
        ([["1", "2"], ["3"]], set()),
        ([[["1"]]], set()),
        ([1], set()),
        ([], set()),
    ],
)
def test_shape_is_valid_for_the_expected_answer_types(exact, expected_types):
    assert {member for member in AnswerType if has_valid_shape(member, exact)} == expected_types


def test_answer_type_is_stored_as_a_string_and_decoded_as_a_member():
    encoded = msgspec.json.encode(Part(id="p", type=AnswerType.MATRIX, exact=[["1"], ["2"]]))
    assert b'"type":"matrix"' in encoded
    part = msgspec.json.decode(encoded, type=Part)
    assert part.type is AnswerType.MATRIX
    assert part.exact == [["1"], ["2"]]
