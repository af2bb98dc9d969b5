"""Expected visits, time to absorption and hitting probabilities for two transient states."""

from typing import Self

from srmgen.kinds import Asks, Matrix, Number, Random, Vector, given, matrix
from srmgen.kinds.markov._chain import DIAGRAM_PROBABILITY, ChainKind, draw_costs, draw_scenario, draw_tenths
from srmgen.kinds.markov._parts import PROBABILITY, build_part
from srmgen.stats.exact import dot, subtracted, transposed
from srmgen.stats.probability.calculation import Calculation, add_products, add_terms, as_calculation
from srmgen.stats.probability.markov import (
    build_unit_vector,
    compute_expected_visits,
    subtract_from_identity,
)

VARIANTS_BY_LEVEL = frozendict({1: ("visits",), 2: ("time", "reach", "gap", "absorption"), 3: ("cost",)})
VARIANTS = tuple(variant for variants in VARIANTS_BY_LEVEL.values() for variant in variants)
TRANSIENT_COUNT = 2
COST_STEP = 10


class TransientTime(ChainKind):
    """States 1 and 2 are transient, and the others absorb.

    Variants: `visits`, `time`, `reach`, the `gap` between two starts, `absorption` in state 3, or the `cost`
    of a period in state 2.
    """

    first_cost: Number | None = given("Cost of a period in state 1, for 'cost'", default=None, above=0)
    total_cost: Number | None = given("Expected total cost, for 'cost'", default=None, above=0)

    @classmethod
    def draw(cls, rng: Random, level: int) -> Self:
        variant = rng.choice(VARIANTS_BY_LEVEL[level])
        size = 4 if variant == "absorption" else 3
        rows = [tuple(draw_tenths(rng, size)) for _ in range(TRANSIENT_COUNT)]
        start = rng.integer(1, TRANSIENT_COUNT)
        first_cost = total_cost = None
        if variant == "cost":
            costs = draw_costs(rng, TRANSIENT_COUNT)
            visits = compute_expected_visits(tuple(row[:TRANSIENT_COUNT] for row in rows))
            first_cost, total_cost = costs[0], round(dot(visits[start - 1], costs) / COST_STEP) * COST_STEP
        return cls(
            transitions=(*rows, *(build_unit_vector(size, state) for state in range(TRANSIENT_COUNT, size))),
            variant=variant,
            start=start,
            target=rng.integer(1, TRANSIENT_COUNT) if variant == "visits" else TRANSIENT_COUNT + 1 - start,
            scenario=draw_scenario(rng),
            diagram=rng.chance(DIAGRAM_PROBABILITY),
            first_cost=first_cost,
            total_cost=total_cost,
        )

    def validate_givens(self) -> None:
        self.validate_chain(VARIANTS)
        first, second, *absorbing_rows = self.transitions
        is_valid = (
            first[1] * second[0] > 0
            and any(first[TRANSIENT_COUNT:] + second[TRANSIENT_COUNT:])
            and all(row[state] == 1 for state, row in enumerate(absorbing_rows, TRANSIENT_COUNT))
        )
        requirement = "must have communicating transient states 1 and 2, followed by absorbing states"
        self.require_given("transitions", is_valid, requirement)
        for name, state in (("start", self.start), ("target", self.target)):
            self.require_given(name, state <= TRANSIENT_COUNT, f"must be 1 or 2; got {state}")
        if self.variant in ("reach", "gap"):
            self.require_distinct_states()
        if self.variant == "cost":
            for name in ("first_cost", "total_cost"):
                self.require_given(name, self.is_given_set(name), "is required by the variant 'cost'")

    def solve(self) -> Asks:
        self.store_chain()
        block = tuple(row[:TRANSIENT_COUNT] for row in self.transitions[:TRANSIENT_COUNT])
        self.complement = subtract_from_identity(block)
        (a, b), (c, d) = self.complement
        self.determinant, self.adjugate = a * d - b * c, ((d, -b), (-c, a))
        self.visits = compute_expected_visits(block)
        self.key = self._calculate(self.adjugate, self.determinant)
        self.errors = self._list_errors()
        if self.level > 1:
            yield matrix("fundamental", self.visits, intermediate=True)
        if self.variant in ("reach", "absorption"):
            yield build_part(self.variant, self.key, self.errors, **PROBABILITY)
        elif self.variant == "cost":
            requirement = f"must exceed the expected cost in state 1; got {self.total_cost}"
            self.require_given("total_cost", self.key.is_defined and self.key.value > 0, requirement)
            yield build_part("cost", self.key, self.errors, unit="dollars", low=0)
        else:
            is_positive = self.key.value > 0
            self.prefer(is_positive)
            yield build_part(self.variant, self.key, self.errors, low=0 if is_positive else None)

    def _calculate(self, numerators: Matrix, divisor: Number) -> Calculation:
        """Return the asked quantity if the expected visits are `numerators` divided by `divisor`."""
        row, target = numerators[self.start_index], self.target_index

        def divide(numerator: Calculation) -> Calculation:
            return numerator if divisor == 1 else numerator / divisor

        match self.variant:
            case "visits":
                return divide(as_calculation(row[target]))
            case "time":
                return divide(add_terms(row))
            case "gap":
                return divide(add_terms([*row, *(-entry for entry in numerators[target])]))
            case "reach":
                return as_calculation(row[target]) / numerators[target][target]
            case "absorption":
                exits = transposed(self.transitions)[TRANSIENT_COUNT][:TRANSIENT_COUNT]
                return divide(add_products(zip(row, exits, strict=True)))
            case _:
                remainder = [(divisor, self.total_cost or 0), (-row[0], self.first_cost or 0)]
                return add_products(remainder) / row[1]

    def _list_errors(self) -> dict[str, Calculation]:
        (a, b), (c, d) = self.complement
        determinant, start, target = self.determinant, self.start_index, self.target_index
        diagonal_rows: tuple[Vector, ...] = ((determinant, 0), (0, determinant))
        later_visits = tuple(map(subtracted, self.adjugate, diagonal_rows, strict=True))
        errors = {
            "dropped-starting-visit": self._calculate(later_visits, determinant),
            "read-columns": self._calculate(transposed(self.adjugate), determinant),
            "diagonal-not-swapped": self._calculate(((a, -b), (-c, d)), determinant),
            "determinant-sign": self._calculate(self.adjugate, a * d + b * c),
            "forgot-determinant": self._calculate(self.adjugate, 1),
            "did-not-invert": self._calculate(self.complement, 1),
        }
        row = self.transitions[start]
        if self.variant == "reach":
            return {
                "visits-as-probability": as_calculation(row[target]) / determinant,
                "first-exit-only": as_calculation(row[target]),
                "complement": add_terms(row[TRANSIENT_COUNT:]) / (1 - row[start]),
            } | errors
        if self.variant == "absorption":
            direct_exit = as_calculation(row[TRANSIENT_COUNT]) / add_terms(row[TRANSIENT_COUNT:])
            return {"direct-exits-only": direct_exit} | errors
        return errors
