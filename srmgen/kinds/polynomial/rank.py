"""How repeated x values limit the rank of a polynomial design."""

from typing import Self

from srmgen.kinds import Asks, Kind, Number, Random, Setting, Vector, boolean, count, given, number
from srmgen.kinds.core.pinning import MAX_LIST_LENGTH
from srmgen.stats.exact import rank
from srmgen.stats.polynomials import power_design

NONNEGATIVE_X_VALUES = range(11)
SIGNED_X_VALUES = range(-6, 7)  # x and -x give the same row of even powers
DISTINCT_COUNT_RANGE = (3, 8)
REPEAT_COUNT_RANGE = (2, 4)
EXCESS_COLUMN_COUNTS = (-2, -1, 0, 1, 1, 2)  # half of the designs are rank deficient
EVEN_EXCESS_COLUMN_COUNTS = (1, 2)  # a design of even powers is always rank deficient
MIN_COLUMN_COUNT = 3
MAX_DRAWN_DEGREE = 10
RSS_RANGE = (20, 90)


class Rank(Kind):
    """The rank is the smaller of the number of columns and the number of distinct rows."""

    setting: Setting
    x: Vector = given("Predictor values, in any order and with any repeats", length=(2, MAX_LIST_LENGTH))
    degree: int = given("Highest power in the model", minimum=1, maximum=30)
    even: bool = given("Whether only the even powers are used", default=False)
    rss: Number | None = given(
        "Residual sum of squares; above level 1, adds the estimate of the error variance",
        default=None,
        above=0,
    )

    @classmethod
    def draw(cls, rng: Random, level: int) -> Self:
        even = level == 3
        values = rng.sample(
            SIGNED_X_VALUES if even else NONNEGATIVE_X_VALUES, rng.integer(*DISTINCT_COUNT_RANGE)
        )
        repeats = [rng.choice(values) * (-1 if even else 1) for _ in range(rng.integer(*REPEAT_COUNT_RANGE))]
        x = tuple(rng.shuffled(values + repeats))
        distinct_count = len({abs(value) for value in x})
        excess_count = rng.choice(EVEN_EXCESS_COLUMN_COUNTS if even else EXCESS_COLUMN_COUNTS)
        column_count = max(MIN_COLUMN_COUNT, distinct_count + excess_count)
        degree = (column_count - 1) * (2 if even else 1)
        rss = rng.number(*RSS_RANGE) if level == 3 else None
        return cls(setting=Setting.draw(rng, x=x), x=x, degree=degree, even=even, rss=rss)

    def solve(self) -> Asks:
        power_step = 2 if self.even else 1
        design = tuple(row[::power_step] for row in power_design(self.x, self.degree))
        self.distinct_values = sorted({value**power_step for value in self.x})
        self.column_count, self.rank = len(design[0]), rank(design)
        self.prefer(self.degree <= MAX_DRAWN_DEGREE)
        if self.level == 1:
            yield from self._solve_full_rank_test(power_step)
        else:
            yield from self._solve_rank(power_step)

    def _solve_full_rank_test(self, power_step: int) -> Asks:
        n, row_values = len(self.x), [x**power_step for x in self.x]
        self.repeated_count = sum(row_values.count(value) > 1 for value in self.distinct_values)
        mistakes = {
            "counted-repeats": n,
            "columns-as-distinct-values": self.column_count,
            "dropped-repeated": sum(row_values.count(value) == 1 for value in self.distinct_values),
        }
        yield count("distinct", len(self.distinct_values), low=1, mistakes=mistakes)
        yield boolean(
            "full", self.rank == self.column_count, mistakes={"counted-repeats": n >= self.column_count}
        )

    def _solve_rank(self, power_step: int) -> Asks:
        distinct_count, n = len(self.distinct_values), len(self.x)
        yield count(
            "rank",
            self.rank,
            low=1,
            intermediate=self.rss is not None,
            mistakes={
                "counted-repeats": min(n, self.column_count),
                "rank-equals-distinct-count": distinct_count,
                "dropped-intercept": self.rank - 1,
                "signs-kept-apart": min(len(set(self.x)), self.column_count),
                "rank-equals-rows": n,
            },
        )
        if self.rss is not None:
            yield from self._solve_error_variance(self.rss)
        self.max_power = (distinct_count - 1) * power_step
        yield count(
            "highest",
            self.max_power,
            standalone=True,
            intermediate=self.rss is not None,
            mistakes={
                "counted-repeats": (n - 1) * power_step,
                "degree-equals-distinct-count": distinct_count * power_step,
                "kept-a-spare-value": (distinct_count - 2) * power_step if distinct_count > 1 else None,
                "signs-kept-apart": (len(set(self.x)) - 1) * power_step,
            },
        )

    def _solve_error_variance(self, rss: Number) -> Asks:
        """Ask for `rss` over the residual degrees of freedom, which depend on the rank."""
        n = len(self.x)
        self.require_given("rss", n > self.rank, f"must be omitted when the rank equals the {n} observations")
        self.error_variance = rss / (n - self.rank)
        self.mistaken_ranks = {
            "counted-repeats": min(n, self.column_count),
            "signs-kept-apart": min(len(set(self.x)), self.column_count),
            "rank-equals-distinct-count": len(self.distinct_values),
            "dropped-intercept": self.rank - 1,
            "intercept-counted-twice": self.rank + 1,
            "divided-by-n": 0,
        }
        mistakes = {name: rss / (n - value) for name, value in self.mistaken_ranks.items() if value < n}
        yield number("variance", self.error_variance, low=0, mistakes=mistakes)
