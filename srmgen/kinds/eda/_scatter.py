"""Scatter plots whose response suits one family, and whose predictor is of one type."""

from math import exp
from statistics import fmean, pstdev

from srmgen import figures
from srmgen.kinds import Random
from srmgen.kinds.core.givens import GivenError

FAMILIES = ["normal", "bernoulli", "poisson", "gamma", "tweedie"]
PREDICTOR_TYPES = ["continuous", "count", "binary", "ordinal", "nominal"]
# Each predictor's type, least value and greatest value.
PREDICTORS = frozendict(
    {
        "distance": ("continuous", 1, 9),
        "tenure": ("continuous", 1, 9),
        "drivers": ("count", 1, 5),
        "vehicles": ("count", 1, 4),
        "garage": ("binary", 0, 1),
        "telematics": ("binary", 0, 1),
        "condition": ("ordinal", 1, 5),
        "credit": ("ordinal", 1, 4),
        "body": ("nominal", 1, 4),
        "channel": ("nominal", 1, 4),
    }
)
MAX_COUNT = 50  # larger integers could be rounded amounts
type Series = tuple[float, ...]
SAMPLE_SIZE_RANGE = (60, 80)
# The intercept and slope of each parameter, as a function of a risk score from 0 to 1.
NORMAL_MEAN = (1.5, -3)
BERNOULLI_PROBABILITY = (0.15, 0.6)
POISSON_MEAN = (0.6, 2)
MEDIAN_SEVERITY = (1.5, 4)
CLAIM_PROBABILITY = (0.35, 0.3)
LOG_SEVERITY_SD = 0.45
MIN_SKEWED_CV = 0.25  # coefficient of variation
MIN_ZERO_PERCENT = 10
# A deterministic jitter. The stride is coprime to the period, so that every offset is used.
JITTER_STEP, JITTER_STRIDE, JITTER_PERIOD = 0.015, 7, 19


def _draw_poisson(rng: Random, mean: float) -> int:
    event_count, product = 0, rng.uniform()
    while product > exp(-mean):
        event_count, product = event_count + 1, product * rng.uniform()
    return event_count


def _draw_response(rng: Random, family: str, risk: float) -> float:
    def evaluate(line: tuple[float, float]) -> float:
        return line[0] + line[1] * risk

    if family == "normal":
        return round(rng.normal(evaluate(NORMAL_MEAN), 1), 2) + 0.0  # adding 0.0 converts -0.0 to 0.0
    if family == "bernoulli":
        return float(rng.chance(evaluate(BERNOULLI_PROBABILITY)))
    if family == "poisson":
        return float(_draw_poisson(rng, evaluate(POISSON_MEAN)))
    severity = round(evaluate(MEDIAN_SEVERITY) * exp(rng.normal(0, LOG_SEVERITY_SD)), 2)
    return severity if family == "gamma" or rng.chance(evaluate(CLAIM_PROBABILITY)) else 0.0


def draw_scatter(rng: Random, predictor: str) -> tuple[Series, Series]:
    """Draw values of `predictor`, and responses from a randomly chosen family."""
    (predictor_type, low, high), family = PREDICTORS[predictor], rng.choice(FAMILIES)
    n = rng.integer(*SAMPLE_SIZE_RANGE)
    x = [
        round(rng.uniform(low, high), 2) if predictor_type == "continuous" else float(rng.integer(low, high))
        for _ in range(n)
    ]
    return tuple(x), tuple(_draw_response(rng, family, (value - low) / (high - low)) for value in x)


def identify_family(y: Series) -> str:
    """Return the one of `FAMILIES` whose support matches the responses `y`."""
    if min(y) < 0:
        return "normal"
    if all(value.is_integer() for value in y):
        return "bernoulli" if max(y) == 1 else "poisson"
    return "gamma" if min(y) > 0 else "tweedie"


def validate_predictor(x: Series, predictor: str) -> None:
    """Require the values `x` to be possible for the variable that the question calls `predictor`."""
    predictor_type, low, high = PREDICTORS[predictor]
    for value in x:
        if predictor_type == "continuous":
            is_possible, expected = value >= 0, "values of at least 0"
        elif predictor_type == "count":
            is_possible, expected = value in range(MAX_COUNT + 1), f"whole numbers from 0 to {MAX_COUNT}"
        else:
            is_possible, expected = value in range(low, high + 1), f"codes from {low} to {high}"
        if not is_possible:
            raise GivenError("x", f"must hold {expected} when 'predictor' is {predictor}; got {value:g}")


def validate_response(y: Series) -> None:
    """Require the values `y` to show the features of the family that `identify_family` returns."""
    family, mean, sd = identify_family(y), fmean(y), pstdev(y)
    nonzero = [value for value in y if value]
    is_continuous = 2 * sum(not value.is_integer() for value in nonzero) > len(nonzero)
    is_skewed = sd > MIN_SKEWED_CV * mean and sum((value - mean) ** 3 for value in y) > 0
    is_clear, expected = {
        "normal": (is_continuous and max(y) > 0, "mostly fractional values of both signs"),
        "bernoulli": (min(y) == 0, "both 0 and 1"),
        "poisson": (min(y) == 0 < max(y) <= MAX_COUNT, f"counts from 0 up to at most {MAX_COUNT}"),
        "gamma": (is_continuous and is_skewed, "mostly fractional values with a long right tail"),
        "tweedie": (
            is_continuous and 100 * y.count(0) >= MIN_ZERO_PERCENT * len(y),
            f"fractional values and {MIN_ZERO_PERCENT}% or more zeros",
        ),
    }[family]
    if not is_clear:
        requirement = f"must have {expected}, to show the {family} family"
        raise GivenError("y", f"{requirement}; got values from {min(y):g} to {max(y):g}")


def plot_scatter(x: Series, y: Series, predictor: str) -> figures.Figure:
    """Return the plot of `y` against `x`, which is jittered unless `predictor` is continuous."""
    predictor_type, low, high = PREDICTORS[predictor]
    jitter_step = 0 if predictor_type == "continuous" else JITTER_STEP
    jittered_x = [
        value + jitter_step * (index * JITTER_STRIDE % JITTER_PERIOD - JITTER_PERIOD // 2)
        for index, value in enumerate(x)
    ]
    ticks = [(float(value), str(value)) for value in range(low, high + 1)]
    if min(x) < low or max(x) > high:
        ticks = []  # the renderer chooses ticks for the wider range
    return figures.Figure([figures.Panel([figures.points(jittered_x, y)], "x", "y", x_ticks=ticks)])
