"""Measure what the bundled mocks ask, for comparison with the published exams.

Run `python -m tools.mock_profile [BANK...]`. Features are counted from the kinds' own front matter.
"""

import sys
from collections import Counter
from collections.abc import Sequence
from functools import partial
from itertools import chain
from statistics import fmean, median

from srmgen.answers.values import parse_stored_number
from srmgen.catalog.bank_reader import find_bank
from srmgen.catalog.banks import Bank
from srmgen.catalog.registry import BUNDLED_REGISTRY, STATEMENT_FORMS
from srmgen.catalog.syllabus import AREAS
from srmgen.checks.rules.options import has_range_options, parse_range_edges
from srmgen.common.parallel import map_in_parallel
from srmgen.generation.composer import compose_set
from srmgen.generation.kind_selection import Pick, pick_kinds
from srmgen.generation.problems import build_pinned_problem
from srmgen.model.problem_spec import ProblemSpec
from srmgen.model.problems import Problem

DEFAULT_BANKS = ("srm-mock", "mas-i-linear-models-mock", "mas-i-mock")
PLAN_COUNT = 2000
PLANS_PER_TASK = 100
# The published MAS-I questions were labelled only on extended linear models, which is the last area.
UNLABELLED_TOPICS = frozenset(topic for area in AREAS["MAS-I"][:-1] for topic in area.topics)
DRAWN_MOCK_COUNT = 20
MOCKS_PER_CANDIDATE = 5


def plan_mocks(bank: Bank, plan_count: int) -> list[list[Pick]]:
    """Return the picks of `bank` for each of `plan_count` seeds."""
    plan = partial(pick_kinds, bank, bank.title, registry=BUNDLED_REGISTRY, level=None)
    return list(map_in_parallel(plan, list(map(str, range(plan_count))), chunk_size=PLANS_PER_TASK))


def measure_kind_shares(plans: Sequence[Sequence[Pick]]) -> dict[str, float]:
    """Return the share of `plans` that has each kind, in descending order."""
    counts = Counter(kind for picks in plans for kind in {pick.kind for pick in picks})
    return {kind: count / len(plans) for kind, count in counts.most_common()}


def read_mock(name: str) -> Bank:
    """Return the bundled bank `name`."""
    bank = find_bank(name, BUNDLED_REGISTRY)
    assert bank, name
    return bank


def measure_features(bank: Bank, plans: Sequence[Sequence[Pick]]) -> dict[str, float]:
    """Return the share of each feature and form in `plans` of `bank`, on topics that have published shares.

    A feature's share is among questions that are not statements, except "output" and "undetermined".
    """
    counts: Counter[str] = Counter()
    for pick in chain.from_iterable(plans):
        info = BUNDLED_REGISTRY.get_kind_info(pick.kind)
        if info.topic in UNLABELLED_TOPICS:
            continue
        level = bank.entry[pick.entry_number - 1].level or pick.level
        counts["all"] += 1
        if info.form in STATEMENT_FORMS:
            counts[info.form] += 1
        else:
            counts.update(name for name, levels in info.features.items() if level in levels)
    statement_count = sum(counts[form] for form in STATEMENT_FORMS)
    shares = {
        name: counts[name] / (counts["all"] - statement_count)
        for name in ("formula", "chained", "multistep", "unneeded")
    }
    shares |= {name: counts[name] / counts["all"] for name in ("output", "undetermined")}
    shares |= {
        "statements": statement_count / counts["all"],
        "scenario": counts["scenario"] / statement_count,
    }
    return shares


def _measure_range_width(problem: Problem) -> float | None:
    """Return the width of the range options of `problem` over its key, or None if it has none."""
    (part,) = problem.parts if len(problem.parts) == 1 else [None]
    if not part or not has_range_options(part):
        return None
    givens = {name: value for name, value in problem.given.items() if value is not None}
    free_problem = build_pinned_problem(ProblemSpec(problem.kind, problem.level, "free", 0), givens)
    key = next(parse_stored_number(str(other.exact)) for other in free_problem.parts if other.id == part.id)
    first_edge, second_edge, *_ = parse_range_edges(part)
    return float((second_edge - first_edge) / abs(key)) if key else None


def _measure_repeated_ideas(papers: Sequence[Sequence[Problem]]) -> float:
    """Return the share of the last paper's statements whose bank idea is on an earlier one of `papers`."""
    *earlier_papers, last_paper = papers
    seen_ideas = {idea for paper in earlier_papers for problem in paper for idea in problem.ideas}
    statement_count = sum(len(problem.ideas) + len(problem.parts[0].claims) for problem in last_paper)
    return sum(idea in seen_ideas for problem in last_paper for idea in problem.ideas) / statement_count


def print_profile(name: str) -> None:
    """Print the measurements of the bank `name`."""
    bank = read_mock(name)
    plans = plan_mocks(bank, PLAN_COUNT)
    shares, kind_shares = measure_features(bank, plans), measure_kind_shares(plans)
    papers = [compose_set([name], seed=seed).problems for seed in range(DRAWN_MOCK_COUNT)]
    shares["repeated statements in the fifth mock"] = fmean(
        _measure_repeated_ideas(papers[start : start + MOCKS_PER_CANDIDATE])
        for start in range(0, DRAWN_MOCK_COUNT, MOCKS_PER_CANDIDATE)
    )
    if widths := [width for paper in papers for problem in paper if (width := _measure_range_width(problem))]:
        shares |= {"median range width": median(widths), "mean range width": fmean(widths)}
    frequent_kinds = [kind for kind in kind_shares if not BUNDLED_REGISTRY.is_statements_kind(kind)][:12]
    shares |= {f"mocks with {kind}": kind_shares[kind] for kind in frequent_kinds}
    print(name, *(f"  {share:4.0%}  {label}" for label, share in shares.items()), sep="\n")


if __name__ == "__main__":
    for bank_name in sys.argv[1:] or DEFAULT_BANKS:
        print_profile(bank_name)
