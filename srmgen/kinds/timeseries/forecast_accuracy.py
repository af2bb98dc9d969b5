"""Out-of-sample error measures, for given forecasts or for those of a random walk."""

from typing import Literal, Self, assert_never

from srmgen.kinds import Asks, Kind, Number, Random, Setting, Vector, given, number, require
from srmgen.kinds.timeseries._validation import MAX_LENGTH, MAX_TIME
from srmgen.sampling.series import draw_walk_end
from srmgen.scenarios.series import draw_series_scenario
from srmgen.stats.exact import mean, sqrt, subtracted, total

type Measure = Literal["me", "mae", "mse", "mpe", "mape"]
MEASURES: tuple[Measure, ...] = ("me", "mae", "mse", "mpe", "mape")

PERCENTAGE_MEASURES = ("mpe", "mape")
SAMPLE_SIZE_RANGE = (12, 36)
HOLDOUT_COUNT_RANGE = (4, 5)
MEASURE_COUNT = 2
WALK_HOLDOUT_COUNT = 4
COMPARISON_MEASURES: tuple[Measure, ...] = ("mae", "mse")
SLOPE_SHIFT_RANGE = (0.1, 0.2, 0.1)  # of the trend's slope from the drift
LAST_RESIDUAL_RANGE = (1, 3)
MIN_SCORE_DIFFERENCE = 0.25
DRIFT_RANGE = (1, 3, 0.5)
CHANGE_RANGE = (-2, 6)
COARSE_STEP = 5  # keeps a percentage of a value to one decimal
CENTER_MULTIPLE_RANGE = (7, 14)
MAX_DEVIATION = 10
ERROR_RANGE = (1, 6)
RELATIVE_ERROR_RANGE = (0.02, 0.2, 0.02)


def compute_losses(measure: Measure, errors: Vector, bases: Vector) -> Vector:
    """Return the terms that `measure` averages. A percentage measure divides `errors` by `bases`."""
    if measure in PERCENTAGE_MEASURES:
        errors = tuple(100 * error / base for error, base in zip(errors, bases, strict=True))
    match measure:
        case "me" | "mpe":
            return errors
        case "mae" | "mape":
            return tuple(abs(error) for error in errors)
        case "mse":
            return tuple(error**2 for error in errors)
        case _:
            assert_never(measure)


class ForecastAccuracy(Kind):
    """Score forecasts of `actual`: given `forecasts`, or those of a random `walk` and a rival `trend`."""

    setting: Setting
    n: int = given("Number of observations used to fit the model", minimum=2, maximum=MAX_TIME)
    actual: Vector = given("The held-out observations", length=(2, MAX_LENGTH))
    measures: tuple[Measure, ...] = given("Error measures that are asked for", length=(1, len(MEASURES)))
    forecasts: Vector = given("Forecast of each held-out observation", default=())
    walk: Vector = given(
        "In place of 'forecasts': the last value used in fitting, and the drift", default=(), length=2
    )
    rolling: bool = given("Whether each forecast of 'walk' is made one step ahead", default=False)
    trend: Vector = given(
        "Intercept and slope of a linear trend to compare with 'walk', by the last of 'measures'",
        default=(),
        length=2,
    )

    @classmethod
    def draw(cls, rng: Random, level: int) -> Self:
        n, holdout_count = rng.integer(*SAMPLE_SIZE_RANGE), rng.integer(*HOLDOUT_COUNT_RANGE)
        if level == 3:
            return cls._draw_from_walk(rng, n, WALK_HOLDOUT_COUNT, (rng.choice(COMPARISON_MEASURES),))
        measures = tuple(sorted(rng.sample(MEASURES[:3], MEASURE_COUNT), key=MEASURES.index))
        return cls._draw_from_forecasts(rng, level, n=n, holdout_count=holdout_count, measures=measures)

    @classmethod
    def _draw_from_walk(cls, rng: Random, n: int, holdout_count: int, measures: tuple[Measure, ...]) -> Self:
        drift = rng.number(*DRIFT_RANGE)
        path = [draw_walk_end(rng, n, drift)]
        for _ in range(holdout_count):
            path.append(path[-1] + rng.integer(*CHANGE_RANGE))
        setting = draw_series_scenario(rng, [path[0] - (n - 1) * drift, *path])
        slope = drift + rng.signed(*SLOPE_SHIFT_RANGE)
        intercept = round(path[0] - slope * n) + rng.signed(*LAST_RESIDUAL_RANGE)
        require(intercept > 0)
        return cls(
            setting=setting,
            n=n,
            actual=tuple(path[1:]),
            measures=measures,
            walk=(path[0], drift),
            rolling=rng.chance(),
            trend=(intercept, slope),
        )

    @classmethod
    def _draw_from_forecasts(
        cls, rng: Random, level: int, *, n: int, holdout_count: int, measures: tuple[Measure, ...]
    ) -> Self:
        center = COARSE_STEP * rng.integer(*CENTER_MULTIPLE_RANGE)
        actual = rng.numbers(
            holdout_count, center - MAX_DEVIATION, center + MAX_DEVIATION, 1 if level == 1 else COARSE_STEP
        )
        errors = [
            rng.signed(*ERROR_RANGE) if level == 1 else y * rng.signed(*RELATIVE_ERROR_RANGE) for y in actual
        ]
        if level == 2:
            measures = (rng.choice(MEASURES[:2]), rng.choice(MEASURES[3:]))
        return cls(
            setting=draw_series_scenario(rng, actual),
            n=n,
            actual=actual,
            measures=measures,
            forecasts=subtracted(actual, errors),
        )

    def _compute_walk_forecasts(self, rolling: bool) -> Vector:
        last, drift = self.walk
        if rolling:
            return tuple(previous + drift for previous in (last, *self.actual[:-1]))
        return tuple(last + lead * drift for lead in range(1, len(self.actual) + 1))

    def _compute_score(self, measure: Measure, forecasts: Vector) -> Number:
        return mean(compute_losses(measure, subtracted(self.actual, forecasts), self.actual))

    def validate_givens(self) -> None:
        self.require_variant(
            ("forecasts",), ("walk",), ("walk", "rolling"), ("walk", "trend"), ("walk", "rolling", "trend")
        )
        if self.forecasts:
            self.require_equal_lengths("actual", "forecasts")
        if {"mpe", "mape"} & set(self.measures):
            smallest = min(self.actual)
            self.require_given(
                "actual", smallest > 0, f"must be positive for a percentage error; got {smallest}"
            )

    def solve(self) -> Asks:
        self.is_random_walk = len(self.walk) > 0
        if self.is_random_walk:
            return self._solve_from_walk()
        return self._solve_from_forecasts(self.forecasts, mistaken_forecasts={})

    def _solve_from_walk(self) -> Asks:
        mistake_id = "fixed-origin-for-rolling" if self.rolling else "rolling-for-fixed-origin"
        other_forecasts = self._compute_walk_forecasts(not self.rolling)
        yield from self._solve_from_forecasts(
            self._compute_walk_forecasts(self.rolling), mistaken_forecasts={mistake_id: other_forecasts}
        )
        if self.trend:
            yield from self._ask_difference(other_forecasts)

    def _ask_difference(self, other_forecasts: Vector) -> Asks:
        """Ask for the walk's score minus the trend's; `other_forecasts` use the walk's other origin."""
        (intercept, slope), measure, holdout_count = self.trend, self.measures[-1], len(self.actual)
        self.trend_forecasts = tuple(
            intercept + slope * (self.n + lead) for lead in range(1, holdout_count + 1)
        )
        self.trend_errors = subtracted(self.actual, self.trend_forecasts)
        self.early_errors = tuple(error + slope for error in self.trend_errors)
        self.other_errors = subtracted(self.actual, other_forecasts)
        self.trend_score = self._compute_score(measure, self.trend_forecasts)
        walk_score = self.scores[measure]
        self.difference = difference = walk_score - self.trend_score
        self.prefer(abs(difference) >= MIN_SCORE_DIFFERENCE)
        mistakes = {
            "other-walk-origin": self._compute_score(measure, other_forecasts) - self.trend_score,
            "trend-one-period-early": walk_score
            - mean(compute_losses(measure, self.early_errors, self.actual)),
            "sum-for-mean": holdout_count * difference,
            "order-reversed": -difference,
        }
        yield number("difference", difference, mistakes=mistakes)

    def _solve_from_forecasts(self, predicted: Vector, *, mistaken_forecasts: dict[str, Vector]) -> Asks:
        """Ask for each measure of `predicted`; `mistaken_forecasts` is keyed by mistake id."""
        actual, holdout_count = self.actual, len(self.actual)
        self.predicted = predicted
        self.prefer(min(*actual, *predicted) > 0)
        self.errors = errors = subtracted(actual, predicted)
        self.prefer(min(errors) < 0 < max(errors) and total(errors) != 0)
        self.losses = {measure: compute_losses(measure, errors, actual) for measure in self.measures}
        self.scores = {measure: mean(terms) for measure, terms in self.losses.items()}
        for measure, value in self.scores.items():
            self.prefer(value != 0)
            is_signed, is_percentage = measure in ("me", "mpe"), measure in PERCENTAGE_MEASURES
            mistakes = {
                mistake_id: self._compute_score(measure, forecasts)
                for mistake_id, forecasts in mistaken_forecasts.items()
            }
            if is_signed:
                mistakes |= {
                    "error-sign": -value,
                    "signs-dropped": self._compute_score("mape" if is_percentage else "mae", predicted),
                }
            elif measure == "mse":
                mistakes |= {"squared-the-mean": mean(errors) ** 2, "root-taken": sqrt(value)}
            else:
                mistakes["errors-cancelled"] = abs(
                    self._compute_score("mpe" if is_percentage else "me", predicted)
                )
            if is_percentage and all(predicted):
                mistakes["divided-by-forecast"] = mean(compute_losses(measure, errors, predicted))
            mistakes["sum-for-mean"] = holdout_count * value
            mistakes["divided-by-n-minus-1"] = holdout_count * value / (holdout_count - 1)
            unit = "percent" if is_percentage else None if measure == "mse" else self.setting.unit
            yield number(
                measure,
                value,
                unit=unit,
                low=None if is_signed else 0,
                standalone=True,
                intermediate=bool(self.trend),
                mistakes=mistakes,
            )
