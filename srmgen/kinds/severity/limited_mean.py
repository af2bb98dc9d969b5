"""Limited means, and the layer costs and ratios made from them."""

from typing import Literal, Self

from srmgen.kinds import Asks, Kind, Number, Random, Vector, given, number, require
from srmgen.kinds.core.number_text import format_number
from srmgen.kinds.core.rounding_error import compute_rounding_error
from srmgen.kinds.severity import _losses as losses
from srmgen.stats.exact import ln, scaled, vector
from srmgen.stats.probability.discrete_loss import DiscreteLoss
from srmgen.stats.probability.loss_families import Pareto

type Variant = Literal["limited", "layer", "elimination", "cap", "compare", "implied-layer"]
type Family = Literal["exponential", "pareto", "single-pareto", "uniform", "table"]

VARIANTS_BY_LEVEL: tuple[tuple[Variant, ...], ...] = (
    ("limited",),
    ("layer", "elimination", "compare"),
    ("cap", "implied-layer"),
)
FAMILIES: tuple[Family, ...] = ("exponential", "pareto", "single-pareto", "uniform", "table")
GIVENS_BY_VARIANT = frozendict(
    {
        "limited": ("limit",),
        "layer": ("limit", "upper_limit"),
        "elimination": ("limit",),
        "cap": ("share",),
        "compare": ("limit", "upper_limit"),
        "implied-layer": ("limit", "upper_limit", "share"),
    }
)
FAMILY_BY_VARIANT: frozendict[Variant, Family] = frozendict({"cap": "pareto", "implied-layer": "exponential"})
GIVENS_BY_FAMILY = frozendict(
    {
        "exponential": ("theta",),
        "pareto": ("alpha", "theta"),
        "single-pareto": ("alpha", "theta"),
        "uniform": ("theta",),
        "table": ("values", "probabilities"),
    }
)
TABLE_PROBABILITIES = (
    (0.4, 0.3, 0.2, 0.1),
    (0.5, 0.25, 0.15, 0.1),
    (0.3, 0.4, 0.2, 0.1),
    (0.45, 0.3, 0.2, 0.05),
)
TABLE_MULTIPLES = ((1, 3, 6, 15), (1, 2, 5, 12), (1, 4, 8, 20), (2, 3, 7, 16))
TABLE_UNIT_RANGE = (1, 8)
MAX_TABLE_LENGTH = 6
LIMIT_TO_MEAN_RANGE = (0.4, 1.2, 0.1)
UPPER_TO_LIMIT_RANGE = (1.5, 3, 0.5)
SHARE_RANGE = (0.6, 0.9, 0.05)
ELIMINATION_RATIO_RANGE = (0.2, 0.55, 0.05)


class LimitedMean(Kind):
    """Variants: a limited mean, the cost of a layer, the loss elimination ratio, the limit that covers a
    share of the expected loss and the cost of doubling it, the ratio of the costs at two limits, and a
    layer of an exponential whose mean is implied by the loss elimination ratio `share` at `limit`.
    """

    variant: Variant = given("What is asked")
    coverage: losses.Coverage = given("Line of insurance")
    family: Family = given("Distribution of a loss")
    alpha: int = losses.declare_shape()
    theta: Number = losses.declare_amount("Scale, or the upper end of a uniform")
    values: Vector = losses.declare_amount("Possible losses of a table", ())
    probabilities: Vector = given("Probability of each of the values", default=(), above=0, below=1)
    limit: Number = losses.declare_amount("Limit, deductible or lower end of the layer")
    upper_limit: Number = losses.declare_amount("Higher limit, or upper end of the layer")
    share: Number = given("Share of the expected loss below the limit", default=0, minimum=0.01, maximum=0.99)
    loss_count: int = losses.declare_loss_count()

    @classmethod
    def draw(cls, rng: Random, level: int) -> Self:
        variant = rng.choice(VARIANTS_BY_LEVEL[level - 1])
        family = FAMILY_BY_VARIANT.get(variant) or rng.choice(FAMILIES)
        alpha, theta = losses.draw_parameters(rng, family)
        parameters = {
            "alpha": alpha,
            "theta": theta,
            "values": scaled(rng.choice(TABLE_MULTIPLES), rng.number(*TABLE_UNIT_RANGE)),
            "probabilities": vector(rng.choice(TABLE_PROBABILITIES)),
        }
        problem = cls(
            variant=variant,
            family=family,
            **losses.draw_context(rng, level),
            **losses.select_givens(parameters, GIVENS_BY_FAMILY[family]),
        )
        if variant == "cap":
            problem.share = rng.number(*SHARE_RANGE)
            return problem
        loss = problem._build_loss()
        minimum = theta if family == "single-pareto" else 0
        problem.limit = minimum + losses.draw_multiple(
            rng, loss.compute_mean() - minimum, LIMIT_TO_MEAN_RANGE
        )
        if "upper_limit" in GIVENS_BY_VARIANT[variant]:
            problem.upper_limit = minimum + losses.draw_multiple(
                rng, problem.limit - minimum, UPPER_TO_LIMIT_RANGE
            )
            require(problem.upper_limit > problem.limit)
        if variant == "implied-layer":
            problem.theta, problem.share = 0, rng.number(*ELIMINATION_RATIO_RANGE)
        return problem

    def validate_givens(self) -> None:
        losses.require_givens_of(self, "variant", GIVENS_BY_VARIANT)
        if self.variant in FAMILY_BY_VARIANT:
            losses.require_family(self, self.variant, self.family, [FAMILY_BY_VARIANT[self.variant]])
        if self.variant == "implied-layer":
            for name in ("alpha", "theta", "values", "probabilities"):
                requirement = f"must be omitted when 'variant' is \"{self.variant}\""
                self.require_given(name, not self.is_given_set(name), requirement)
        else:
            losses.require_givens_of(self, "family", GIVENS_BY_FAMILY)
        if self.family == "table":
            self.require_equal_lengths("values", "probabilities")
            requirement = f"must have at most {MAX_TABLE_LENGTH} entries, all distinct"
            self.require_given(
                "values", len(set(self.values)) == len(self.values) <= MAX_TABLE_LENGTH, requirement
            )
            losses.require_unit_sum(self, "probabilities", self.probabilities)
        if self.upper_limit:
            requirement = f"must exceed 'limit'; got {format_number(self.upper_limit)}"
            self.require_given("upper_limit", self.upper_limit > self.limit, requirement)

    def _build_loss(self) -> DiscreteLoss | losses.LossFamily:
        if self.family == "table":
            return DiscreteLoss(self.values, self.probabilities)
        theta = self.theta or -self.limit / ln(1 - self.share)
        return losses.build_loss(self.family, self.alpha, theta)

    def solve(self) -> Asks:
        self.loss = loss = self._build_loss()
        self.loss_mean = loss.compute_mean()
        if self.limit:
            self.tail, self.lower = loss.compute_survival(self.limit), loss.compute_limited_mean(self.limit)
            losses.require_interior(self, "limit", self.tail)
            self.partial_mean = self.lower - self.limit * self.tail
        if self.upper_limit:
            self.width = self.upper_limit - self.limit
            self.upper_tail = loss.compute_survival(self.upper_limit)
            losses.require_interior(self, "upper_limit", self.upper_tail)
            self.upper = loss.compute_limited_mean(self.upper_limit)
        yield from {
            "limited": self._ask_limited_mean,
            "layer": self._ask_layer,
            "implied-layer": self._ask_layer,
            "elimination": self._ask_elimination_ratio,
            "cap": self._ask_cap,
            "compare": self._ask_ratio,
        }[self.variant]()

    def _ask_limited_mean(self) -> Asks:
        mistakes = {
            "dropped-mass-at-cap": self.partial_mean,
            "capped-the-mean": min(self.loss_mean, self.limit),
            "gave-excess": self.loss_mean - self.lower,
            "mean-for-small-losses": self.loss_mean * (1 - self.tail) + self.limit * self.tail,
        }
        yield losses.ask_amount("limited", self.lower, mistakes)

    def _ask_layer(self) -> Asks:
        self.answer = self.upper - self.lower
        mistakes = {
            "no-upper-end": self.loss_mean - self.lower,
            "dropped-exhausting-losses": self.answer - self.width * self.upper_tail,
            "every-loss-exhausts": self.width * self.tail,
            "no-lower-end": self.upper,
        }
        tolerance = compute_rounding_error(self.upper, self.lower)
        if self.variant == "implied-layer":
            # Each limited mean multiplies the rounded mean by a factor that contains a rounded exponential.
            tolerance += compute_rounding_error(self.loss_mean)
            tolerance += self.loss_mean * compute_rounding_error(
                self.tail, self.upper_tail, 1 - self.upper_tail
            )
        yield losses.ask_amount("layer", self.answer, mistakes, within=tolerance)

    def _ask_elimination_ratio(self) -> Asks:
        self.answer = self.lower / self.loss_mean
        mistakes = {
            "share-left": 1 - self.answer,
            "dropped-mass-at-cap": self.partial_mean / self.loss_mean,
            "share-of-count": 1 - self.tail,
            "deductible-over-mean": self.limit / self.loss_mean,
        }
        yield number("elimination", self.answer, low=0, high=1, mistakes=mistakes)

    def _ask_cap(self) -> Asks:
        # E[min(X, u)] / E[X] is the distribution function of a Pareto whose shape is one less.
        self.answer = Pareto(self.alpha - 1, self.theta).compute_quantile(self.share)
        mistakes = {
            "gave-percentile": Pareto(self.alpha, self.theta).compute_quantile(self.share),
            "share-of-mean": self.share * self.loss_mean,
            "scale-not-subtracted": self.answer + self.theta,
        }
        yield losses.ask_amount("cap", self.answer, mistakes, intermediate=True)
        yield from self._ask_increase(self.answer)

    def _ask_increase(self, limit: Number) -> Asks:
        self.lower = self.share * self.loss_mean

        def compute_increase(cap: Number) -> Number:
            remaining_share = (self.theta / (2 * cap + self.theta)) ** (self.alpha - 1)
            return self.loss_mean * (1 - remaining_share) - self.lower

        self.increase = compute_increase(limit)
        self.upper = self.lower + self.increase
        self.upper_tail = Pareto(self.alpha, self.theta).compute_survival(2 * limit)
        mistakes = {
            "doubled-the-payment": self.lower,
            "removed-the-limit": self.loss_mean - self.lower,
            "dropped-exhausting-losses": self.increase - limit * self.upper_tail,
            "gave-new-payment": self.upper,
        }
        # The new limited mean multiplies the mean by a rounded factor.
        tolerance = compute_rounding_error(self.upper, self.lower)
        tolerance += self.loss_mean * compute_rounding_error(self.upper / self.loss_mean)
        yield losses.ask_amount(
            "increase", self.increase, mistakes, within=tolerance, follows=compute_increase
        )

    def _ask_ratio(self) -> Asks:
        self.answer = self.upper / self.lower
        self.upper_partial_mean = self.upper - self.upper_limit * self.upper_tail
        mistakes = {
            "ratio-of-limits": self.upper_limit / self.limit,
            "dropped-mass-at-cap": self.upper_partial_mean / self.partial_mean,
            "dropped-exhausting-losses": (self.upper - self.width * self.upper_tail) / self.lower,
            "every-loss-exhausts": 1 + self.width * self.tail / self.lower,
        }
        yield number("ratio", self.answer, low=1, mistakes=mistakes)
