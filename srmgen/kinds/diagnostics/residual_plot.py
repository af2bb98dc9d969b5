"""Reading plots of residuals against fitted values and against time."""

from typing import Self

import numpy as np

from srmgen import figures
from srmgen.kinds import Asks, Kind, Random, Setting, choice, choices, given
from srmgen.kinds.core.pinning import MAX_LIST_LENGTH
from srmgen.kinds.core.validation.lists import require_distinct_count
from srmgen.kinds.diagnostics._patterns import (
    Series,
    draw_jitter,
    draw_stratified_scatter,
    is_present,
    measure_curvature,
    round_coordinates,
)
from srmgen.stats.detrending import remove_polynomial_trend

VIOLATIONS = ("curved", "spread", "serial", "outlier")
OPTIONS_WITHOUT_TIME = ("curved", "spread", "outlier", "leverage", "none")
COMBINATIONS = (
    ("curved", "outlier"),
    ("serial", "outlier"),
    ("spread", "serial"),
    ("curved",),
    ("spread",),
    ("serial",),
)
CONFUSED_VIOLATIONS = frozendict({"curved": "spread", "spread": "curved"})

BLOCK_COUNT_RANGE = (4, 5)
SPREAD_SLOPE_CHOICES = (0.9, 0.9, -0.9)
CURVATURE_RANGE = (5, 6.5)
DRAWN_OUTLIER_SCORE = 6.5
DISTANT_X_RANGE = (3, 3.6)  # the other points are from -1 to 1
DISTANT_ERROR_RANGE = (-0.5, 0.5)
WAVE_ANGLE_RANGE = (11, 17)  # radians over the whole sample
WAVE_PHASE_RANGE = (0, 6)
WAVE_JITTER = 0.2
FITTED_CENTER = 0.3  # as fractions of the response's range
FITTED_SCALE = 0.13

OUTLIER_SIZE = 3.8
DISTANT_SCORE = 3.5
# A violation is absent below the first threshold and present above the second.
OUTLIER_THRESHOLDS = (2.9, OUTLIER_SIZE)
LEVERAGE_THRESHOLDS = (2.5, DISTANT_SCORE)
CURVATURE_THRESHOLDS = (0.05, 0.55)
SPREAD_RATIO_THRESHOLDS = (1.35, 2.8)
AUTOCORRELATION_THRESHOLDS = (0.15, 0.7)


def compute_spreads(x: np.ndarray, residuals: np.ndarray) -> list[float]:
    """Return the standard deviation of `residuals` about a quadratic, in each third of `x`."""
    return [part.std() for part in np.array_split(remove_polynomial_trend(x, residuals, 2)[x.argsort()], 3)]


class ResidualPlot(Kind):
    """Asks for the one violation shown and its remedy; at level 3, or if there are several, for all."""

    setting: Setting
    fitted: Series = given("Fitted values", length=(12, MAX_LIST_LENGTH))
    residuals: Series = given("Standardized residuals, in the same order")
    in_time_order: bool = given("Whether that order is time order, which is plotted too", default=True)

    @classmethod
    def draw(cls, rng: Random, level: int) -> Self:
        single_choices = OPTIONS_WITHOUT_TIME if level == 1 else (*VIOLATIONS, "none")
        violations = rng.choice(COMBINATIONS) if level == 3 else (rng.choice(single_choices),)
        x, errors = draw_stratified_scatter(rng, rng.integer(*BLOCK_COUNT_RANGE))
        n = len(x)
        if "spread" in violations:
            errors *= 1 + rng.choice(SPREAD_SLOPE_CHOICES) * x
        if "curved" in violations:
            errors += rng.sign() * rng.uniform(*CURVATURE_RANGE) * x**2
        if "outlier" in violations:
            errors[rng.integer(n // 3, 2 * n // 3)] = (
                errors.mean() + rng.sign() * DRAWN_OUTLIER_SCORE * errors.std()
            )
        if "leverage" in violations:
            x[-1], errors[-1] = rng.uniform(*DISTANT_X_RANGE), rng.uniform(*DISTANT_ERROR_RANGE)
        errors = remove_polynomial_trend(x, errors, 1)
        leverages = 1 / n + (x - x.mean()) ** 2 / (n * x.var())
        errors /= errors.std(ddof=2) * np.sqrt(1 - leverages)
        order = np.array(rng.shuffled(range(n)))
        if "serial" in violations:
            wave = np.sin(np.linspace(0, rng.uniform(*WAVE_ANGLE_RANGE), n) + rng.uniform(*WAVE_PHASE_RANGE))
            wave += draw_jitter(rng, n, WAVE_JITTER)
            order = errors.argsort()[wave.argsort().argsort()]
        setting = Setting.draw(rng)
        fitted = setting.y.low + (setting.y.high - setting.y.low) * (FITTED_CENTER + FITTED_SCALE * x)
        return cls(
            setting=setting,
            fitted=round_coordinates(fitted[order]),
            residuals=round_coordinates(errors[order]),
            in_time_order=level > 1,
        )

    def validate_givens(self) -> None:
        self.require_equal_lengths("fitted", "residuals")
        require_distinct_count("fitted", self.fitted, 6)
        center, sd = np.mean(self.residuals), np.std(self.residuals)
        requirement = f"must be standardized, with mean near 0 and SD near 1; got {center:.3g} and {sd:.3g}"
        self.require_given("residuals", abs(center) < 0.3 and 0.5 < sd < 1.5, requirement)
        is_outlier, is_distant = (
            abs(np.array(self.residuals)) >= OUTLIER_SIZE,
            self._score_fitted() >= DISTANT_SCORE,
        )
        self.require_given(
            "residuals", is_outlier.sum() < 2, f"must have at most 1 outlier; got {is_outlier.sum()}"
        )
        self.require_given(
            "fitted", is_distant.sum() < 2, f"must have at most 1 distant value; got {is_distant.sum()}"
        )
        self.require_given(
            "residuals",
            not any(is_outlier & is_distant),
            "must not have an outlier at a distant fitted value",
        )
        x, r = (np.array(values)[~is_outlier & ~is_distant] for values in (self.fitted, self.residuals))
        has_no_trend = remove_polynomial_trend(x, r, 1).var() > 0.75 * r.var()
        self.require_given("residuals", has_no_trend, "must have no linear trend against 'fitted'")
        has_one_extremum = (
            remove_polynomial_trend(x, r, 4).var() > 0.6 * remove_polynomial_trend(x, r, 2).var()
        )
        self.require_given("residuals", has_one_extremum, "must bend at most once against 'fitted'")
        left, middle, right = compute_spreads(x, r)
        is_monotonic = 0 < min(left, right) / 2 < middle < 2 * max(left, right)
        self.require_given("residuals", is_monotonic, "must have a steady, rising or falling spread")

    def _score_fitted(self) -> np.ndarray:
        """Return each fitted value's distance from their mean, in standard deviations."""
        x = np.array(self.fitted)
        return abs(x - x.mean()) / x.std()

    def _detect_violations(self) -> list[str]:
        x, r = np.array(self.fitted), np.array(self.residuals)
        self.extreme_residual = f"{r[abs(r).argmax()]:.1f}"
        fitted_scores = self._score_fitted()
        detected = {
            "outlier": is_present(abs(r).max(), OUTLIER_THRESHOLDS, "residuals", "an outlier"),
            "leverage": is_present(fitted_scores.max(), LEVERAGE_THRESHOLDS, "fitted", "high leverage"),
        }
        is_typical = (abs(r) < OUTLIER_SIZE) & (fitted_scores < DISTANT_SCORE)
        x, r = x[is_typical], r[is_typical]
        left, _, right = compute_spreads(x, r)
        self.is_spread_increasing = bool(right > left)
        detected["curved"] = is_present(measure_curvature(x, r), CURVATURE_THRESHOLDS, "residuals", "a curve")
        detected["spread"] = is_present(
            max(left, right) / min(left, right), SPREAD_RATIO_THRESHOLDS, "residuals", "a changing spread"
        )
        if self.in_time_order:
            self.autocorrelation = np.corrcoef(r[1:], r[:-1])[0, 1]
            detected["serial"] = is_present(
                abs(self.autocorrelation), AUTOCORRELATION_THRESHOLDS, "residuals", "serial correlation"
            )
        return [name for name, present in detected.items() if present]

    def solve(self) -> Asks:
        self.violations = violations = self._detect_violations()
        self.prefer(not (self.in_time_order and "leverage" in violations))
        self.prefer(violations if self.level == 3 else len(violations) < 2)
        if len(violations) > 1 or (self.level == 3 and violations):
            yield from self._ask_all_violations(violations)
        else:
            yield from self._ask_single_violation(violations[0] if violations else "none")

    def _ask_all_violations(self, violations: list[str]) -> Asks:
        mistakes = {
            "curvature-and-spread-confused": [
                CONFUSED_VIOLATIONS.get(violation, violation) for violation in violations
            ],
            "ignored-time-plot": [violation for violation in violations if violation != "serial"],
            "curve-as-correlation": {*violations, "serial"} if "curved" in violations else None,
            "outlier-as-spread": None
            if "spread" in violations
            else [violation.replace("outlier", "spread") for violation in violations],
        }
        options = [name for name in VIOLATIONS if self.in_time_order or name != "serial"]
        if "leverage" in violations or not self.in_time_order:
            options.append("leverage")
        yield choices("faults", violations, options, mistakes=mistakes)

    def _ask_single_violation(self, key: str) -> Asks:
        mistakes = {
            "curvature-and-spread-confused": CONFUSED_VIOLATIONS.get(key),
            "pattern-in-noise": None if key == "leverage" else "outlier",
            "bend-in-noise": None if key == "spread" else "curved",
            "outlier-as-leverage": {"outlier": "leverage", "leverage": "outlier"}.get(key),
            "ignored-time-plot": "none" if key == "serial" else None,
            "curve-as-correlation": "serial" if key == "curved" else None,
            "outlier-as-spread": "spread" if key == "outlier" else None,
        }
        asks_remedy = self.in_time_order and key != "leverage"
        options = [*VIOLATIONS, "none"] if asks_remedy else OPTIONS_WITHOUT_TIME
        yield choice("pattern", key, options, mistakes=mistakes)
        if asks_remedy:
            yield choice("remedy", key, options, mistakes=mistakes)

    def residuals_figure(self) -> figures.Figure:
        """Return the residuals against the fitted values, and against time if `in_time_order`."""
        x_by_label = {"Fitted value": self.fitted, "Time order": range(1, len(self.fitted) + 1)}
        panels = [
            figures.Panel(
                [figures.line([min(x), max(x)], [0, 0], style=1), figures.points(x, self.residuals)],
                label,
                "Standardized residual",
            )
            for label, x in x_by_label.items()
        ]
        return figures.Figure(panels[: 1 + self.in_time_order])
