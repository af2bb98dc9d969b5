"""Tail probabilities and moments of a mixture."""

from typing import Literal, Self

from srmgen.kinds import Asks, Kind, Number, Random, Vector, given, number
from srmgen.kinds.core.number_text import format_number, format_numbers
from srmgen.kinds.severity import _losses as losses
from srmgen.stats.exact import dot, exact, mean, multiplied, sum_of_squares, total
from srmgen.stats.probability.loss_families import Exponential, Gamma

type Variant = Literal["tail", "variance", "point-mass", "weight", "posterior", "compare"]

VARIANTS_BY_LEVEL: tuple[tuple[Variant, ...], ...] = (
    ("tail",),
    ("variance", "point-mass"),
    ("weight", "posterior", "compare"),
)
GIVENS_BY_VARIANT = frozendict(
    {
        "tail": ("weights", "means", "threshold"),
        "variance": ("weights", "means"),
        "point-mass": ("probability", "alpha", "theta"),
        "weight": ("loss_mean", "means"),
        "posterior": ("weights", "means", "threshold"),
        "compare": ("weights", "means"),
    }
)
MAX_COMPONENT_COUNT = 3
FIRST_WEIGHT_RANGE = (0.6, 0.8, 0.1)
THIRD_WEIGHT = exact(0.1)
FIRST_MEAN_RANGE = (2, 12)
MEAN_RATIO_RANGE = (3, 6)
THRESHOLD_RATIO_RANGE = (2, 4, 0.5)
NONZERO_PROBABILITY_RANGE = (0.2, 0.7, 0.05)
GAMMA_SHAPE_RANGE = (2, 5)


class Mixture(Kind):
    """Variants: the tail or variance of a mixture of exponentials, a mass at zero, weights recovered from the
    mean, the class and mean excess of a large loss, and a mixture against a weighted sum.
    """

    variant: Variant = given("What is given and asked")
    coverage: losses.Coverage = given("Line of insurance")
    weights: Vector = given("Share of losses in each class", default=(), minimum=0.01, below=1)
    means: Vector = losses.declare_amount("Exponential mean of each class", ())
    loss_mean: Number = losses.declare_amount("Mean of the mixture")
    threshold: Number = losses.declare_amount("Amount that a loss exceeds")
    probability: Number = given("Probability that the loss is not zero", default=0, minimum=0.01, below=1)
    alpha: int = losses.declare_shape("Gamma shape of a nonzero loss")
    theta: Number = losses.declare_amount("Gamma scale of a nonzero loss")
    loss_count: int = losses.declare_loss_count()

    @classmethod
    def draw(cls, rng: Random, level: int) -> Self:
        variant = rng.choice(VARIANTS_BY_LEVEL[level - 1])
        weight, first_mean = rng.number(*FIRST_WEIGHT_RANGE), rng.number(*FIRST_MEAN_RANGE)
        weights: Vector = (weight, 1 - weight)
        means: Vector = (first_mean, first_mean * rng.integer(*MEAN_RATIO_RANGE))
        if variant in ("variance", "posterior") and rng.chance():
            weights, means = (weight, 1 - weight - THIRD_WEIGHT, THIRD_WEIGHT), (*means, 2 * means[1])
        values = {
            "weights": weights,
            "means": means,
            "loss_mean": dot(weights, means),
            "threshold": losses.draw_multiple(rng, first_mean, THRESHOLD_RATIO_RANGE),
            "probability": rng.number(*NONZERO_PROBABILITY_RANGE),
            "alpha": rng.integer(*GAMMA_SHAPE_RANGE),
            "theta": first_mean,
        }
        givens = losses.select_givens(values, GIVENS_BY_VARIANT[variant])
        return cls(variant=variant, **losses.draw_context(rng, level), **givens)

    def validate_givens(self) -> None:
        losses.require_givens_of(self, "variant", GIVENS_BY_VARIANT)
        if self.means:
            max_count = 2 if self.variant == "weight" else MAX_COMPONENT_COUNT
            requirement = f"must have 2 to {max_count} distinct entries; got {format_numbers(self.means)}"
            self.require_given(
                "means", 2 <= len(set(self.means)) == len(self.means) <= max_count, requirement
            )
        if self.weights:
            self.require_equal_lengths("means", "weights")
            losses.require_unit_sum(self, "weights", self.weights)

    def solve(self) -> Asks:
        self.shares = self.weights
        yield from {
            "tail": self._ask_tail,
            "variance": self._ask_variance,
            "point-mass": self._ask_point_mass_variance,
            "weight": self._fit_weights,
            "posterior": self._ask_posterior,
            "compare": self._ask_ratio,
        }[self.variant]()

    def _derive_tails(self) -> None:
        self.tails = [Exponential(theta).compute_survival(self.threshold) for theta in self.means]
        self.tail, self.overall_mean = dot(self.shares, self.tails), dot(self.shares, self.means)
        losses.require_interior(self, "threshold", self.tail)

    def _derive_moments(self) -> None:
        self.overall_mean = dot(self.shares, self.means)
        self.mean_variance = dot(self.shares, multiplied(self.means, self.means))
        self.second_moment = 2 * self.mean_variance
        self.variance = self.second_moment - self.overall_mean**2
        self.sum_variance = sum_of_squares(multiplied(self.shares, self.means))

    def _ask_tail(self) -> Asks:
        self._derive_tails()
        mistakes = {
            "one-exponential": Exponential(self.overall_mean).compute_survival(self.threshold),
            "equal-weights": mean(self.tails),
            "dropped-last-class": dot(self.shares[:-1], self.tails[:-1]),
            "gave-cdf": 1 - self.tail,
        }
        yield losses.ask_probability("tail", self.tail, mistakes)

    def _fit_weights(self) -> Asks:
        first, second = self.means
        weight = (second - self.loss_mean) / (second - first)
        requirement = f"must lie between the two 'means'; got {format_number(self.loss_mean)}"
        self.require_given("loss_mean", 0 < weight < 1, requirement)
        self.shares = (weight, 1 - weight)
        yield from self._ask_variance()

    def _ask_variance(self) -> Asks:
        self._derive_moments()
        if self.variant == "variance":
            yield losses.ask_amount("mean", self.overall_mean, {}, intermediate=True)
        mistakes = {
            "averaged-variances": self.mean_variance,
            "mixture-as-weighted-sum": self.sum_variance,
            "second-moment": self.second_moment,
            "squared-mean": self.overall_mean**2,
        }
        yield number("variance", self.variance, low=0, rounded=True, mistakes=mistakes, standalone=True)

    def _ask_point_mass_variance(self) -> Asks:
        q, loss = self.probability, Gamma(self.alpha, self.theta)
        self.overall_mean, self.second_moment = q * loss.compute_mean(), q * loss.compute_moment(2)
        self.variance = self.second_moment - self.overall_mean**2
        mistakes = {
            "averaged-variances": q * loss.compute_variance(),
            "dropped-point-mass": loss.compute_variance(),
            "second-moment": self.second_moment,
            "scaled-the-loss": q**2 * loss.compute_variance(),
        }
        yield number("zero-variance", self.variance, low=0, mistakes=mistakes)

    def _ask_posterior(self) -> Asks:
        self._derive_tails()
        self.joint = self.shares[1] * self.tails[1]
        losses.require_interior(self, "threshold", self.tails[1])
        self.answer = self.joint / self.tail
        mistakes = {
            "gave-prior": self.shares[1],
            "gave-joint": self.joint,
            "ignored-weights": self.tails[1] / total(self.tails),
        }
        yield losses.ask_probability("posterior", self.answer, mistakes, intermediate=True)
        yield from self._ask_mean_excess()

    def _ask_mean_excess(self) -> Asks:
        self.posteriors = [joint / self.tail for joint in multiplied(self.shares, self.tails)]
        excess_per_loss = dot(multiplied(self.shares, self.means), self.tails)
        self.mean_excess = excess_per_loss / self.tail
        mistakes = {
            "kept-prior-shares": self.overall_mean,
            "excess-per-loss": excess_per_loss,
            "gave-whole-loss": self.mean_excess + self.threshold,
            "ignored-weights": dot(self.means, self.tails) / total(self.tails),
        }
        yield losses.ask_amount("excess", self.mean_excess, mistakes, standalone=True)

    def _ask_ratio(self) -> Asks:
        self._derive_moments()
        mistakes = {
            "averaged-variances": self.mean_variance / self.sum_variance,
            "weights-not-squared": self.variance / self.mean_variance,
            "second-moment": self.second_moment / self.sum_variance,
        }
        yield number("ratio", self.variance / self.sum_variance, low=0, mistakes=mistakes)
