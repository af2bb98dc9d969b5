"""The time-reversed chain, and detailed balance."""

from itertools import combinations
from typing import Self

from srmgen.kinds import Asks, Random, boolean
from srmgen.kinds.markov._chain import DIAGRAM_PROBABILITY, ChainKind, draw_from_flows, draw_scenario
from srmgen.kinds.markov._parts import PROBABILITY, build_part
from srmgen.stats.exact import scaled, transposed
from srmgen.stats.probability.calculation import Calculation, add_products, as_calculation, multiply_all
from srmgen.stats.probability.markov import compute_stationary_distribution

VARIANTS = ("previous", "entry", "ratio", "earlier")
# The variant and the state count.
DESIGNS_BY_LEVEL = frozendict(
    {
        1: (("previous", 3),),
        2: (("previous", 4), ("entry", 3), ("entry", 4)),
        3: (("earlier", 3), ("ratio", 3)),
    }
)


class Reversible(ChainKind):
    """Variants: the `previous` state, one two steps `earlier`, a lost `entry`, or a `ratio` to the future.

    The variants `earlier` and `ratio` withhold the stationary probabilities.
    """

    @classmethod
    def draw(cls, rng: Random, level: int) -> Self:
        variant, size = rng.choice(DESIGNS_BY_LEVEL[level])
        is_reversible = variant == "entry" or (variant != "ratio" and level > 1 and rng.chance())
        start, target = rng.sample(range(1, size + 1), 2)
        return cls(
            transitions=draw_from_flows(rng, size, is_reversible=is_reversible),
            variant=variant,
            start=start,
            target=target,
            scenario=draw_scenario(rng),
            diagram=size == 3 and variant != "entry" and rng.chance(DIAGRAM_PROBABILITY),
        )

    def validate_givens(self) -> None:
        self.validate_chain(VARIANTS)
        self.require_irreducible()
        self.require_distinct_states()

    def solve(self) -> Asks:
        self.store_chain()
        self.shares = compute_stationary_distribution(self.transitions)
        self.are_shares_given = self.variant in ("previous", "entry")
        self.flows = list(map(scaled, self.transitions, self.shares, strict=True))
        self.pairs = list(combinations(range(self.size), 2))
        self.unbalanced = [(i, j) for i, j in self.pairs if self.flows[i][j] != self.flows[j][i]]
        self.prefer(self.shares[self.start_index] != self.shares[self.target_index])
        if self.variant == "entry":
            requirement = "must be time reversible in the variant 'entry'"
            self.require_given("transitions", not self.unbalanced, requirement)
        elif self.level > 1 and self.variant != "ratio":
            is_misleading = self.unbalanced and self.pairs[0] not in self.unbalanced
            mistakes = {"checked-one-pair": True if is_misleading else None}
            yield boolean("reversible", not self.unbalanced, intermediate=True, mistakes=mistakes)
        self._calculate_reversal()
        if self.variant == "ratio":
            yield build_part("ratio", self.key, self.errors, low=0)
        else:
            yield build_part(self.variant, self.key, self.errors, standalone=True, **PROBABILITY)

    def _calculate_reversal(self) -> None:
        start, target = self.start_index, self.target_index
        start_share, target_share = self.shares[start], self.shares[target]
        self.column = transposed(self.transitions)[start]
        self.forward = self.column[target]
        self.errors = {}
        if self.variant == "earlier":
            self.two_step = add_products(zip(self.transitions[target], self.column, strict=True))
            self.errors["one-step-only"] = add_products([(target_share, self.forward)]) / start_share
            self.forward = self.two_step.value
        divisor = (self.transitions[start][target],) if self.variant == "ratio" else ()
        requirement = "must have a positive probability from 'start' to 'target' in the variant 'ratio'"
        self.require_given("transitions", all(divisor), requirement)
        flow = [(target_share, self.forward)]

        def divide(numerator: Calculation) -> Calculation:
            return numerator / multiply_all(divisor) if divisor else numerator

        self.key = add_products(flow) / multiply_all((start_share, *divisor))
        self.errors |= {
            "transposed-only": divide(as_calculation(self.forward)),
            "share-ratio-inverted": add_products([(start_share, self.forward)])
            / multiply_all((target_share, *divisor)),
            "joint-probability": divide(add_products(flow)),
            "omitted-source-share": as_calculation(self.forward) / multiply_all((start_share, *divisor)),
        }
