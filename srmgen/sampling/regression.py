"""Drawing regression summaries for hand calculation: sums of squares, test statistics and X'X."""

from sympy import Rational

from srmgen.sampling.random import Random, require
from srmgen.stats.distributions import f_table
from srmgen.stats.exact import Matrix, Number, vector

F_TEST_CONFIDENCE = Rational(95, 100)  # every F test is at the 5% level
TERMINATING_DF = (16, 20, 25, 40, 50)  # dividing by one of these gives a short decimal

RESIDUAL_SD_RANGE = (2, 9)  # one digit, and not 1, for which s equals s²
UNEXPLAINED_PERCENTS = range(10, 76)  # R² is from 0.25 to 0.90, as in a useful fit to real data
# F over its critical value: 10% or more from 1 on either side, so that rounding cannot change the decision.
F_RATIO_RANGES = ((0.4, 0.9), (1.1, 2.4))
F_STATISTIC_STEP = 0.1  # one decimal place

GRAM_SAMPLE_SIZES = (10, 20, 25)  # 1/n has at most two decimal places
PREDICTOR_MEAN_RANGE = (3, 6)  # near the middle of the one-digit values
SCATTER_SCALE = 10  # adds one decimal place to the inverse, and keeps the variances near 1 to 9
_SCATTER_DIAGONALS = range(2, 10)  # one digit
_SCATTER_OFF_DIAGONALS = range(-4, 5)  # smaller than most diagonals, for moderate correlation
# (a, b, c) of each [[a, b], [b, c]] with 0 < r² < 1/2 whose inverse has at most two decimal places.
_SCATTER_MATRICES = tuple(
    (a, b, c)
    for a in _SCATTER_DIAGONALS
    for c in _SCATTER_DIAGONALS
    for b in _SCATTER_OFF_DIAGONALS
    if b and 2 * b * b < a * c and 100 % (a * c - b * b) == 0
)

T_DF_RANGE = (10, 60)  # a small or moderate sample
T_DIVISORS = (2, 2, 4, 5)  # each u makes t a short decimal; 2 is in range for the most df
MIN_T, MAX_T = Rational(6, 5), 10  # excludes a negligible or near-perfect correlation


def draw_sums_of_squares(rng: Random, df: int) -> tuple[Number, Number]:
    """Draw (regression SS, residual SS) that give an integer s on `df` and a two-digit R²."""
    residual_ss = df * rng.integer(*RESIDUAL_SD_RANGE) ** 2
    percents = [percent for percent in UNEXPLAINED_PERCENTS if 100 * residual_ss % percent == 0]
    return Rational(100 * residual_ss, rng.choice(percents)) - residual_ss, Rational(residual_ss)


def draw_f_statistic(rng: Random, numerator_df: int, denominator_df: int) -> Number:
    """Draw an F on `numerator_df` and `denominator_df` that is significant with probability 1/2."""
    critical_value = float(f_table(F_TEST_CONFIDENCE, numerator_df, denominator_df))
    low, high = rng.choice(F_RATIO_RANGES)
    return rng.number(low * critical_value, high * critical_value, F_STATISTIC_STEP)


def draw_gram_matrix(rng: Random) -> Matrix:
    """Draw X'X for an intercept and two correlated predictors. Its inverse has at most three decimals."""
    s11, s12, s22 = (SCATTER_SCALE * entry for entry in rng.choice(_SCATTER_MATRICES))
    n = rng.choice(GRAM_SAMPLE_SIZES)
    mean1, mean2 = rng.integer(*PREDICTOR_MEAN_RANGE), rng.integer(*PREDICTOR_MEAN_RANGE)
    require(2 * s11 < n * mean1**2 and 2 * s22 < n * mean2**2, "the predictors should stay positive")
    cross_product = s12 + n * mean1 * mean2
    return (
        vector((n, n * mean1, n * mean2)),
        vector((n * mean1, s11 + n * mean1**2, cross_product)),
        vector((n * mean2, cross_product, s22 + n * mean2**2)),
    )


def draw_t_and_df(rng: Random) -> tuple[Number, int]:
    """Draw t and df whose correlation t / √(t² + df) is rational.

    With t = (df - u²) / 2u, the square root is (df + u²) / 2u.
    """
    df, u = rng.integer(*T_DF_RANGE), rng.choice(T_DIVISORS)
    t = Rational(df - u**2, 2 * u)
    require(MIN_T < t < MAX_T)
    return rng.sign() * t, df
