import pytest

from srmgen.errors import SrmgenError
from srmgen.render.math.mathml import parse_math


def test_a_number_with_thousands_is_one_number():
    assert [number.text for number in parse_math("16{,}000.5^2").iter("mn")] == ["16,000.5", "2"]


def test_row_spacing_is_not_printed():
    tree = parse_math(r"\begin{aligned} a &= 1 \\[2pt] b &= 3 \end{aligned}", display=True)
    assert "".join(tree.itertext()) == "a=1b=3"


def test_an_unknown_command_is_named():
    with pytest.raises(SrmgenError, match="hatt"):
        parse_math(r"\hatt{y}")


@pytest.mark.parametrize("character", "%&#$_")
def test_the_space_after_an_escaped_character_is_kept(character):
    assert "".join(parse_math(rf"\text{{A \{character} B}}").itertext()).split() == ["A", character, "B"]
