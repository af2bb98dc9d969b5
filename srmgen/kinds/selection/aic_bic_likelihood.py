"""AIC and BIC from likelihoods: their values, their choices, and the break-even sample size."""

from itertools import accumulate
from math import ceil, exp, log, log10
from typing import Self

from srmgen.kinds import Asks, Kind, Number, Random, Setting, Vector, best, count, given, number
from srmgen.kinds.core.pinned_parts import MAX_OPTION_COUNT
from srmgen.kinds.core.validation.inference import MAX_PREDICTOR_COUNT
from srmgen.kinds.core.validation.lists import require_length
from srmgen.stats.conversions import is_integer
from srmgen.stats.exact import exact, ln

MAX_LOG_SAMPLE_SIZE = 20

RESPONSE_RANGE = (15, 40)  # suits the error variances that the log-likelihoods imply
PARAMETER_COUNT_RANGE = (3, 6)
RAW_LIKELIHOOD_PROBABILITY = 0.35
SINGLE_MODEL_SAMPLE_SIZE_RANGE = (20, 45)
SINGLE_MODEL_LOSS_RANGE = (1.2, 2.5)  # negative log-likelihood per observation
LOG_LIKELIHOOD_STEP = 0.1
SIGNIFICAND_RANGE = (1.2, 9.8, 0.1)
MIN_EXPONENT_PER_OBSERVATION = 0.6
EXTRA_PARAMETER_RANGE = (2, 4)
AIC_RANGE = (200, 900, 0.1)
AIC_DECREASE_RANGE = (1.2, 4.2, 0.1)  # per extra parameter
COMPARISON_SAMPLE_SIZE_RANGE = (50, 300)
SIZE_STEP_RANGE = (1, 2)
MODEL_COUNT = 5
GAIN_RANGES = ((0.2, 0.8), (1.2, 1.9), (1.2, 1.9), (3, 5))  # per parameter; AIC alone accepts 1.2-1.9
COMPARISON_LOSS_RANGE = (2, 3)
NEGLIGIBLE_LOG_LIKELIHOOD = -5  # below it, the likelihood itself is about 0
PINNED_MARGIN = 0.01  # the printed precision of a score
DRAWN_MARGIN = 0.25
MIN_INTEGER_DISTANCE = 0.1  # of the break-even size, so rounding cannot change the key
MAX_BASE_TEN_EXPONENT = 5


class AicBicLikelihood(Kind):
    """Variants: the criteria of one model, the choice among several, and the break-even size from `aics`."""

    setting: Setting
    sizes: tuple[int, ...] = given(
        "Number of parameters of each model",
        minimum=1,
        maximum=MAX_PREDICTOR_COUNT,
        length=(1, MAX_OPTION_COUNT),
    )
    n: int = given("Sample size", default=0, minimum=2)
    log_likelihoods: Vector = given("Maximized log-likelihood of each model", default=())
    likelihood: Vector = given("a and b of one model's maximized likelihood, a × 10^b", default=(), length=2)
    aics: Vector = given(
        "AIC of a smaller and of a larger model, in place of likelihoods", default=(), length=2
    )

    @classmethod
    def draw(cls, rng: Random, level: int) -> Self:
        setting, q = Setting.draw(rng, y=RESPONSE_RANGE), rng.integer(*PARAMETER_COUNT_RANGE)
        if level == 1:
            return cls._draw_from_log_likelihood(rng, setting, q)
        if level == 3:
            return cls._draw_break_even(rng, setting, q)
        if rng.chance(RAW_LIKELIHOOD_PROBABILITY):
            return cls._draw_from_likelihood(rng, setting, q)
        return cls._draw_comparison(rng, setting, q)

    @classmethod
    def _draw_from_log_likelihood(cls, rng: Random, setting: Setting, q: int) -> Self:
        n = rng.integer(*SINGLE_MODEL_SAMPLE_SIZE_RANGE)
        low, high = SINGLE_MODEL_LOSS_RANGE
        return cls(
            setting=setting,
            sizes=(q,),
            n=n,
            log_likelihoods=(-rng.number(low * n, high * n, LOG_LIKELIHOOD_STEP),),
        )

    @classmethod
    def _draw_from_likelihood(cls, rng: Random, setting: Setting, q: int) -> Self:
        n = rng.integer(*SINGLE_MODEL_SAMPLE_SIZE_RANGE)
        return cls(
            setting=setting,
            sizes=(q,),
            n=n,
            likelihood=(rng.number(*SIGNIFICAND_RANGE), -rng.number(MIN_EXPONENT_PER_OBSERVATION * n, n)),
        )

    @classmethod
    def _draw_break_even(cls, rng: Random, setting: Setting, q: int) -> Self:
        extra_count, aic = rng.integer(*EXTRA_PARAMETER_RANGE), rng.number(*AIC_RANGE)
        return cls(
            setting=setting,
            sizes=(q, q + extra_count),
            aics=(aic, aic - extra_count * rng.number(*AIC_DECREASE_RANGE)),
        )

    @classmethod
    def _draw_comparison(cls, rng: Random, setting: Setting, q: int) -> Self:
        n = rng.integer(*COMPARISON_SAMPLE_SIZE_RANGE)
        steps = [rng.integer(*SIZE_STEP_RANGE) for _ in range(MODEL_COUNT - 1)]
        rates = sorted(
            (rng.number(*rng.choice(GAIN_RANGES), LOG_LIKELIHOOD_STEP) for _ in steps), reverse=True
        )
        low, high = COMPARISON_LOSS_RANGE
        fits = accumulate(
            (step * rate for step, rate in zip(steps, rates, strict=True)),
            initial=-rng.number(low * n, high * n, LOG_LIKELIHOOD_STEP),
        )
        sizes, fitted = zip(*rng.shuffled(zip(accumulate(steps, initial=q), fits, strict=True)), strict=True)
        return cls(setting=setting, sizes=sizes, n=n, log_likelihoods=fitted)

    def validate_givens(self) -> None:
        self.require_variant(("log_likelihoods",), ("likelihood",), ("aics",))
        if self.aics:
            self.require_equal_lengths("aics", "sizes")
            self.require_given(
                "sizes", self.sizes[0] < self.sizes[1], f"must list the smaller model first; got {self.sizes}"
            )
            return
        self.require_given("n", self.n > 0, "is missing")
        if self.likelihood:
            require_length(self, "sizes", 1, "model with a 'likelihood'")
            significand, exponent = self.likelihood
            requirement = f"must hold a positive a and a whole b; got {self.likelihood}"
            self.require_given("likelihood", significand > 0 and is_integer(exponent), requirement)
        else:
            self.require_equal_lengths("sizes", "log_likelihoods")

    def solve(self) -> Asks:
        self.asks_break_even = len(self.aics) > 0
        self.compares_models = len(self.sizes) > 1
        if self.asks_break_even:
            yield from self._solve_break_even()
        elif self.compares_models:
            yield from self._solve_comparison()
        else:
            yield from self._solve_single_model()

    def _solve_single_model(self) -> Asks:
        q, likelihood = self.sizes[0], self.likelihood
        self.log_likelihood = fit = (
            ln(likelihood[0]) + likelihood[1] * ln(10) if likelihood else self.log_likelihoods[0]
        )
        ln_10 = exact(round(log(10), 9))
        self.scores = {"aic": -2 * fit + 2 * q, "bic": -2 * fit + q * ln(self.n)}
        for name, value in self.scores.items():
            penalty = value + 2 * fit
            base_ten = -2 * (fit / ln_10 if likelihood else fit) + (
                penalty / ln_10 if name == "bic" else penalty
            )
            mistakes = {
                "forgot-to-take-log": penalty if likelihood and fit < NEGLIGIBLE_LOG_LIKELIHOOD else None,
                "log-base-ten": base_ten if likelihood or name == "bic" else None,
                "likelihood-not-doubled": value + fit,
                "penalty-subtracted": value - 2 * penalty,
                "extra-parameter": value + penalty / q,
                "penalties-swapped": self.scores["bic" if name == "aic" else "aic"],
                "penalty-doubled": value + penalty,
            }
            yield number(name, value, standalone=name == "aic", mistakes=mistakes)

    def _solve_comparison(self) -> Asks:
        def rank_models(weight: float, fit_weight: int = -2) -> dict[int, float]:
            models = enumerate(zip(self.log_likelihoods, self.sizes, strict=True), 1)
            return dict(
                sorted(
                    ((m, fit_weight * float(fit) + weight * q) for m, (fit, q) in models),
                    key=lambda entry: entry[1],
                )
            )

        weights = {"aic": 2, "bic": log(self.n)}
        self.rankings = {name: rank_models(weight) for name, weight in weights.items()}
        for name, other in (("aic", "bic"), ("bic", "aic")):
            orders = {
                "penalties-swapped": self.rankings[other],
                "ignored-penalty": rank_models(0),
                "chose-largest": reversed(self.rankings[name]),
                "log-base-ten": rank_models(log10(self.n) if name == "bic" else 2),
                "likelihood-not-doubled": rank_models(weights[name], -1),
                "fewest-parameters": rank_models(1, 0),
            }
            mistakes = {mistake_id: next(iter(order)) for mistake_id, order in orders.items()}
            scores = dict(sorted(self.rankings[name].items()))
            part = best(
                f"{name}_choice",
                scores,
                margin=PINNED_MARGIN if self.pinned else DRAWN_MARGIN,
                ordered=True,
                standalone=True,
                mistakes=mistakes,
            )
            self.prefer(len({*mistakes.values()} - {part.value}) > 1)
            yield part

    def _solve_break_even(self) -> Asks:
        self.extra_count = extra_count = self.sizes[1] - self.sizes[0]
        self.aic_decrease = aic_decrease = self.aics[0] - self.aics[1]
        self.gain = gain = aic_decrease / 2 + extra_count
        limit = MAX_LOG_SAMPLE_SIZE * extra_count // 2
        requirement = (
            f"must imply that the larger model gains from 0 to {limit} in log-likelihood; got {float(gain):g}"
        )
        self.require_given("aics", 0 < gain < limit, requirement)
        mistakes = {
            "aic-gap-as-fit": aic_decrease / 2,
            "likelihood-not-doubled": 2 * gain,
            "penalty-subtracted": aic_decrease / 2 - extra_count,
            "penalty-doubled": gain + extra_count,
        }
        yield number("gain", gain, intermediate=True, mistakes=mistakes)
        self.log_n: Number = 2 * gain / extra_count
        self.break_even_size = exp(self.log_n)
        self.prefer(MIN_INTEGER_DISTANCE < self.break_even_size % 1 < 1 - MIN_INTEGER_DISTANCE)
        mistaken_sizes = {
            "aic-gap-as-fit": exp(aic_decrease / extra_count),
            "likelihood-not-doubled": exp(gain / extra_count),
            "log-base-ten": 10 ** float(self.log_n) if self.log_n < MAX_BASE_TEN_EXPONENT else None,
            "penalty-doubled": exp(self.log_n + 2),
            "rounded-down": self.break_even_size - 1,
        }
        sizes = {name: None if value is None else ceil(value) for name, value in mistaken_sizes.items()}
        self.min_sample_size = ceil(self.break_even_size)
        yield count("size", self.min_sample_size, low=1, mistakes=sizes)
