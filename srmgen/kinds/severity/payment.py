"""The insurer's payment under a deductible, coinsurance, a maximum payment and inflation."""

from typing import Literal, NamedTuple, Self

from srmgen.kinds import Asks, Kind, Number, Random, given, number, require
from srmgen.kinds.core.number_text import format_number
from srmgen.kinds.core.rounding_error import compute_rounding_error, round_to_working_digits
from srmgen.kinds.severity import _losses as losses
from srmgen.stats.conversions import approximate_number
from srmgen.stats.distributions import normal_table
from srmgen.stats.exact import exact, exp, ln, rounded, sqrt, vector
from srmgen.stats.probability.loss_families import Lognormal

type Variant = Literal["per-loss", "per-payment", "sd", "deductible", "compare", "lognormal"]
type Family = Literal["exponential", "pareto", "uniform", "lognormal"]

VARIANTS_BY_LEVEL: tuple[tuple[Variant, ...], ...] = (
    ("per-loss", "per-payment"),
    ("per-loss", "per-payment", "deductible"),
    ("per-loss", "per-payment", "sd", "compare", "lognormal"),
)
FAMILIES_BY_VARIANT: frozendict[Variant, tuple[Family, ...]] = frozendict(
    {
        "per-loss": ("exponential", "pareto", "uniform"),
        "per-payment": ("exponential", "pareto", "uniform"),
        "sd": ("exponential",),
        "deductible": ("exponential",),
        "compare": ("exponential", "pareto", "uniform"),
        "lognormal": ("lognormal",),
    }
)
GIVENS_BY_FAMILY = frozendict(
    {
        "exponential": ("theta",),
        "pareto": ("alpha", "theta"),
        "uniform": ("theta",),
        "lognormal": ("mu", "sigma"),
    }
)
DEDUCTIBLE_TO_MEAN_RANGE = (0.3, 0.8, 0.1)
MAXIMUM_TO_MEAN_RANGE = (0.6, 1.5, 0.1)
COINSURANCE_RATES = vector((0.6, 0.75, 0.8))
INFLATION_RATES = vector((0.1, 0.2, 0.25))
TARGET_SHARE_RANGE = (0.55, 0.8, 0.05)
MU_RANGE = (1.5, 3.2, 0.1)
SIGMA_RANGE = (0.5, 1.2, 0.1)
DEDUCTIBLE_TO_MEDIAN_RANGE = (0.6, 1.4, 0.1)


class Layer(NamedTuple):
    """The limited means `upper` and `lower` at a layer's ends, and the `divisor` of their difference."""

    upper: Number
    lower: Number
    divisor: Number


class Payment(Kind):
    """Variants: the mean per loss or per payment, the standard deviation per loss, the deductible that meets
    a target, the growth of the cost under inflation, and the mean per loss of a lognormal.
    """

    variant: Variant = given("What is asked")
    coverage: losses.Coverage = given("Line of insurance")
    family: Family = given("Distribution of a loss")
    alpha: int = losses.declare_shape()
    theta: Number = losses.declare_amount("Scale, or the upper end of a uniform")
    mu: Number = given("Mean of the logarithm of a lognormal loss", default=0, above=0, maximum=9)
    sigma: Number = given("Standard deviation of that logarithm", default=0, minimum=0.1, maximum=2)
    deductible: Number = losses.declare_amount("Ordinary deductible")
    coinsurance: Number = given("Share paid above the deductible", default=1, minimum=0.1, maximum=1)
    maximum_payment: Number = losses.declare_amount("Largest payment on one loss")
    inflation: Number = given("Growth of every loss by next year", default=0, minimum=0.01, maximum=1)
    target: Number = losses.declare_amount("Required mean payment per loss")
    loss_count: int = losses.declare_loss_count()

    @classmethod
    def draw(cls, rng: Random, level: int) -> Self:
        variant = rng.choice(VARIANTS_BY_LEVEL[level - 1])
        family = rng.choice(FAMILIES_BY_VARIANT[variant])
        problem = cls(variant=variant, family=family, **losses.draw_context(rng, level))
        if family == "lognormal":
            problem.mu, problem.sigma = rng.number(*MU_RANGE), rng.number(*SIGMA_RANGE)
            problem.deductible = losses.draw_multiple(rng, exp(problem.mu), DEDUCTIBLE_TO_MEDIAN_RANGE)
        else:
            problem.alpha, problem.theta = losses.draw_parameters(rng, family)
            problem._draw_terms(rng, level)
        return problem

    def _draw_terms(self, rng: Random, level: int) -> None:
        mean = losses.build_loss(self.family, self.alpha, self.theta).compute_mean()
        if level > 1 and self.variant != "compare":
            self.coinsurance = rng.choice(COINSURANCE_RATES)
        if self.variant == "deductible":
            self.target = self.coinsurance * mean * rng.number(*TARGET_SHARE_RANGE)
            return
        self.deductible = losses.draw_multiple(rng, mean, DEDUCTIBLE_TO_MEAN_RANGE)
        if level == 3 and self.variant != "sd":
            self.inflation = rng.choice(INFLATION_RATES)
        if level > 1 and self.variant in ("per-loss", "per-payment"):
            self.maximum_payment = self.coinsurance * losses.draw_multiple(rng, mean, MAXIMUM_TO_MEAN_RANGE)
        require(self.deductible < mean)

    def validate_givens(self) -> None:
        losses.require_family(self, self.variant, self.family, FAMILIES_BY_VARIANT[self.variant])
        losses.require_givens_of(self, "family", GIVENS_BY_FAMILY)
        names: dict[str, tuple[str, ...]] = dict.fromkeys(FAMILIES_BY_VARIANT, ("deductible",))
        optional_names = tuple(filter(self.is_given_set, ("coinsurance", "maximum_payment", "inflation")))
        names["per-loss"] = names["per-payment"] = ("deductible", *optional_names)
        coinsurance = tuple(filter(self.is_given_set, ["coinsurance"]))
        names |= {
            "sd": ("deductible", *coinsurance),
            "deductible": ("target", *coinsurance),
            "compare": ("deductible", "inflation"),
        }
        losses.require_givens_of(self, "variant", names)

    def solve(self) -> Asks:
        self.scale = self.theta * (1 + self.inflation)
        yield from {
            "per-loss": self._ask_mean,
            "per-payment": self._ask_mean,
            "sd": self._ask_standard_deviation,
            "deductible": self._ask_deductible,
            "compare": self._ask_growth,
            "lognormal": self._ask_lognormal_mean,
        }[self.variant]()

    def _build_layer(self, scale: Number, low: Number, high: Number, *, is_per_payment: bool) -> Layer:
        """Return the layer from `low` to `high`, where 0 means no upper end, of the loss with `scale`."""
        loss = losses.build_loss(self.family, self.alpha, scale)
        upper = loss.compute_limited_mean(high) if high else loss.compute_mean()
        divisor = loss.compute_survival(low) if is_per_payment else exact(1)
        return Layer(upper, loss.compute_limited_mean(low), divisor)

    def _compute_cost(self, layer: Layer) -> Number:
        return self.coinsurance * (layer.upper - layer.lower) / layer.divisor

    def _derive_tail(self) -> None:
        self.loss = losses.build_loss(self.family, self.alpha, self.scale)
        self.tail = self.loss.compute_survival(self.deductible)
        losses.require_interior(self, "deductible", self.tail)

    def _ask_mean(self) -> Asks:
        self._derive_tail()
        d, maximum, growth = self.deductible, self.maximum_payment, 1 + self.inflation
        self.top = top = d + maximum / self.coinsurance if maximum else 0
        if maximum:
            losses.require_interior(self, "maximum_payment", self.loss.compute_survival(top))
        is_per_payment = self.variant == "per-payment"
        self.layer = layer = self._build_layer(self.scale, d, top, is_per_payment=is_per_payment)
        self.answer = self._compute_cost(layer)
        self.layers = {
            "per-loss-and-per-payment-swapped": layer._replace(
                divisor=exact(1) if is_per_payment else self.tail
            ),
            "whole-deductible-subtracted": layer._replace(lower=d),
            "deductible-not-subtracted": layer._replace(lower=layer.lower - d * self.tail),
        }
        if maximum:
            self.layers["ignored-maximum"] = layer._replace(upper=self.loss.compute_mean())
        if maximum > d:
            self.layers["cap-on-loss-not-payment"] = layer._replace(
                upper=self.loss.compute_limited_mean(maximum)
            )
        if self.inflation and self.loss.compute_survival(d * growth) > 0:
            self.layers["inflated-the-deductible"] = self._build_layer(
                self.scale, d * growth, top * growth, is_per_payment=is_per_payment
            )
        mistakes = {name: self._compute_cost(mistaken) for name, mistaken in self.layers.items()}
        tolerance = self.coinsurance * compute_rounding_error(layer.upper, layer.lower) / layer.divisor
        yield losses.ask_amount(
            "mean", self.answer, mistakes, high=maximum or None, within=round_to_working_digits(tolerance)
        )

    def _ask_standard_deviation(self) -> Asks:
        self._derive_tail()
        self.payment_mean = mean = self.coinsurance * self.theta
        self.first_moment, self.second_moment = mean * self.tail, 2 * mean**2 * self.tail
        self.answer = mean * sqrt(self.tail * (2 - self.tail))
        mistakes = {
            "sd-per-payment": mean,
            "sd-equals-mean": self.first_moment,
            "mean-not-subtracted": mean * sqrt(2 * self.tail),
        }
        yield losses.ask_amount("sd", self.answer, mistakes)

    def _ask_deductible(self) -> Asks:
        self.payment_mean = mean = self.coinsurance * self.theta
        requirement = f"must be below the mean payment with no deductible, {format_number(mean)}"
        self.require_given("target", self.target < mean, requirement)
        self.answer = self.theta * ln(mean / self.target)
        mistakes = {
            "linear-reduction": self.theta - self.target / self.coinsurance,
            "ignored-coinsurance": self.theta * ln(self.theta / self.target),
            "target-as-saving": self.theta * ln(mean / (mean - self.target)),
        }
        yield losses.ask_amount("deductible", self.answer, mistakes)

    def _ask_growth(self) -> Asks:
        self._derive_tail()
        self.old_layer = self._build_layer(self.theta, self.deductible, 0, is_per_payment=True)
        self.layer = self._build_layer(self.scale, self.deductible, 0, is_per_payment=True)
        losses.require_interior(self, "deductible", self.old_layer.divisor)
        self.old_cost, self.cost = (layer.upper - layer.lower for layer in (self.old_layer, self.layer))
        self.answer = self.cost / self.old_cost
        mistakes = {
            "growth-of-losses": 1 + self.inflation,
            "growth-of-count": self.tail / self.old_layer.divisor,
            "inflation-applied-twice": self.answer * (1 + self.inflation),
        }
        yield number("growth", self.answer, low=1, mistakes=mistakes)

    def _ask_lognormal_mean(self) -> Asks:
        loss, d = Lognormal(self.mu, self.sigma, cdf=normal_table), self.deductible
        z = loss.compute_z_score(d)
        losses.require_z_score(self, "deductible", z)
        losses.require_z_score(self, "deductible", z - self.sigma)
        self.z, self.shifted_z = rounded(z, 2), rounded(z - self.sigma, 2)
        self.loss_mean, self.tail = loss.compute_mean(), loss.compute_survival(d)
        self.dollar_share = 1 - normal_table(self.shifted_z)
        self.answer = self.loss_mean - loss.compute_limited_mean(d)
        self.require_given("deductible", self.answer > 0, "is too far into the tail for the normal table")
        mistakes = {
            "lognormal-per-payment": self.answer / self.tail,
            "one-z-score": (self.loss_mean - d) * self.tail,
            "franchise": self.loss_mean * self.dollar_share,
            "median-for-mean": exp(self.mu) * self.dollar_share - d * self.tail,
        }
        unrounded = self.loss_mean - Lognormal(self.mu, self.sigma).compute_limited_mean(d)
        yield losses.ask_amount("lognormal", self.answer, mistakes, also=[approximate_number(unrounded)])
