"""Probabilities and expected costs over the next few steps of a chain."""

from itertools import pairwise
from typing import Self

from srmgen.kinds import Asks, Matrix, Number, Random, Vector, given
from srmgen.kinds.core.validation.lists import require_length
from srmgen.kinds.markov._chain import (
    DIAGRAM_PROBABILITY,
    ChainKind,
    draw_costs,
    draw_scenario,
    draw_transitions,
)
from srmgen.kinds.markov._parts import PROBABILITY, build_part
from srmgen.stats.exact import subtracted, total, transposed
from srmgen.stats.probability.calculation import Calculation, add_products, add_terms, as_calculation
from srmgen.stats.probability.markov import compute_distributions, make_absorbing

VARIANTS = ("state", "path", "visit", "cost", "gap", "mix")
# The variant, the state count and the step count.
DESIGNS_BY_LEVEL = frozendict(
    {
        1: (("state", 2, 2), ("state", 3, 2), ("path", 3, 3)),
        2: (("state", 3, 3), ("state", 4, 2), ("visit", 3, 3), ("gap", 3, 2), ("mix", 3, 2)),
        3: (("cost", 3, 2), ("cost", 3, 3), ("visit", 4, 3)),
    }
)
MIX_RANGE = (0.1, 0.9, 0.05)
MIN_GAP = 0.05


class NStep(ChainKind):
    """Variants: a later `state`, a `path`, a `visit`, a `cost`, the `gap` between starts, or their `mix`."""

    steps: int = given("Number of steps; not used by 'path'", default=2, minimum=2, maximum=4)
    other: int = given("A second current state, for 'gap' and 'mix'", default=2, minimum=1)
    path: Vector = given("The next states, for 'path'", default=(), minimum=1, whole=True, length=(2, 5))
    costs: Vector = given("Cost of a period in each state, for 'cost'", default=(), above=0)
    observed: Number | None = given("Share in 'target' at the end, for 'mix'", default=None, above=0, below=1)

    @classmethod
    def draw(cls, rng: Random, level: int) -> Self:
        variant, size, steps = rng.choice(DESIGNS_BY_LEVEL[level])
        transitions = draw_transitions(rng, size)
        start, other = rng.sample(range(1, size + 1), 2)
        target = other if variant == "visit" else rng.integer(1, size)
        observed = None
        if variant == "mix":
            share = rng.number(*MIX_RANGE)
            first, second = (compute_distributions(transitions, i - 1, steps)[-1] for i in (start, other))
            observed = share * first[target - 1] + (1 - share) * second[target - 1]
        return cls(
            transitions=transitions,
            variant=variant,
            start=start,
            target=target,
            scenario=draw_scenario(rng),
            diagram=size < 4 and rng.chance(DIAGRAM_PROBABILITY),
            steps=steps,
            other=other,
            path=rng.numbers(steps, 1, size) if variant == "path" else (),
            costs=draw_costs(rng, size) if variant == "cost" else (),
            observed=observed,
        )

    def validate_givens(self) -> None:
        self.validate_chain(VARIANTS, "other")
        size = len(self.transitions)
        if self.variant == "path":
            is_valid = self.path and max(self.path) <= size
            self.require_given("path", is_valid, f"must list states from 1 to {size}; got {self.path}")
        elif self.variant == "cost":
            require_length(self, "costs", size, "state")
        elif self.variant == "visit":
            self.require_distinct_states()
        elif self.variant == "mix":
            self.require_given("observed", self.observed is not None, "is required by the variant 'mix'")

    def solve(self) -> Asks:
        self.store_chain()
        if self.variant == "path":
            yield from self._solve_path()
            return
        is_visit = self.variant == "visit"
        chain = make_absorbing(self.transitions, self.target_index) if is_visit else self.transitions
        self.rows = compute_distributions(chain, self.start_index, self.steps)
        if self.variant in ("gap", "mix"):
            self.other_rows = compute_distributions(chain, self.other - 1, self.steps)
            self.gap = self.rows[-1][self.target_index] - self.other_rows[-1][self.target_index]
            requirement = f"must give a different probability of 'target' than 'start'; got {self.other}"
            self.require_given("other", self.gap != 0, requirement)
            self.prefer(self.gap >= MIN_GAP)
        self.key = self._calculate(chain, self.steps)
        self.errors = self._list_variant_errors() | {
            "one-step-short": self._calculate(chain, self.steps - 1),
            "read-columns": self._calculate(transposed(chain), self.steps),
            "one-step-extra": self._calculate(chain, self.steps + 1),
        }
        if self.variant == "cost":
            # Range options lie within these bounds, so the bounds alone never identify the key.
            low, high = self.steps * min(self.costs), self.steps * max(self.costs)
            yield build_part("cost", self.key, self.errors, unit="dollars", low=low, high=high)
        elif self.variant == "gap":
            yield build_part("gap", self.key, self.errors, low=0 if self.gap > 0 else -1, high=1)
        else:
            requirement = f"must be attainable from 'start' and 'other'; got {self.observed}"
            self.require_given("observed", self.key.is_defined and 0 <= self.key.value <= 1, requirement)
            yield build_part(self.variant, self.key, self.errors, **PROBABILITY)

    def _calculate(self, chain: Matrix, steps: int) -> Calculation:
        """Return the asked quantity for the matrix `chain` and the horizon `steps`."""
        rows = compute_distributions(chain, self.start_index, steps)
        column = transposed(chain)[self.target_index]
        if self.variant == "cost":
            return add_products(zip(map(total, transposed(rows[1:])), self.costs, strict=True))
        if self.variant in ("state", "visit"):
            return add_products(zip(rows[-2], column, strict=True))
        other_rows = compute_distributions(chain, self.other - 1, steps)
        if self.variant == "gap":
            return add_products(zip(subtracted(rows[-2], other_rows[-2]), column, strict=True))
        first, second = rows[-1][self.target_index], other_rows[-1][self.target_index]
        return add_terms([self.observed or 0, -second]) / add_terms([first, -second])

    def _list_variant_errors(self) -> dict[str, Calculation]:
        rows = compute_distributions(self.transitions, self.start_index, self.steps)
        column = transposed(self.transitions)[self.target_index]
        powered = (column[self.start_index],) * self.steps
        if self.variant == "state":
            return {"squared-entries": add_products([powered])}
        if self.variant == "gap":
            subtrahend = (-column[self.other - 1], *(column[self.other - 1],) * (self.steps - 1))
            return {"squared-entries": add_products([powered, subtrahend])}
        if self.variant == "visit":
            return {
                "last-period-only": self._calculate(self.transitions, self.steps),
                "added-overlapping-events": add_products((row[self.target_index],) for row in rows[1:]),
            }
        if self.variant == "cost":
            return {
                "last-period-only": add_products(zip(rows[-1], self.costs, strict=True)),
                "counted-current-period": add_products(
                    zip(map(total, transposed(rows)), self.costs, strict=True)
                ),
            }
        return {
            "other-group": 1 - self.key.to_constant(),
            "ignored-other-group": as_calculation(self.observed or 0) / rows[-1][self.target_index],
            "did-not-divide": self.key.operands[0],
        }

    def _solve_path(self) -> Asks:
        states = [self.start_index, *(int(state) - 1 for state in self.path)]
        self.factors = [self.transitions[i][j] for i, j in pairwise(states)]
        self.require_given("path", all(self.factors), f"must have a positive probability; got {self.path}")
        self.key = add_products([self.factors])
        before_last = compute_distributions(self.transitions, self.start_index, len(self.path) - 1)[-1]
        self.errors = {
            "read-columns": add_products([[self.transitions[j][i] for i, j in pairwise(states)]]),
            "row-not-updated": add_products([[self.transitions[states[0]][j] for j in states[1:]]]),
            "one-step-short": add_products([self.factors[:-1]]),
            "last-period-only": add_products(
                zip(before_last, transposed(self.transitions)[states[-1]], strict=True)
            ),
        }
        yield build_part("path", self.key, self.errors, **PROBABILITY)
