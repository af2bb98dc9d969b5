"""How two risks' means compare under a log link."""

from typing import Self

from srmgen.kinds import Asks, Number, Random, Vector, given, number, require
from srmgen.kinds.core.pinning import MAX_LIST_LENGTH
from srmgen.kinds.core.validation.lists import require_index
from srmgen.kinds.core.validation.precision import require_exponents
from srmgen.kinds.glm._scenario_kind import GlmScenarioKind
from srmgen.scenarios.glm import draw_glm_scenario_id, draw_slope, get_factor
from srmgen.stats.exact import exact, exp, ln, vector
from srmgen.stats.glm import VARIANCE_POWER, PowerFamily, raise_to_power

FACTOR_LEVEL_COUNT = 4
EFFECT_RANGE = (0.1, 0.6, 0.02)
X_RANGE = (2, 12)
MIN_X_DIFFERENCE = 2
INTERCEPT_RANGE = (0.3, 1.2, 0.05)
SLOPE_RANGE = (0.02, 0.06)
SIZE_RANGE = (200, 400, 100)
SIZE_RATIOS = vector((0.5, 1.25, 1.5, 2))
ELASTICITY_RANGE = (0.2, 0.6, 0.1)
LEVEL_3_FAMILIES: tuple[PowerFamily, ...] = ("gamma", "tweedie", "inverse-gaussian")
MIN_LOG_RATIO, MAX_LOG_RATIO = 0.15, 1.2  # in absolute value
PERCENT_TOLERANCE = exact(0.06)  # subtracting 1 magnifies the ratio's rounding error


class Relativity(GlmScenarioKind):
    """The ratio of the means of two risks that differ in `groups`, `x` and `sizes`, or the percentage
    change.
    """

    family: PowerFamily = given("Distribution of the response")
    intercept: Number = given("Intercept")
    effects: Vector = given(
        "Coefficient of each level of the factor, the base first", length=(1, MAX_LIST_LENGTH)
    )
    slope: Number = given("Coefficient of 'x', per year")
    groups: tuple[int, ...] = given(
        "Index in 'effects' of the level of risks A and B, from 0", minimum=0, length=2
    )
    x: Vector = given("Predictor of risks A and B, in years", minimum=0, length=2)
    elasticity: Number = given("Coefficient of the log of size", default=0, minimum=-50, maximum=50)
    sizes: Vector = given("Size of risks A and B, in thousands of dollars", default=(), above=0, length=2)
    compares_variances: bool = given("Whether to ask for the ratio of the variances too", default=False)

    @classmethod
    def draw(cls, rng: Random, level: int) -> Self:
        non_base_levels = range(1, FACTOR_LEVEL_COUNT)
        line = draw_glm_scenario_id(rng)
        effects = get_factor(line).draw_effects(rng, FACTOR_LEVEL_COUNT, *EFFECT_RANGE)
        groups = (0, rng.choice(non_base_levels)) if level == 1 else tuple(rng.sample(non_base_levels, 2))
        x = rng.numbers(1, *X_RANGE) * 2 if level == 1 else rng.numbers(2, *X_RANGE)
        require(level == 1 or abs(x[0] - x[1]) >= MIN_X_DIFFERENCE)
        family: PowerFamily = rng.choice(LEVEL_3_FAMILIES if level == 3 else ("poisson", "gamma"))
        intercept = rng.number(*INTERCEPT_RANGE)
        slope = draw_slope(rng, line, *SLOPE_RANGE)
        kind = cls(
            line=line, family=family, intercept=intercept, effects=effects, slope=slope, groups=groups, x=x
        )
        if level == 3:
            size = rng.number(*SIZE_RANGE)
            kind.elasticity = rng.number(*ELASTICITY_RANGE)
            kind.sizes = (size, size * rng.choice(SIZE_RATIOS))
            kind.compares_variances = True
        return kind

    def validate_givens(self) -> None:
        require_index(self, "groups", max(self.groups), len(self.effects), "levels in 'effects'")
        self.require_given(
            "sizes", self.sizes or not self.elasticity, "is missing, and 'elasticity' needs it"
        )

    def solve(self) -> Asks:
        self.extend_levels(len(self.effects))
        first, second = (self.effects[group] for group in self.groups)
        self.term_differences = [second - first, self.slope * (self.x[1] - self.x[0])]
        self.has_x_effect = self.term_differences[1] != 0
        self.size_ratio = self.sizes[1] / self.sizes[0] if self.sizes else exact(1)
        self.log_ratio = log_ratio = sum(self.term_differences) + self.elasticity * ln(self.size_ratio)
        self.prefer(MIN_LOG_RATIO < abs(float(log_ratio)) < MAX_LOG_RATIO)
        require_exponents(self, "effects", self.term_differences[:1])
        require_exponents(self, "slope", self.term_differences[1:])
        require_exponents(self, "sizes", [log_ratio - sum(self.term_differences)])
        size_relativity = raise_to_power(self.size_ratio, self.elasticity)
        self.ratio = ratio = exp(sum(self.term_differences)) * size_relativity
        ratio_mistakes = {
            "coefficient-as-ratio": 1 + log_ratio,
            "ratio-inverted": 1 / ratio,
            "added-relativities": sum(map(exp, self.term_differences)) + size_relativity - 2
            if self.has_x_effect
            else None,
            "compared-with-base": ratio * exp(first) if self.groups[0] != 0 else None,
            "kept-intercept": None if self.has_x_effect else ratio * exp(self.intercept),
            "gap-as-ratio": None if self.has_x_effect else abs(log_ratio),
            "size-not-logged": ratio / size_relativity * exp(self.elasticity * (self.size_ratio - 1)),
        }
        if not self.has_x_effect or self.sizes or self.compares_variances:
            yield number("ratio", ratio, low=0, intermediate=self.compares_variances, mistakes=ratio_mistakes)
            if self.compares_variances:
                yield from self._solve_variance_ratio()
            return
        mistakes = {name: 100 * (value - 1) for name, value in ratio_mistakes.items() if value is not None}
        mistakes["ratio-as-change"] = 100 * ratio
        yield number(
            "change", 100 * (ratio - 1), unit="percent", low=-100, within=PERCENT_TOLERANCE, mistakes=mistakes
        )

    def _solve_variance_ratio(self) -> Asks:
        self.power = power = VARIANCE_POWER[self.family]
        require_exponents(self, "compares_variances", [power * self.log_ratio])
        self.variance_ratio = self.ratio**power
        # The power of the ratio of means that each mistake gives.
        self.mistaken_powers = {
            "variance-follows-mean": exact(1),
            "other-variance-power": exact(3 if power == 2 else 2),
            "sd-for-variance": exact(power) / 2,
            "variances-inverted": -power,
        }
        yield number(
            "variances",
            self.variance_ratio,
            low=0,
            rounded=True,
            follows=lambda ratio: ratio**power,
            mistakes={name: self.ratio**value for name, value in self.mistaken_powers.items()},
        )
