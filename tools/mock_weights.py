"""Fit the `[weights]` of the bundled mocks, and write them to the banks.

Run `python -m tools.mock_weights [BANK...]` after changing a mock's entries or mix, or the kinds' features.
"""

import re
import sys
import tomllib
from pathlib import Path

from msgspec.structs import replace

from srmgen.catalog.banks import Bank, list_entry_kinds
from srmgen.catalog.registry import BUNDLED_REGISTRY, find_bundled_banks
from tools.mock_profile import DEFAULT_BANKS, PLAN_COUNT, measure_kind_shares, plan_mocks, read_mock

QUESTION_COUNTS_PATH = Path(__file__).with_name("published_questions.toml")
WEIGHT_PER_QUESTION = 2
STATEMENTS_WEIGHT_PER_QUESTION = 0.5  # A published statement question uses a small part of a bank.
POLYNOMIAL_WEIGHT = 0.4  # The topic has many kinds, and no published question.
MAX_SHARE = 0.3  # of mocks; below a third by three standard errors of `PLAN_COUNT` plans
PLAN_COUNTS = (*[PLAN_COUNT // 4] * 6, *[PLAN_COUNT] * 3)  # for each iteration
STEP_EXPONENT = 1.3  # A kind's share changes less than its weight does.
_WEIGHTS_TABLE = re.compile(r"(?<=\n\[weights\]\n)(?:.+\n)*")


def compute_initial_weights(bank: Bank) -> dict[str, float]:
    """Return a weight for each kind of `bank` that increases with its number of published questions."""
    counts = tomllib.loads(QUESTION_COUNTS_PATH.read_text(encoding="utf-8"))[str(bank.exam)]
    kinds = {kind for entry in bank.entry for kind in list_entry_kinds(bank, entry, BUNDLED_REGISTRY)}
    weights = {}
    for kind in sorted(kinds):
        is_statements_kind = BUNDLED_REGISTRY.is_statements_kind(kind)
        step = STATEMENTS_WEIGHT_PER_QUESTION if is_statements_kind else WEIGHT_PER_QUESTION
        weights[kind] = _get_base_weight(kind) + step * counts.get(kind, 0)
    return weights


def _get_base_weight(kind: str) -> float:
    return POLYNOMIAL_WEIGHT if kind.startswith("polynomial.") else 1


def fit_weights(bank: Bank) -> dict[str, float]:
    """Return the initial weights of `bank`, lowered for each drawn kind that would exceed `MAX_SHARE`."""
    initial_weights = compute_initial_weights(bank)
    weights = dict(initial_weights)
    for plan_count in PLAN_COUNTS:
        for kind, share in measure_kind_shares(
            plan_mocks(replace(bank, weights=weights), plan_count)
        ).items():
            if not BUNDLED_REGISTRY.is_statements_kind(kind):
                weight = weights[kind] * (MAX_SHARE / share) ** STEP_EXPONENT
                weights[kind] = min(initial_weights[kind], float(f"{weight:.2g}"))
    return weights


def write_weights(name: str) -> None:
    """Replace the `[weights]` table of the bundled bank `name` with the fitted weights."""
    lines = [f"polynomial = {POLYNOMIAL_WEIGHT}\n"]
    lines += [
        f'"{kind}" = {weight:g}\n'
        for kind, weight in fit_weights(read_mock(name)).items()
        if weight != _get_base_weight(kind)
    ]
    path = find_bundled_banks()[name]
    path.write_text(_WEIGHTS_TABLE.sub("".join(lines), path.read_text(encoding="utf-8")), encoding="utf-8")


if __name__ == "__main__":
    for bank_name in sys.argv[1:] or DEFAULT_BANKS:
        write_weights(bank_name)
