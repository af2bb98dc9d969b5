"""An entry's kinds and numbers do not depend on the other entries of its bank."""

import pytest

from srmgen.catalog.registry import BUNDLED_REGISTRY
from srmgen.generation.composer import compose_set
from srmgen.generation.planner import plan_slots

ENTRIES = [
    'kind = "slr"\nforms = ["computation"]\ncount = 2',
    'pool = ["slr", "mlr"]\nforms = ["computation"]\ncount = 2',
    'kind = "polynomial.predict"\nlevel = 1',
    'kind = "polynomial.predict"\nlevel = 3',
    'kind = "trees.statements"\npoints = 2',
    'kind = "trees.statements"\npoints = 5',
]


@pytest.fixture
def write_bank(tmp_path):
    def write(entries, header=""):
        path = tmp_path / "bank.toml"
        path.write_text(f'title = "T"\n{header}\n' + "".join(f"[[entry]]\n{entry}\n" for entry in entries))
        return str(path)

    return write


def draw_codes(bank, seed):
    papers = compose_set([bank], seed=seed, versions=2).papers
    return {(paper.id, problem.code, problem.total_points) for paper in papers for problem in paper.problems}


def plan_kinds(bank, seed):
    return [slot.kind for slot in plan_slots([bank], None, str(seed), BUNDLED_REGISTRY)]


def test_inserting_or_moving_an_entry_changes_no_other_problem(write_bank):
    codes = draw_codes(write_bank(ENTRIES), 1)
    assert draw_codes(write_bank(ENTRIES[::-1]), 1) == codes
    inserted = [
        'kind = "slr"\nlevel = 1\ncount = 3',
        'kind = "polynomial.predict"',
        'question = "Q"\nanswer = 1',
    ]
    assert draw_codes(write_bank([*inserted, *ENTRIES]), 1) > codes


def test_an_overlapping_pool_changes_no_pick(write_bank):
    for seed in range(20):
        kinds = plan_kinds(write_bank(ENTRIES), seed)
        assert plan_kinds(write_bank(['pool = ["mlr", "slr"]\ncount = 9', *ENTRIES]), seed)[9:] == kinds


def test_equal_entries_and_named_kinds_share_a_pool_without_repeats(write_bank):
    pool = BUNDLED_REGISTRY.find_kind_ids("slr")
    bank = write_bank(['kind = "slr"', f'kind = "slr"\ncount = {len(pool) - 2}', 'kind = "slr.intervals"'])
    for seed in range(5):
        assert sorted(plan_kinds(bank, seed)) == sorted(pool)


def test_distinct_kinds_prevents_repeats_across_different_pools(write_bank):
    bank = write_bank(
        ['pool = ["slr", "mlr"]\ncount = 6', 'kind = "slr"\ncount = 6'], "distinct_kinds = true"
    )
    for seed in range(10):
        assert len(set(plan_kinds(bank, seed))) == 12


@pytest.mark.parametrize("bank", ["srm-mock", "mas-i-mock"])
def test_a_mock_repeats_no_kind_except_statements(bank):
    for seed in range(10):
        kinds = [kind for kind in plan_kinds(bank, seed) if not kind.endswith(".statements")]
        assert len(set(kinds)) == len(kinds)
