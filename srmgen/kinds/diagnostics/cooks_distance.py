"""Cook's distance, the points that it flags, and working back from it."""

from collections.abc import Mapping
from typing import Self

from srmgen.kinds import Asks, Kind, Number, Random, Setting, Vector, count, given, number, require
from srmgen.kinds.core.validation.inference import MAX_PREDICTOR_COUNT
from srmgen.kinds.core.validation.lists import require_length
from srmgen.kinds.core.validation.optional_givens import require_consistent, require_unset
from srmgen.stats.categories import convert_odds_to_probability
from srmgen.stats.exact import has_decimals, scaled, sqrt, total, vector
from srmgen.stats.influence import compute_cooks_distance, compute_scaled_residual

PREDICTOR_COUNT_RANGE = (2, 5)
S_CHOICES = vector([2, 4, 5, 10])
RESPONSE_SD_MULTIPLES = (5, 8)
LEVERAGE_CHOICES = vector([0.1, 0.2, 0.2, 0.25, 0.4, 0.5, 0.6])
STANDARDIZED_MAGNITUDE_RANGE = (1.2, 3.2, 0.1)
OBSERVATION_COUNT = 4
RESIDUAL_MAGNITUDE_RANGE = (1.1, 2.4, 0.1)  # in units of s
CUTOFF_CHOICES = vector([0.2, 0.5, 1])
CUTOFF_MARGIN = 0.05  # least relative distance of a drawn Cook's distance from the cutoff
LEVERAGE_FACTOR_CHOICES = vector([0.8, 0.6, 0.75, 0.9, 0.7])  # sqrt(1 - h)
STANDARDIZED_MULTIPLIER_RANGE = (1.5, 4, 0.5)  # of sqrt(1 - h)
DISTANCE_DECIMAL_PLACES = 5
SAMPLE_SIZE_RANGE = (24, 40)


class CooksDistance(Kind):
    """Variants: from a standardized residual, from raw residuals, or back from the distance."""

    setting: Setting
    k: int = given("Number of predictors", minimum=1, maximum=MAX_PREDICTOR_COUNT)
    residuals: Vector = given("Raw residuals of the listed observations", default=())
    leverages: Vector = given("Their leverages", default=(), above=0, below=1)
    s2: Number | None = given("Mean squared error", default=None, above=0)
    standardized: Number | None = given("Standardized residual of a single observation", default=None)
    distance: Number | None = given("Its Cook's distance, to work back from", default=None, above=0)
    cutoff: Number | None = given("Distance above which an observation is counted", default=None, above=0)
    n: int = given("Sample size, to ask for the residual sum of squares", default=0, minimum=3)

    @classmethod
    def draw(cls, rng: Random, level: int) -> Self:
        k, s = rng.integer(*PREDICTOR_COUNT_RANGE), rng.choice(S_CHOICES)
        setting = Setting.draw(rng, y=scaled(RESPONSE_SD_MULTIPLES, s))
        r = rng.signed(*STANDARDIZED_MAGNITUDE_RANGE)
        if level == 1:
            return cls(setting=setting, k=k, leverages=(rng.choice(LEVERAGE_CHOICES),), standardized=r)
        if level == 2:
            return cls._draw_from_residuals(rng, setting, k, s)
        return cls._draw_from_distance(rng, setting, k, s)

    @classmethod
    def _draw_from_residuals(cls, rng: Random, setting: Setting, k: int, s: Number) -> Self:
        residuals = tuple(s * rng.signed(*RESIDUAL_MAGNITUDE_RANGE) for _ in range(OBSERVATION_COUNT))
        leverages, cutoff = tuple(rng.sample(LEVERAGE_CHOICES, OBSERVATION_COUNT)), rng.choice(CUTOFF_CHOICES)
        return cls(setting=setting, k=k, residuals=residuals, leverages=leverages, s2=s**2, cutoff=cutoff)

    @classmethod
    def _draw_from_distance(cls, rng: Random, setting: Setting, k: int, s: Number) -> Self:
        factor = rng.choice(LEVERAGE_FACTOR_CHOICES)
        r = factor * rng.signed(*STANDARDIZED_MULTIPLIER_RANGE)
        distance = compute_cooks_distance(r**2, 1 - factor**2, k + 1)
        require(has_decimals([distance], DISTANCE_DECIMAL_PLACES))
        n = rng.integer(*SAMPLE_SIZE_RANGE)
        return cls(setting=setting, k=k, n=n, residuals=(r * s * factor,), standardized=r, distance=distance)

    def validate_givens(self) -> None:
        if self.distance is not None:
            self.require_variant(("distance", "standardized", "residuals"))
            require_unset(self, "s2", "cutoff", because_of="distance")
            require_length(self, "residuals", 1, "value of 'distance'")
            requirement = f"must be nonzero, with the sign of the residual; got {self.standardized}"
            self.require_given("standardized", (self.standardized or 0) * self.residuals[0] > 0, requirement)
            return
        self.require_given("n", not self.n, "must be omitted unless 'distance' is given")
        if self.s2 is not None:
            self.require_variant(("s2", "residuals", "leverages"))
            self.require_equal_lengths("residuals", "leverages")
            require_consistent(
                self,
                "standardized",
                compute_scaled_residual(self.residuals[0], sqrt(self.s2), self.leverages[0]),
            )
        else:
            self.require_given("s2", not self.residuals, "is missing. With 'residuals', give s2 or distance")
            self.require_variant(("standardized", "leverages"))
            require_length(self, "leverages", 1, "value of 'standardized'")
        requirement = f"must sum to at most 'k' + 1 = {self.k + 1}; got {total(self.leverages)}"
        self.require_given("leverages", total(self.leverages) <= self.k + 1, requirement)

    def solve(self) -> Asks:
        if self.s2 is not None:
            yield from self._solve_from_residuals(self.s2)
        elif self.standardized is not None and self.distance is not None:
            yield from self._solve_from_distance(self.distance, self.standardized)
        elif self.standardized is not None:
            yield from self._solve_from_standardized(self.standardized)

    def _solve_from_residuals(self, s2: Number) -> Asks:
        self.distances = [
            compute_cooks_distance(e**2 / (s2 * (1 - h)), h, self.k + 1)
            for e, h in zip(self.residuals, self.leverages, strict=True)
        ]
        yield from self._ask_distances(self.residuals[0], is_standardized=False)

    def _solve_from_standardized(self, r: Number) -> Asks:
        self.distances = [compute_cooks_distance(r**2, self.leverages[0], self.k + 1)]
        yield from self._ask_distances(r, is_standardized=True)

    def _ask_distances(self, residual: Number, *, is_standardized: bool) -> Asks:
        self.prefer(total(self.leverages) < self.k)
        distance, h = self.distances[0], self.leverages[0]
        mistakes = {
            "divided-by-k": distance * (self.k + 1) / self.k,
            "residual-not-squared": distance / abs(residual),
            "wrong-power-of-one-minus-h": distance / (1 - h) if is_standardized else distance * (1 - h),
            "no-divisor": distance * (self.k + 1),
            "leverage-alone": distance * (1 - h) if is_standardized else None,
        }
        yield number("distance", distance, low=0, mistakes=mistakes)
        if self.cutoff is not None:
            yield from self._ask_flagged_count(self.cutoff)

    def _ask_flagged_count(self, cutoff: Number) -> Asks:
        k, distances = self.k, self.distances
        self.prefer(all(abs(d / cutoff - 1) > CUTOFF_MARGIN for d in distances))
        self.prefer(min(distances) < cutoff < max(distances))
        self.flagged_count = sum(1 for d in distances if d > cutoff)
        pairs = zip(distances, self.leverages, strict=True)
        exponent = -1 if self.s2 is None else 1  # of the stray factor 1 - h
        mistakes = {
            "divided-by-k": sum(1 for d in distances if d * (k + 1) / k > cutoff),
            "wrong-power-of-one-minus-h": sum(1 for d, h in pairs if d * (1 - h) ** exponent > cutoff),
            "no-divisor": sum(1 for d in distances if d * (k + 1) > cutoff),
        }
        yield count("flagged", self.flagged_count, high=len(distances), mistakes=mistakes)

    def _solve_from_distance(self, distance: Number, r: Number) -> Asks:
        e, coefficient_count = self.residuals[0], self.k + 1
        self.odds = odds = coefficient_count * distance / r**2
        self.leverage = h = convert_odds_to_probability(odds)
        requirement = f"must be omitted, or hold only the leverage {h} that 'distance' implies"
        self.require_given("leverages", self.leverages in ((), (h,)), requirement)
        odds_mistakes = {
            "divided-by-k": odds * self.k / coefficient_count,
            "residual-not-squared": odds * abs(r),
            "no-divisor": odds / coefficient_count,
        }
        mistakes: dict[str, Number | None] = {
            name: convert_odds_to_probability(value) for name, value in odds_mistakes.items()
        }
        mistakes |= {"leverage-alone": odds if odds < 1 else None, "complement": 1 - h}
        yield number("leverage", h, low=0, high=1, intermediate=True, mistakes=mistakes)
        residual_variance = e**2 / r**2
        self.variance = residual_variance / (1 - h)
        mistakes = {
            "omitted-leverage": residual_variance,
            "no-root-on-one-minus-h": residual_variance / (1 - h) ** 2,
            "complement": residual_variance / h,
            "multiplied-by-one-minus-h": residual_variance * (1 - h),
        }
        yield number(
            "variance",
            self.variance,
            low=0,
            follows=lambda leverage: residual_variance / (1 - leverage),
            intermediate=bool(self.n),
            mistakes=mistakes,
        )
        if self.n:
            yield from self._ask_residual_sum(r, mistakes)

    def _ask_residual_sum(self, r: Number, variance_mistakes: Mapping[str, Number | None]) -> Asks:
        self.error_df = error_df = self.n - self.k - 1
        requirement = f"must exceed 'k' + 1 + 'standardized'² and 1 / leverage; got {self.n}"
        self.require_given("n", error_df > r**2 and self.n * self.leverage > 1, requirement)
        self.rss = error_df * self.variance
        mistakes = {name: error_df * value for name, value in variance_mistakes.items() if value is not None}
        mistakes["multiplied-by-n"] = self.n * self.variance
        yield number("rss", self.rss, low=0, follows=lambda variance: error_df * variance, mistakes=mistakes)
