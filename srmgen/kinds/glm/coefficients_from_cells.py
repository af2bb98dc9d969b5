"""Coefficients of a log-link model that reproduces each cell's mean."""

from typing import Self

from srmgen.kinds import Asks, Number, Random, Vector, given, number, require
from srmgen.kinds.core.validation.families import require_responses
from srmgen.kinds.glm._scenario_kind import GlmScenarioKind
from srmgen.scenarios.glm import MAX_CLAIM_RATE, draw_glm_scenario_id, draw_relativity, get_factor
from srmgen.stats.conversions import (
    is_integer,
)
from srmgen.stats.exact import exact, exp, has_decimals, ln, multiplied, rounded, scaled, sqrt, vector

RELATIVITIES = vector((0.5, 0.6, 0.75, 0.8, 1.2, 1.25, 1.5, 2))
BASE_SEVERITY_RANGE = (4, 12)
BASE_FREQUENCY_RANGE = (0.05, 0.2, 0.05)
EXPOSURE_RANGE = (400, 2000, 400)
MIN_DISTINCT_EXPOSURES = 3
MEAN_DECIMALS = 2
STANDARD_ERROR_DECIMALS = 3
CRITICAL_Z = exact(1.96)


class CoefficientsFromCells(GlmScenarioKind):
    """Variants: `cells` are mean claim sizes, or claim counts with `exposures`."""

    cells: Vector = given(
        "Mean claim size, or claim count, of the base cell, with the first factor changed, and optionally"
        " with the second changed and with both changed",
        above=0,
    )
    exposures: Vector = given("Exposure of each cell, which makes 'cells' claim counts", default=(), above=0)
    standard_error: Number | None = given(
        "Standard error of the interaction, with four 'cells'; adds a confidence limit",
        default=None,
        above=0,
        maximum=5,
    )

    @classmethod
    def draw(cls, rng: Random, level: int) -> Self:
        line = draw_glm_scenario_id(rng)
        first, second = (draw_relativity(rng, get_factor(line, index), 1, RELATIVITIES) for index in (0, 1))
        require(first != second)
        # The interaction changes the size of each main effect, and not its direction.
        interaction = rng.choice(RELATIVITIES)
        require(
            all(interaction != main and (main * interaction - 1) * (main - 1) > 0 for main in (first, second))
        )
        relativities = vector((1, first, second, first * second * interaction))
        if level == 3:
            return cls._draw_from_counts(rng, line, relativities)
        return cls._draw_from_means(rng, line, relativities, cell_count=2 * level)

    @classmethod
    def _draw_from_means(cls, rng: Random, line: str, relativities: Vector, cell_count: int) -> Self:
        means = scaled(relativities, rng.number(*BASE_SEVERITY_RANGE))
        require(has_decimals(means[-1:], MEAN_DECIMALS))
        return cls(line=line, cells=means[:cell_count])

    @classmethod
    def _draw_from_counts(cls, rng: Random, line: str, relativities: Vector) -> Self:
        means = scaled(relativities, rng.number(*BASE_FREQUENCY_RANGE))
        require(max(means) <= exact(MAX_CLAIM_RATE))
        exposures = rng.numbers(len(means), *EXPOSURE_RANGE)
        counts = multiplied(means, exposures)
        require(all(map(is_integer, counts)) and len(set(exposures)) >= MIN_DISTINCT_EXPOSURES)
        # The log of each cell's rate has an estimated variance of 1 / count.
        standard_error = rounded(sqrt(sum(1 / count for count in counts)), STANDARD_ERROR_DECIMALS)
        return cls(line=line, cells=counts, exposures=exposures, standard_error=standard_error)

    def validate_givens(self) -> None:
        cell_count = len(self.cells)
        self.require_given("cells", cell_count in (2, 4), f"must have 2 or 4 entries; got {cell_count}")
        self.require_given(
            "standard_error", self.standard_error is None or cell_count == 4, "must be omitted with 2 'cells'"
        )
        if self.exposures:
            self.require_equal_lengths("cells", "exposures")
            require_responses(self, "cells", "poisson", self.cells)

    def solve(self) -> Asks:
        cells = self.cells
        self.has_exposures = len(self.exposures) > 0
        self.means = means = (
            multiplied(cells, [1 / exposure for exposure in self.exposures]) if self.has_exposures else cells
        )
        self.ratio = means[1] / means[0]
        self.main_effect = ln(self.ratio)
        mistakes = {
            "differenced-raw-means": means[1] - means[0],
            "ignored-exposure": ln(cells[1] / cells[0]),
            "relativity-as-coefficient": self.ratio,
            "wrong-base-cell": -self.main_effect,
            "proportional-change": self.ratio - 1,
            "other-row": ln(means[3] / means[2]) if len(means) == 4 else None,
        }
        yield number("main", self.main_effect, intermediate=len(means) == 4, mistakes=mistakes)
        if len(means) == 4:
            self.cross_ratio = means[3] / means[2] / self.ratio
            self.interaction = ln(self.cross_ratio)
            yield number(
                "interaction",
                self.interaction,
                follows=lambda main: ln(means[3] / means[2]) - main,
                intermediate=self.standard_error is not None,
                mistakes={
                    "differenced-raw-means": means[3] - means[2] - means[1] + means[0],
                    "kept-main-effects": ln(means[3] / means[0]),
                    "wrong-base-cell": -self.interaction,
                    "relativity-as-coefficient": self.cross_ratio,
                    "ignored-exposure": ln(cells[3] * cells[0] / (cells[1] * cells[2])),
                },
            )
        if self.standard_error is not None:
            yield from self._solve_limit(CRITICAL_Z * self.standard_error)

    def _solve_limit(self, margin: Number) -> Asks:
        """Ask for the upper confidence limit of the interaction's relativity, `margin` above it in logs."""
        cells, means, factor = self.cells, self.means, exp(margin)
        self.limit = self.cross_ratio * factor
        mistakes = {
            "ignored-exposure": cells[3] * cells[0] / (cells[1] * cells[2]) * factor,
            "kept-main-effects": means[3] / means[0] * factor,
            "limit-not-exponentiated": self.interaction + margin,
            "wrong-base-cell": factor / self.cross_ratio,
            "lower-limit": self.cross_ratio / factor,
        }
        yield number(
            "limit",
            self.limit,
            low=0,
            rounded=True,
            follows=lambda interaction: exp(interaction + margin),
            mistakes=mistakes,
        )
