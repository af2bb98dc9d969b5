"""The mean and spread of a random walk at a later time."""

from dataclasses import replace
from typing import Self

from srmgen.kinds import Asks, Kind, Number, Random, Setting, Vector, given, number, require
from srmgen.kinds.timeseries._validation import MAX_HORIZON, require_integer_entry
from srmgen.scenarios.series import draw_series_scenario
from srmgen.stats.distributions import normal_table, normal_tail
from srmgen.stats.exact import plus_minus, rounded, sqrt

START_RANGE = (25, 60)
DRIFT_RANGE = (0.4, 2, 0.2)
SD_RANGE = (1.5, 4, 0.5)
TIME_RANGE = (4, 12)
VARIANCE_RANGE = (2, 9)
OBSERVED_TIME_RANGE = (3, 8)
OBSERVED_DEVIATION_RANGE = (2, 5)
SQUARE_HORIZONS = (4, 9, 16)
MOMENT_TIMES = (5, 6, 8, 10, 12)
Z_RANGE = (0.4, 1.6, 0.2)
MIN_TAIL = 0.005  # a mistake that gives a smaller tail probability is no plausible option


def _compute_likely_range(start: Number, step_count: Number, drift: Number, variance: Number) -> Vector:
    """Return the mean -/+ 2 SD of `start` plus `step_count` changes with mean `drift` and `variance`."""
    return plus_minus(start + step_count * drift, 2 * sqrt(step_count * variance))


class RandomWalkMoments(Kind):
    """Compute the moments at `time`. Variants: from one `step`, and from the `moments` at another time."""

    setting: Setting
    start: Number = given("Value at time 0")
    time: int = given("Time that is asked about", minimum=1, maximum=MAX_HORIZON)
    step: Vector = given("Mean and variance of one change", default=(), length=2)
    moments: Vector = given(
        "In place of 'step': a time, and the walk's mean and variance then", default=(), length=3
    )
    seen: Vector = given("A time before 'time', and the value observed then", default=(), length=2)
    threshold: Number | None = given(
        "Value whose probability of being exceeded at 'time' is asked for, with normal changes", default=None
    )

    @classmethod
    def draw(cls, rng: Random, level: int) -> Self:
        start, drift, sd = rng.number(*START_RANGE), rng.signed(*DRIFT_RANGE), rng.number(*SD_RANGE)
        if level == 1:
            return cls._draw_unconditional(rng, start, drift)
        conditional = cls._draw_conditional(rng, start, drift, sd)
        return conditional if level == 2 else cls._draw_from_moments(rng, conditional)

    @classmethod
    def _draw_unconditional(cls, rng: Random, start: Number, drift: Number) -> Self:
        time = rng.integer(*TIME_RANGE)
        variance = rng.number(*VARIANCE_RANGE)
        setting = draw_series_scenario(rng, [start, *_compute_likely_range(start, time, drift, variance)])
        return cls(setting=setting, start=start, time=time, step=(drift, variance))

    @classmethod
    def _draw_conditional(cls, rng: Random, start: Number, drift: Number, sd: Number) -> Self:
        origin = rng.number(*OBSERVED_TIME_RANGE)
        value = start + round(drift * origin) + rng.signed(*OBSERVED_DEVIATION_RANGE)
        time = int(origin) + rng.choice(SQUARE_HORIZONS)
        require(value != start)
        likely_range = _compute_likely_range(value, time - origin, drift, sd**2)
        setting = draw_series_scenario(rng, [start, value, *likely_range])
        return cls(setting=setting, start=start, time=time, step=(drift, sd**2), seen=(origin, value))

    @classmethod
    def _draw_from_moments(cls, rng: Random, source: Self) -> Self:
        drift, variance = source.step
        moment_time = rng.choice([t for t in MOMENT_TIMES if t not in (source.seen[0], source.time)])
        origin, value = source.seen
        step_count = source.time - origin
        threshold = value + step_count * drift + rng.signed(*Z_RANGE) * sqrt(step_count * variance)
        require(threshold > 0)
        moments = (moment_time, source.start + moment_time * drift, moment_time * variance)
        return replace(source, step=(), moments=moments, threshold=threshold)

    def validate_givens(self) -> None:
        self.require_variant(("step",), ("moments",))
        variance = (self.step or self.moments)[-1]
        self.require_given(
            "step" if self.step else "moments",
            variance > 0,
            f"must end with a positive variance; got {variance}",
        )
        if self.moments:
            require_integer_entry(self, "moments", "a time", 1)
        if self.seen:
            require_integer_entry(self, "seen", "a time before 'time'", 1, self.time - 1)

    def solve(self) -> Asks:
        self.has_step = len(self.step) > 0
        self.is_conditional = len(self.seen) > 0
        yield from self._solve_from_step(*self.step) if self.has_step else self._solve_from_moments()
        if self.threshold is not None:
            yield from self._ask_probability(self.threshold)

    def _ask_probability(self, threshold: Number) -> Asks:
        self.sd = sqrt(self.variance)
        # The mean and standard deviation that each mistake uses.
        self.mistaken_moments = {
            "ignored-observation": (
                self.start + self.time * self.drift,
                sqrt(self.time * self.step_variance),
            ),
            "ignored-drift": (self.origin_value, self.sd),
            "constant-variance": (self.mean, sqrt(self.step_variance)),
            "variance-for-sd": (self.mean, self.variance),
        }
        self.mistaken_zs = {
            name: rounded((threshold - mean) / sd, 2) for name, (mean, sd) in self.mistaken_moments.items()
        }
        self.z = (threshold - self.mean) / self.sd
        self.probability = 1 - normal_table(self.z)
        mistakes = {name: 1 - normal_table(z) for name, z in self.mistaken_zs.items()}
        yield number(
            "probability",
            self.probability,
            unit="probability",
            also=[normal_tail(self.z)],
            mistakes={"wrong-tail": 1 - self.probability}
            | {name: value for name, value in mistakes.items() if MIN_TAIL < value < 1 - MIN_TAIL},
        )

    def _solve_from_moments(self) -> Asks:
        moment_time, mean, variance = self.moments
        yield from self._solve_from_step((mean - self.start) / moment_time, variance / moment_time)

    def _solve_from_step(self, drift: Number, variance: Number) -> Asks:
        origin: Number
        origin, base = self.seen or (0, self.start)
        self.origin, self.origin_value = origin, base
        self.step_count = step_count = self.time - origin
        self.drift, self.step_variance = drift, variance
        self.mean, self.variance = base + step_count * drift, step_count * variance
        mistakes = {
            "steps-from-time-zero": base + self.time * drift,
            "ignored-observation": self.start + self.time * drift,
            "dropped-start": step_count * drift,
            "ignored-drift": base,
            "one-step-too-many": self.mean + drift,
            "one-step-only": base + drift,
        }
        has_threshold = self.threshold is not None
        yield number("mean", self.mean, unit=self.setting.unit, intermediate=has_threshold, mistakes=mistakes)
        mistaken_variances = {
            "variance-times-t-squared": step_count * self.variance,
            "constant-variance": variance,
            "steps-from-time-zero": self.time * variance,
            "variance-of-an-average": variance / step_count,
            "one-step-too-many": self.variance + variance,
        }
        if not self.is_conditional:
            yield number(
                "variance",
                self.variance,
                low=0,
                standalone=self.has_step,
                intermediate=has_threshold,
                mistakes=mistaken_variances,
            )
            return
        self.sd = sqrt(self.variance)
        mistakes = {name: sqrt(mistaken) for name, mistaken in mistaken_variances.items()} | {
            "variance-for-sd": self.variance
        }
        yield number(
            "sd",
            self.sd,
            unit=self.setting.unit,
            low=0,
            standalone=self.has_step,
            intermediate=has_threshold,
            mistakes=mistakes,
        )
