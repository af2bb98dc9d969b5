"""The share of variance explained, from the components' variances, standard deviations or scores."""

from typing import Self

from srmgen.kinds import Asks, Kind, Matrix, Random, Setting, Vector, given, number, require
from srmgen.kinds.core.number_text import format_number, format_numbers
from srmgen.kinds.core.pinning import MAX_LIST_LENGTH
from srmgen.kinds.core.validation.matrices import require_row_length
from srmgen.sampling.residuals import draw_residuals
from srmgen.stats.exact import exact, scaled, sqrt, sum_of_squares, total, vector

ROUNDING_TOLERANCE = exact(0.05)  # the relative error that rounded standard deviations or scores may leave
VARIANCES = range(2, 60)
COMPONENT_COUNT_RANGE = (4, 5)
ASKED_COMPONENT_RANGE = (2, 3)
SDS_IN_TENTHS = range(8, 22)
DISPLAYED_SD_COUNT = 3
MIN_MEAN_OMITTED_VARIANCE = exact(0.1)  # any less would need almost perfectly collinear variables
VARIABLE_COUNT_RANGE = (5, 10)
ASKED_COMPONENT = 2
CASE_COUNT = 5
MAX_SCORE_MAGNITUDES = (3, 4, 7)  # one for each component


class VarianceExplained(Kind):
    """Compute one component's share of the total variance, and the cumulative share."""

    setting: Setting
    component: int = given("Component whose share is asked, from 1", minimum=1)
    variances: Vector = given(
        "Variance of every component, largest first", default=(), minimum=0, length=(1, MAX_LIST_LENGTH)
    )
    sds: Vector = given(
        "Standard deviations of the leading components, in place of 'variances'",
        default=(),
        minimum=0,
        length=(1, MAX_LIST_LENGTH),
    )
    size: int = given("Number of standardized variables, with 'sds'", default=0, minimum=1)
    scores: Matrix = given(
        "A row of scores for every component, in place of 'variances'", default=(), length=(1, 9)
    )

    @classmethod
    def draw(cls, rng: Random, level: int) -> Self:
        setting = Setting.draw(rng)
        if level == 1:
            return cls._draw_from_variances(rng, setting)
        if level == 2:
            return cls._draw_from_sds(rng, setting)
        return cls._draw_from_scores(rng, setting)

    @classmethod
    def _draw_from_variances(cls, rng: Random, setting: Setting) -> Self:
        variances = vector(sorted(rng.sample(VARIANCES, rng.integer(*COMPONENT_COUNT_RANGE)), reverse=True))
        return cls(setting=setting, component=rng.integer(*ASKED_COMPONENT_RANGE), variances=variances)

    @classmethod
    def _draw_from_sds(cls, rng: Random, setting: Setting) -> Self:
        sds = scaled(sorted(rng.sample(SDS_IN_TENTHS, DISPLAYED_SD_COUNT), reverse=True), exact(0.1))
        size = rng.integer(*VARIABLE_COUNT_RANGE)
        mean_omitted_variance = (size - sum_of_squares(sds)) / (size - DISPLAYED_SD_COUNT)
        require(MIN_MEAN_OMITTED_VARIANCE <= mean_omitted_variance < sds[-1] ** 2)
        return cls(setting=setting, component=ASKED_COMPONENT, sds=sds, size=size)

    @classmethod
    def _draw_from_scores(cls, rng: Random, setting: Setting) -> Self:
        columns = [vector([1] * CASE_COUNT)]
        for largest in MAX_SCORE_MAGNITUDES:
            columns.append(draw_residuals(rng, list(zip(*columns, strict=True)), largest))
        scores = sorted(columns[1:], key=sum_of_squares, reverse=True)
        require(len(set(map(sum_of_squares, scores))) == len(scores))
        return cls(setting=setting, component=ASKED_COMPONENT, scores=tuple(scores))

    def validate_givens(self) -> None:
        self.require_variant(("variances",), ("sds", "size"), ("scores",))
        name = "variances" if self.variances else "sds" if self.sds else "scores"
        variations = self._compute_variations()
        requirement = f"must give variances in decreasing order; got {format_numbers(variations)}"
        self.require_given(name, list(variations) == sorted(variations, reverse=True), requirement)
        self.require_given(name, variations[0] > 0, "must not be all 0")
        requirement = f"must be at most the {len(variations)} components in '{name}'; got {self.component}"
        self.require_given("component", self.component <= len(variations), requirement)
        if self.scores:
            require_row_length(self, "scores", 2, MAX_LIST_LENGTH)
        for scores in self.scores:
            is_centered = abs(total(scores)) <= ROUNDING_TOLERANCE * total(map(abs, scores))
            self.require_given(
                "scores", is_centered, f"must add up to 0 in each row; got {format_number(total(scores))}"
            )
        if self.sds:
            requirement = f"must be at least the {len(variations)} entries of 'sds'; got {self.size}"
            self.require_given("size", self.size >= len(variations), requirement)
            excess = total(variations) / self.size - 1
            is_complete = self.size == len(variations)
            self.require_given(
                "sds",
                (abs(excess) if is_complete else excess) <= ROUNDING_TOLERANCE
                and total(variations[: self.component]) <= self.size,
                f"must have squares that add up to {'' if is_complete else 'at most '}'size', {self.size};"
                f" got {format_number(total(variations))}",
            )

    def _compute_variations(self) -> Vector:
        """Return the variance of each component, or the sum of squares of its scores."""
        return self.variances or tuple(sd**2 for sd in self.sds) or tuple(map(sum_of_squares, self.scores))

    def solve(self) -> Asks:
        self.has_variances = self.is_given_set("variances")
        self.has_sds = self.is_given_set("sds")
        self.variations = variations = self._compute_variations()
        self.total_variation = total_variation = self.size if self.has_sds else total(variations)
        k, roots = self.component, self.sds or [sqrt(value) for value in variations]
        self.single, self.cumulative = (
            variations[k - 1] / total_variation,
            total(variations[:k]) / total_variation,
        )
        sd_shares = (
            None
            if self.has_variances
            else scaled(roots, exact(1) / (self.size if self.has_sds else total(roots)))
        )
        mistakes = {
            "sd-not-squared": sd_shares and sd_shares[k - 1],
            "cumulative-for-single": self.cumulative,
            "total-of-kept-only": variations[k - 1] / total(variations[:k]),
            "wrong-component": variations[k] / total_variation if k < len(variations) else None,
            "equal-shares": exact(1) / (self.size if self.has_sds else len(variations)),
        }
        yield number("single", self.single, low=0, high=1, mistakes=mistakes)
        if self.level > 1:
            mistakes = {
                "sd-not-squared": sd_shares and total(sd_shares[:k]),
                "single-for-cumulative": self.single,
                "total-of-kept-only": total(variations[:k]) / total(variations),
                "unexplained-share": 1 - self.cumulative,
                "one-too-many": total(variations[: k + 1]) / total_variation,
            }
            yield number("cumulative", self.cumulative, low=0, high=1, mistakes=mistakes)
