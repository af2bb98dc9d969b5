"""Reading a coefficient table with blanks: a t value, the significant predictors and a prediction."""

from dataclasses import replace
from math import floor, log10
from typing import Self

from sympy import Rational

from srmgen.kinds import Asks, Kind, Number, Random, Setting, Vector, given, number, require
from srmgen.kinds.core.number_text import find_common_decimal_places
from srmgen.kinds.core.pinned_parts import build_select_all
from srmgen.kinds.core.validation.inference import MAX_SAMPLE_SIZE
from srmgen.kinds.core.validation.lists import require_length
from srmgen.kinds.core.validation.optional_givens import require_consistent
from srmgen.kinds.core.validation.precision import require_decimals
from srmgen.scenarios.variables import Variable, draw_sign
from srmgen.stats.distributions import T_TABLE_DF, t_table, t_tail
from srmgen.stats.exact import dot, multiplied, rounded, vector

PREDICTOR_COUNT = 4
X_RANGE = (5, 10)
RESIDUAL_DF_CHOICES = (20, 25, 30, 35, 40, 45, 50, 60)
SIGNIFICANT_T_RANGE = (2.3, 4.5, 0.1)
INSIGNIFICANT_T_RANGE = (0.4, 1.6, 0.1)
MIN_LARGEST_T = 2  # at least one predictor is significant
RESPONSE_CENTER_DIVISOR = 3  # of the sum of the response's limits
RELATIVE_SE_RANGE = (0.06, 0.15)  # SE × range of x / center of y
RELATIVE_RESIDUAL_RANGE = (0.1, 0.3, 0.01)  # residual / fitted value
X0_LOWER_MARGIN = 2
X0_MAX_FRACTION = Rational(3, 4)  # of the predictor's range
INTERCEPT_SE_FACTOR = 1.05  # allows for the variance of the mean response
CRITICAL_PROBABILITY = Rational(39, 40)
CLEAR_MARGIN = Rational(1, 20)  # least distance of a drawn |t| from the critical value
MIN_MARGIN = Rational(1, 500)  # the same for pinned givens
MIN_ESTIMATE_DECIMAL_PLACES = 4
MIN_T_DECIMAL_PLACES = 3


def select_regressors(setting: Setting, count: int) -> list[Variable]:
    """Return the first `count` predictors of `setting`, taking centered scores last."""
    return sorted(setting.predictors, key=lambda x: x.low < 0)[:count]


def _draw_t_values(rng: Random, predictors: list[Variable]) -> Vector:
    """Draw a t value for each of `predictors`. Only a significant one follows the predictor's direction."""
    signs = [draw_sign(rng, x.direction) for x in predictors]
    t = tuple(
        sign * rng.number(*SIGNIFICANT_T_RANGE) if rng.chance() else rng.signed(*INSIGNIFICANT_T_RANGE)
        for sign in signs
    )
    require(any(abs(value) > MIN_LARGEST_T for value in t))
    return t


def draw_fit(rng: Random, setting: Setting, t: Vector) -> tuple[Vector, Vector, Vector]:
    """Draw estimates and standard errors with the slopes' `t` values, and a point to predict at."""
    center = (setting.y.low + setting.y.high) / RESPONSE_CENTER_DIVISOR
    errors, x0, means = [], [], []
    for x in select_regressors(setting, len(t)):
        se = center / (x.high - x.low) * rng.uniform(*RELATIVE_SE_RANGE)
        errors.append(rounded(Rational(se), -floor(log10(se))))
        x0.append(rng.number(x.low + X0_LOWER_MARGIN, x.low + X0_MAX_FRACTION * (x.high - x.low)))
        means.append(Rational(x.low + x.high, 2))
    slopes = multiplied(t, errors)
    intercept = rounded(Rational(center) - dot(slopes, means), 1)
    require(intercept != 0 and setting.y.low < intercept + dot(slopes, x0) < setting.y.high)
    # The intercept's variance is what uncorrelated predictors with these means would give.
    intercept_se = sum(float(term) ** 2 for term in multiplied(errors, means)) ** 0.5
    return (
        (intercept, *slopes),
        (rounded(Rational(INTERCEPT_SE_FACTOR * intercept_se), 1), *errors),
        vector(x0),
    )


class ReadOutput(Kind):
    """Asks for the significant predictors; also an erased t value with `row`, and a prediction with `x0`."""

    setting: Setting
    df: int = given("Residual degrees of freedom", minimum=1, maximum=MAX_SAMPLE_SIZE)
    estimates: tuple[Number | None, ...] = given("Estimates, intercept first", length=(3, 11))
    errors: Vector = given("Their standard errors", above=0)
    row: int | None = given("Row with an erased entry; 0 is the intercept", default=None, minimum=0)
    row_t: Number | None = given(
        "That row's t value. With x0, the estimate is erased in its place", default=None
    )
    x0: Vector = given("Predictor values to predict at. The table then shows no p-values", default=())
    observed: Number | None = given("Response at x0, if its residual is asked for", default=None)

    @classmethod
    def draw(cls, rng: Random, level: int) -> Self:
        setting, df = Setting.draw(rng, x=X_RANGE), rng.choice(RESIDUAL_DF_CHOICES)
        t = _draw_t_values(rng, select_regressors(setting, PREDICTOR_COUNT))
        estimates, errors, x0 = draw_fit(rng, setting, t)
        row = rng.integer(1, PREDICTOR_COUNT)
        # Each level erases a different entry of the same table.
        if level == 1:
            return cls(setting=setting, df=df, estimates=estimates, errors=errors, row=row)
        if level == 2:
            return cls(setting=setting, df=df, estimates=estimates, errors=errors, x0=x0)
        erased = (*estimates[:row], None, *estimates[row + 1 :])
        observed = rounded(dot(estimates, (1, *x0)) * (1 + rng.signed(*RELATIVE_RESIDUAL_RANGE)), 1)
        return cls(
            setting=setting,
            df=df,
            estimates=erased,
            errors=errors,
            row=row,
            row_t=t[row - 1],
            x0=x0,
            observed=observed,
        )

    def validate_givens(self) -> None:
        self.require_equal_lengths("estimates", "errors")
        k, available, row = len(self.errors) - 1, len(self.setting.predictors), self.row
        self.require_given(
            "estimates", k <= available, f"has {k} slopes, but 'setting' names {available} predictors"
        )
        self.require_given("row", (row or 0) <= k, f"must be at most {k}; got {row}")
        self.require_given("row", row is not None or self.row_t is None, "is needed with 'row_t'")
        self.require_given("x0", self.x0 or self.observed is None, "is needed with 'observed'")
        if self.x0:
            require_length(self, "x0", k, "slope")
        require_decimals(self, "errors", self.errors)
        require_decimals(self, "estimates", filter(None, self.estimates))
        for index, estimate in enumerate(self.estimates):
            if estimate is None:
                is_recoverable = index == row and self.row_t is not None and self.x0
                self.require_given(
                    "estimates", is_recoverable, f"lacks entry {index}, which needs 'row', 'row_t' and 'x0'"
                )
            elif index == row:
                require_consistent(self, "row_t", estimate / self.errors[index])
        if self.row_t is not None:
            require_decimals(self, "row_t", [self.row_t])

    def solve(self) -> Asks:
        self.has_x0 = bool(self.x0)
        self._complete_table()
        self._require_clear_decisions()
        if self.erased_t is not None:
            yield from self._ask_t(self.erased_t)
        yield from self._ask_significant()
        if self.has_x0:
            yield from self._ask_prediction()

    def _complete_table(self) -> None:
        errors, row_t = self.errors, self.row_t
        self.variables = select_regressors(self.setting, len(errors) - 1)
        self.erased_estimate = self.row if self.has_x0 and row_t is not None else None
        self.erased_t = self.row if self.erased_estimate is None else None
        self.b = [0 if estimate is None else estimate for estimate in self.estimates]
        if self.erased_estimate is not None and row_t is not None:
            # A student recovers an erased estimate from the printed t value, so the key does too.
            self.b[self.erased_estimate] = row_t * errors[self.erased_estimate]
        self.t = [estimate / se for estimate, se in zip(self.b, errors, strict=True)]
        printed_values = [*filter(None, self.estimates), *errors]
        self.decimal_places = find_common_decimal_places(printed_values, minimum=MIN_ESTIMATE_DECIMAL_PLACES)
        self.t_decimal_places = find_common_decimal_places([row_t or 0], minimum=MIN_T_DECIMAL_PLACES)
        self.critical = t_table(CRITICAL_PROBABILITY, self.df)
        self.is_tabulated = self.df in T_TABLE_DF

    def _require_clear_decisions(self) -> None:
        margin = min(abs(abs(t) - self.critical) for t in self.t[1:])
        self.prefer(margin > CLEAR_MARGIN)
        requirement = f"must not put a t value within 0.002 of the critical value {float(self.critical):g}"
        self.require_given("estimates", margin > MIN_MARGIN, requirement)

    def _ask_t(self, row: int) -> Asks:
        t, se = self.t[row], self.errors[row]
        mistakes = {
            "lost-sign": abs(t),
            "inverted-ratio": 1 / t,
            "variance-for-se": t / se,
            "multiplied-by-se": self.b[row] * se,
        }
        yield number("t", t, mistakes=mistakes)

    def _ask_significant(self) -> Asks:
        t, indexes = self.t, range(1, len(self.t))
        if not self.has_x0:
            self.p_values = [2 * t_tail(abs(value), self.df) for value in t]
        self.significant = significant = [j for j in indexes if abs(t[j]) > self.critical]
        mistakes = {
            "judged-by-size": sorted(indexes, key=lambda j: -abs(self.b[j]))[: len(significant)],
            "p-value-direction": [j for j in indexes if j not in significant],
            "ignored-negative-t": [j for j in significant if t[j] > 0],
        }
        part = build_select_all(self, "significant", significant, indexes, mistakes)
        yield replace(part, standalone=True, intermediate=self.observed is not None)

    def _ask_prediction(self) -> Asks:
        b = self.b
        self.x = x = (1, *self.x0)
        self.fit = fit = dot(b, x)
        mistakes = {
            "dropped-insignificant-terms": b[0] + sum(b[j] * x[j] for j in self.significant),
            "dropped-intercept": fit - b[0],
            "ignored-signs": dot([abs(estimate) for estimate in b], x),
        }
        if (row := self.erased_estimate) is not None:
            mistakes = {"t-for-estimate": fit + (self.t[row] - b[row]) * x[row]} | mistakes
        unit, observed = self.setting.unit, self.observed
        is_step = observed is not None
        yield number("prediction", fit, unit=unit, standalone=True, intermediate=is_step, mistakes=mistakes)
        if observed is not None:
            yield number(
                "residual",
                observed - fit,
                unit=unit,
                standalone=True,
                follows=lambda prediction: observed - prediction,
                mistakes={"residual-sign-flipped": fit - observed}
                | {name: observed - value for name, value in mistakes.items()},
            )
