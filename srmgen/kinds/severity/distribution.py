"""Percentiles, moments and tail probabilities of a loss family."""

from typing import Literal, Self

from srmgen.kinds import Asks, Kind, Number, Random, given, number
from srmgen.kinds.core.number_text import format_number
from srmgen.kinds.severity import _losses as losses
from srmgen.stats.distributions import normal_table, normal_tail
from srmgen.stats.exact import exact, ln, rounded, sqrt
from srmgen.stats.probability.loss_families import Exponential, Gamma, Pareto

type Variant = Literal[
    "quantile", "density", "gamma-moments", "sum", "deductible", "pareto-moments", "lognormal", "compare"
]

VARIANTS_BY_LEVEL: tuple[tuple[Variant, ...], ...] = (
    ("quantile", "density"),
    ("gamma-moments", "sum", "deductible"),
    ("pareto-moments", "lognormal", "compare"),
)
GIVENS_BY_VARIANT = frozendict(
    {
        "quantile": ("alpha", "theta", "probability"),
        "density": ("alpha", "theta"),
        "gamma-moments": ("loss_mean", "variance", "threshold"),
        "sum": ("alpha", "theta", "threshold"),
        "deductible": ("variance", "probability"),
        "pareto-moments": ("loss_mean", "variance", "probability"),
        "lognormal": ("loss_mean", "median", "threshold"),
        "compare": ("alpha", "loss_mean", "threshold"),
    }
)
GAMMA_SHAPE_RANGE = (2, 3)
DENSITY_SHAPE_RANGE = (3, 6)
GAMMA_SCALE_RANGE = (2, 25)
MAX_GAMMA_SHAPE = 5
SCALED_THRESHOLD_RANGE = (3.5, 6, 0.5)
MOMENT_SHAPES = (3, 4, 6)  # each gives a terminating variance
MEAN_TO_MEDIAN_RANGE = (1.1, 1.25, 0.05)
THRESHOLD_TO_MEDIAN_RANGE = (1.5, 2.2, 0.1)
FAR_THRESHOLD_RANGE = (4, 6, 0.5)
MIN_MISTAKE_TO_KEY_RATIO = 0.05  # a smaller mistaken value is an implausible option
MIN_RATIO_DISTANCE = 0.08  # from 1, so that a ratio differs clearly from its reciprocal
UNPAID_SHARE_RANGE = (0.1, 0.45, 0.05)


class LossDistribution(Kind):
    """Variants: a Pareto percentile, a gamma recognized from its density, a gamma tail from two moments or
    from a sum, a deductible as an exponential percentile, a Pareto or a lognormal fitted to two facts, and
    a Pareto tail against an exponential one. The fitted Pareto's percentile is also compared with an
    exponential's.
    """

    variant: Variant = given("What is given and asked")
    coverage: losses.Coverage = given("Line of insurance")
    alpha: int = losses.declare_shape("Shape, or the number of losses in a sum")
    theta: Number = losses.declare_amount("Scale")
    loss_mean: Number = losses.declare_amount("Mean loss")
    median: Number = losses.declare_amount("Median loss")
    variance: Number = given("Variance of a loss", default=0, above=0)
    threshold: Number = losses.declare_amount("Amount whose tail probability is asked")
    probability: Number = given("Level of the percentile", default=0, minimum=0.01, maximum=0.999)
    loss_count: int = losses.declare_loss_count()

    @classmethod
    def draw(cls, rng: Random, level: int) -> Self:
        variant = rng.choice(VARIANTS_BY_LEVEL[level - 1])
        if variant in ("density", "gamma-moments", "sum"):
            values = cls._draw_gamma(rng, DENSITY_SHAPE_RANGE if variant == "density" else GAMMA_SHAPE_RANGE)
        elif variant == "deductible":
            variance = rng.number(*losses.MEAN_RANGE) ** 2
            values = {"variance": variance, "probability": rng.number(*UNPAID_SHARE_RANGE)}
        else:
            values = cls._draw_lognormal(rng) if variant == "lognormal" else cls._draw_pareto(rng)
        givens = losses.select_givens(values, GIVENS_BY_VARIANT[variant])
        return cls(variant=variant, **losses.draw_context(rng, level), **givens)

    @staticmethod
    def _draw_gamma(rng: Random, shape_range: tuple[int, int]) -> dict[str, Number]:
        alpha, theta = rng.integer(*shape_range), rng.number(*GAMMA_SCALE_RANGE)
        return {
            "alpha": alpha,
            "theta": theta,
            "loss_mean": alpha * theta,
            "variance": alpha * theta**2,
            "threshold": theta * rng.number(*SCALED_THRESHOLD_RANGE),
        }

    @staticmethod
    def _draw_pareto(rng: Random) -> dict[str, Number]:
        alpha, mean = rng.choice(MOMENT_SHAPES), rng.number(*losses.MEAN_RANGE)
        return {
            "alpha": alpha,
            "theta": mean * (alpha - 1),
            "loss_mean": mean,
            "variance": Pareto(alpha, mean * (alpha - 1)).compute_variance(),
            "probability": rng.choice(losses.TAIL_LEVELS),
            "threshold": mean * rng.number(*FAR_THRESHOLD_RANGE),
        }

    @staticmethod
    def _draw_lognormal(rng: Random) -> dict[str, Number]:
        median = rng.number(*losses.MEAN_RANGE)
        return {
            "median": median,
            "loss_mean": median * rng.number(*MEAN_TO_MEDIAN_RANGE),
            "threshold": losses.draw_multiple(rng, median, THRESHOLD_TO_MEDIAN_RANGE),
        }

    def validate_givens(self) -> None:
        losses.require_givens_of(self, "variant", GIVENS_BY_VARIANT)

    def solve(self) -> Asks:
        self.shape: Number = self.alpha
        self.scale = self.theta
        yield from {
            "quantile": self._ask_quantile,
            "density": self._ask_variance,
            "gamma-moments": self._fit_gamma,
            "sum": self._ask_gamma_tail,
            "deductible": self._ask_deductible,
            "pareto-moments": self._fit_pareto,
            "lognormal": self._ask_lognormal_tail,
            "compare": self._ask_tail_ratio,
        }[self.variant]()

    def _require_whole_shape(self, name: str, maximum: int) -> None:
        requirement = f"must give a whole shape from 2 to {maximum}; got {format_number(self.shape)}"
        self.require_given(name, self.shape in range(2, maximum + 1), requirement)

    def _fit_gamma(self) -> Asks:
        self.shape, self.scale = self.loss_mean**2 / self.variance, self.variance / self.loss_mean
        yield from self._ask_gamma_tail()

    def _fit_pareto(self) -> Asks:
        excess_variance = self.variance - self.loss_mean**2
        requirement = f"must exceed the square of 'loss_mean'; got {format_number(self.variance)}"
        self.require_given("variance", excess_variance > 0, requirement)
        self.shape = 2 * self.variance / excess_variance
        self._require_whole_shape("variance", losses.MAX_SHAPE)
        self.scale = self.loss_mean * (self.shape - 1)
        yield from self._ask_quantile()

    def _ask_quantile(self) -> Asks:
        loss, p = Pareto(self.shape, self.scale), self.probability
        self.answer = loss.compute_quantile(p)
        mistakes = {
            "wrong-pareto-form": self.answer + self.scale,
            "survival-for-cdf": loss.compute_quantile(1 - p),
            "mean-as-scale": self.answer / (self.shape - 1) if self.loss_mean else None,
            "root-too-low": Pareto(self.shape - 1, self.scale).compute_quantile(p),
        }
        is_fitted = self.variant == "pareto-moments"
        yield losses.ask_amount("quantile", self.answer, mistakes, intermediate=is_fitted)
        if is_fitted:
            yield from self._ask_quantile_ratio(mistakes)

    def _ask_quantile_ratio(self, mistaken_quantiles: losses.Mistakes) -> Asks:
        self.exponential_quantile = divisor = Exponential(self.loss_mean).compute_quantile(self.probability)
        self.quantile_ratio = self.answer / divisor
        self.prefer(abs(float(self.quantile_ratio) - 1) >= MIN_RATIO_DISTANCE)
        mistakes = {
            name: value / divisor
            for name, value in mistaken_quantiles.items()
            if value is not None and name != "survival-for-cdf"
        }
        yield number(
            "quantile-ratio",
            self.quantile_ratio,
            low=0,
            follows=lambda quantile: quantile / divisor,
            mistakes=mistakes | {"inverted": 1 / self.quantile_ratio},
        )

    def _ask_deductible(self) -> Asks:
        self.scale, p = sqrt(self.variance), self.probability
        loss = Exponential(self.scale)
        self.answer = loss.compute_quantile(p)
        mistakes = {
            "unpaid-share-as-tail": loss.compute_quantile(1 - p),
            "variance-as-mean": Exponential(self.variance).compute_quantile(p),
            "share-of-mean": p * self.scale,
        }
        yield losses.ask_amount("deductible", self.answer, mistakes)

    def _ask_variance(self) -> Asks:
        loss = Gamma(self.alpha, self.theta)
        self.answer = loss.compute_variance()
        mistakes = {
            "exponent-as-shape": Gamma(self.alpha - 1, self.theta).compute_variance(),
            "second-moment": loss.compute_moment(2),
            "scale-not-squared": loss.compute_mean(),
            "shape-squared": loss.compute_mean() ** 2,
        }
        yield number("variance", self.answer, low=0, mistakes=mistakes)

    def _ask_gamma_tail(self) -> Asks:
        self._require_whole_shape("variance" if self.variance else "alpha", MAX_GAMMA_SHAPE)
        shape, scale, x = self.shape, self.scale, self.threshold
        self.answer = Gamma(shape, scale).compute_survival(x)
        losses.require_interior(self, "threshold", self.answer)
        mistakes = {
            "added-scales-not-shapes": Exponential(shape * scale).compute_survival(x),
            "extra-term": Gamma(shape + 1, scale).compute_survival(x),
            "first-term-only": Exponential(scale).compute_survival(x),
            "variance-as-scale": Gamma(shape, self.variance).compute_survival(x) if self.variance else None,
            "gave-cdf": 1 - self.answer,
        }
        yield losses.ask_probability("tail", self.answer, mistakes)

    def _ask_lognormal_tail(self) -> Asks:
        requirement = f"must exceed 'median'; got {format_number(self.loss_mean)}"
        self.require_given("loss_mean", self.loss_mean > self.median, requirement)
        self.log_variance = 2 * ln(self.loss_mean / self.median)
        self.sigma, distance = sqrt(self.log_variance), ln(self.threshold / self.median)
        z = distance / self.sigma
        losses.require_z_score(self, "threshold", z)
        scores = {
            "mean-as-median": ln(self.threshold / self.loss_mean) / self.sigma,
            "variance-for-sigma": distance / self.log_variance,
            "dropped-half": z * sqrt(exact(2)),
        }
        self.z_scores = {name: rounded(score, 2) for name, score in (scores | {"key": z}).items()}
        self.answer = 1 - normal_table(z)
        mistakes = losses.compute_normal_tails(scores) | {"gave-cdf": 1 - self.answer}
        yield losses.ask_probability("lognormal", self.answer, mistakes, also=[normal_tail(z)])

    def _ask_tail_ratio(self) -> Asks:
        mean, x = self.loss_mean, self.threshold
        self.scale = mean * (self.alpha - 1)
        self.pareto_tail = Pareto(self.alpha, self.scale).compute_survival(x)
        self.exponential_tail = Exponential(mean).compute_survival(x)
        losses.require_interior(self, "threshold", self.exponential_tail)
        self.answer = self.pareto_tail / self.exponential_tail
        unscaled_ratio = Pareto(self.alpha, mean).compute_survival(x) / self.exponential_tail
        is_plausible = float(unscaled_ratio / self.answer) >= MIN_MISTAKE_TO_KEY_RATIO
        mistakes = {
            "mean-as-scale": unscaled_ratio if is_plausible else None,
            "power-too-low": Pareto(self.alpha - 1, self.scale).compute_survival(x) / self.exponential_tail,
            "inverted": 1 / self.answer,
        }
        yield number("ratio", self.answer, low=0, mistakes=mistakes)
