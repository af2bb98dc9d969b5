"""Tail weight, the mean excess and the tail value at risk."""

from collections.abc import Sequence
from typing import Literal, Self

from srmgen.kinds import Asks, Kind, Number, Random, Vector, choice, given
from srmgen.kinds.core.number_text import format_number, format_numbers
from srmgen.kinds.core.rounding_error import compute_rounding_error
from srmgen.kinds.severity import _losses as losses
from srmgen.stats.exact import exact, ln, vector
from srmgen.stats.probability.loss_families import Exponential

type Variant = Literal["excess", "heaviest", "lightest", "tail-mean", "fit", "compare"]
type Family = Literal["exponential", "pareto", "uniform"]
type TailFamily = Literal["pareto", "weibull", "gamma"]

VARIANTS_BY_LEVEL: tuple[tuple[Variant, ...], ...] = (
    ("excess",),
    ("tail-mean", "tail-mean", "heaviest", "lightest"),
    ("fit", "compare"),
)
FAMILIES_BY_VARIANT: frozendict[Variant, tuple[Family, ...]] = frozendict(
    {"excess": ("pareto", "uniform"), "tail-mean": ("pareto", "exponential")}
)
GIVENS_BY_VARIANT = frozendict(
    {
        "excess": ("theta", "threshold"),
        "heaviest": ("models", "shapes", "scales"),
        "lightest": ("models", "shapes", "scales"),
        "tail-mean": ("theta", "probability"),
        "fit": ("loss_mean", "threshold", "mean_excess", "probability"),
        "compare": ("theta", "probability"),
    }
)
MODEL_COUNT = 5
SHAPES_BY_MODEL: frozendict[TailFamily, Vector] = frozendict(
    {
        "pareto": vector((2, 3, 4, 5)),
        "weibull": vector((0.5, 0.8, 1.5, 2, 3)),
        "gamma": vector((0.5, 2, 3, 4)),
    }
)
MODEL_WEIGHTS = (1, 2, 2)
MODEL_SCALE_RANGE = (5, 60, 5)
THRESHOLD_TO_SCALE_RANGE = (0.3, 0.7, 0.05)
EXCESS_TO_MEAN_RANGE = (1.5, 3, 0.5)


def compute_tail_rank(model: TailFamily, shape: Number, scale: Number) -> tuple[Number, ...]:
    """Return a sort key that is greater for a heavier tail, and equal for tails of the same order."""
    if model == "pareto":
        return (1, -shape)
    return (0, -shape, scale, 1) if model == "weibull" else (0, -1, scale, shape)


class Tail(Kind):
    """Variants: a mean excess, the heaviest or lightest of five tails, a tail value at risk, the same for a
    Pareto recovered from its mean excess, and the gap between a Pareto's and an exponential's.
    """

    variant: Variant = given("What is given and asked")
    coverage: losses.Coverage = given("Line of insurance")
    family: Family = given("Distribution of a loss", default="pareto")
    alpha: int = losses.declare_shape()
    theta: Number = losses.declare_amount("Scale, or the upper end of a uniform")
    threshold: Number = losses.declare_amount("Amount above which the excess is measured")
    probability: Number = given("Level of the risk measure", default=0, minimum=0.5, maximum=0.999)
    loss_mean: Number = losses.declare_amount("Mean loss")
    mean_excess: Number = losses.declare_amount("Mean excess over the threshold")
    models: tuple[TailFamily, ...] = given("Family of each model", default=(), length=MODEL_COUNT)
    shapes: Vector = given("Shape of each model", default=(), minimum=0.1, maximum=losses.MAX_SHAPE)
    scales: Vector = losses.declare_amount("Scale of each model", ())
    loss_count: int = losses.declare_loss_count()

    @classmethod
    def draw(cls, rng: Random, level: int) -> Self:
        variant = rng.choice(VARIANTS_BY_LEVEL[level - 1])
        family = rng.choice(FAMILIES_BY_VARIANT.get(variant, ("pareto",)))
        alpha, theta = losses.draw_parameters(rng, family)
        models = tuple(rng.weighted(tuple(SHAPES_BY_MODEL), MODEL_WEIGHTS) for _ in range(MODEL_COUNT))
        values = {
            "theta": theta,
            "threshold": losses.draw_multiple(rng, theta, THRESHOLD_TO_SCALE_RANGE),
            "probability": rng.choice(losses.TAIL_LEVELS[1:]),
            "models": models,
            "shapes": tuple(rng.choice(SHAPES_BY_MODEL[model]) for model in models),
            "scales": vector(rng.sample(range(*MODEL_SCALE_RANGE), MODEL_COUNT)),
        }
        if variant == "fit":
            mean, ratio = theta / (alpha - 1), rng.number(*EXCESS_TO_MEAN_RANGE)
            values |= {"loss_mean": mean, "mean_excess": mean * ratio, "threshold": theta * (ratio - 1)}
        givens = losses.select_givens(values, GIVENS_BY_VARIANT[variant])
        alpha = alpha if "theta" in givens else 0
        return cls(variant=variant, family=family, alpha=alpha, **losses.draw_context(rng, level), **givens)

    def validate_givens(self) -> None:
        losses.require_givens_of(self, "variant", GIVENS_BY_VARIANT)
        losses.require_family(
            self, self.variant, self.family, FAMILIES_BY_VARIANT.get(self.variant, ("pareto",))
        )
        needs_shape = self.family == "pareto" and self.is_given_set("theta")
        requirement = "must be given with the 'theta' of a Pareto, and only then"
        self.require_given("alpha", self.is_given_set("alpha") == needs_shape, requirement)
        self.require_equal_lengths("models", "shapes", "scales")

    def solve(self) -> Asks:
        self.shape, self.scale = exact(self.alpha), self.theta
        yield from {
            "excess": self._ask_mean_excess,
            "heaviest": self._ask_extreme_model,
            "lightest": self._ask_extreme_model,
            "tail-mean": self._ask_tail_mean,
            "fit": self._fit_pareto,
            "compare": self._ask_gap,
        }[self.variant]()

    def _ask_mean_excess(self) -> Asks:
        loss = losses.build_loss(self.family, self.alpha, self.theta)
        self.tail, self.overall_mean = loss.compute_survival(self.threshold), loss.compute_mean()
        losses.require_interior(self, "threshold", self.tail)
        self.excess = loss.compute_mean_excess(self.threshold)
        mistakes = {
            "assumed-memoryless": self.overall_mean,
            "threshold-included": self.excess + self.threshold,
            "zeros-included": self.excess * self.tail,
        }
        yield losses.ask_amount("excess", self.excess, mistakes)

    def _ask_extreme_model(self) -> Asks:
        ranks = list(map(compute_tail_rank, self.models, self.shapes, self.scales, strict=True))
        order = sorted(range(MODEL_COUNT), key=ranks.__getitem__, reverse=self.variant == "heaviest")
        requirement = f"must leave one {self.variant} tail; got {format_numbers(self.shapes)}"
        self.require_given("shapes", ranks[order[0]] != ranks[order[1]], requirement)
        self.index = order[0]
        options = [f"model-{index + 1}" for index in range(MODEL_COUNT)]
        select_extreme, select_opposite = (max, min) if self.variant == "heaviest" else (min, max)

        def find_option[Score](scores: Sequence[Score], score: Score) -> str | None:
            return options[scores.index(score)] if scores.count(score) == 1 else None

        mistakes = {
            "hazard-direction-reversed": find_option(ranks, ranks[order[-1]]),
            "scale-only": find_option(self.scales, select_extreme(self.scales)),
            "shape-only": find_option(self.shapes, select_opposite(self.shapes)),
        }
        self.prefer(len(set(mistakes.values()) - {None, options[self.index]}) >= 2)
        yield choice("model", options[self.index], options, ordered=True, mistakes=mistakes)

    def _fit_pareto(self) -> Asks:
        increase = self.mean_excess - self.loss_mean
        requirement = f"must exceed 'loss_mean'; got {format_number(self.mean_excess)}"
        self.require_given("mean_excess", increase > 0, requirement)
        self.shape = 1 + self.threshold / increase
        requirement = f"must give a whole shape from 2 to {losses.MAX_SHAPE}; got {format_number(self.shape)}"
        self.require_given("mean_excess", self.shape in range(2, losses.MAX_SHAPE + 1), requirement)
        self.scale = self.loss_mean * (self.shape - 1)
        yield from self._ask_tail_mean()

    def _derive_tail_mean(self) -> None:
        loss = losses.build_loss(self.family, self.shape, self.scale)
        self.quantile, self.overall_mean = loss.compute_quantile(self.probability), loss.compute_mean()
        self.excess = self.overall_mean + (self.quantile / (self.shape - 1) if self.family == "pareto" else 0)
        self.tail_mean = self.quantile + self.excess
        # The scale multiplies the error of the rounded power or logarithm in the quantile, and a Pareto's
        # mean excess inherits the quantile's error.
        is_pareto = self.family == "pareto"
        factor = self.quantile / self.scale + (1 if is_pareto else 0)
        self.quantile_error = self.scale * compute_rounding_error(factor) + compute_rounding_error(
            self.quantile
        )
        self.tail_mean_error = self.quantile_error * (self.shape / (self.shape - 1) if is_pareto else 1)
        self.tail_mean_error += compute_rounding_error(self.excess, self.tail_mean)

    def _ask_tail_mean(self) -> Asks:
        self._derive_tail_mean()
        if self.variant == "tail-mean":
            yield losses.ask_amount(
                "quantile", self.quantile, {}, within=self.quantile_error, intermediate=True
            )
        mistakes = {
            "quantile-for-tail-mean": self.quantile,
            "excess-for-tail-mean": self.excess,
            "added-overall-mean": self.quantile + self.overall_mean,
            "divided-twice": self.quantile + self.excess / (1 - self.probability),
        }
        yield losses.ask_amount(
            "tail-mean", self.tail_mean, mistakes, within=self.tail_mean_error, standalone=True
        )

    def _ask_gap(self) -> Asks:
        self._derive_tail_mean()
        self.exponential_quantile = Exponential(self.overall_mean).compute_quantile(self.probability)
        self.exponential_tail_mean = self.exponential_quantile + self.overall_mean
        self.answer = self.tail_mean - self.exponential_tail_mean
        mistakes = {
            "gap-of-quantiles": self.quantile - self.exponential_quantile,
            "exponential-quantile": self.tail_mean - self.exponential_quantile,
            "pareto-only": self.tail_mean,
        }
        tolerance = self.tail_mean_error + self.overall_mean * compute_rounding_error(
            ln(1 - self.probability)
        )
        tolerance += compute_rounding_error(
            self.exponential_quantile, self.overall_mean, self.exponential_tail_mean
        )
        yield losses.ask_amount("gap", self.answer, mistakes, within=tolerance)
