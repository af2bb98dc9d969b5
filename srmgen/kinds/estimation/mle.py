"""Maximum likelihood estimates from complete data."""

from typing import Literal, Self

from srmgen.kinds import Asks, Kind, Number, Random, Vector, given, number, require
from srmgen.kinds.core.rounding_error import (
    compute_quotient_error,
    compute_rounding_error,
    exceeds_rounding_error,
    round_to_working_digits,
)
from srmgen.kinds.estimation import _samples as samples
from srmgen.kinds.estimation._samples import Coverage
from srmgen.stats.exact import exact, has_decimals, ln, mean, rounded, sqrt, sum_of_squares, total
from srmgen.stats.probability.loss_families import SingleParameterPareto

type Variant = Literal["weibull", "uniform", "shifted", "missing", "shape", "tail", "gap"]

VARIANTS_BY_LEVEL: tuple[tuple[Variant, ...], ...] = (
    ("weibull", "uniform"),
    ("shifted", "missing", "shape", "tail"),
    ("gap",),
)
PARETO_VARIANTS = ("shape", "tail", "gap")
SAMPLE_SIZE_RANGE = (20, 100, 10)
MINIMUM_RANGE = (2, 10)
MEAN_LOG_EXCESS_RANGE = (0.25, 0.6, 0.01)
MEAN_EXCESS_FACTOR_RANGE = (0.8, 1.25, 0.05)  # of the sample's mean excess to the fitted model's
THRESHOLD_MULTIPLE_RANGE = (1.5, 4, 0.5)
SHAPE_BOUNDS = (0.1, 20)
MIN_GAP = 0.1


class Mle(Kind):
    """Variants: Weibull, uniform and shifted exponential samples, a missing loss, and Pareto sums."""

    coverage: Coverage = given(samples.COVERAGE_DESCRIPTION)
    variant: Variant = given("What is asked")
    losses: Vector = given(
        "The losses", default=(), above=0, maximum=samples.MAX_LOSS, length=samples.LOSS_COUNT_BOUNDS
    )
    n: int = given("Size of the Pareto sample", default=0, minimum=3, maximum=samples.MAX_SAMPLE_SIZE)
    minimum: Number = given("The Pareto's known lower bound", default=0, above=1, maximum=samples.MAX_LOSS)
    loss_sum: Number = given("Sum of the losses", default=0, above=0)
    log_sum: Number = given("Sum of the losses' logarithms", default=0, above=0)
    threshold: Number = given("The loss whose tail probability is asked", default=0, above=0)

    @classmethod
    def draw(cls, rng: Random, level: int) -> Self:
        coverage, variant = samples.draw_coverage(rng), rng.choice(VARIANTS_BY_LEVEL[level - 1])
        if variant not in PARETO_VARIANTS:
            losses = tuple(rng.shuffled(samples.draw_losses(rng)))
            require(variant != "missing" or has_decimals([2 * total(losses) / (len(losses) - 1)], 1))
            return cls(coverage=coverage, variant=variant, losses=losses)
        n, minimum = rng.number(*SAMPLE_SIZE_RANGE), rng.number(*MINIMUM_RANGE)
        log_excess = rng.number(*MEAN_LOG_EXCESS_RANGE)
        excess = log_excess / (1 - log_excess) * rng.number(*MEAN_EXCESS_FACTOR_RANGE)
        return cls(
            coverage=coverage,
            variant=variant,
            n=int(n),
            minimum=minimum,
            loss_sum=rounded(n * minimum * (1 + excess), 0),
            log_sum=rounded(n * (ln(minimum) + log_excess), 1),
            threshold=minimum * rng.number(*THRESHOLD_MULTIPLE_RANGE) if variant == "tail" else exact(0),
        )

    def validate_givens(self) -> None:
        is_pareto = self.variant in PARETO_VARIANTS
        self.require_variant(("n", "minimum", "loss_sum", "log_sum") if is_pareto else ("losses",))
        self.require_given("losses", is_pareto or len(set(self.losses)) > 1, "must not all be equal")
        if self.variant == "tail":
            requirement = f"must be above 1 and at most {samples.MAX_TAIL_MULTIPLE} times 'minimum'"
            self.require_given(
                "threshold", 1 < self.threshold / self.minimum <= samples.MAX_TAIL_MULTIPLE, requirement
            )

    def solve(self) -> Asks:
        compute_key = self._solve_pareto if self.variant in PARETO_VARIANTS else self._solve_sample
        self.answer, mistakes = compute_key()
        tolerance = self._compute_tolerance() if self.variant in PARETO_VARIANTS else 0
        self.prefer(exceeds_rounding_error(self.answer, tolerance))
        if self.variant == "tail":
            yield number(
                "tail", self.answer, unit="probability", low=0, high=1, within=tolerance, mistakes=mistakes
            )
        else:
            yield number(
                self.variant,
                self.answer,
                low=None if self.variant == "gap" else 0,
                within=tolerance,
                mistakes=mistakes,
            )

    def _compute_tolerance(self) -> Number:
        """Return the error of a Pareto variant's key if ln(`minimum`), or `n` times it, is rounded."""
        logarithm = ln(self.minimum)
        product = self.n * round_to_working_digits(logarithm)
        products = (product, *map(round_to_working_digits, (product, self.n * logarithm)))
        shape = float(self.shape)
        error = max(abs(float(self.n / (self.log_sum - value)) - shape) for value in products)
        error += float(compute_rounding_error(self.shape))
        if self.variant == "gap":
            average = self.loss_sum / self.n
            error += float(compute_quotient_error(average, average - self.minimum))
        elif self.variant == "tail":
            error = float(self.answer) * (float(self.threshold / self.minimum) ** error - 1)
            error += float(compute_rounding_error(self.answer))
        return round_to_working_digits(exact(error))

    def _solve_sample(self) -> tuple[Number, dict[str, Number]]:
        """Return the key and the mistakes of a variant that lists its losses."""
        size, average, smallest, largest = (
            len(self.losses),
            mean(self.losses),
            min(self.losses),
            max(self.losses),
        )
        if self.variant == "weibull":
            self.square_sum = square_sum = sum_of_squares(self.losses)
            return sqrt(square_sum / size), {
                "used-sample-mean": average,
                "dropped-shape-factor": sqrt(2 * square_sum / size),
                "n-outside-root": sqrt(square_sum) / size,
            }
        if self.variant == "uniform":
            return largest / 2, {
                "used-sample-mean": average,
                "stopped-at-parameter": largest,
                "corrected-bias": largest * (size + 1) / (2 * size),
                "used-range": (largest - smallest) / 2,
            }
        if self.variant == "shifted":
            return average - smallest, {
                "used-sample-mean": average,
                "gave-shift": smallest,
                "used-range": (largest - smallest) / 2,
                "divisor-n-minus-1": (average - smallest) * size / (size - 1),
            }
        missing = 2 * total(self.losses) / (size - 1)
        self.require_given("losses", missing > largest, f"must all be below the missing loss, {missing}")
        return missing, {
            "missing-not-in-mean": 2 * average,
            "missing-not-in-total": 2 * total(self.losses) / (size + 1),
            "sample-size-too-small": 2 * total(self.losses) / (size - 2),
        }

    def _solve_pareto(self) -> tuple[Number, dict[str, Number]]:
        """Return the key and the mistakes of a single-parameter Pareto variant."""
        n, average = self.n, self.loss_sum / self.n
        self.log_excess = self.log_sum - n * ln(self.minimum)
        low, high = SHAPE_BOUNDS
        self.require_given(
            "log_sum",
            n / high <= float(self.log_excess) <= n / low,
            f"must imply a shape from {low} to {high}; got {self.log_sum}",
        )
        requirement = f"must give a mean above the geometric mean that 'log_sum' implies; got {self.loss_sum}"
        self.require_given("loss_sum", float(ln(average)) > self.log_sum / n, requirement)
        self.shape, self.moment_shape = n / self.log_excess, average / (average - self.minimum)
        shapes = {"dropped-threshold-term": n / self.log_sum, "shape-inverted": self.log_excess / n}
        if self.variant == "gap":
            gap = self.shape - self.moment_shape
            self.prefer(abs(float(gap)) > MIN_GAP)
            mistakes = {name: shape - self.moment_shape for name, shape in shapes.items()}
            return gap, {
                "two-parameter-mean": self.shape - 1 - self.minimum / average,
                "order-reversed": -gap,
            } | mistakes
        shapes = {"used-moments": self.moment_shape} | shapes | {"exponent-as-shape": self.shape + 1}
        if self.variant == "shape":
            return self.shape, shapes

        def compute_tail(shape: Number) -> Number:
            return SingleParameterPareto(shape, self.minimum).compute_survival(self.threshold)

        return compute_tail(self.shape), {name: compute_tail(shape) for name, shape in shapes.items()}
