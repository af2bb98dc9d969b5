"""The probability that given predictors are among those that a random forest offers at a split."""

from math import comb
from typing import Self

from sympy import Rational

from srmgen.kinds import Asks, Kind, Number, Random, count, given, number
from srmgen.kinds.core.pinning import MAX_LIST_LENGTH
from srmgen.scenarios.scenario import TREE_SCENARIOS
from srmgen.stats.conversions import is_integer

MAX_PREDICTOR_COUNT = 1000
CLASSIFICATION_PROBABILITY = 0.75
PREDICTOR_COUNT_RANGE = (10, 60)
MIN_CANDIDATE_COUNT = 3
CANDIDATE_DIVISOR = 3  # m is at most p divided by this
STRONG_VARIANT_PREDICTOR_COUNT_RANGE = (8, 25)
STRONG_VARIANT_CANDIDATE_DIVISOR = 2
STRONG_COUNT_RANGE = (2, 3)
UNKNOWN_PREDICTOR_COUNTS = (10, 12, 15, 16, 20, 24, 25, 30, 32, 40, 50)  # m / p can have two decimals
CANDIDATE_SHARE_RANGE = (0.1, 0.4)
CANDIDATE_COUNTS = range(2, 13)
SPLIT_COUNT_RANGE = (2, 5)
MIN_EVERY_SPLIT_PROBABILITY = 0.05


class ForestCandidates(Kind):
    """Find the probability that a predictor is a candidate, or from it the number of predictors."""

    portfolio: str = given("Id of a scenario in settings/trees.toml")
    offered: int = given(
        "Number of candidate predictors at each split, m", minimum=1, maximum=MAX_PREDICTOR_COUNT
    )
    predictors: int = given("Number of predictors, p", default=0, minimum=2, maximum=MAX_PREDICTOR_COUNT)
    classify: bool = given("Whether the trees are classification trees", default=True)
    strong: int = given("Number of strong predictors", default=1, minimum=1, maximum=MAX_LIST_LENGTH)
    missed: Number | None = given(
        "In place of 'predictors': probability that a given predictor is not a candidate",
        default=None,
        minimum=0,
        below=1,
    )
    splits: int = given("Number of splits in one tree", default=1, minimum=1, maximum=30)

    @classmethod
    def draw(cls, rng: Random, level: int) -> Self:
        portfolio, classify = TREE_SCENARIOS.draw(rng).id, rng.chance(CLASSIFICATION_PROBABILITY)
        if level == 1:
            return cls._draw_one_predictor(rng, portfolio, classify)
        if level == 2 and rng.chance():
            return cls._draw_strong_predictors(rng, portfolio, classify)
        return cls._draw_from_miss_probability(rng, portfolio, classify, has_strong=level == 3)

    @classmethod
    def _draw_one_predictor(cls, rng: Random, portfolio: str, classify: bool) -> Self:
        size = rng.integer(*PREDICTOR_COUNT_RANGE)
        return cls(
            portfolio=portfolio,
            offered=rng.integer(MIN_CANDIDATE_COUNT, size // CANDIDATE_DIVISOR),
            predictors=size,
            classify=classify,
        )

    @classmethod
    def _draw_strong_predictors(cls, rng: Random, portfolio: str, classify: bool) -> Self:
        size = rng.integer(*STRONG_VARIANT_PREDICTOR_COUNT_RANGE)
        return cls(
            portfolio=portfolio,
            offered=rng.integer(MIN_CANDIDATE_COUNT, size // STRONG_VARIANT_CANDIDATE_DIVISOR),
            predictors=size,
            classify=classify,
            strong=rng.integer(*STRONG_COUNT_RANGE),
        )

    @classmethod
    def _draw_from_miss_probability(
        cls, rng: Random, portfolio: str, classify: bool, *, has_strong: bool
    ) -> Self:
        size = rng.choice(UNKNOWN_PREDICTOR_COUNTS)
        low, high = CANDIDATE_SHARE_RANGE
        offered = rng.choice([m for m in CANDIDATE_COUNTS if 100 * m % size == 0 and low <= m / size <= high])
        return cls(
            portfolio=portfolio,
            offered=offered,
            classify=classify,
            missed=Rational(size - offered, size),
            strong=rng.integer(*STRONG_COUNT_RANGE) if has_strong else 1,
            splits=rng.integer(*SPLIT_COUNT_RANGE),
        )

    def validate_givens(self) -> None:
        self.require_variant(
            ("predictors",),
            ("predictors", "strong"),
            ("predictors", "splits"),
            ("missed",),
            ("missed", "splits"),
            ("missed", "strong"),
            ("missed", "strong", "splits"),
        )
        for name in ("offered", "strong") if self.missed is None else ():
            value = getattr(self, name)
            self.require_given(
                name,
                value <= self.predictors,
                f"must be at most 'predictors' ({self.predictors}); got {value}",
            )

    def solve(self) -> Asks:
        self.scenario = TREE_SCENARIOS.get(self.portfolio)
        self.predictor_count = self.predictors
        if self.missed is not None:
            yield from self._solve_from_miss_probability(self.missed)
        elif self.strong > 1:
            yield from self._solve_strong_predictors()
        else:
            yield from self._solve_one_predictor()

    def _compute_miss_probabilities(self) -> tuple[Number, Number]:
        """Return the probability of no strong candidate, sampling without and with replacement."""
        size, m = self.predictor_count, self.offered
        return Rational(comb(size - self.strong, m), comb(size, m)), (1 - Rational(self.strong, size)) ** m

    def _solve_strong_predictors(self) -> Asks:
        share = Rational(self.offered, self.predictor_count)
        self.all_missed, missed_with_replacement = self._compute_miss_probabilities()
        mistakes = {
            "took-complement": self.all_missed,
            "sampled-with-replacement": 1 - missed_with_replacement,
            "added-chances": self.strong * share,
            "one-predictor-only": share,
        }
        has_splits, any_strong = self.splits > 1, 1 - self.all_missed
        yield number("any_strong", any_strong, unit="probability", intermediate=has_splits, mistakes=mistakes)
        if not has_splits:
            return
        splits = self.splits
        self.prefer(any_strong**splits > MIN_EVERY_SPLIT_PROBABILITY)
        mistakes = {
            "drawn-once-per-tree": any_strong,
            "sampled-with-replacement": (1 - missed_with_replacement) ** splits,
            "some-split-for-every": 1 - self.all_missed**splits,
            "one-predictor-only": share**splits,
        }
        yield number(
            "every",
            any_strong**splits,
            unit="probability",
            follows=lambda any_strong: any_strong**splits,
            mistakes=mistakes,
        )

    def _solve_one_predictor(self) -> Asks:
        size, m = self.predictor_count, self.offered
        share = Rational(m, size)
        self.all_missed, missed_with_replacement = self._compute_miss_probabilities()
        mistakes = {
            "took-complement": share,
            "sampled-with-replacement": missed_with_replacement,
            "odds-for-probability": 1 - Rational(m, size - m) if m < size else None,
            "one-draw-only": 1 - Rational(1, size),
        }
        yield number("left_out", self.all_missed, unit="probability", mistakes=mistakes)
        if self.splits > 1:
            yield from self._ask_any_split(self.all_missed)

    def _solve_from_miss_probability(self, missed: Number) -> Asks:
        size = self.offered / (1 - missed)
        self.require_given(
            "missed",
            is_integer(size) and size <= MAX_PREDICTOR_COUNT,
            f"must imply a whole number of predictors, at most {MAX_PREDICTOR_COUNT}; it implies {size}",
        )
        mistakes = {"assumed-square-root": self.offered**2, "counted-those-left-out": size - self.offered}
        self.require_given(
            "strong",
            self.strong <= size,
            f"must be at most the number of predictors, {size}; got {self.strong}",
        )
        self.predictor_count = int(size)
        yield count("p", size, low=self.offered, intermediate=True, mistakes=mistakes)
        yield from self._solve_strong_predictors() if self.strong > 1 else self._ask_any_split(missed)

    def _ask_any_split(self, missed: Number) -> Asks:
        """Yield the probability that some split is offered a predictor that each misses with `missed`."""
        self.miss_probability, self.never_offered = missed, missed**self.splits
        mistakes = {
            "took-complement": self.never_offered,
            "added-chances": self.splits * (1 - missed),
            "drawn-once-per-tree": 1 - missed,
            "complement-of-always": 1 - (1 - missed) ** self.splits,
        }
        yield number(
            "ever",
            1 - self.never_offered,
            unit="probability",
            standalone=self.missed is not None,
            mistakes=mistakes,
        )
