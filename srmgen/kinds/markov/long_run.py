"""Long-run shares, mean return times and average costs of an irreducible chain."""

from typing import Self

from sympy import Integer, lcm, sympify

from srmgen.kinds import Asks, Number, Random, Vector, given
from srmgen.kinds.core.part_specs import PartKeywords
from srmgen.kinds.core.validation.lists import require_length
from srmgen.kinds.markov._chain import (
    DIAGRAM_PROBABILITY,
    ChainKind,
    draw_costs,
    draw_from_flows,
    draw_scenario,
    draw_transitions,
)
from srmgen.kinds.markov._parts import PROBABILITY, build_part
from srmgen.stats.exact import diagonal, scaled, total, transposed
from srmgen.stats.probability.calculation import (
    Calculation,
    add_products,
    add_terms,
    as_calculation,
    multiply_all,
)
from srmgen.stats.probability.markov import compute_stationary_distribution

KEYWORDS_BY_VARIANT: frozendict[str, PartKeywords] = frozendict(
    {
        "share": {**PROBABILITY},
        "recurrence": {"low": 1},
        "cost": {"unit": "dollars", "low": 0},
        "cycle": {"unit": "dollars", "low": 0},
        "ratio": {"low": 0},
        "lumped": {"low": 1},
        "entry": {**PROBABILITY},
    }
)
# The variant and the state count.
DESIGNS_BY_LEVEL = frozendict(
    {
        1: (("share", 2), ("recurrence", 2)),
        2: (("share", 3), ("cost", 2), ("entry", 3), ("recurrence", 3), ("cost", 3), ("ratio", 3)),
        3: (("cycle", 3), ("lumped", 2)),
    }
)
COST_VARIANTS = ("cost", "cycle")
BLOCK_SIZE_RANGE = (3, 12)
MAX_SHARE_DENOMINATOR = 40


class LongRun(ChainKind):
    """Variants: a `share`, a `recurrence` time, a `cost` per period or per `cycle` between visits to a state,
    a `ratio`, a `lumped` chain or a lost `entry`.
    """

    costs: Vector = given("Cost of a period in each state, for 'cost' and 'cycle'", default=(), above=0)
    block_sizes: Vector = given("Subclasses in each state, for 'lumped'", default=(), minimum=2, whole=True)

    @classmethod
    def draw(cls, rng: Random, level: int) -> Self:
        variant, size = rng.choice(DESIGNS_BY_LEVEL[level])
        start, target = rng.sample(range(1, size + 1), 2)
        is_entry = variant == "entry"
        return cls(
            transitions=draw_from_flows(rng, size, is_reversible=False)
            if is_entry
            else draw_transitions(rng, size),
            variant=variant,
            start=start,
            target=target,
            scenario=draw_scenario(rng),
            diagram=not is_entry and rng.chance(DIAGRAM_PROBABILITY),
            costs=draw_costs(rng, size) if variant in COST_VARIANTS else (),
            block_sizes=rng.numbers(size, *BLOCK_SIZE_RANGE) if variant == "lumped" else (),
        )

    def validate_givens(self) -> None:
        self.validate_chain(KEYWORDS_BY_VARIANT)
        self.require_irreducible()
        if self.variant in (*COST_VARIANTS, "lumped"):
            name = "costs" if self.variant in COST_VARIANTS else "block_sizes"
            require_length(self, name, len(self.transitions), "state")
        if self.variant in ("ratio", "entry"):
            self.require_distinct_states()

    def solve(self) -> Asks:
        self.store_chain()
        self.shares = compute_stationary_distribution(self.transitions)
        self.columns = transposed(self.transitions)
        if self.variant == "entry":
            self._calculate_entry()
        else:
            self._calculate_from_shares()
        yield build_part(self.variant, self.key, self.errors, **KEYWORDS_BY_VARIANT[self.variant])

    def _calculate_from_shares(self) -> None:
        denominator = lcm([sympify(share).q for share in self.shares])
        self.prefer(denominator <= MAX_SHARE_DENOMINATOR and len(set(self.shares)) == self.size)
        self.weights = scaled(self.shares, denominator)
        self.key = self._calculate(self.weights)
        exit_probabilities = tuple(1 - entry for entry in diagonal(self.transitions))
        self.errors = {
            "assumed-equal-shares": self._calculate((Integer(1),) * self.size),
            "weighted-by-exits": self._calculate(exit_probabilities),
            "used-diagonal": self._calculate(diagonal(self.transitions)),
            "averaged-columns": self._calculate(tuple(map(total, self.columns))),
        }
        if self.variant in ("share", "cost"):
            unnormalized = self.key.operands[0] / self.weights[0]
            self.errors = {"forgot-to-normalise": unnormalized} | self.errors
        elif self.variant == "cycle":
            self._calculate_cycle_factors(exit_probabilities[self.target_index])
        elif self.variant == "ratio":
            self.errors["inverted-ratio"] = self.key.operands[1] / self.key.operands[0]
        else:
            self.errors["holding-time"] = as_calculation(1) / exit_probabilities[self.target_index]
        if self.variant == "lumped":
            self.errors = {
                "group-for-subclass": add_terms(self.weights) / self.key.operands[1],
                "all-subclasses-equal": add_terms(self.block_sizes),
            } | self.errors

    def _calculate_cycle_factors(self, exit_probability: Number) -> None:
        """Store the average cost, the mean return time and the mistakes in combining them."""
        self.average_cost = self.key.operands[0] / add_terms(self.weights)
        self.return_time = add_terms(self.weights) / self.weights[self.target_index]
        average_cost, return_time = self.average_cost.to_constant(), self.return_time.to_constant()
        self.errors = {
            "one-period-only": self.average_cost,
            "own-cost-throughout": return_time * self.costs[self.target_index],
            "counted-return-period": average_cost * return_time + self.costs[self.target_index],
            "stay-for-return-time": average_cost / exit_probability,
            "assumed-equal-shares": self.errors["assumed-equal-shares"],
        }

    def _calculate(self, weights: Vector) -> Calculation:
        """Return the asked quantity if the long-run shares are proportional to `weights`."""
        all_weights, target_weight = add_terms(weights), as_calculation(weights[self.target_index])
        match self.variant:
            case "share":
                return target_weight / all_weights
            case "recurrence":
                return all_weights / target_weight
            case "cost":
                return add_products(zip(weights, self.costs, strict=True)) / all_weights
            case "cycle":
                return add_products(zip(weights, self.costs, strict=True)) / target_weight
            case "ratio":
                return target_weight / weights[self.start_index]
            case _:
                return add_products([(self.block_sizes[self.target_index], total(weights))]) / target_weight

    def _calculate_entry(self) -> None:
        source, target = self.start_index, self.target_index
        others = [state for state in range(self.size) if state != source]
        source_share, target_share = (self.shares[source],), (self.shares[target],)
        inflows = {state: (-self.shares[state], self.transitions[state][target]) for state in others}
        self.key = add_products([target_share, *inflows.values()]) / multiply_all(source_share)
        self.errors = {
            "did-not-divide": self.key.operands[0],
            "assumed-reversible": add_products([(self.shares[target], self.transitions[target][source])])
            / multiply_all(source_share),
            "dropped-inflow": add_products([target_share, inflows[target]]) / multiply_all(source_share),
            "gave-diagonal": add_products([(1,), *((-self.transitions[source][state],) for state in others)]),
        }
