"""Minimum variance unbiased estimates."""

from typing import Literal, Self

from srmgen.kinds import Asks, Kind, Number, Random, Vector, given, number, require
from srmgen.kinds.estimation import _samples as samples
from srmgen.kinds.estimation._samples import Coverage
from srmgen.stats.exact import centred, exact, exp, mean, sum_of_squares, total

type Variant = Literal["variance", "known", "bound", "rate", "zero", "missing", "square", "gap"]
type Solution = tuple[Number, dict[str, Number]]

VARIANTS_BY_LEVEL: tuple[tuple[Variant, ...], ...] = (
    ("variance", "known", "bound"),
    ("rate", "zero", "missing", "square"),
    ("gap",),
)
NORMAL_VALUES = range(12, 31)
KNOWN_MEAN_OFFSET_RANGE = (1, 3)
CLAIM_COUNT_RANGE = (0, 3)
MAX_CLAIM_COUNT = 20


class Mvue(Kind):
    """Variants: a normal variance or squared mean, a uniform bound, an exponential function, or P(0)."""

    coverage: Coverage = given(samples.COVERAGE_DESCRIPTION)
    variant: Variant = given("What is asked")
    values: Vector = given(
        "The sample; 'missing' hides its largest value",
        minimum=0,
        maximum=samples.MAX_LOSS,
        length=samples.LOSS_COUNT_BOUNDS,
    )
    known_mean: Number = given(
        "The normal mean of the variant 'known'", default=0, above=0, maximum=samples.MAX_LOSS
    )

    @classmethod
    def draw(cls, rng: Random, level: int) -> Self:
        coverage, variant = samples.draw_coverage(rng), rng.choice(VARIANTS_BY_LEVEL[level - 1])
        if variant == "zero":
            values = rng.numbers(rng.integer(*samples.LOSS_COUNT_RANGE), *CLAIM_COUNT_RANGE)
        else:
            is_normal = variant in ("variance", "known", "square")
            values = tuple(
                rng.shuffled(samples.draw_losses(rng, NORMAL_VALUES if is_normal else samples.LOSS_VALUES))
            )
        require(variant != "missing" or len(values) < samples.LOSS_COUNT_RANGE[1])
        known_mean = mean(values) + rng.signed(*KNOWN_MEAN_OFFSET_RANGE) if variant == "known" else exact(0)
        return cls(coverage=coverage, variant=variant, values=values, known_mean=known_mean)

    def validate_givens(self) -> None:
        self.require_variant(("known_mean",) if self.variant == "known" else ())
        are_counts = all(value % 1 == 0 and value <= MAX_CLAIM_COUNT for value in self.values)
        self.require_given(
            "values", self.variant != "zero" or are_counts, f"must be whole numbers up to {MAX_CLAIM_COUNT}"
        )

    def solve(self) -> Asks:
        self.require_given("values", len(set(self.values)) > 1, "must not all be equal")
        self.n, self.value_sum, self.average = exact(len(self.values)), total(self.values), mean(self.values)
        self.deviations = centred(self.values)
        self.deviation_sum = sum_of_squares(self.deviations)
        if self.variant in ("variance", "known", "square"):
            self.answer, mistakes = self._solve_normal()
        elif self.variant in ("bound", "missing"):
            self.answer, mistakes = self._solve_uniform()
        else:
            self.answer, mistakes = self._solve_from_sum()
        if self.variant == "zero":
            yield number("zero", self.answer, unit="probability", low=0, high=1, mistakes=mistakes)
        else:
            yield number(
                self.variant, self.answer, low=None if self.variant == "square" else 0, mistakes=mistakes
            )

    def _solve_normal(self) -> Solution:
        n, squares, average = self.n, self.deviation_sum, self.average
        self.sample_variance = variance = squares / (n - 1)
        if self.variant == "variance":
            return variance, {
                "mle-left-biased": squares / n,
                "stopped-at-sum": squares,
                "variance-of-mean": variance / n,
                "two-degrees-removed": squares / (n - 2),
            }
        if self.variant == "known":
            self.errors = [value - self.known_mean for value in self.values]
            self.error_sum = error_sum = sum_of_squares(self.errors)
            return error_sum / n, {
                "n-minus-1-with-known-mean": error_sum / (n - 1),
                "centered-at-sample-mean": squares / n,
                "stopped-at-sum": error_sum,
                "variance-of-mean": error_sum / n**2,
            }
        return average**2 - variance / n, {
            "plugged-into-function": average**2,
            "variance-not-over-n": average**2 - variance,
            "correction-added": average**2 + variance / n,
            "mean-of-squares": average**2 + squares / n,
        }

    def _solve_uniform(self) -> Solution:
        n, largest = self.n, max(self.values)
        self.estimate = estimate = largest * (n + 1) / n
        if self.variant == "bound":
            return estimate, {
                "mle-left-biased": largest,
                "used-moments": 2 * self.average,
                "correction-inverted": largest * n / (n + 1),
                "corrected-twice": estimate * (n + 1) / n,
            }
        self.others = sorted(self.values)[:-1]
        return largest, {
            "mle-left-biased": estimate,
            "correction-inverted": estimate * (n + 1) / n,
            "used-moments": n * estimate / 2 - total(self.others),
            "corrected-twice": largest * n / (n + 1),
        }

    def _solve_from_sum(self) -> Solution:
        n, value_sum, average = self.n, self.value_sum, self.average
        if self.variant == "rate":
            return (n - 1) / value_sum, {
                "plugged-into-function": 1 / average,
                "correction-inverted": n / ((n - 1) * average),
                "sum-for-mean": 1 / value_sum,
                "corrected-twice": (n - 1) ** 2 / (n * value_sum),
            }
        if self.variant == "zero":
            return (1 - 1 / n) ** value_sum, {
                "plugged-into-function": exp(-average),
                "share-of-zeros": self.values.count(0) / n,
                "n-as-exponent": (1 - 1 / n) ** n,
                "sum-for-mean": exp(-value_sum),
            }
        self.estimate = average**2 * n / (n + 1)
        return average**2 - self.estimate, {
            "variance-of-mean": average**2 / n,
            "stopped-at-estimate": self.estimate,
            "mean-not-squared": average / (n + 1),
            "normal-correction": self.deviation_sum / (n * (n - 1)),
        }
