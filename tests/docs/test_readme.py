"""The counts in the README agree with the catalog."""

import re
from pathlib import Path

from srmgen.catalog.listing import list_catalog_rows
from srmgen.catalog.registry import BUNDLED_REGISTRY
from srmgen.model.problems import get_kind_topic

README = (Path(__file__).parents[2] / "README.md").read_text(encoding="utf-8")


def find_counts(noun_phrase):
    """Return every integer that directly precedes `noun_phrase` in the README."""
    return [int(digits) for digits in re.findall(rf"(\d+) {noun_phrase}\b", README)]


def test_the_counts_of_kinds_and_topics_are_current():
    kinds = [row for row in list_catalog_rows(None, BUNDLED_REGISTRY) if row["type"] == "kind"]
    assert find_counts("kinds") == [len(kinds)]
    assert find_counts("topics") == [len({get_kind_topic(kind["id"]) for kind in kinds})]
    assert find_counts("apply to SRM") == [sum("SRM" in kind["exams"] for kind in kinds)]
    assert find_counts("to MAS-I") == [sum("MAS-I" in kind["exams"] for kind in kinds)]
    statement_topics = [get_kind_topic(kind["id"]) for kind in kinds if kind["form"] == "statements"]
    assert sorted(statement_topics) == sorted({get_kind_topic(kind["id"]) for kind in kinds})
