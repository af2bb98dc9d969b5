"""The rules that every bundled lesson meets."""

import ast
from pathlib import Path

import pytest

from srmgen.catalog.lessons import find_lesson_reference, list_lesson_topics, load_outline
from srmgen.catalog.registry import BUNDLED_REGISTRY
from srmgen.catalog.syllabus import STUDY_ORDER, TOPICS
from srmgen.checks.lesson import check_lesson
from tests.lessons.printed_formula import TEST_PREFIX, load_formulas
from tests.sampled_topics import mark_unsampled

LESSON_TOPICS = list_lesson_topics(BUNDLED_REGISTRY)


def test_study_order_lists_each_topic_once():
    assert sorted(STUDY_ORDER) == sorted(TOPICS)


def test_every_topic_has_a_lesson():
    assert list(STUDY_ORDER) == LESSON_TOPICS


@pytest.mark.parametrize("topic", LESSON_TOPICS)
def test_every_kind_has_a_section_and_every_section_a_reading(topic):
    kind_ids = BUNDLED_REGISTRY.find_kind_ids(topic)
    assert [kind_id for kind_id in kind_ids if not find_lesson_reference(kind_id, BUNDLED_REGISTRY)] == []
    assert [
        section.id for section in load_outline(topic, BUNDLED_REGISTRY).sections if not section.reading
    ] == []


@pytest.mark.parametrize("topic", LESSON_TOPICS)
def test_every_formula_has_a_verification(topic):
    module = ast.parse(Path(__file__).with_name(f"test_{topic}.py").read_text(encoding="utf-8"))
    verified_ids = {
        node.name.removeprefix(TEST_PREFIX).replace("_", "-")
        for node in module.body
        if isinstance(node, ast.FunctionDef) and "formula" in [argument.arg for argument in node.args.args]
    }
    assert verified_ids == set(load_formulas(topic))


@pytest.mark.parametrize("topic", mark_unsampled(LESSON_TOPICS))
def test_one_copy_passes_the_check(topic):
    report = check_lesson(topic, 1, BUNDLED_REGISTRY)
    assert list(report.failures.values()) == []
    assert report.link_count
