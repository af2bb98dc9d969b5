from fractions import Fraction

import pytest

from srmgen.common.text import (
    format_count,
    format_markdown_table,
    format_truncated_list,
    join_with_conjunction,
    pluralize,
)


@pytest.mark.parametrize(("count", "expected"), [(0, "rows"), (1, "row"), (Fraction(1), "row"), (2, "rows")])
def test_only_one_is_singular(count, expected):
    assert pluralize(count, "row") == expected


def test_irregular_plural():
    assert pluralize(2, "policy", "policies") == "policies"


def test_count_has_thousands_separators():
    assert format_count(1200, "row") == "1,200 rows"


@pytest.mark.parametrize(("items", "expected"), [("a", "a"), ("ab", "a or b"), ("abc", "a, b or c")])
def test_conjunction_precedes_last_item(items, expected):
    assert join_with_conjunction(items, "or") == expected


@pytest.mark.parametrize(("items", "expected"), [([], ""), ([1, 2], "1, 2"), ([1, 2, 3], "1, 2 and 1 more")])
def test_list_is_truncated_after_max_items(items, expected):
    assert format_truncated_list(items, max_items=2) == expected


def test_markdown_table_aligns_each_column():
    table = format_markdown_table("abcd", "lcr-", [[1, 2, 3, ""]])
    assert table == "| a | b | c | d |\n| :-- | :-: | --: | --- |\n| 1 | 2 | 3 |  |"
