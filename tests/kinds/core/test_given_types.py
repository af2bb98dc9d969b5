from typing import Any, Literal

import pytest

from srmgen.kinds import Matrix, Number
from srmgen.kinds.core.given_types import format_given_type, list_type_choices, resolve_given_type

type Link = Literal["log", "identity"]
type OptionalLink = Link | None


@pytest.mark.parametrize(
    ("type_hint", "expected"),
    [
        (Number, (Number, False)),
        (Any, (Number, False)),
        (Number | None, (Number, True)),
        (OptionalLink, (Literal["log", "identity"], True)),
    ],
)
def test_aliases_and_none_are_removed(type_hint, expected):
    assert resolve_given_type(type_hint) == expected


def test_nested_lists_are_named():
    assert format_given_type(Matrix) == "list of list of number"


def test_choices_are_found_inside_a_list():
    assert list_type_choices(tuple[Link, ...]) == ["log", "identity"]
