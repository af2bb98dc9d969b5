import pytest

from srmgen.render.terminal.text_layout import align_text, split_at_width, wrap_text

BOLD_AB = "\x1b[1mab\x1b[22m"


@pytest.mark.parametrize("text", ["ab", "李", "β̂₁", BOLD_AB])
def test_alignment_counts_cells_and_centering_puts_an_odd_space_on_the_right(text):
    assert align_text(text, 5, "left") == f"{text}   "
    assert align_text(text, 5, "right") == f"   {text}"
    assert align_text(text, 5, "center") == f" {text}  "
    assert align_text(text, 1, "center") == text


@pytest.mark.parametrize(
    ("line", "expected"),
    [("", [""]), ("  a-b  cd", ["  a-", "b  c", "d"]), ("a李明", ["a李", "明"]), ("a\xa0b", ["a b"])],
)
def test_splitting_keeps_every_space_and_ignores_word_boundaries(line, expected):
    assert split_at_width(line, 4) == expected


def test_wrapping_prefers_spaces_then_no_break_spaces_then_any_position():
    assert wrap_text("ab 12\xa034", 5) == ["ab", "12\xa034"]
    assert wrap_text("123\xa0456", 5) == ["123", "456"]
    assert wrap_text("a 1234567", 5) == ["a", "12345", "67"]
