"""The value of a predictor at which a GLM reaches a target mean."""

from typing import Self, assert_never

from srmgen.kinds import Asks, Number, Random, Vector, given, number, require
from srmgen.kinds.core.number_text import format_number
from srmgen.kinds.core.validation.precision import require_exponents
from srmgen.kinds.glm._scenario_kind import GlmScenarioKind
from srmgen.scenarios.scenario import GLM_SCENARIOS
from srmgen.stats.conversions import (
    approximate_number,
    get_denominator,
    get_numerator,
)
from srmgen.stats.exact import exact, exp, rounded, sqrt, total
from srmgen.stats.glm import LINKS, MAX_EXACT_ROOT, LinkName

MAX_YEARS = 60  # upper bound of the distractors
SIZE_UNIT = 100  # thousand dollars
LINK_ERROR = exact(0.0006)  # from rounding a logarithm or root to four digits
INTERCEPT_RANGE = (0.8, 1.8, 0.05)
YEAR_SLOPE_STEP = exact(0.01)
LOG_SIZE_SLOPE_STEP = exact(0.05)
SLOPE_STEP_COUNT_RANGE = (5, 10)
INTERACTION_STEP_COUNT_RANGE = (1, 2)
INDICATOR_EFFECT_RANGE = (0.1, 0.4, 0.05)
YEAR_RANGE = (3, 12, 0.5)
LOG_SIZE_RANGE = (0.6, 2.1, 0.1)
MAX_EXACT_SLOPE_DENOMINATOR = 100
MIN_DISTRACTOR_SIZE = 10
DISPERSION_RANGE = (0.4, 0.8, 0.1)
MAX_SIZE_ROUNDING_ERROR = 0.4  # a size near a half would round differently in the option and in the solution


class SolveForInput(GlmScenarioKind):
    """Variants: the predictor that gives the mean `target` is in years, or is the log of a size."""

    link: LinkName = given("Link function")
    coefficients: Vector = given(
        "Intercept and slope, then optionally an indicator's effect and its interaction"
    )
    target: Number = given("Mean claim size to reach, in thousands of dollars", above=0)
    logged_size: bool = given(
        "Whether the predictor is the log of a size, not a number of years", default=False
    )
    dispersion: Number | None = given(
        "Dispersion parameter; with it, the variance at 'target' is printed in place of 'target'",
        default=None,
        minimum=0.01,
        maximum=100,
    )

    @classmethod
    def draw(cls, rng: Random, level: int) -> Self:
        link: LinkName = rng.choice(("log", "log", "root")) if level == 2 else "log"
        logged_size = level == 3
        step = LOG_SIZE_SLOPE_STEP if logged_size else YEAR_SLOPE_STEP
        coefficients = [rng.number(*INTERCEPT_RANGE), step * rng.integer(*SLOPE_STEP_COUNT_RANGE)]
        x = rng.number(*(LOG_SIZE_RANGE if logged_size else YEAR_RANGE))
        scenario = GLM_SCENARIOS.draw(rng)
        require(logged_size or scenario.x.direction == "rises")
        if level > 1:
            effect = scenario.factors[0].draw_level_sign(rng, 1) * rng.number(*INDICATOR_EFFECT_RANGE)
            interaction = step * rng.signed(*INTERACTION_STEP_COUNT_RANGE)
            require((effect + interaction * x) * effect > 0)
            coefficients += [effect, interaction]
        mean = LINKS[link].inverse(sum(coefficients[::2]) + sum(coefficients[1::2]) * x)
        return cls(
            line=scenario.id,
            link=link,
            coefficients=tuple(coefficients),
            target=rounded(mean, 1),
            logged_size=logged_size,
            dispersion=rng.number(*DISPERSION_RANGE) if level == 3 else None,
        )

    def validate_givens(self) -> None:
        count = len(self.coefficients)
        self.require_given("coefficients", count in (2, 4), f"must have 2 or 4 entries; got {count}")

    def solve(self) -> Asks:
        self.intercept, self.slope = total(self.coefficients[::2]), total(self.coefficients[1::2])
        self.require_given("coefficients", self.slope != 0, "must give a slope other than 0")
        self.eta = LINKS[self.link].forward(self.target)
        self.x = (self.eta - self.intercept) / self.slope
        self.mistaken_means: dict[str, Number] = {}
        if self.dispersion is not None:
            self.variance = self.dispersion * self.target**2
            self.mistaken_means = {
                "dispersion-outside-root": sqrt(self.variance) / self.dispersion,
                "dropped-dispersion": sqrt(self.variance),
            }
        return self._solve_for_size() if self.logged_size else self._solve_for_years()

    def _solve_for_years(self) -> Asks:
        x, eta, intercept, slope = self.x, self.eta, self.intercept, self.slope
        self.require_given("target", x >= 0, f"must be reached at 0 years or more; got {format_number(x)}")
        self.input_value = x
        mistakes = {
            "skipped-link": (self.target - intercept) / slope,
            **self._compute_predictor_mistakes(),
            "dropped-intercept": eta / slope,
            "multiplied-by-slope": (eta - intercept) * slope,
            "intercept-inside-link": LINKS[self.link].forward(self.target - intercept) / slope
            if self.target > intercept
            else None,
        }
        low = 1 if x > 1 else 0  # an option below 1 would add a fourth decimal to every option
        yield number(
            "input",
            x,
            unit="years",
            low=low,
            high=MAX_YEARS if x < MAX_YEARS else None,
            within=self._compute_link_error() / abs(slope),
            mistakes=mistakes,
        )

    def _solve_for_size(self) -> Asks:
        x, x_mistakes = self.x, self._compute_predictor_mistakes()
        require_exponents(self, "target", [x])
        if any(
            get_numerator(slope) > MAX_EXACT_ROOT or get_denominator(slope) > MAX_EXACT_SLOPE_DENOMINATOR
            for slope in (abs(self.slope), abs(self.coefficients[1]))
        ):
            # The exact size would be a high root or a high power of `target`.
            x = approximate_number(x)
            x_mistakes = {name: approximate_number(value) for name, value in x_mistakes.items()}
        self.input_value = size = SIZE_UNIT * exp(x)
        self.prefer(abs(float(size) - round(float(size))) < MAX_SIZE_ROUNDING_ERROR)
        mistakes = {name: SIZE_UNIT * exp(value) for name, value in x_mistakes.items()}
        mistakes |= {"units-slip": size / SIZE_UNIT, "log-not-undone": SIZE_UNIT * x}
        tolerance = rounded(size * self._compute_link_error() / abs(self.slope), 1)
        low = MIN_DISTRACTOR_SIZE if size > MIN_DISTRACTOR_SIZE else 0
        yield number("input", size, unit="thousand dollars", low=low, within=tolerance, mistakes=mistakes)

    def _compute_predictor_mistakes(self) -> dict[str, Number]:
        return {
            name: (LINKS[self.link].forward(approximate_number(mean)) - self.intercept) / self.slope
            for name, mean in self.mistaken_means.items()
        } | {
            "omitted-interaction": (self.eta - self.intercept) / self.coefficients[1],
            "omitted-main-effect": (self.eta - self.coefficients[0]) / self.slope,
        }

    def _compute_link_error(self) -> Number:
        """Return the error in `eta` from rounding it to four digits."""
        match self.link:
            case "identity":
                return 0
            case "inverse":
                return LINK_ERROR * self.eta
            case "log" | "root":
                return LINK_ERROR
            case _:
                assert_never(self.link)
