"""What a change of units does to the coefficients, the t statistic, R² and a prediction."""

from typing import Self

from srmgen.kinds import Asks, Kind, Number, Random, Setting, Vector, given, number, numbers, require
from srmgen.kinds.core.number_text import format_number
from srmgen.kinds.core.pinned_parts import find_lower_bound
from srmgen.scenarios.regression import draw_scenario_and_intercept
from srmgen.stats.exact import exact, has_decimals, rounded, vector

SE_CHOICES = vector((0.3, 0.6, 0.7, 1.2))  # multiples of the conversion factors
T_MAGNITUDE_RANGE = (2.5, 7, 0.5)
X_RANGE = (1, 8)
RESIDUAL_DF_RANGE = (10, 40)
SHIFT_RANGE = (2, 6)
X0_OFFSET_RANGE = (1, 3)  # from the new origin
X_MEAN_OFFSETS = vector((-1, -0.5, 0.5))  # from the new origin, in the old units
SE_DECIMAL_PLACES = 4
R2_DECIMAL_PLACES = 2
# Old unit -> the new unit and its conversion factor.
X_UNITS = frozendict(
    {"years": ("months", 12), "weeks": ("days", 7), "days": ("hours", 24), "hours": ("minutes", 60)}
)
Y_UNITS = frozendict(
    {"thousand dollars": ("hundred dollars", 10), "weeks": ("days", 7), "dollars": ("cents", 100)}
)


class Rescale(Kind):
    """x* = x_factor (x - shift) and y* = y_factor y. The fit of y* on x* is given if `backward`."""

    setting: Setting
    coefficients: Vector = given("Intercept and slope", length=2)
    se: Number = given("Standard error of the slope", above=0)
    r2: Number = given("R² of the fit", minimum=0, maximum=1)
    x_factor: Number = given("New units of x in one old unit", above=0)
    y_factor: Number = given("New units of y in one old unit", above=0)
    shift: Number = given("Origin of the new x, in the old units")
    units: tuple[str, ...] = given(
        "Names of the new units of x and y", default=("new units", "new units"), length=(1, 2)
    )
    backward: bool = given("Whether the given fit is that of y* on x*", default=False)
    x0: Number | None = given("Where to predict, in the units of the fit that is asked for", default=None)
    x_mean: Number | None = given(
        "Mean of the given fit's predictor; the two means are then printed in place of the intercept",
        default=None,
    )

    @classmethod
    def draw(cls, rng: Random, level: int) -> Self:
        se, t = rng.choice(SE_CHOICES), rng.signed(*T_MAGNITUDE_RANGE)
        setting, intercept = draw_scenario_and_intercept(rng, t * se, *X_RANGE)
        require(setting.x.unit in X_UNITS and (level == 1 or setting.unit in Y_UNITS))
        x_unit, x_factor = X_UNITS[str(setting.x.unit)]
        y_unit, y_factor = Y_UNITS[str(setting.unit)] if level > 1 else (str(setting.unit), 1)
        rescaled_se = se * y_factor / x_factor
        require(x_factor != y_factor and has_decimals([rescaled_se], SE_DECIMAL_PLACES))
        r2 = rounded(t**2 / (t**2 + rng.integer(*RESIDUAL_DF_RANGE)), R2_DECIMAL_PLACES)
        shift = rng.number(*SHIFT_RANGE) * int(level > 1)
        if level == 3:
            intercept, se = y_factor * (intercept + t * se * shift), rescaled_se
        return cls(
            setting=setting,
            coefficients=(intercept, t * se),
            se=se,
            r2=r2,
            x_factor=exact(x_factor),
            y_factor=exact(y_factor),
            shift=shift,
            units=(x_unit, y_unit),
            backward=level == 3,
            x0=shift + rng.number(*X0_OFFSET_RANGE) if level == 3 else None,
            x_mean=x_factor * rng.choice(X_MEAN_OFFSETS) if level == 3 else None,
        )

    def validate_givens(self) -> None:
        self.require_given(
            "units", len(self.units) == 2 or self.y_factor == 1, "must name the new unit of y; got 1 entry"
        )
        # R² = t² / (t² + n - 2), where n is at least 3.
        t = self.coefficients[1] / self.se
        max_r2 = t**2 / (t**2 + 1)
        self.require_given(
            "r2",
            self.r2 <= max_r2 + exact(0.005),  # allows for rounding to two decimals
            f"must be at most {float(max_r2):.4g} when t is {float(t):.4g}; got {format_number(self.r2)}",
        )

    def solve(self) -> Asks:
        intercept, slope = self.coefficients
        self.y_mean = None if self.x_mean is None else intercept + slope * self.x_mean
        if self.backward:
            yield from self._ask_rescaled_fit(
                1 / self.x_factor, 1 / self.y_factor, -self.x_factor * self.shift
            )
        else:
            yield from self._ask_rescaled_fit(self.x_factor, self.y_factor, self.shift)

    def _ask_rescaled_fit(self, x_factor: Number, y_factor: Number, shift: Number) -> Asks:
        """Ask for the fit of `y_factor` y on `x_factor` (x - `shift`), where the given fit is of y on x."""
        b0, b1 = self.coefficients
        self.slope_factor = factor = y_factor / x_factor
        self.slope, self.intercept, self.t = b1 * factor, y_factor * (b0 + b1 * shift), b1 / self.se
        mistakes = {"scaled-wrong-way": b1 * y_factor * x_factor, "slope-unchanged": b1}
        if y_factor == 1:
            mistakes["scaled-by-square"] = b1 / x_factor**2
        else:
            mistakes |= {"ignored-response-units": b1 / x_factor, "inverted-both": b1 / factor}
        has_x0 = self.x0 is not None
        yield number("slope", self.slope, intermediate=has_x0, mistakes=mistakes)
        if shift != 0:
            mistakes = {
                "forgot-intercept-shift": y_factor * b0,
                "shifted-wrong-way": y_factor * (b0 - b1 * shift),
                "ignored-response-units": self.intercept / y_factor,
                "shift-in-wrong-units": y_factor * (b0 + b1 * shift / self.x_factor),
            }
            yield number("intercept", self.intercept, intermediate=has_x0, mistakes=mistakes)
        yield numbers(
            "statistics",
            (self.t, self.r2),
            intermediate=has_x0,
            mistakes={
                "changed-t-or-r2": (self.t * factor, self.r2),
                "scaled-only-the-error": (self.t / factor, self.r2),
                "scaled-r2": (self.t, self.r2 * min(factor, 1 / factor)),
            },
        )
        if self.x0 is not None:
            yield from self._ask_prediction(self.x0 / x_factor, y_factor, shift)

    def _ask_prediction(self, offset: Number, y_factor: Number, shift: Number) -> Asks:
        """Ask for `y_factor` times the given fit at `shift` + `offset`."""
        b0, b1 = self.coefficients
        self.offset, self.converted_x = offset, shift + offset
        self.given_fit = b0 + b1 * self.converted_x
        self.prediction = y_factor * self.given_fit
        mistakes = {
            "forgot-intercept-shift": y_factor * (b0 + b1 * offset),
            "mean-as-intercept": None
            if self.y_mean is None
            else y_factor * (self.y_mean + b1 * self.converted_x),
            "predictor-not-converted": y_factor * (b0 + b1 * self.x0),
            "shifted-wrong-way": y_factor * (b0 + b1 * (offset - shift)),
            "ignored-response-units": self.given_fit,
            "dropped-intercept": y_factor * b1 * self.converted_x,
        }
        yield number(
            "prediction",
            self.prediction,
            low=find_lower_bound([self.prediction]),
            standalone=True,
            mistakes=mistakes,
        )
