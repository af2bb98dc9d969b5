"""The distribution of a monotone function of a random variable."""

from typing import Literal, Self, get_args

from srmgen.kinds import Asks, Kind, Number, Random, choice, given, number
from srmgen.kinds.core.rounding_error import compute_rounding_error
from srmgen.kinds.severity import _losses as losses
from srmgen.stats.exact import exact, exp, ln, rounded
from srmgen.stats.probability.loss_families import Exponential, Pareto, SingleParameterPareto

type Variant = Literal["scale", "family", "power", "density", "growth", "reciprocal", "factor", "compare"]
type Function = Literal["none", "power", "exponential", "shifted-exponential", "reciprocal", "decay"]

VARIANTS_BY_LEVEL: tuple[tuple[Variant, ...], ...] = (
    ("scale", "family"),
    ("power", "density", "growth", "reciprocal"),
    ("factor", "compare"),
)
GIVENS_BY_VARIANT = frozendict(
    {
        "scale": ("alpha", "theta", "inflation", "threshold"),
        "family": ("theta", "multiplier", "function"),
        "power": ("alpha", "theta", "multiplier"),
        "density": ("alpha", "multiplier", "threshold"),
        "growth": ("alpha", "multiplier"),
        "reciprocal": ("theta", "multiplier", "threshold"),
        "factor": ("alpha", "theta", "threshold", "probability", "years"),
        "compare": ("alpha", "theta", "inflation", "threshold", "years"),
    }
)
FAMILY_BY_FUNCTION = frozendict(
    {
        "power": "weibull",
        "exponential": "single-pareto",
        "shifted-exponential": "pareto",
        "reciprocal": "inverse-exponential",
        "decay": "uniform",
    }
)
# For each mistake, the function that it substitutes for the one given.
MISTAKEN_FUNCTIONS = frozendict(
    {
        "shift-misread": {"exponential": "shifted-exponential", "shifted-exponential": "exponential"},
        "sign-of-exponent": {
            "power": "reciprocal",
            "reciprocal": "power",
            "exponential": "decay",
            "decay": "exponential",
        },
        "power-and-exponential-confused": {
            "power": "exponential",
            "exponential": "power",
            "shifted-exponential": "power",
            "reciprocal": "decay",
            "decay": "reciprocal",
        },
    }
)
INFLATION_RANGE = (0.1, 0.5, 0.05)
ANNUAL_INFLATION_RANGE = (0.04, 0.12, 0.01)
YEAR_RANGE = (2, 5)
FACTOR_DECIMAL_PLACES = 12
THRESHOLD_TO_SCALE_RANGE = (0.5, 2, 0.25)
POWER_RANGE = (2, 3)
DRIVER_MEAN_RANGE = (2, 6, 0.5)
MULTIPLIER_RANGE = (2, 12)
THRESHOLD_TO_MINIMUM_RANGE = (1.25, 2, 0.25)
WORK_RANGE = (40, 200, 10)
DURATION_FACTOR_RANGE = (2, 5, 0.5)


class Transform(Kind):
    """Variants: inflation of a Pareto loss (`scale`, backward as `factor`, over years as `compare`), and the
    family, mean, density or distribution function of a function of an exponential variable.
    """

    variant: Variant = given("What is given and asked")
    coverage: losses.Coverage = given("Line of insurance, for a variant with inflation")
    alpha: int = losses.declare_shape("Pareto shape, power, or exponential rate for density and growth")
    theta: Number = losses.declare_amount("Pareto scale or exponential mean")
    multiplier: Number = losses.declare_amount("Constant factor of the function")
    function: Function = given("Function whose family is asked", default="none")
    inflation: Number = given("Rate of inflation", default=0, minimum=0.01, maximum=1)
    years: int = given("Years of inflation", default=0, minimum=2, maximum=10)
    threshold: Number = losses.declare_amount("Value of the transformed variable")
    probability: Number = given(
        "Probability above the threshold after inflation", default=0, above=0, below=1
    )

    @classmethod
    def draw(cls, rng: Random, level: int) -> Self:
        variant = rng.choice(VARIANTS_BY_LEVEL[level - 1])
        draw_values = cls._draw_inflation if variant in ("scale", "factor", "compare") else cls._draw_function
        givens = losses.select_givens(draw_values(rng, variant), GIVENS_BY_VARIANT[variant])
        return cls(variant=variant, coverage=losses.draw_coverage(rng), **givens)

    @staticmethod
    def _draw_inflation(rng: Random, variant: Variant) -> dict[str, object]:
        alpha, theta = losses.draw_parameters(rng, "pareto")
        inflation = rng.number(*(INFLATION_RANGE if variant == "scale" else ANNUAL_INFLATION_RANGE))
        threshold = losses.draw_multiple(rng, theta, THRESHOLD_TO_SCALE_RANGE)
        years = rng.integer(*YEAR_RANGE)
        later_loss = Pareto(alpha, theta * (1 + inflation) ** years)
        return {
            "alpha": alpha,
            "theta": theta,
            "inflation": inflation,
            "threshold": threshold,
            "years": years,
            "probability": rounded(later_loss.compute_survival(threshold), 3),
        }

    @staticmethod
    def _draw_function(rng: Random, variant: Variant) -> dict[str, object]:
        theta = rng.number(*DRIVER_MEAN_RANGE)
        if variant == "reciprocal":
            multiplier = rng.number(*WORK_RANGE)
            threshold = losses.draw_multiple(rng, multiplier / theta, DURATION_FACTOR_RANGE)
        else:
            multiplier = rng.number(*MULTIPLIER_RANGE)
            threshold = multiplier * rng.number(*THRESHOLD_TO_MINIMUM_RANGE)
        return {
            "alpha": rng.integer(*(POWER_RANGE if variant == "power" else losses.SHAPE_RANGE)),
            "theta": theta,
            "multiplier": multiplier,
            "threshold": threshold,
            "function": rng.choice(get_args(Function.__value__)[1:]),
        }

    def validate_givens(self) -> None:
        losses.require_givens_of(self, "variant", GIVENS_BY_VARIANT)

    def solve(self) -> Asks:
        yield from {
            "scale": self._ask_inflated_tail,
            "family": self._ask_family,
            "power": self._ask_mean,
            "density": self._ask_density,
            "growth": self._ask_expectation,
            "reciprocal": self._ask_cdf,
            "factor": self._ask_factor,
            "compare": self._ask_ratio,
        }[self.variant]()

    def _compute_tail(self, factor: Number) -> Number:
        """Return P(`factor` X > threshold) for the Pareto loss X."""
        return Pareto(self.alpha, self.theta * factor).compute_survival(self.threshold)

    def _ask_inflated_tail(self) -> Asks:
        self.factor = factor = 1 + self.inflation
        self.answer = self._compute_tail(factor)
        losses.require_interior(self, "threshold", self.answer)
        mistakes = {
            "inflated-the-threshold": self._compute_tail(1 / factor),
            "ignored-inflation": self._compute_tail(1),
            "inflated-numerator-only": self._compute_tail(1) * factor**self.alpha,
            "gave-cdf": 1 - self.answer,
        }
        yield losses.ask_probability("tail", self.answer, mistakes)

    def _ask_family(self) -> Asks:
        mistakes = {
            name: FAMILY_BY_FUNCTION[functions[self.function]]
            for name, functions in MISTAKEN_FUNCTIONS.items()
            if self.function in functions
        }
        yield choice(
            "family", FAMILY_BY_FUNCTION[self.function], FAMILY_BY_FUNCTION.values(), mistakes=mistakes
        )

    def _ask_mean(self) -> Asks:
        self.require_given("alpha", self.alpha in POWER_RANGE, f"must be 2 or 3; got {self.alpha}")
        c, k, theta = self.multiplier, self.alpha, self.theta
        self.answer = c * Exponential(theta).compute_moment(k)
        mistakes = {
            "function-of-the-mean": c * theta**k,
            "scale-not-raised": self.answer / theta ** (k - 1),
            "factorial-too-high": self.answer * (k + 1),
        }
        yield losses.ask_amount("mean", self.answer, mistakes)

    def _ask_density(self) -> Asks:
        loss, y = SingleParameterPareto(self.alpha, self.multiplier), self.threshold
        losses.require_interior(self, "threshold", loss.compute_survival(y))
        self.answer = loss.compute_density(y)
        mistakes = {
            "dropped-jacobian": self.answer * y,
            "dropped-rate": self.answer / self.alpha,
            "gave-survival": loss.compute_survival(y),
            "constant-in-jacobian": self.answer * self.multiplier,
        }
        yield number("density", self.answer, low=0, mistakes=mistakes)

    def _ask_expectation(self) -> Asks:
        c, rate = self.multiplier, exact(self.alpha)
        self.answer = SingleParameterPareto(rate, c).compute_mean()
        mistakes = {
            "exponential-of-the-mean": c * exp(1 / rate),
            "excess-over-minimum": self.answer - c,
            "exponent-sign-reversed": c * rate / (rate + 1),
        }
        yield losses.ask_amount("expectation", self.answer, mistakes)

    def _ask_cdf(self) -> Asks:
        ratio = self.multiplier / (self.threshold * self.theta)
        self.answer = exp(-ratio)
        losses.require_interior(self, "threshold", 1 - self.answer)
        mistakes = {
            "direction-not-reversed": 1 - self.answer,
            "assumed-exponential": 1 - exp(-1 / ratio),
            "mean-ignored": exp(-ratio * self.theta),
        }
        yield losses.ask_probability("cdf", self.answer, mistakes)

    def _ask_factor(self) -> Asks:
        losses.require_interior(self, "probability", self.probability)
        self.old_tail = self._compute_tail(1)
        losses.require_interior(self, "threshold", self.old_tail)
        self.quantile = Pareto(self.alpha, self.theta).compute_quantile(1 - self.probability)
        self.answer = self.threshold / self.quantile
        mistakes = {
            "ratio-of-probabilities": self.probability / self.old_tail,
            "inverted": 1 / self.answer,
            "wrong-pareto-form": self.threshold / (self.quantile + self.theta),
        }
        # The closed form is a nested fraction of radicals, so the key is stored as a decimal.
        yield number(
            "factor", rounded(self.answer, FACTOR_DECIMAL_PLACES), low=0, intermediate=True, mistakes=mistakes
        )
        yield from self._ask_annual_rate(self.answer)

    def _ask_annual_rate(self, total_factor: Number) -> Asks:
        requirement = (
            f"must exceed the probability above 'threshold' before inflation; got {self.probability}"
        )
        self.require_given("probability", self.probability > self.old_tail, requirement)

        def compute_rate(factor: Number) -> Number:
            return exp(ln(factor) / self.years) - 1

        self.rate = compute_rate(total_factor)
        mistakes = {
            "ratio-of-probabilities": compute_rate(self.probability / self.old_tail),
            "not-compounded": (total_factor - 1) / self.years,
            "gave-discount-rate": self.rate / (1 + self.rate),
            "gave-total-inflation": total_factor - 1,
        }
        tolerance = compute_rounding_error(1 + self.rate)
        yield number("rate", self.rate, low=0, within=tolerance, follows=compute_rate, mistakes=mistakes)

    def _ask_ratio(self) -> Asks:
        self.factor = factor = (1 + self.inflation) ** self.years
        self.old_tail, self.new_tail = self._compute_tail(1), self._compute_tail(factor)
        losses.require_interior(self, "threshold", self.old_tail)
        self.answer = self.new_tail / self.old_tail
        mistakes = {
            "gave-inflation-factor": factor,
            "single-pareto-ratio": factor**self.alpha,
            "one-year-only": self._compute_tail(1 + self.inflation) / self.old_tail,
        }
        yield number("ratio", self.answer, low=1, mistakes=mistakes)
