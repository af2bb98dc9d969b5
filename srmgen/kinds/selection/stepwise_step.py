"""One step of a stepwise search, by p-values or by AIC."""

from math import exp, hypot, log, sqrt, sumprod
from typing import Self

from srmgen.kinds import Asks, Kind, Number, Random, Setting, Vector, best_of, choice, given, require
from srmgen.kinds.core.number_text import find_common_decimal_places
from srmgen.kinds.core.pinned_parts import MAX_OPTION_COUNT
from srmgen.kinds.core.validation.inference import MAX_SAMPLE_SIZE, require_residual_df
from srmgen.kinds.core.validation.lists import require_labels, require_length
from srmgen.kinds.core.validation.optional_givens import require_unset
from srmgen.kinds.core.validation.precision import require_decimals
from srmgen.scenarios.variables import draw_sign
from srmgen.stats.distributions import t_tail
from srmgen.stats.exact import exact, rounded, vector

STOP, SEVERAL = "none", "several"

SAMPLE_SIZE_RANGE = (40, 120)
TERM_COUNT = 4  # as an index of the key, it means that no move is made
SIGNIFICANT_T_RANGE = (2.2, 3.8, 0.01)
SIGNIFICANT_PROBABILITY = 0.4
INSIGNIFICANT_T_RANGE = (1, 1.8, 0.01)
DROPPED_T_RANGE = (0.1, 0.9, 0.01)
ERROR_SD_SHARE_RANGE = (0.08, 0.14)  # of the response's range
MEAN_RESPONSE_SHARE_RANGE = (0.35, 0.5)  # of the response's range, above its minimum
PREDICTOR_SD_SHARE_RANGE = (0.17, 0.25)  # of the predictor's range
ESTIMATE_DECIMAL_PLACES = 3
DROP_GAIN_RANGE = (1, 1.9)  # decrease in AIC; dropping one coefficient gains at most 2
ADD_GAIN_RANGE = (1, 7)
MIN_RSS, MAX_RSS = 1000, 99_999  # four or five digits
MIN_DROP_FIT_LOSS = 0.1
MAX_DROP_CHANGE = 5.0
MIN_ADD_CHANGE = -9
MAX_ADD_CHANGE_PER_COEFFICIENT = 1.2
MAX_ADD_CHANGE_OFFSET = 0.5
MIN_RUNNER_UP_DISTANCE = 0.6
P_VALUE_PRECISION = 0.0001
P_VALUE_MARGIN = 0.005  # by which the key must lead in a drawn problem
AIC_PRECISION = 0.01
AIC_MARGIN = 0.3
SIGNIFICANCE_LEVEL = 0.05


def draw_error_sd(rng: Random, setting: Setting) -> float:
    """Draw a residual standard deviation in proportion to the range of the response of `setting`."""
    return (setting.y.high - setting.y.low) * rng.uniform(*ERROR_SD_SHARE_RANGE)


def draw_coefficient_table(
    rng: Random, setting: Setting, n: int, t_values: list[float]
) -> tuple[Vector, Vector]:
    """Draw the estimates and standard errors, intercept first, of a fit whose slopes have `t_values`.

    The `n` observations have uncorrelated predictors, centered in the ranges that `setting` gives.
    """
    y, predictors = setting.y, setting.predictors[: len(t_values)]
    mean_se = draw_error_sd(rng, setting) / sqrt(n)
    errors = [mean_se / (x.high - x.low) / rng.uniform(*PREDICTOR_SD_SHARE_RANGE) for x in predictors]
    slopes = [t * se for t, se in zip(t_values, errors, strict=True)]
    x_means = [(x.low + x.high) / 2 for x in predictors]
    y_mean = y.low + (y.high - y.low) * rng.uniform(*MEAN_RESPONSE_SHARE_RANGE)
    intercept = y_mean - sumprod(slopes, x_means)
    intercept_se = hypot(mean_se, *(x_mean * se for x_mean, se in zip(x_means, errors, strict=True)))
    return (
        vector(round(value, ESTIMATE_DECIMAL_PLACES) for value in (intercept, *slopes)),
        vector(round(value, ESTIMATE_DECIMAL_PLACES) for value in (intercept_se, *errors)),
    )


class StepwiseStep(Kind):
    """Choose the next move. Variants: by the p-values of `estimates`, and by AIC from `rss`."""

    setting: Setting
    n: int = given("Sample size", minimum=3, maximum=MAX_SAMPLE_SIZE)
    names: tuple[str, ...] = given("Names of the terms that may move", length=(1, MAX_OPTION_COUNT - 2))
    included: tuple[bool, ...] = given("Whether each term is in the current model")
    estimates: Vector = given("Estimates, intercept first, for a search by p-values", default=())
    errors: Vector = given("Their standard errors", default=(), above=0)
    widths: tuple[int, ...] = given(
        "Each term's number of coefficients, for a search by AIC", default=(), minimum=1
    )
    current_rss: Number = given("RSS of the current model", default=0, above=0)
    rss: Vector = given("RSS after moving each term", default=(), above=0)
    kept: tuple[str, ...] = given("Further one-coefficient terms that stay in the model", default=())
    residual_se: Number | None = given(
        "Residual standard error of the current model, printed in place of each RSS", default=None, above=0
    )

    @classmethod
    def draw(cls, rng: Random, level: int) -> Self:
        setting, n = Setting.draw(rng), rng.integer(*SAMPLE_SIZE_RANGE)
        key_index = rng.integer(0, TERM_COUNT)
        if level == 1:
            return cls._draw_from_p_values(rng, setting, n, key_index)
        return cls._draw_from_aic(rng, level, setting=setting, n=n, key_index=key_index)

    @classmethod
    def _draw_from_p_values(cls, rng: Random, setting: Setting, n: int, key_index: int) -> Self:
        predictors = setting.predictors[:TERM_COUNT]
        magnitudes = [
            rng.number(
                *(
                    SIGNIFICANT_T_RANGE
                    if key_index == TERM_COUNT or rng.chance(SIGNIFICANT_PROBABILITY)
                    else INSIGNIFICANT_T_RANGE
                )
            )
            for _ in predictors
        ]
        magnitudes.insert(key_index, rng.number(*DROPPED_T_RANGE))
        t_values = [
            draw_sign(rng, x.direction) * float(magnitude)
            for x, magnitude in zip(predictors, magnitudes, strict=False)
        ]
        estimates, errors = draw_coefficient_table(rng, setting, n, t_values)
        return cls(
            setting=setting,
            n=n,
            names=tuple(x.column for x in predictors),
            included=(True,) * TERM_COUNT,
            estimates=estimates,
            errors=errors,
        )

    @classmethod
    def _draw_from_aic(cls, rng: Random, level: int, *, setting: Setting, n: int, key_index: int) -> Self:
        names = [x.column for x in setting.predictors[:TERM_COUNT]]
        factor = rng.choice(setting.factors)
        label = factor.name.split(" of ")[0].split()[-1]
        terms = rng.shuffled([*((name, 1) for name in names[1:]), (label, len(factor.levels) - 1)])
        included = rng.shuffled([True, True, False, False]) if level == 3 else [rng.chance()] * TERM_COUNT
        best_change = (
            0.0
            if key_index == TERM_COUNT
            else -rng.uniform(*(DROP_GAIN_RANGE if included[key_index] else ADD_GAIN_RANGE))
        )
        error_sd, rss = draw_error_sd(rng, setting), []
        residual_se = rounded(error_sd, 1) if level == 3 else None
        df = (
            n - 2 - sum(width for (_, width), is_included in zip(terms, included, strict=True) if is_included)
        )
        current_rss = exact(round(n * error_sd**2)) if residual_se is None else df * residual_se**2
        require(MIN_RSS <= current_rss <= MAX_RSS)
        for index, ((_, width), is_included) in enumerate(zip(terms, included, strict=True)):
            # The change in AIC is bounded, as a drop cannot lower the RSS nor an addition raise it.
            if is_included:
                low, high = -2 * width + MIN_DROP_FIT_LOSS, MAX_DROP_CHANGE
            else:
                low, high = MIN_ADD_CHANGE, MAX_ADD_CHANGE_PER_COEFFICIENT * width + MAX_ADD_CHANGE_OFFSET
            change = (
                best_change
                if index == key_index
                else rng.uniform(max(low, best_change + MIN_RUNNER_UP_DISTANCE), high)
            )
            rss_ratio = exp((change + (2 if is_included else -2) * width) / n)
            rss.append(current_rss + round(float(current_rss) * (rss_ratio - 1)))
        labels, widths = zip(*terms, strict=True)
        require(len({*labels, names[0]}) == TERM_COUNT + 1)
        return cls(
            setting=setting,
            n=n,
            names=labels,
            included=tuple(included),
            widths=widths,
            current_rss=current_rss,
            rss=vector(rss),
            kept=(names[0],),
            residual_se=residual_se,
        )

    def validate_givens(self) -> None:
        self.require_variant(("estimates", "errors"), ("widths", "current_rss", "rss"))
        self.require_equal_lengths("names", "included")
        require_labels(self, "names", self.names)
        require_labels(self, "kept", self.kept + self.names)
        self.require_given(
            "names", not {STOP, SEVERAL} & {*self.names}, f"must not include '{STOP}' or '{SEVERAL}'"
        )
        for name in ("estimates", "errors", "rss"):
            require_decimals(self, name, getattr(self, name))
        require_decimals(self, "current_rss", [self.current_rss])
        if self.estimates:
            require_unset(self, "kept", "residual_se", because_of="estimates")
            self.require_given(
                "included", all(self.included), "must be true throughout when 'estimates' is given"
            )
            require_length(self, "estimates", len(self.names) + 1, "of the intercept and 'names'")
            self.require_equal_lengths("estimates", "errors")
            require_residual_df(self, "n", self.n, len(self.estimates))
            return
        self.require_equal_lengths("names", "widths", "rss")
        require_residual_df(self, "n", self.n, max(self._count_coefficients().values()))
        if self.residual_se is not None:
            implied = self.residual_se**2 * (self.n - self._count_coefficients()[STOP])
            requirement = f"must give 'current_rss' exactly; it gives {float(implied):g}"
            self.require_given("residual_se", implied == self.current_rss, requirement)
        for name, is_included, rss in zip(self.names, self.included, self.rss, strict=True):
            is_possible = rss >= self.current_rss if is_included else rss <= self.current_rss
            bound = (
                "at least 'current_rss' after dropping"
                if is_included
                else "at most 'current_rss' after adding"
            )
            self.require_given("rss", is_possible, f"must be {bound} {name}; got {rss}")

    def solve(self) -> Asks:
        self.uses_p_values = len(self.estimates) > 0
        printed = (*self.estimates, *self.errors, self.current_rss, *self.rss)
        self.decimal_places = find_common_decimal_places(
            printed, minimum=ESTIMATE_DECIMAL_PLACES if self.uses_p_values else 0
        )
        self.rss_changes = [abs(rss - self.current_rss) for rss in self.rss]
        self.change_places = (
            self.decimal_places
            if self.residual_se is None
            else find_common_decimal_places(self.rss_changes, minimum=0)
        )
        yield from self._solve_from_p_values() if self.uses_p_values else self._solve_from_aic()

    def _solve_from_p_values(self) -> Asks:
        self.t = [b / se for b, se in zip(self.estimates, self.errors, strict=True)]
        self.df = self.n - len(self.t)
        self.p_values = [2 * float(t_tail(abs(t), self.df)) for t in self.t]
        scores = {STOP: -SIGNIFICANCE_LEVEL} | {
            name: -p for name, p in zip(self.names, self.p_values[1:], strict=True)
        }
        sizes = dict(zip(self.names, map(abs, self.estimates[1:]), strict=True))
        mistakes: dict[str, str | None] = {
            "dropped-smallest-p": max(self.names, key=scores.__getitem__),
            "dropped-smallest-estimate": min(sizes, key=sizes.__getitem__),
        }
        yield from self._solve_move(scores, mistakes, P_VALUE_PRECISION if self.pinned else P_VALUE_MARGIN)

    def _solve_from_aic(self) -> Asks:
        scores = self._compute_aics()
        rss = dict(zip(self.names, self.rss, strict=True))
        mistakes: dict[str, str | None] = {
            "chose-largest": max(self.names, key=scores.__getitem__),
            "forward-by-wrong-criterion": min(rss, key=rss.__getitem__),
        }
        yield from self._solve_move(scores, mistakes, AIC_PRECISION if self.pinned else AIC_MARGIN)

    def _solve_move(self, scores: dict[str, float], mistakes: dict[str, str | None], margin: float) -> Asks:
        self.scores, self.ranked = scores, sorted(scores, key=scores.__getitem__)
        self.key = best_of(scores, margin=margin)
        # Always offered, and in the table's order, so that the double move does not point to the key.
        self.two_best = sorted([name for name in self.ranked if name != STOP][:2], key=self.names.index)
        mistakes |= {"stopped-early": STOP, "moved-several-at-once": SEVERAL}
        mistakes["forced-a-move"] = self.ranked[1] if self.key == STOP else None
        yield choice(
            "move", self.key, [*scores, SEVERAL] if len(self.names) > 1 else scores, mistakes=mistakes
        )

    def _count_coefficients(self) -> dict[str, int]:
        """Return the number of coefficients after each move."""
        moves = list(zip(self.names, self.widths, self.included, strict=True))
        current_count = 1 + len(self.kept) + sum(width for _, width, is_included in moves if is_included)
        return {STOP: current_count} | {
            name: current_count + (-width if is_included else width) for name, width, is_included in moves
        }

    def _compute_aics(self) -> dict[str, float]:
        self.sizes = self._count_coefficients()
        self.rss_by_move = dict(zip(self.sizes, (self.current_rss, *self.rss), strict=True))
        return {name: self.n * log(self.rss_by_move[name] / self.n) + 2 * q for name, q in self.sizes.items()}
