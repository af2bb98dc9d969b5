import pytest

from srmgen.catalog.banks import Idea
from srmgen.catalog.ideas import load_topic_ideas
from srmgen.catalog.syllabus import TOPICS
from srmgen.checks.rules.wording import compute_wording_rates, find_predictive_words
from srmgen.checks.runner import run_checks


def test_statements_whose_wording_predicts_their_truth_fail(tmp_path):
    ideas = "".join(
        f'[[idea]]\nid = "i{n}"\ntopic = "knn"\ntrue = "Case {n} may hold."\n'
        f'false = ["Case {n} always holds."]\n'
        'explanation = "By construction."\n'
        for n in range(40)
    )
    bank = tmp_path / "bank.toml"
    bank.write_text(f'title = "Leaky"\n[[entry]]\nkind = "knn.statements"\n{ideas}')
    (report,) = run_checks([str(bank)], 1)
    messages = [failure.message for failure in report.failures.values() if failure.rule == "guessing.wording"]
    assert any("'always' marks the false wording" in text for text in messages)
    assert "'always' is false in 40 of 40 wordings" in messages


def test_the_bundled_statements_pass_when_pooled():
    rates = compute_wording_rates([idea for topic in TOPICS for idea in load_topic_ideas(topic)])
    assert len(rates) == 7 and not any(rate.is_significantly_high(1) for rate in rates)


@pytest.mark.parametrize(
    ("true_count", "false_count", "is_predictive"),
    [(0, 14, True), (1, 10, True), (5, 24, True), (8, 33, True), (9, 1, True), (0, 7, False), (4, 9, False)],
)
def test_a_single_word_is_tested(true_count, false_count, is_predictive):
    ideas = [
        Idea(
            str(index),
            "It holds" + " unless" * (index < true_count),
            ("It holds" + " Unless" * (index < false_count),),
            "",
        )
        for index in range(50)
    ]
    assert [violation.location for violation in find_predictive_words(ideas)] == ["unless"] * is_predictive


def test_no_word_predicts_the_truth_of_a_bundled_statement():
    assert find_predictive_words([idea for topic in TOPICS for idea in load_topic_ideas(topic)]) == []
