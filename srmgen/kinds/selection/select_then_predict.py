"""Choosing between two fitted models by a named criterion, and predicting with the chosen one."""

from math import exp, log
from typing import Literal, Self

from srmgen.kinds import Asks, Kind, Number, Random, Setting, Vector, best, given, number
from srmgen.kinds.core.validation.optional_givens import require_unset
from srmgen.stats.exact import added, dot, exact, ln, mean, rounded, sqrt, sum_of_squares, vector
from srmgen.stats.selection import compute_normal_log_likelihood

type Criterion = Literal["aic", "bic", "adjusted", "cv"]
CRITERIA_BY_LEVEL: tuple[tuple[Criterion, ...], ...] = (("aic",), ("cv",), ("bic", "adjusted"))
SMALL_TERM_COUNT = 4  # 1, x1, x2 and x1 x2
LARGE_TERM_COUNT = 6  # also x3 and x4
EXTRA_TERM_COUNT = LARGE_TERM_COUNT - SMALL_TERM_COUNT
INTERACTION_INDEX = 3
SAMPLE_SIZE_RANGE = (40, 120, 5)
VARIANCE_RANGE = (9, 20)
INTERCEPT_RANGE = (28, 45, 0.1)
SLOPE_RANGE = (1.2, 3, 0.1)
INTERACTION_RANGE = (0.5, 1.4, 0.1)
COEFFICIENT_CHANGE_RANGE = (0.1, 0.2, 0.1)
SLOPE_INFLATION_RANGE = (1.1, 1.6)  # from correlation with the other predictors
X0_RANGE = (0.5, 2, 0.5)
SCENARIO_MARGIN = 15
LARGE_MODEL_PROBABILITY = 0.35
# The decrease in -2 log-likelihood, as a share of the criterion's extra charge.
WINNING_GAIN_RANGE = (1.2, 1.8)
LOSING_GAIN_RANGE = (0.5, 0.85)
FOLD_COUNT = 5
FOLD_ERROR_RANGE = (0.8, 1.4)  # in error variances
NARROW_LOSS_RANGE = (0.2, 0.6, 0.1)  # of the chosen model, in most folds
WIDE_WIN_RANGE = (1.4, 3, 0.1)
WIDE_WIN_COUNT = 2
LOG_LIKELIHOOD_DECIMALS = 2
CRITICAL_VALUE = exact(1.96)  # as the template states
MEAN_ERROR_INFLATION_RANGE = (1.2, 1.6)  # from correlation between the predictors


class SelectThenPredict(Kind):
    """Model A is nested in Model B, and both have an interaction. The `criterion` decides which predicts."""

    setting: Setting
    n: int = given("Sample size", minimum=LARGE_TERM_COUNT + 1, maximum=10_000)
    criterion: Criterion = given("The criterion: aic, bic, adjusted R² or cross-validation (cv)")
    small: Vector = given("Model A's coefficients of 1, x1, x2 and x1 x2", length=SMALL_TERM_COUNT)
    large: Vector = given("Model B's coefficients of those, then of x3 and x4", length=LARGE_TERM_COUNT)
    rss: Vector = given("RSS of Model A and of Model B", above=0, length=2)
    x0: Vector = given("Values of x1 to x4 to predict at", length=4)
    small_folds: Vector = given("Model A's error in each fold, for cv", default=(), above=0, length=(2, 10))
    large_folds: Vector = given("Model B's error in each fold, for cv", default=(), above=0, length=(2, 10))
    mean_errors: Vector = given(
        "Standard error of each model's fitted mean at 'x0', to ask for a prediction limit",
        default=(),
        above=0,
        length=2,
    )

    @classmethod
    def draw(cls, rng: Random, level: int) -> Self:
        criterion, n = rng.choice(CRITERIA_BY_LEVEL[level - 1]), int(rng.number(*SAMPLE_SIZE_RANGE))
        is_large_chosen, variance = rng.chance(LARGE_MODEL_PROBABILITY), rng.integer(*VARIANCE_RANGE)
        intercept = rng.number(*INTERCEPT_RANGE)
        small = (
            intercept,
            rng.signed(*SLOPE_RANGE),
            rng.signed(*SLOPE_RANGE),
            rng.signed(*INTERACTION_RANGE),
        )
        charge = EXTRA_TERM_COUNT * {"bic": log(n), "adjusted": 1}.get(criterion, 2)
        gain = charge * rng.uniform(*(WINNING_GAIN_RANGE if is_large_chosen else LOSING_GAIN_RANGE))
        large_rss = variance * (n - LARGE_TERM_COUNT)
        small_rss = round(large_rss * exp(gain / n))
        # A standardized predictor with slope b lowers the RSS by at most n b².
        slope = ((small_rss - large_rss) / (n * EXTRA_TERM_COUNT)) ** 0.5
        large = (
            *(b + rng.signed(*COEFFICIENT_CHANGE_RANGE) for b in small),
            *(
                rng.sign() * rounded(slope * rng.uniform(*SLOPE_INFLATION_RANGE), 1)
                for _ in range(EXTRA_TERM_COUNT)
            ),
        )
        folds = cls._draw_folds(rng, variance) if criterion == "cv" else ((), ())
        x0 = tuple(rng.signed(*X0_RANGE) for _ in range(4))
        row, inflation = (1, *x0[:2], x0[0] * x0[1], *x0[2:]), rng.uniform(*MEAN_ERROR_INFLATION_RANGE)
        # With standardized, uncorrelated terms, the leverage is the sum of their squares over n.
        mean_errors = tuple(
            rounded(inflation * float(sqrt(variance * sum_of_squares(row[:size]) / n)), 2)
            for size in (SMALL_TERM_COUNT, LARGE_TERM_COUNT)
        )
        return cls(
            setting=Setting.draw(rng, y=[intercept - SCENARIO_MARGIN, intercept + SCENARIO_MARGIN]),
            n=n,
            criterion=criterion,
            small=small,
            large=large,
            rss=vector((small_rss, large_rss)),
            x0=x0,
            small_folds=folds[is_large_chosen],
            large_folds=folds[not is_large_chosen],
            mean_errors=mean_errors if level > 1 else (),
        )

    @staticmethod
    def _draw_folds(rng: Random, variance: int) -> tuple[Vector, Vector]:
        """Return the fold errors, near `variance`, of the chosen model and of one that wins more folds."""
        chosen = tuple(rounded(variance * rng.uniform(*FOLD_ERROR_RANGE), 1) for _ in range(FOLD_COUNT))
        losses = rng.numbers(FOLD_COUNT - WIDE_WIN_COUNT, *NARROW_LOSS_RANGE)
        differences = [*rng.numbers(WIDE_WIN_COUNT, *WIDE_WIN_RANGE), *(-loss for loss in losses)]
        return chosen, added(chosen, rng.shuffled(differences))

    def validate_givens(self) -> None:
        requirement = f"must not be higher for Model B; got {self.rss[0]}, then {self.rss[1]}"
        self.require_given("rss", self.rss[0] >= self.rss[1], requirement)
        if self.criterion == "cv":
            self.require_given("small_folds", self.small_folds, "is needed when 'criterion' is cv")
            self.require_equal_lengths("small_folds", "large_folds")
        else:
            require_unset(self, "small_folds", "large_folds", because_of="criterion")

    def _compute_scores(self) -> list[Number]:
        """Return the score of each model under `criterion`; lower is better."""
        sizes = (SMALL_TERM_COUNT, LARGE_TERM_COUNT)
        if self.criterion == "cv":
            return [mean(self.small_folds), mean(self.large_folds)]
        if self.criterion == "adjusted":
            return [rss / (self.n - size) for rss, size in zip(self.rss, sizes, strict=True)]
        charge = 2 if self.criterion == "aic" else ln(self.n)
        return [-2 * fit + charge * (size + 1) for fit, size in zip(self.log_likelihoods, sizes, strict=True)]

    def solve(self) -> Asks:
        self.log_likelihoods = [
            rounded(compute_normal_log_likelihood(rss, self.n), LOG_LIKELIHOOD_DECIMALS) for rss in self.rss
        ]
        self.scores = scores = self._compute_scores()
        source = "small_folds" if self.criterion == "cv" else "rss"
        self.require_given(source, scores[0] != scores[1], "must not make the two models tie")
        self.chosen = chosen = int(bool(scores[1] < scores[0]))
        other_win_count = sum(
            bool(errors[1 - chosen] < errors[chosen])
            for errors in zip(self.small_folds, self.large_folds, strict=True)
        )
        if 2 * other_win_count > len(self.small_folds):
            mistake_id = "counted-folds-won"
        else:
            mistake_id = "chose-smaller-model" if chosen else "chose-by-training-fit"
        yield best(
            "model",
            dict(zip("AB", map(float, scores), strict=True)),
            ordered=True,
            intermediate=True,
            mistakes={mistake_id: "BA"[chosen]},
        )
        x1, x2, x3, x4 = self.x0
        self.row = row = (1, x1, x2, x1 * x2, x3, x4)
        self.models = models = (self.small, self.large)
        self.fits = fits = [dot(model, row[: len(model)]) for model in models]
        fit, interaction = fits[chosen], models[chosen][INTERACTION_INDEX]
        mistakes = {
            mistake_id: fits[1 - chosen],
            "omitted-interaction": fit - interaction * x1 * x2,
            "interaction-as-sum": fit + interaction * (x1 + x2 - x1 * x2),
            "interaction-sign": fit - 2 * interaction * x1 * x2,
        }
        yield number(
            "fit", fit, unit=self.setting.unit, intermediate=bool(self.mean_errors), mistakes=mistakes
        )
        if self.mean_errors:
            yield from self._solve_limit(mistake_id)

    def _solve_limit(self, selection_mistake_id: str) -> Asks:
        """Ask for the upper prediction limit. `selection_mistake_id` names the choice of the other model."""
        self.dfs = [self.n - len(model) for model in self.models]
        self.variances = [rss / df for rss, df in zip(self.rss, self.dfs, strict=True)]
        self.prediction_errors = errors = [
            sqrt(variance + error**2)
            for variance, error in zip(self.variances, self.mean_errors, strict=True)
        ]
        chosen = self.chosen
        fit, variance, mean_error = self.fits[chosen], self.variances[chosen], self.mean_errors[chosen]
        self.limit = fit + CRITICAL_VALUE * errors[chosen]
        mistakes = {
            selection_mistake_id: self.fits[1 - chosen] + CRITICAL_VALUE * errors[1 - chosen],
            "confidence-limit": fit + CRITICAL_VALUE * mean_error,
            "standard-errors-added": fit + CRITICAL_VALUE * (sqrt(variance) + mean_error),
            "one-standard-error": fit + errors[chosen],
            "variance-in-margin": fit + CRITICAL_VALUE * errors[chosen] ** 2,
        }
        yield number(
            "limit",
            self.limit,
            unit=self.setting.unit,
            rounded=True,
            follows=lambda fit: fit + CRITICAL_VALUE * errors[chosen],
            mistakes=mistakes,
        )
