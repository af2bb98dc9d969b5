"""Single exponential smoothing: the weight, a smoothed value, a forecast and the one-step sum of squares."""

from typing import Self

from srmgen.kinds import Asks, Kind, Number, Random, Setting, Vector, given, number
from srmgen.kinds.core.pinned_parts import find_lower_bound
from srmgen.kinds.timeseries._validation import MAX_HORIZON, MAX_LENGTH
from srmgen.sampling.series import draw_smoothed_series
from srmgen.scenarios.series import draw_series_scenario
from srmgen.stats.exact import mean, subtracted, sum_of_squares, total
from srmgen.stats.timeseries import apply_exponential_smoothing, update_smoothed_value

HIGH_WEIGHT_RANGE = (0.6, 0.9, 0.1)
HIGH_WEIGHT_PROBABILITY = 0.8
LOW_WEIGHT_RANGE = (0.2, 0.4, 0.1)
START_RANGE = (20, 60)
LENGTH_BY_LEVEL = (2, 4, 4)
HORIZON_RANGE = (1, 3)


class ExponentialSmoothing(Kind):
    """Smooth `y`. Variants: `weight` is given, or is recovered from the smoothed value `first`."""

    setting: Setting
    y: Vector = given("The series", length=(1, MAX_LENGTH))
    start: Number = given("Smoothed value at time 0")
    weight: Number | None = given("Weight on the previous smoothed value", default=None, above=0, below=1)
    first: Number | None = given("Smoothed value at time 1, in place of 'weight'", default=None)
    horizon: int = given(
        "Number of periods ahead; omit it to ask only for the last smoothed value",
        default=0,
        minimum=1,
        maximum=MAX_HORIZON,
    )

    @classmethod
    def draw(cls, rng: Random, level: int) -> Self:
        return cls._draw_from_first(rng) if level == 3 else cls._draw_from_weight(rng, level)

    @classmethod
    def _draw_from_weight(cls, rng: Random, level: int) -> Self:
        weight = rng.number(*(HIGH_WEIGHT_RANGE if rng.chance(HIGH_WEIGHT_PROBABILITY) else LOW_WEIGHT_RANGE))
        y, smoothed = draw_smoothed_series(rng, LENGTH_BY_LEVEL[level - 1], weight, rng.number(*START_RANGE))
        setting = draw_series_scenario(rng, y)
        horizon = 0 if level == 1 else rng.integer(*HORIZON_RANGE)
        return cls(setting=setting, y=y, start=smoothed[0], weight=weight, horizon=horizon)

    @classmethod
    def _draw_from_first(cls, rng: Random) -> Self:
        source = cls._draw_from_weight(rng, 3)
        assert source.weight is not None
        first = update_smoothed_value(source.start, source.y[0], source.weight)
        return cls(
            setting=source.setting, y=source.y, start=source.start, first=first, horizon=source.horizon
        )

    def validate_givens(self) -> None:
        self.require_variant(("weight",), ("first",), ("weight", "first"))
        if self.first is None:
            return
        if self.weight is None:
            low, high = sorted((self.start, self.y[0]))
            self.require_given(
                "first",
                low < self.first < high,
                f"must lie between 'start' and the first of 'y', {low} and {high}; got {self.first}",
            )
        else:
            expected = update_smoothed_value(self.start, self.y[0], self.weight)
            self.require_given(
                "first",
                self.first == expected,
                f"must be {expected}, to agree with 'weight'; got {self.first}",
            )

    def solve(self) -> Asks:
        self.has_forecast = self.horizon > 0
        if self.weight is not None:
            yield from self._solve_from_weight(self.weight)
        elif self.first is not None:
            yield from self._solve_from_first(self.first)

    def _solve_from_first(self, first: Number) -> Asks:
        w = (self.y[0] - first) / (self.y[0] - self.start)
        yield number("w", w, low=0, high=1, intermediate=True, mistakes={"weights-swapped": 1 - w})
        yield from self._solve_from_weight(w)

    def _solve_from_weight(self, w: Number) -> Asks:
        y, start = self.y, self.start
        self.w, self.smoothed = w, apply_exponential_smoothing(y, w, start)
        mistaken_paths = {
            "weights-swapped": apply_exponential_smoothing(y, 1 - w, start),
            "wrong-start": apply_exponential_smoothing(y, w, y[0]),
            "previous-observation-as-past": (
                start,
                *(
                    update_smoothed_value(previous, new, w)
                    for previous, new in zip((start, *y), y, strict=False)
                ),
            ),
        }
        mistakes = {name: path[-1] for name, path in mistaken_paths.items()}
        yield number(
            "forecast" if self.has_forecast else "smoothed",
            self.smoothed[-1],
            unit=self.setting.unit,
            low=find_lower_bound(self.smoothed),
            follows=lambda w: apply_exponential_smoothing(y, w, start)[-1],
            intermediate=self.has_forecast and self.first is not None,
            rivals=[mistakes["weights-swapped"]] if self.first is None else [],
            mistakes=mistakes | {"stopped-early": self.smoothed[-2], "equal-weights": mean(y)},
        )
        if not self.has_forecast:
            return
        self.errors = subtracted(y, self.smoothed[:-1])
        self.ss = sum_of_squares(self.errors)
        mistakes = {name: sum_of_squares(subtracted(y, path[:-1])) for name, path in mistaken_paths.items()}
        mistakes |= {
            "compared-with-same-period": sum_of_squares(subtracted(y, self.smoothed[1:])),
            "squared-the-total": total(map(abs, self.errors)) ** 2,
            "first-error-left-out": sum_of_squares(self.errors[1:]),
        }
        yield number(
            "ss",
            self.ss,
            low=0,
            rivals=[mistakes["weights-swapped"]] if self.first is None else [],
            mistakes=mistakes,
        )
