"""Two polynomial pieces at a knot: the coefficients that join them, or how smooth the join is."""

from math import factorial, perm
from typing import Self

from srmgen.kinds import Asks, Kind, Number, Random, Setting, Vector, choice, given, number, numbers
from srmgen.kinds.splines._scenarios import draw_curve_scenario
from srmgen.sampling.splines import draw_spline
from srmgen.stats.exact import Matrix, added, dot, scaled, subtracted
from srmgen.stats.polynomials import derivative, evaluate, expanded
from srmgen.stats.splines import evaluate_derivatives

CONTINUITY_CLASSES = ("none", "value", "first", "second", "third")
MAX_COEFFICIENT_COUNT = 4  # continuity is checked up to the third derivative
# (degree, number of missing coefficients); with none missing, the question is about smoothness.
SHAPES_BY_LEVEL = frozendict({1: ((2, 1),), 2: ((2, 2), (3, 0)), 3: ((3, 3),)})
KNOT_RANGE = (2, 5)
RIGHT_PIECE_WIDTH = 3
LOW_ORDER_JUMP_FACTOR = 10  # gives a jump in the value or slope the scale of those coefficients


class Continuity(Kind):
    """Variants: find the right piece's missing coefficients, or classify the join of two given pieces."""

    setting: Setting
    knot: Number = given("Where the pieces meet")
    left: Vector = given("Coefficients of the left piece, constant first", length=(2, MAX_COEFFICIENT_COUNT))
    right: Vector = given(
        "Highest coefficients of the right piece; if as long as 'left', those of the powers of (x − 'knot')",
        length=(1, MAX_COEFFICIENT_COUNT),
    )

    @classmethod
    def draw(cls, rng: Random, level: int) -> Self:
        degree, missing_count = rng.choice(SHAPES_BY_LEVEL[level])
        knot = rng.number(*KNOT_RANGE)
        *left, jump = draw_spline(rng, degree, [knot])
        is_smoothness = missing_count == 0
        matched_count = rng.integer(0, MAX_COEFFICIENT_COUNT) if is_smoothness else missing_count
        changes: list[Number] = [0] * (degree + 1)
        if matched_count <= degree:
            changes[degree] = jump
            changes[matched_count] = jump * (LOW_ORDER_JUMP_FACTOR if matched_count < 2 else 1)
        centered_right = added(expanded(left, -knot), changes)
        y = [evaluate(left, x) for x in range(int(knot) + 1)]
        y += [evaluate(centered_right, offset) for offset in range(RIGHT_PIECE_WIDTH + 1)]
        return cls(
            setting=draw_curve_scenario(rng, [0, knot + RIGHT_PIECE_WIDTH], y, y),
            knot=knot,
            left=tuple(left),
            right=centered_right if is_smoothness else expanded(centered_right, knot)[missing_count:],
        )

    def _compute_missing_coefficients(self, weights: Matrix) -> Vector:
        """Return the missing coefficients for which each row of `weights` gives both pieces one sum."""
        known = self.right
        for order in reversed(range(self.missing_count)):
            row = weights[order]
            known = ((dot(row, self.left) - dot(row[order + 1 :], known)) / row[order], *known)
        return known[: self.missing_count]

    def validate_givens(self) -> None:
        requirement = f"must have no more entries than 'left' ({len(self.left)}); got {len(self.right)}"
        self.require_given("right", len(self.right) <= len(self.left), requirement)

    def solve(self) -> Asks:
        self.missing_count = len(self.left) - len(self.right)
        self.has_missing_coefficients = self.missing_count > 0
        self.padding = (
            () if self.has_missing_coefficients else (0,) * (MAX_COEFFICIENT_COUNT - len(self.left))
        )
        self.left_derivatives = [self.left + self.padding]
        self.left_values = evaluate_derivatives(self.left_derivatives[0], self.knot)
        for _ in self.left_values[1:]:
            self.left_derivatives.append(derivative(self.left_derivatives[-1]))
        if self.has_missing_coefficients:
            yield from self._solve_missing_coefficients()
        else:
            yield from self._solve_smoothness()

    def _solve_missing_coefficients(self) -> Asks:
        knot, missing_count, orders = self.knot, self.missing_count, range(len(self.left))
        self.weights = tuple(tuple(perm(j, r) * knot ** max(j - r, 0) for j in orders) for r in orders)
        no_factors = tuple(tuple(knot ** (j - r) if j >= r else 0 for j in orders) for r in orders)
        self.missing_coefficients = missing_coefficients = self._compute_missing_coefficients(self.weights)
        copied = self.left[:missing_count]
        jump = self.left_values[0] - evaluate((*copied, *self.right), knot)
        mistakes = {
            "matched-values-only": (copied[0] + jump, *copied[1:]),
            "derivative-factor-lost": self._compute_missing_coefficients(no_factors),
            "third-derivative-continuous" if missing_count == 3 else "copied-left-piece": copied,
            "difference-reversed": subtracted(scaled(copied, 2), missing_coefficients),
            "value-at-knot-as-constant": (self.left_values[0], *missing_coefficients[1:]),
        }
        if missing_count == 1:
            yield number(
                "missing",
                missing_coefficients[0],
                mistakes={name: values[0] for name, values in mistakes.items()},
            )
        else:
            yield numbers("missing", missing_coefficients, mistakes=mistakes)

    def _solve_smoothness(self) -> Asks:
        right = self.right + self.padding
        self.right_values = [factorial(order) * value for order, value in enumerate(right)]

        def count_matching_orders(values: list[Number]) -> int:
            return [*(a == b for a, b in zip(self.left_values, values, strict=True)), False].index(False)

        self.matched_count = matched_count = count_matching_orders(self.right_values)
        mistakes = {
            "compared-coefficients": CONTINUITY_CLASSES[0] if self.left[0] != right[0] else None,
            "matched-values-only": CONTINUITY_CLASSES[3] if matched_count in (1, 2) else None,
            "third-derivative-continuous": CONTINUITY_CLASSES[4],
            "derivative-factor-lost": CONTINUITY_CLASSES[count_matching_orders(list(right))],
            "counted-first-failure": CONTINUITY_CLASSES[min(matched_count + 1, 4)],
        }
        yield choice(
            "smoothness",
            CONTINUITY_CLASSES[matched_count],
            CONTINUITY_CLASSES,
            ordered=True,
            mistakes=mistakes,
        )
