"""The papers of a set ask the same questions with other numbers."""

from dataclasses import replace

import pytest

from srmgen.catalog.registry import BUNDLED_REGISTRY, KindRegistry
from srmgen.catalog.rosters.reader import Student
from srmgen.errors import SrmgenError
from srmgen.generation.composer import compose_set
from srmgen.generation.problems import draw_problem
from srmgen.model.problem_spec import ProblemSpec
from srmgen.sampling.decisions import OverridingRandom
from srmgen.sampling.random import Random, derive_stream_seed, get_stream_offset
from tools.version_comparison import describe_keys, list_differences

KIND_SOURCE = """
from srmgen.kinds import Kind, Vector, choice, number

class Total(Kind):
    values: Vector
    statistic: str
    hidden: str

    @classmethod
    def draw(cls, rng, level):
        values = rng.numbers(rng.integer(3, 6), 1, 90)
        return cls(values, rng.choice(["sum", "maximum", "minimum"]), rng.choice(["up", "down"]))

    def solve(self):
        yield number("value", {"sum": sum, "maximum": max, "minimum": min}[self.statistic](self.values))
        yield choice("direction", self.hidden, options=["up", "down"])
"""
TEMPLATE_SOURCE = """+++
title = "A statistic"
exams = ["SRM"]
outcomes = []
+++
== question
The values are $<< values >>$.
== hint
None.
== part value
Calculate the << statistic >>.
== solution value
Done.
== part direction
Guess the direction.
== solution direction
Done.
"""


def draw_versions(kind, *, versions=5, seed=1, **options):
    problem_set = compose_set([kind], count=1, seed=seed, versions=versions, **options)
    return [paper.problems[0] for paper in problem_set.papers]


def create_roster(*names):
    return [Student(name=name, id=None) for name in names]


@pytest.mark.parametrize(
    ("kind", "level", "style"),
    [
        ("slr.intervals", 2, "free"),
        ("slr.intervals", 2, "choice"),
        ("polynomial.fit", 2, "choice"),
        ("mlr.partial-f", 2, "range"),
        ("glm.residuals", 2, "free"),
        ("counts.zero-modified", 2, "choice"),
        ("timeseries.ar1-forecast", 3, "range"),
        ("slr.statements", 2, "choice"),
        ("glm.statements", 3, "free"),
    ],
)
def test_versions_have_equal_words_and_other_keys_and_their_codes_reproduce_them(kind, level, style):
    versions = draw_versions(kind, level=level, style=style)
    assert list_differences(versions) == []
    assert len({str(problem.given) for problem in versions}) >= 4
    assert len(set(map(describe_keys, versions))) > 1
    for problem in versions:
        redrawn = draw_problem(ProblemSpec.parse(problem.code.lower()))
        assert (redrawn.question, redrawn.parts) == (problem.question, problem.parts)


def test_versions_have_the_same_degree_and_sample_size():
    for seed in range(3):
        versions = draw_versions("polynomial.fit", seed=seed, versions=4)
        assert len({(problem.given["degree"], len(problem.given["x"])) for problem in versions}) == 1


def test_a_users_kind_shares_its_visible_decisions_and_not_its_hidden_one(tmp_path):
    (tmp_path / "demo").mkdir()
    (tmp_path / "demo/total.py").write_text(KIND_SOURCE)
    (tmp_path / "demo/total.md.j2").write_text(TEMPLATE_SOURCE)
    versions = draw_versions("demo.total", versions=12, registry=KindRegistry(tmp_path, None))
    givens = [problem.given for problem in versions]
    assert len({(given["statistic"], len(given["values"])) for given in givens}) == 1
    assert len({tuple(given["values"]) for given in givens}) == 12
    assert {given["hidden"] for given in givens} == {"up", "down"}


@pytest.mark.parametrize("kind", ["diagnostics.qq-plot", "glm.choose-family-link", "slr.statements"])
def test_a_concept_question_has_several_answers_and_letters(kind):
    versions = draw_versions(kind, versions=10, level=1, style="choice")
    assert len(set(map(describe_keys, versions))) > 1
    assert len({problem.parts[0].exact for problem in versions}) >= 3


def test_the_first_paper_is_the_independent_draw_and_no_other_code_holds_its_seed():
    first, *others = (ProblemSpec.parse(problem.code) for problem in draw_versions("slr.intervals"))
    assert first == ProblemSpec(
        "slr.intervals", 2, "free", derive_stream_seed("1", "A", "slr.intervals", 0, 0)
    )
    assert len({first.stream_seed, *(spec.stream_seed for spec in others)}) == 5
    assert all(decision < 1000 for spec in others for decision in spec.shared_decisions)


def test_a_students_paper_does_not_depend_on_the_rest_of_the_roster():
    def draw_last_paper(*names):
        return compose_set(["slr"], count=3, seed=1, roster=create_roster(*names)).papers[-1].problems

    assert draw_last_paper("Ann Lee") == draw_last_paper("Bo Kim", "Cy Roy", "Ann Lee")


@pytest.mark.parametrize("is_code_current", [True, False])
def test_a_late_student_is_asked_what_the_stored_paper_asks(is_code_current):
    request = {"count": 1, "style": "choice"}
    stored_set = compose_set(["slr.standard-errors"], seed=1, roster=create_roster("Ann Lee"), **request)
    # Another release drew another variant from this seed, and its code may draw something else today.
    stored = next(
        problem
        for seed in range(50)
        if (problem := draw_problem(ProblemSpec("slr.standard-errors", 2, "choice", seed))).parts[0].id
        != stored_set.problems[0].parts[0].id
    )
    stored.slot_id = 1
    if not is_code_current:
        stored.code = replace(ProblemSpec.parse(stored.code), stream_seed=10**6).code
    stored_set.papers[0].problems = [stored]
    roster = create_roster("Ann Lee", "Bo Kim")
    late = (
        compose_set(["slr.standard-errors"], roster=roster, previous_set=stored_set, **request)
        .papers[1]
        .problems[0]
    )
    assert late.parts[0].id == stored.parts[0].id
    assert late.given != stored.given
    assert not is_code_current or list_differences([stored, late]) == []


def test_pinned_givens_ask_the_same_part_on_every_paper(tmp_path):
    path = tmp_path / "bank.toml"
    path.write_text(
        'title = "T"\n[[entry]]\nkind = "polynomial.fit"\nstyle = "choice"\n'
        "given = { x = [-2, -1, 0, 1, 2], y = [9, 2, 4, 3, 12], degree = 2 }\n"
    )
    parts = [paper.problems[0].parts[0] for paper in compose_set([str(path)], seed=1, versions=8).papers]
    assert len({part.id for part in parts}) == 1
    assert len({part.exact for part in parts}) > 1


def test_a_code_encodes_shared_decisions():
    spec = ProblemSpec("slr.intervals", 2, "free", 33, None, (0, 15, 16, 300))
    assert spec.code == "slr.intervals:2F-11-0FH0HJC"
    assert ProblemSpec.parse(spec.code) == spec
    for code in ("slr.intervals:2F-11-", "slr.intervals:2F-11-0H", "slr.statements:2F-11-01"):
        with pytest.raises(SrmgenError):
            draw_problem(ProblemSpec.parse(code), BUNDLED_REGISTRY)


def test_an_override_never_selects_an_impossible_outcome():
    for index in range(4):
        rng = OverridingRandom(Random(1), dict.fromkeys(range(9), index))
        assert (rng.chance(0), rng.chance(1), rng.weighted("abc", [0, 1, 0])) == (False, True, "b")
        assert rng.integer(5, 7) == 5 + index % 3


def test_a_stream_continues_from_its_offset():
    rng = Random(7)
    rng.numbers(70, 1, 9)
    assert get_stream_offset(rng) == 70
    assert Random(7, 70).numbers(5, 1, 10**6) == rng.numbers(5, 1, 10**6)


def test_the_scenario_is_shared_even_if_no_probe_changes_the_words(monkeypatch):
    monkeypatch.setattr("srmgen.generation.versions.matching.MAX_PROBE_ATTEMPTS", 0)
    monkeypatch.setattr("srmgen.generation.versions.matching.MAX_CANDIDATES", 1)
    problems = draw_versions("pca.output-statements", versions=6)
    assert len({problem.question.partition(".")[0] for problem in problems}) == 1


def test_versions_differ_in_which_labeled_plot_is_the_key():
    parts = [problem.parts[0] for problem in draw_versions("shrinkage.paths", level=3, style="choice")]
    assert len({option.text for part in parts for option in part.options if option.letter == part.exact}) > 2
