"""Probabilities, an odds ratio, and the peak of a logistic quadratic with its confidence limit."""

from collections.abc import Callable
from typing import Self

from srmgen.kinds import Asks, Kind, Number, Random, Setting, Vector, given, number, require
from srmgen.kinds.core.number_text import format_number, format_numbers
from srmgen.kinds.core.part_specs import PartSpec
from srmgen.kinds.polynomial._limits import MAX_COEFFICIENT_COUNT
from srmgen.kinds.polynomial._mistakes import NORMAL_QUANTILE
from srmgen.stats.categories import compute_inverse_logit
from srmgen.stats.distributions import chi_square_table
from srmgen.stats.exact import exact, exp, rounded
from srmgen.stats.polynomials import evaluate, powers, trim_trailing_zeros

MAX_LOG_ODDS = 100
MAX_DRAWN_LOG_ODDS = 5  # keeps each probability away from 0 and 1
X_SCALES = (1, 1, 5)
# Before scaling.
X_VALUES = range(2, 13)
PEAK_RANGE = (5, 12)
CURVATURE_RANGE = (0.01, 0.05, 0.005)
PEAK_LOG_ODDS_RANGE = (-2.4, -0.9, 0.1)
SE_RANGE = (0.15, 0.45, 0.05)  # of the log-odds
MAX_X_PAST_PEAK_RANGE = (2, 3)
DEVIANCE_RANGE = (240, 480, 0.1)
STATISTIC_RANGES = ((1.2, 3.4, 0.1), (4.2, 7.5, 0.1))  # on each side of the critical value
CRITICAL_PROBABILITY = exact(0.95)
MIN_CRITICAL_GAP = exact(0.01)  # tables round the critical value


def _transform_log_odds(transform: Callable[[Number], Number], log_odds: Number) -> Number | None:
    """Return `transform(log_odds)` for a mistake, or None if it would have too many digits to print."""
    return transform(log_odds) if abs(log_odds) <= MAX_LOG_ODDS else None


class Logistic(Kind):
    """Variants: a comparison of two values of x, or the peak of a quadratic.

    With `line`, a likelihood ratio test first selects the line or the quadratic.
    """

    setting: Setting
    coefficients: Vector = given(
        "Coefficients of the log-odds, constant first", length=(2, MAX_COEFFICIENT_COUNT)
    )
    x: Vector = given(
        "Two predictor values to compare; omit to ask for a quadratic's peak", default=(), length=2
    )
    se: Number | None = given(
        "Standard error of the log-odds at the peak, to ask for a confidence limit",
        default=None,
        above=0,
        maximum=10,
    )
    line: Vector = given(
        "Coefficients of linear log-odds to test against the quadratic", default=(), length=2
    )
    deviances: Vector = given("Deviances of the line and of the quadratic", default=(), above=0, length=2)
    x_range: Vector = given(
        "Least and greatest x at which to seek the highest probability", default=(), length=2
    )

    @classmethod
    def draw(cls, rng: Random, level: int) -> Self:
        scale = rng.choice(X_SCALES)
        peak = rng.number(*PEAK_RANGE) * scale
        curvature = rng.number(*CURVATURE_RANGE) / scale**2
        intercept = rng.number(*PEAK_LOG_ODDS_RANGE) - round(curvature * peak**2)
        x = tuple(scale * value for value in sorted(rng.sample(X_VALUES, 2)))
        coefficients = (intercept, 2 * curvature * peak, -curvature)
        if level == 3:
            x_range = (exact(scale), peak + scale * rng.number(*MAX_X_PAST_PEAK_RANGE))
            return cls._draw_selection(rng, coefficients, peak, x_range)
        peak_probability = compute_inverse_logit(evaluate(coefficients, peak))
        setting = Setting.draw(rng, x=[*x, peak], event_probability=peak_probability)
        return cls(setting=setting, coefficients=coefficients, x=x)

    @classmethod
    def _draw_selection(cls, rng: Random, coefficients: Vector, peak: Number, x_range: Vector) -> Self:
        """Draw a test of the quadratic `coefficients` against the line that is nearest it on `x_range`."""
        low, high = x_range
        center = (low + high) / 2
        slope = coefficients[1] + 2 * coefficients[2] * center
        mean_log_odds = evaluate(coefficients, center) + coefficients[2] * (high - low) ** 2 / 12
        line = (rounded(mean_log_odds - slope * center, 1), slope)
        max_log_odds = max(evaluate(line, high), evaluate(coefficients, peak))
        require(max_log_odds < 0)
        deviance = rng.number(*DEVIANCE_RANGE)
        return cls(
            setting=Setting.draw(rng, x=x_range, event_probability=compute_inverse_logit(max_log_odds)),
            coefficients=coefficients,
            se=rng.number(*SE_RANGE),
            line=line,
            deviances=(deviance + rng.number(*rng.choice(STATISTIC_RANGES)), deviance),
            x_range=x_range,
        )

    def validate_givens(self) -> None:
        self.require_variant((), ("x",), ("se",))
        curve = trim_trailing_zeros(self.coefficients)
        self.require_given(
            "coefficients",
            self.x or (len(curve) == 3 and curve[2] < 0),
            f"must be a quadratic with a peak unless 'x' is given; got {format_numbers(self.coefficients)}",
        )
        self.require_variant((), ("line", "deviances", "x_range"))
        if self.line:
            self._validate_selection()

    def _validate_selection(self) -> None:
        self.require_given("line", not self.x, "must be omitted when 'x' is given")
        self.require_given("line", self.line[1] != 0, "must have a nonzero slope; got 0")
        requirement = f"must be decreasing; got {format_numbers(self.deviances)}"
        self.require_given("deviances", self.deviances[0] > self.deviances[1], requirement)
        peak = self._compute_vertex()
        requirement = f"must lie on each side of the quadratic's peak, {format_number(peak)}, lower end first"
        self.require_given("x_range", self.x_range[0] < peak < self.x_range[1], requirement)

    def _compute_vertex(self) -> Number:
        return -self.coefficients[1] / (2 * self.coefficients[2])

    def solve(self) -> Asks:
        self.curve, self.is_line_selected = self.coefficients, False
        self.is_comparison = self.is_given_set("x")
        if self.is_comparison:
            yield from self._solve_comparison()
        else:
            yield from self._solve_peak()

    def _solve_comparison(self) -> Asks:
        self._evaluate_points(first=self.x[0], second=self.x[1])
        yield self._build_probability_part("first")
        yield self._build_odds_ratio_part() if self.level == 2 else self._build_probability_part("second")

    def _solve_peak(self) -> Asks:
        peak = self._select_model() if self.line else self._compute_vertex()
        mistakes = {
            "forgot-factor-two": None if self.is_line_selected else 2 * peak,
            "other-model": self.other_peak if self.line else None,
        }
        yield number("peak", peak, intermediate=True, mistakes=mistakes)
        self._evaluate_points(highest=peak)
        yield self._build_probability_part("highest")
        if self.se is not None:
            yield self._build_upper_limit_part(self.se)

    def _select_model(self) -> Number:
        """Store the `curve` that the likelihood ratio test selects, and return the x of its maximum."""
        self.statistic = self.deviances[0] - self.deviances[1]
        self.critical = chi_square_table(CRITICAL_PROBABILITY, 1)
        self.require_given(
            "deviances",
            abs(self.statistic - self.critical) > MIN_CRITICAL_GAP,
            f"must differ by clearly more or less than {format_number(self.critical)}",
        )
        self.is_line_selected = self.statistic < self.critical
        endpoint = self.x_range[1] if self.line[1] > 0 else self.x_range[0]
        models = [(self.line, endpoint), (self.coefficients, self._compute_vertex())]
        (self.curve, peak), (other_curve, self.other_peak) = models if self.is_line_selected else models[::-1]
        self.other_eta = evaluate(other_curve, self.other_peak)
        return peak

    def _build_upper_limit_part(self, se: Number) -> PartSpec:
        b, eta, probability = self.curve, self.eta["highest"], self.probabilities["highest"]
        self.upper_limit = compute_inverse_logit(eta + 2 * se)
        return number(
            "upper",
            self.upper_limit,
            unit="probability",
            follows=lambda peak: compute_inverse_logit(evaluate(b, peak) + 2 * se),
            rivals=[
                compute_inverse_logit(eta + NORMAL_QUANTILE * se),
                probability + 2 * se * probability * (1 - probability),  # the delta method
            ],
            mistakes={
                "other-model": _transform_log_odds(compute_inverse_logit, self.other_eta + 2 * se)
                if self.line
                else None,
                "margin-on-probability": probability + 2 * se,
                "one-se": compute_inverse_logit(eta + se),
                "odds-limit": exp(eta + 2 * se),
                "lower-limit": compute_inverse_logit(eta - 2 * se),
            },
        )

    def _evaluate_points(self, **points: Number) -> None:
        """Store the log-odds and the probability at each of `points`, which are keyed by part id."""
        self.points, b = points, self.curve
        self.eta = {name: evaluate(b, x) for name, x in self.points.items()}
        self.rows = {name: powers(x, len(b) - 1) for name, x in self.points.items()}
        for name, eta in self.eta.items():
            self.require_given(
                "coefficients",
                abs(eta) <= MAX_LOG_ODDS,
                f"must give log-odds from −{MAX_LOG_ODDS} to {MAX_LOG_ODDS};"
                f" got {format_number(eta)} at x = {format_number(self.points[name])}",
            )
        self.prefer(all(0 < abs(eta) < MAX_DRAWN_LOG_ODDS for eta in self.eta.values()))
        self.probabilities = {name: compute_inverse_logit(eta) for name, eta in self.eta.items()}

    def _build_odds_ratio_part(self) -> PartSpec:
        self.log_odds_difference = self.eta["second"] - self.eta["first"]
        self.prefer(self.log_odds_difference != 0)
        self.ratio = exp(self.log_odds_difference)
        mistakes = {
            "dropped-square-term": _transform_log_odds(exp, self.coefficients[1] * (self.x[1] - self.x[0])),
            "risk-ratio": self.probabilities["second"] / self.probabilities["first"],
            "ratio-inverted": exp(-self.log_odds_difference),
            "not-exponentiated": self.log_odds_difference,
        }
        return number("ratio", self.ratio, low=0, mistakes=mistakes)

    def _build_probability_part(self, name: str) -> PartSpec:
        b, x, eta = self.curve, self.points[name], self.eta[name]
        return number(
            name,
            self.probabilities[name],
            unit="probability",
            standalone=self.is_comparison,
            intermediate=self.level == 2 if self.is_comparison else self.se is not None,
            follows=None if self.is_comparison else lambda peak: compute_inverse_logit(evaluate(b, peak)),
            mistakes={
                "other-model": _transform_log_odds(compute_inverse_logit, self.other_eta)
                if self.line
                else None,
                "log-odds-as-probability": eta,
                "odds-as-probability": exp(eta),
                "dropped-square-term": _transform_log_odds(compute_inverse_logit, evaluate(b[:2], x)),
                "took-complement": compute_inverse_logit(-eta),
                "dropped-linear-term": None
                if self.is_line_selected
                else _transform_log_odds(compute_inverse_logit, eta - b[1] * x),
            },
        )
