"""Cook's distance from a report that omits some of a model's summary values, and may not determine it."""

from typing import Literal, NamedTuple, Self

from srmgen.kinds import Asks, Kind, Number, Random, Setting, Vector, given, number_if_determined, require
from srmgen.kinds.core.validation.inference import MAX_PREDICTOR_COUNT, require_residual_df
from srmgen.kinds.core.validation.lists import require_distinct
from srmgen.scenarios.regression import draw_scenario_for_variance
from srmgen.stats.exact import exact, has_decimals, total, vector
from srmgen.stats.influence import compute_cooks_distance, compute_scaled_residual
from srmgen.stats.prediction import compute_mean_squared_error

type Item = Literal["distance", "standardized", "k", "n", "average", "rss"]
type Report = tuple[Item, ...]

# The least sets of items that determine the product of the coefficient count and s².
ROUTES: frozendict[str, Report] = frozendict(
    ratio=("distance",),
    direct=("standardized", "k"),
    cancellation=("average", "rss"),
    trace=("standardized", "n", "average"),
    df=("standardized", "n", "rss"),
    summary=("k", "n", "rss"),
)
SUFFICIENT_REPORTS: tuple[tuple[Report, ...], ...] = (  # by level
    (("distance", "n"), ("standardized", "k"), ("k", "n", "rss")),
    (("distance", "rss"), ("distance", "average"), ("standardized", "n", "average")),
    (("average", "rss"), ("standardized", "n", "rss"), ("standardized", "n", "average")),
)
INSUFFICIENT_REPORTS: tuple[Report, ...] = (
    ("standardized", "n"),
    ("standardized", "rss"),
    ("standardized", "average"),
    ("k", "rss"),
    ("k", "n", "average"),
)
UNDETERMINED_PROBABILITY = 0.2
PREDICTOR_COUNT_RANGE = (2, 5)
SAMPLE_SIZE_CHOICES = (25, 40, 50)  # the average leverage is a terminating decimal
S_CHOICES = (2, 4, 5, 10)
LEVERAGE_FACTOR_CHOICES = vector([0.7, 0.8, 0.9])  # sqrt(1 - h) of the first observation
STANDARDIZED_MULTIPLIER_RANGE = (1.5, 3, 0.5)  # of sqrt(1 - h)
SECOND_LEVERAGE_CHOICES = vector([0.2, 0.25, 0.4, 0.5])
SECOND_RESIDUAL_RANGE = (0.8, 2, 0.1)  # in units of s
DISTANCE_DECIMAL_PLACES = 4


class Model(NamedTuple):
    """The summary values on which the items of a report depend."""

    coefficient_count: int
    n: int
    s2: Number

    def compute_items(self) -> dict[Item, Number]:
        """Return for each item a value that two models share exactly when they report the same item."""
        p, n, s2 = self
        return {
            "distance": p * s2,
            "standardized": s2,
            "k": p,
            "n": n,
            "average": exact(p) / n,
            "rss": s2 * (n - p),
        }

    def list_alternatives(self) -> list[Model]:
        """Return models with other Cook's distances. One of them matches any insufficient report."""
        p, n, s2 = self
        return [
            Model(p, n, 2 * s2),
            Model(p + 1, n, s2),
            Model(p + 1, n + 1, s2),
            Model(2 * p, 2 * n, s2),
            Model(p, 2 * n - p, s2 / 2),
        ]


class IncompleteReport(Kind):
    """The question prints the residuals, the leverages and the items in `reported`, and nothing else."""

    setting: Setting
    k: int = given("Number of predictors", minimum=1, maximum=MAX_PREDICTOR_COUNT)
    n: int = given("Sample size", minimum=5)
    s: Number = given("Residual standard error, which is never printed", above=0)
    residuals: Vector = given("Residuals of two observations", length=2)
    leverages: Vector = given("Their leverages", above=0, below=1, length=2)
    reported: tuple[Item, ...] = given(
        "What is printed: the first observation's distance or standardized residual, k, n, the average"
        " leverage or the rss",
        length=(1, 6),
    )
    holdout: bool = given(
        "Whether the second observation's leave-one-out prediction error replaces its leverage", default=False
    )

    @classmethod
    def draw(cls, rng: Random, level: int) -> Self:
        reports = (
            INSUFFICIENT_REPORTS if rng.chance(UNDETERMINED_PROBABILITY) else SUFFICIENT_REPORTS[level - 1]
        )
        k, s = rng.integer(*PREDICTOR_COUNT_RANGE), exact(rng.choice(S_CHOICES))
        factor = rng.choice(LEVERAGE_FACTOR_CHOICES)
        r, h = factor * rng.signed(*STANDARDIZED_MULTIPLIER_RANGE), 1 - factor**2
        require(has_decimals([compute_cooks_distance(r**2, h, k + 1)], DISTANCE_DECIMAL_PLACES))
        second_residual, second_leverage = (
            s * rng.signed(*SECOND_RESIDUAL_RANGE),
            rng.choice(SECOND_LEVERAGE_CHOICES),
        )
        require(level < 3 or has_decimals([second_residual / (1 - second_leverage)], DISTANCE_DECIMAL_PLACES))
        return cls(
            setting=draw_scenario_for_variance(rng, s**2),
            k=k,
            n=rng.choice(SAMPLE_SIZE_CHOICES),
            s=s,
            residuals=(r * s * factor, second_residual),
            leverages=(h, second_leverage),
            reported=rng.choice(reports),
            holdout=level == 3,
        )

    def validate_givens(self) -> None:
        require_residual_df(self, "n", self.n, self.k + 2)
        require_distinct("reported", self.reported)
        self.require_given("residuals", all(self.residuals), "must be nonzero; got 0")
        self.require_given("leverages", self.n * min(self.leverages) >= 1, "must each be at least 1/n")

    def solve(self) -> Asks:
        e, h = self.residuals, self.leverages
        self.model = model = Model(self.k + 1, self.n, self.s**2)
        self.items = items = model.compute_items()
        squared = [value**2 / (1 - leverage) for value, leverage in zip(e, h, strict=True)]
        self.require_given("residuals", total(squared) < items["rss"], "are too large for 's' and 'n'")
        # Each Cook's distance is its numerator over `scale`, which is the same for every observation.
        self.numerators = [compute_cooks_distance(*pair, 1) for pair in zip(squared, h, strict=True)]
        self.scale = scale = items["distance"]
        self.standardized = compute_scaled_residual(e[0], self.s, h[0])
        self.holdout_error = e[1] / (1 - h[1])
        self.route = next((name for name in ROUTES if set(ROUTES[name]) <= set(self.reported)), None)
        numerator, has_s, has_k = self.numerators[1], "standardized" in self.reported, "k" in self.reported
        self.require_given(
            "reported",
            self.route or has_s or has_k,
            "must determine the distance, or include k or standardized",
        )
        if not self.route:
            self.alternative = next(
                other
                for other in model.list_alternatives()
                if all(other.compute_items()[item] == items[item] for item in self.reported)
            )
        mistakes = {
            "assumed-one-predictor": numerator / (2 * model.s2) if has_s else None,
            "variance-from-listed-residuals": numerator / ((self.k + 1) * compute_mean_squared_error(e))
            if has_k
            else None,
            "wrong-power-of-one-minus-h": numerator * (1 - h[1]) / scale if self.route else None,
            "complement-of-leverage": compute_cooks_distance(e[1] ** 2 / h[1], 1 - h[1], 1) / scale
            if self.route and self.holdout
            else None,
            "no-divisor": numerator / model.s2 if has_s else None,
            "first-residual-as-s": numerator / ((self.k + 1) * e[0] ** 2) if has_k else None,
            "ratio-for-distance": numerator / self.numerators[0],
            "residual-not-squared": numerator / abs(e[1]) / scale if self.route else None,
        }
        yield number_if_determined(
            "distance", numerator / scale if self.route else None, low=0, mistakes=mistakes
        )
