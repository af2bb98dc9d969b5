"""Statement questions, mock exams and the syllabus."""

from collections import Counter

import pytest

import srmgen
from srmgen.catalog.bank_reader import find_bank
from srmgen.catalog.ideas import load_topic_ideas
from srmgen.catalog.registry import BUNDLED_REGISTRY, find_bundled_banks
from srmgen.catalog.syllabus import AREAS, OUTCOMES, TOPICS
from srmgen.generation.composer import compose_set
from srmgen.generation.problems import draw_problem
from srmgen.generation.revisions import DifferentSetError
from srmgen.model.problem_spec import ProblemSpec
from tools.mock_profile import PLAN_COUNT, measure_features, measure_kind_shares, plan_mocks, read_mock

IDEAS = {f"{topic}.{idea.id}": idea for topic in TOPICS for idea in load_topic_ideas(topic)}
MOCKS = ["srm-mock", "mas-i-mock", "mas-i-linear-models-mock"]
FEATURES = ["formula", "chained", "multistep", "unneeded", "statements", "output", "undetermined", "scenario"]
PUBLISHED_SHARES = {
    "SRM": dict(zip(FEATURES, [0.03, 0.16, 0.34, 0.34, 0.47, 0.07, 0.05, 0.41], strict=True)),
    "MAS-I": dict(zip(FEATURES[:-1], [0.06, 0.26, 0.42, 0.45, 0.15, 0.23, 0.05], strict=True)),
}


def test_there_are_enough_ideas_each_with_its_reading():
    assert len(IDEAS) == sum(len(load_topic_ideas(topic)) for topic in TOPICS) >= 600
    assert len(load_topic_ideas("polynomial")) >= 30
    assert all(idea.reading and idea.explanation and idea.true not in idea.false for idea in IDEAS.values())


@pytest.mark.parametrize("style", ["free", "choice"])
@pytest.mark.parametrize("level", [1, 2, 3])
def test_a_statement_key_follows_from_the_wordings_shown(level, style):
    true_wordings = {idea.true for idea in IDEAS.values()}
    for stream_seed in range(100):
        problem = draw_problem(ProblemSpec("glm.statements", level, style, stream_seed))
        (part,) = problem.parts
        texts = {option.letter: option.text for option in part.options}
        assert len(set(problem.ideas)) == len(problem.given["statements"])
        assert all(IDEAS[name].explanation in problem.solution for name in problem.ideas)
        if "**I.**" in problem.question:
            statements = dict(block[2:].split(".** ", 1) for block in problem.question.split("\n\n")[1:])
            true_numerals = {numeral for numeral, text in statements.items() if text in true_wordings}
            claims = {
                letter: set(texts[letter].replace(",", "").split()) & set(statements) for letter in "ABCD"
            }
            expected = [letter for letter in claims if claims[letter] == true_numerals] or ["E"]
        else:
            expected_truth = "false" not in part.prompt
            expected = [letter for letter, text in texts.items() if (text in true_wordings) == expected_truth]
        assert part.exact == ",".join(expected)


@pytest.mark.parametrize("seed", range(8))
def test_the_srm_mock_follows_the_syllabus(seed):
    mock = srmgen.generate("srm-mock", seed=seed)
    infos = [BUNDLED_REGISTRY.get_kind_info(problem.kind) for problem in mock.problems]
    assert (len(infos), mock.layout.minutes) == (35, 210)
    assert all(len(problem.parts) == 1 and len(problem.parts[0].options) == 5 for problem in mock.problems)
    assert max(Counter(info.id for info in infos if info.form != "statements").values()) == 1
    ideas = [name for problem in mock.problems for name in problem.ideas]
    assert len(ideas) == len(set(ideas))
    assert all("SRM" in source.exams for source in [*infos, *map(IDEAS.get, ideas)])
    for area in AREAS["SRM"]:
        assert area.low <= 100 * sum(info.topic in area.topics for info in infos) / 35 <= area.high
    statement_forms = [info.form for info in infos if info.form in ("statements", "scenario")]
    assert len(statement_forms) / 35 == pytest.approx(0.47, abs=0.05)  # as in the published questions
    assert {problem.wording for problem in mock.problems} == {"exam"}
    assert_no_question_answers_another(mock)


def assert_no_question_answers_another(mock):
    ideas = {name for problem in mock.problems for name in problem.ideas}
    kind_ideas = [
        name for problem in mock.problems for name in BUNDLED_REGISTRY.get_kind_info(problem.kind).ideas
    ]
    assert ideas.isdisjoint([*kind_ideas, *(other for name in ideas for other in IDEAS[name].overlaps)])


@pytest.mark.parametrize("seed", range(3))
def test_the_mas_i_mock_is_the_whole_exam(seed):
    mock = srmgen.generate("mas-i-mock", seed=seed)
    infos = [BUNDLED_REGISTRY.get_kind_info(problem.kind) for problem in mock.problems]
    assert (len(infos), mock.layout.minutes) == (45, 240)
    assert all(len(problem.parts) == 1 and problem.total_points == 1 for problem in mock.problems)
    for area in AREAS["MAS-I"]:
        assert area.low <= 100 * sum(info.topic in area.topics for info in infos) / 45 <= area.high
    assert {problem.parts[0].type for problem in mock.problems} >= {"choice", "choices"}
    assert any(not problem.parts[0].options for problem in mock.problems)
    assert_no_question_answers_another(mock)


@pytest.mark.parametrize("name", MOCKS)
def test_a_mock_declares_the_features_of_the_published_questions(name):
    bank = read_mock(name)
    shares = measure_features(bank, plan_mocks(bank, 30))
    expected = PUBLISHED_SHARES[bank.exam]
    assert {feature: shares[feature] for feature in expected} == pytest.approx(expected, abs=0.05)


def test_every_level_3_calculation_declares_three_steps():
    infos = map(BUNDLED_REGISTRY.get_kind_info, BUNDLED_REGISTRY.list_kind_ids())
    calculations = [info for info in infos if not BUNDLED_REGISTRY.asks_statements(info.id)]
    assert [info.id for info in calculations if 3 not in info.features.get("multistep", ())] == []


@pytest.mark.external
@pytest.mark.parametrize("name", MOCKS)
def test_no_drawn_kind_is_in_over_a_third_of_mocks(name):
    shares = measure_kind_shares(plan_mocks(read_mock(name), PLAN_COUNT))
    assert {kind: share for kind, share in shares.items() if share > 1 / 3}.keys() <= {
        f"{topic}.statements" for topic in TOPICS
    }


@pytest.mark.parametrize("name", find_bundled_banks())
def test_a_bundled_bank_uses_only_kinds_of_its_exam(name):
    exam = "MAS-I" if name.startswith(("mas-i", "worked")) else "SRM"
    assert all(
        exam in BUNDLED_REGISTRY.get_kind_info(problem.kind).exams
        for problem in srmgen.generate(name, seed=1).problems
    )


@pytest.mark.parametrize("exam", OUTCOMES)
def test_every_learning_outcome_has_a_kind(exam):
    infos = [
        info
        for info in map(BUNDLED_REGISTRY.get_kind_info, BUNDLED_REGISTRY.list_kind_ids())
        if exam in info.exams
    ]
    assert {outcome for info in infos for outcome in info.outcomes} >= set(OUTCOMES[exam])
    assert {info.topic for info in infos} <= {topic for area in AREAS[exam] for topic in area.topics}


def test_a_mock_always_has_the_tables_appended(tmp_path):
    mock = srmgen.generate("srm-mock", seed=1)
    mock.papers[0].problems = [problem for problem in mock.problems if problem.ideas]
    srmgen.write_set(mock, tmp_path, ["md"])
    paper = (tmp_path / "student" / "problems.md").read_text(encoding="utf-8")
    assert all(table_value in paper for table_value in (".9750", "2.228", "3.841"))


def test_a_mock_from_an_earlier_blueprint_is_recognized_by_its_cover():
    stored = srmgen.generate(["slr.rescale"], 35, style="choice")
    stored.fingerprint, stored.plan = None, []  # as in a set of release 0.1.0
    with pytest.raises(DifferentSetError):
        compose_set(["srm-mock"], versions=2, previous_set=stored)
    stored.layout = find_bank("srm-mock", BUNDLED_REGISTRY).paper
    assert compose_set(["srm-mock"], previous_set=stored).papers == stored.papers
