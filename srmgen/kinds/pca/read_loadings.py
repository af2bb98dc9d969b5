"""Reading a biplot, locating a case on one, or explaining why two sets of loadings differ."""

from math import atan2, cos, hypot, sin
from typing import Self

import numpy as np

from srmgen import figures
from srmgen.kinds import Asks, Kind, Matrix, Random, Vector, choice, given, require
from srmgen.kinds.core.number_text import format_number, format_numbers
from srmgen.kinds.core.validation.matrices import require_row_length
from srmgen.kinds.pca._biplot import (
    ARROW_LENGTH_RANGE,
    RISK_VARIABLE_INDEXES,
    VARIABLE_NAMES,
    build_correlation,
    compute_leading_loadings,
    draw_arrows,
    draw_point,
    plot_biplot,
)
from srmgen.kinds.pca._case_points import (
    POINT_NAMES,
    draw_points,
    find_point_name,
    list_mistaken_positions,
    plot_points,
    reflect,
)
from srmgen.kinds.pca._validation import require_orthonormal, require_unit_lengths
from srmgen.stats.exact import added, exact, multiplied, scaled, subtracted, times, transposed, vector

MIN_READABLE_RATIO = 1.35  # the ratio of the two largest values that a figure shows clearly
REASONS = ("signs", "order", "first-unscaled", "second-unscaled", "miscopied")
OTHER_KEY_ACCEPTANCE_RATE = 0.2  # offsets how seldom one risk variable has a clearly largest loading
BIPLOT_VARIABLE_COUNT = 5
MISLEADING_PROBABILITY = 0.45
SHORT_ARROW_LENGTH = 0.3
MISLEADING_POINT_RADIUS = 2
SD_RANGES = ((4, 9, 100), (15, 30, 1), (4, 8, 1), (2, 3, 1))  # low, high, multiplier
MIN_LOADING = 0.2
MAX_LOADING = 0.75
DOMINANT_SD_RATIO = 2
DOMINANT_LOADING = 0.95
MIN_AXIS_LIMIT = 4
COMPARISON_PROBABILITY = 0.3
MEAN_TO_SD_RATIO = 3
MIN_MISTAKE_COUNT = 2  # of the plotted points
STANDARDIZED_VALUE_RANGE = (-2, 2, 0.5)


def _is_equal_up_to_sign(first: Matrix, second: Matrix) -> bool:
    """Return whether each row of `second` is that of `first` or its negative."""
    return all(b in (a, scaled(a, -1)) for a, b in zip(first, second, strict=True))


def _draw_analysis(rng: Random) -> tuple[np.ndarray, Matrix, Vector]:
    """Draw the correlation matrix, first two loading vectors and standard deviations of four variables."""
    correlation = build_correlation(draw_arrows(rng, len(SD_RANGES)))
    loadings = compute_leading_loadings(correlation)
    require(all(MIN_LOADING < abs(entry) < MAX_LOADING for row in loadings for entry in row))
    return correlation, loadings, vector(rng.integer(low, high) * factor for low, high, factor in SD_RANGES)


class ReadLoadings(Kind):
    """Find the largest loading, a plotted case's largest value, a case's point, or why reports differ."""

    first: Matrix = given("The first two loading vectors", minimum=-1, maximum=1, length=2)
    component: int = given("Component whose heaviest variable is asked", default=0, minimum=1, maximum=2)
    point: Vector = given("Two scores of a case, in place of 'component'", default=(), length=2)
    second: Matrix = given(
        "Another analyst's two loading vectors, in place of 'component'",
        default=(),
        minimum=-1,
        maximum=1,
        length=2,
    )
    sds: Vector = given("Standard deviation of each variable, with 'second' or 'case'", default=(), above=0)
    case: Vector = given("Values of a case to locate on the biplot, in place of 'component'", default=())
    means: Vector = given("Mean of each variable, with 'case'", default=())
    reflected: int = given(
        "Component whose sign the biplot reverses, with 'case'", default=0, minimum=1, maximum=2
    )
    points: Matrix = given(
        "Plotted points, of which one is 'case'",
        default=(),
        minimum=-20,
        maximum=20,
        length=(2, len(POINT_NAMES)),
    )

    @classmethod
    def draw(cls, rng: Random, level: int) -> Self:
        if level == 1:
            return cls._draw_component(rng)
        if level == 2:
            return cls._draw_comparison(rng) if rng.chance(COMPARISON_PROBABILITY) else cls._draw_case(rng)
        return cls._draw_location(rng)

    @classmethod
    def _draw_component(cls, rng: Random) -> Self:
        first = compute_leading_loadings(build_correlation(draw_arrows(rng, BIPLOT_VARIABLE_COUNT)))
        component = rng.integer(1, 2)
        magnitudes = list(map(abs, first[component - 1]))
        is_risk_variable = magnitudes.index(max(magnitudes)) in RISK_VARIABLE_INDEXES
        require(is_risk_variable or rng.chance(OTHER_KEY_ACCEPTANCE_RATE))
        return cls(first=first, component=component)

    @classmethod
    def _draw_case(cls, rng: Random) -> Self:
        arrows = draw_arrows(rng, BIPLOT_VARIABLE_COUNT)
        # In a misleading case the point lies along a short arrow, and an adjacent long arrow is the key.
        is_misleading = rng.chance(MISLEADING_PROBABILITY)
        long_index, short_index = rng.sample(RISK_VARIABLE_INDEXES, 2)
        if is_misleading:
            arrows[long_index] = arrows[long_index][0], ARROW_LENGTH_RANGE[1]
            arrows[short_index] = arrows[short_index][0], SHORT_ARROW_LENGTH
        first, point = compute_leading_loadings(build_correlation(arrows)), draw_point(rng)
        if is_misleading:
            angle = atan2(first[1][short_index], first[0][short_index])
            point = tuple(exact(round(2 * MISLEADING_POINT_RADIUS * x)) / 2 for x in (cos(angle), sin(angle)))
        return cls(first=first, point=point)

    @classmethod
    def _draw_comparison(cls, rng: Random) -> Self:
        size = len(SD_RANGES)
        correlation, first, sds = _draw_analysis(rng)
        reason, miscopied_index = rng.choice(REASONS), rng.integer(0, size - 1)
        scales = np.array(sds, dtype=float)
        unscaled = compute_leading_loadings(correlation * np.outer(scales, scales))
        miscopied = (first[0], multiplied(first[1], [-1 if j == miscopied_index else 1 for j in range(size)]))
        flipped = (scaled(first[0], rng.sign()), scaled(first[1], -1))
        pairs = [
            (first, flipped),
            (first, first[::-1]),
            (unscaled, first),
            (first, unscaled),
            (first, miscopied),
        ]
        one, other = pairs[REASONS.index(reason)]
        return cls(first=one, second=other, sds=sds)

    @classmethod
    def _draw_location(cls, rng: Random) -> Self:
        _, first, sds = _draw_analysis(rng)
        means = tuple(MEAN_TO_SD_RATIO * sd for sd in sds)
        standardized = rng.numbers(len(sds), *STANDARDIZED_VALUE_RANGE)
        return cls(
            first=first,
            sds=sds,
            means=means,
            case=added(means, multiplied(standardized, sds)),
            reflected=(reflected := rng.integer(1, 2)),
            points=draw_points(rng, first, times(first, standardized), reflected),
        )

    def validate_givens(self) -> None:
        self.require_variant(
            ("component",), ("point",), ("second", "sds"), ("case", "means", "sds", "reflected", "points")
        )
        size = require_row_length(self, "first", 2, len(VARIABLE_NAMES))
        for name in ("sds", "case", "means"):
            length = len(getattr(self, name))
            self.require_given(
                name, length in (0, size), f"must have {size} entries, one a variable; got {length}"
            )
        if self.points:
            require_row_length(self, "points", 2)
        if not self.second:
            require_orthonormal(self, "first", self.first)
            return
        require_row_length(self, "second", size)
        # A miscopied sign breaks orthogonality, so only the lengths are checked.
        require_unit_lengths(self, "first", self.first)
        require_unit_lengths(self, "second", self.second)

    def solve(self) -> Asks:
        self.is_comparison = self.is_given_set("second")
        self.has_point = self.is_given_set("point")
        self.names = VARIABLE_NAMES[: len(self.first[0])]
        if self.is_comparison:
            yield from self._solve_comparison()
        elif self.case:
            yield from self._solve_location()
        else:
            yield from self._solve_biplot()

    def _solve_location(self) -> Asks:
        deviations = subtracted(self.case, self.means)
        self.standardized = tuple(deviation / sd for deviation, sd in zip(deviations, self.sds, strict=True))
        self.scores = times(self.first, self.standardized)
        self.position = reflect(self.scores, self.reflected)
        self.point_name = find_point_name(self.points, self.position)
        self.require_given(
            "points",
            self.point_name,
            f"must hold exactly one point near the case, which is at {format_numbers(self.position)}",
        )
        mistakes = {
            name: find_point_name(self.points, position)
            for name, position in list_mistaken_positions(self.scores, self.reflected).items()
        }
        self.prefer(sum(name is not None for name in mistakes.values()) >= MIN_MISTAKE_COUNT)
        yield choice(
            "location", self.point_name, POINT_NAMES[: len(self.points)], ordered=True, mistakes=mistakes
        )

    def _solve_biplot(self) -> Asks:
        self.values = (
            times(transposed(self.first), self.point) if self.has_point else self.first[self.component - 1]
        )
        magnitudes = self.values if self.has_point else tuple(map(abs, self.values))
        order = sorted(range(len(magnitudes)), key=magnitudes.__getitem__)
        second_largest, largest = (magnitudes[index] for index in order[-2:])
        requirement = (
            f"must make one variable positive and over {MIN_READABLE_RATIO} times the next,"
            " to be read from the figure;"
            f" got {format_number(largest)} and {format_number(second_largest)}"
        )
        self.require_given(
            "point" if self.has_point else "first",
            largest > max(0, second_largest * MIN_READABLE_RATIO),
            requirement,
        )
        self.top_variable = VARIABLE_NAMES[order[-1]]
        lengths = [a * a + b * b for a, b in zip(*self.first, strict=True)]
        mistakes = {
            "opposite-direction" if self.has_point else "small-loading-means-useless": VARIABLE_NAMES[
                order[0]
            ],
            "longest-arrow": VARIABLE_NAMES[lengths.index(max(lengths))],
            "runner-up": VARIABLE_NAMES[order[-2]],
        }
        if self.has_point and magnitudes[order[0]] >= 0:
            del mistakes["opposite-direction"]
        if self.has_point:
            projections = [
                float(value) / (hypot(a, b) or 1)
                for value, a, b in zip(self.values, *self.first, strict=True)
            ]
            mistakes["nearest-arrow"] = VARIABLE_NAMES[projections.index(max(projections))]
        yield choice("variable", self.top_variable, self.names, mistakes=mistakes)

    def _solve_comparison(self) -> Asks:
        second_largest, largest = sorted(self.sds)[-2:]
        index = self.sds.index(largest)
        self.largest_name, has_dominant_sd = (
            VARIABLE_NAMES[index],
            largest >= DOMINANT_SD_RATIO * second_largest,
        )
        dominated = [abs(loadings[0][index]) > DOMINANT_LOADING for loadings in (self.first, self.second)]
        # The component of each entry that differs, and whether only its sign does.
        differences = [
            (component, a == -b)
            for component, pair in enumerate(zip(self.first, self.second, strict=True), 1)
            for a, b in zip(*pair, strict=True)
            if a != b
        ]
        matches = {
            "signs": differences and _is_equal_up_to_sign(self.first, self.second),
            "order": _is_equal_up_to_sign(self.first, self.second[::-1]),
            "miscopied": len(differences) == 1 and differences[0][1],
        }
        reasons = [reason for reason, is_match in matches.items() if is_match]
        if not reasons and has_dominant_sd and dominated[0] != dominated[1]:
            reasons = ["first-unscaled" if dominated[0] else "second-unscaled"]
        requirement = (
            "must differ from 'first' in exactly one way: whole signs, order, one entry's sign, or a PC1"
            f" loading above {DOMINANT_LOADING} on a variable with twice any other entry of 'sds';"
            f" got {' and '.join(reasons) or 'none'}"
        )
        self.require_given("second", len(reasons) == 1, requirement)
        self.reason, self.changed_component = reasons[0], differences[0][0]
        mistakes = {
            "flipped-one-sign": "signs",
            "sign-flip-as-error": "miscopied",
            "scaled-one-dominates": {
                "first-unscaled": "second-unscaled",
                "second-unscaled": "first-unscaled",
            }.get(self.reason),
            "scaling-irrelevant": "order" if self.reason in ("first-unscaled", "second-unscaled") else None,
            "blamed-scaling": "second-unscaled" if has_dominant_sd and not any(dominated) else None,
        }
        yield choice("reason", self.reason, REASONS, mistakes=mistakes)

    def biplot_figure(self) -> figures.Figure:
        """Return the biplot: an arrow for each variable, and `point` or `points` if set."""
        if self.points:
            return plot_points(self.first, self.points, self.reflected)
        limit = max(MIN_AXIS_LIMIT, *(int(abs(score)) + 1 for score in self.point)) if self.point else 1
        return plot_biplot(self.first, {"P": self.point} if self.point else {}, limit)
