"""Pearson's chi-square test of stated shares, a fitted model or independence."""

from math import floor
from typing import Literal, Self

from srmgen.kinds import Asks, Kind, Number, Random, Vector, boolean, count, given, number, require
from srmgen.kinds.testing import _givens
from srmgen.kinds.testing._givens import MAX_AMOUNT, InsuranceLine
from srmgen.stats.counts import compute_binomial_probability
from srmgen.stats.distributions import chi_square_table
from srmgen.stats.exact import added, dot, exact, has_decimals, scaled, sqrt, total, vector
from srmgen.stats.inference.hypothesis_tests import compute_chi_square_statistic

type Variant = Literal["shares", "independence", "threshold", "fitted", "gap"]

VARIANTS_BY_LEVEL: tuple[tuple[Variant, ...], ...] = (
    ("shares",),
    ("independence", "independence", "threshold"),
    ("fitted", "fitted", "gap"),
)
GIVENS_BY_VARIANT = frozendict(
    {
        "shares": ("counts", "shares"),
        "independence": ("counts", "second_counts"),
        "threshold": ("n", "shares"),
        "fitted": ("counts",),
        "gap": ("counts", "shares", "second_shares"),
    }
)
LEVELS = vector((0.01, 0.025, 0.05, 0.1))
SHARE_SETS = tuple(
    map(
        vector,
        (
            (0.5, 0.3, 0.2),
            (0.4, 0.4, 0.2),
            (0.5, 0.25, 0.25),
            (0.4, 0.35, 0.25),
            (0.45, 0.3, 0.25),
            (0.45, 0.35, 0.2),
        ),
    )
)
TOTALS, FITTED_TOTALS, FITTED_PROBABILITY_RANGE = (100, 200, 300, 400), (250, 500, 1000), (0.3, 0.6, 0.1)
DEVIATION_RANGE, TABLE_DEVIATION_RANGE, FITTED_DEVIATION_RANGE = (3, 14), (2, 9), (2, 10)
THRESHOLD_SHARE_RANGE, THRESHOLD_TOTAL_RANGE = (0.3, 0.7, 0.05), (100, 600, 20)
MIN_EXPECTED_COUNT, MIN_CRITICAL_DISTANCE, MIN_INTEGER_DISTANCE = 5, 0.15, 0.05


def _compute_binomial_counts(n: Number, trial_count: int, p: Number) -> Vector:
    """Return the expected counts of `n` binomial values with `trial_count` trials and probability `p`."""
    return tuple(n * compute_binomial_probability(trial_count, p, k) for k in range(trial_count + 1))


def _draw_deviations(rng: Random, bounds: tuple[int, int]) -> Vector:
    """Draw three deviations that sum to 0, of which two have a magnitude within `bounds`."""
    first, second = rng.signed(*bounds), rng.signed(*bounds)
    return tuple(rng.shuffled((first, second, -first - second)))


class ChiSquare(Kind):
    """Variants: stated shares, a two-way table, a fitted binomial, the count that rejects, or two nulls."""

    scenario: InsuranceLine = given("Line of insurance")
    variant: Variant = given("The null hypothesis and the quantity that is asked")
    alpha: Number = given("Significance level", above=0, below=1)
    counts: Vector = given(
        "Observed counts", default=(), minimum=1, maximum=MAX_AMOUNT, whole=True, length=(3, 5)
    )
    second_counts: Vector = given(
        "The table's second row", default=(), minimum=1, maximum=MAX_AMOUNT, whole=True
    )
    shares: Vector = given("Cell probabilities under the null hypothesis", default=(), above=0, below=1)
    second_shares: Vector = given("Cell probabilities of a second hypothesis", default=(), above=0, below=1)
    n: int = given("Sample size, for 'threshold'", default=0, minimum=10, maximum=MAX_AMOUNT)

    @classmethod
    def draw(cls, rng: Random, level: int) -> Self:
        variant, scenario = rng.choice(VARIANTS_BY_LEVEL[level - 1]), _givens.draw_insurance_line(rng)
        alpha = rng.choice(LEVELS)
        if variant == "threshold":
            share, n = rng.number(*THRESHOLD_SHARE_RANGE), int(rng.number(*THRESHOLD_TOTAL_RANGE))
            return cls(scenario=scenario, variant=variant, alpha=alpha, shares=(share, 1 - share), n=n)
        if variant == "fitted":
            return cls(scenario=scenario, variant=variant, alpha=alpha, counts=cls._draw_binomial_counts(rng))
        shares, second_shares = rng.sample(SHARE_SETS, 2)
        first_total, second_total = rng.sample(TOTALS, 2)
        deviations = _draw_deviations(
            rng, TABLE_DEVIATION_RANGE if variant == "independence" else DEVIATION_RANGE
        )
        counts = added(scaled(shares, first_total), deviations)
        require(min(counts) >= MIN_EXPECTED_COUNT)
        if variant == "independence":
            second_counts = added(scaled(shares, second_total), scaled(deviations, -1))
            return cls(
                scenario=scenario, variant=variant, alpha=alpha, counts=counts, second_counts=second_counts
            )
        return cls(
            scenario=scenario,
            variant=variant,
            alpha=alpha,
            counts=counts,
            shares=shares,
            second_shares=second_shares if variant == "gap" else (),
        )

    @staticmethod
    def _draw_binomial_counts(rng: Random) -> Vector:
        """Draw frequencies of 0 to 3 successes whose fitted probability has one decimal place."""
        expected = _compute_binomial_counts(
            rng.choice(FITTED_TOTALS), 3, rng.number(*FITTED_PROBABILITY_RANGE)
        )
        a, b = rng.signed(*FITTED_DEVIATION_RANGE), rng.signed(*FITTED_DEVIATION_RANGE)
        counts = added(expected, (a, b - 2 * a, a - 2 * b, b))  # preserves the total and the mean
        require(min(counts) > 0 and has_decimals(counts, 0))
        return counts

    def validate_givens(self) -> None:
        _givens.require_variant_givens(self, self.variant, GIVENS_BY_VARIANT)
        _givens.require_tabulated(self, "alpha", self.alpha, LEVELS)
        cell_count = len(self.counts) or 2
        for name in ("second_counts", "shares", "second_shares"):
            values = getattr(self, name)
            self.require_given(name, len(values) in (0, cell_count), f"must have length {cell_count}")
            self.require_given(
                name, name == "second_counts" or not values or total(values) == 1, "must sum to 1"
            )

    def solve(self) -> Asks:
        if self.variant == "threshold":
            yield from self._solve_threshold()
            return
        self.observed = observed = (*self.counts, *self.second_counts)
        self.sample_size = total(observed)
        self.expected = expected = self._compute_expected_counts()
        self.prefer(min(expected) >= MIN_EXPECTED_COUNT)
        self.statistic = statistic = compute_chi_square_statistic(observed, expected)
        self.df = len(self.counts) - (2 if self.variant == "fitted" else 1)
        self.critical = chi_square_table(1 - self.alpha, self.df)
        self.swapped = compute_chi_square_statistic(expected, observed)
        if self.variant == "gap":
            yield from self._solve_gap()
            return
        self.terms_by_cell = [
            compute_chi_square_statistic([o], [e]) for o, e in zip(observed, expected, strict=True)
        ]
        self.squares_total = total((o - e) ** 2 for o, e in zip(observed, expected, strict=True))
        mistakes = {
            "observed-in-denominator": self.swapped,
            "not-squared": total(abs(o - e) / e for o, e in zip(observed, expected, strict=True)),
            "divided-by-total": self.squares_total / self.sample_size,
            "binomial-variance-divisor": total(
                term / (1 - e / self.sample_size)
                for term, e in zip(self.terms_by_cell, expected, strict=True)
            ),
        }
        yield number("statistic", statistic, low=0, mistakes=mistakes, intermediate=self.variant == "fitted")
        if self.variant == "fitted":
            yield from self._solve_excess()
        elif self.level > 1:
            self.prefer(abs(statistic - self.critical) > MIN_CRITICAL_DISTANCE)
            yield boolean("reject", statistic > self.critical)

    def _compute_expected_counts(self) -> Vector:
        if self.variant == "independence":
            shares = scaled(added(self.counts, self.second_counts), 1 / self.sample_size)
            return (*scaled(shares, total(self.counts)), *scaled(shares, total(self.second_counts)))
        if self.variant == "fitted":
            self.trial_count = len(self.counts) - 1
            self.success_count = dot(range(len(self.counts)), self.counts)
            self.estimate = self.success_count / (self.trial_count * self.sample_size)
            return _compute_binomial_counts(self.sample_size, self.trial_count, self.estimate)
        return scaled(self.shares, self.sample_size)

    def _solve_excess(self) -> Asks:
        self.mistaken_criticals = {
            name: chi_square_table(1 - self.alpha, self.df + offset)
            for name, offset in (("fitted-parameters-not-deducted", 1), ("df-is-cell-count", 2))
        }
        mistakes = {name: self.statistic - value for name, value in self.mistaken_criticals.items()}
        self.prefer(abs(self.statistic - self.critical) > MIN_CRITICAL_DISTANCE)
        mistakes["gave-statistic"] = self.statistic
        yield number(
            "excess",
            self.statistic - self.critical,
            mistakes=mistakes,
            rounded=True,
            follows=lambda statistic: statistic - self.critical,
        )

    def _solve_gap(self) -> Asks:
        self.second_expected = scaled(self.second_shares, self.sample_size)
        self.second_statistic = second = compute_chi_square_statistic(self.observed, self.second_expected)
        self.between = compute_chi_square_statistic(self.expected, self.second_expected)
        self.prefer(abs(second - self.statistic) > MIN_CRITICAL_DISTANCE)
        mistakes = {
            "hypotheses-compared": self.between,
            "order-reversed": self.statistic - second,
            "gave-second": second,
        }
        yield number("gap", second - self.statistic, mistakes=mistakes)

    def _solve_threshold(self) -> Asks:
        self.expected = first, second = scaled(self.shares, exact(self.n))
        self.critical, self.two_df_critical = (chi_square_table(1 - self.alpha, df) for df in (1, 2))
        variance = first * second / self.n
        self.margin = margin = sqrt(self.critical * variance)
        self.least = floor(first + margin) + 1
        self.require_given("n", self.least <= self.n, "must be large enough for some count to reject")
        self.prefer(MIN_INTEGER_DISTANCE < self.least - first - margin < 1 - MIN_INTEGER_DISTANCE)
        self.mistaken_bounds = {
            "other-cell-not-adjusted": first + sqrt(self.critical * first),
            "two-degrees": first + sqrt(self.two_df_critical * variance),
            "lower-root": first - margin,
        }
        mistakes = {name: floor(bound) + 1 for name, bound in self.mistaken_bounds.items()}
        yield count("threshold", self.least, low=0, high=self.n, mistakes=mistakes)
