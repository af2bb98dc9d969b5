"""A factor that interacts with a numeric predictor: a group's line, gaps between groups, parameter counts."""

from typing import Self

from srmgen.kinds import Asks, Kind, Number, Random, Setting, Vector, count, given, number, numbers, require
from srmgen.kinds.core.pinning import MAX_LIST_LENGTH
from srmgen.kinds.core.validation.inference import MAX_PREDICTOR_COUNT
from srmgen.kinds.mlr._factor import validate_factor
from srmgen.scenarios.regression import GROUP_COUNT, draw_group_lines
from srmgen.stats.coding import decode_baseline_coefficients
from srmgen.stats.exact import has_decimals

X_RANGE = (2, 12)
CROSSING_LIMITS = (1, 12)
CROSSING_DECIMAL_PLACES = 2
ADDED_NUMERIC_COUNT_RANGE = (2, 5)
ADDED_LEVEL_COUNT_RANGE = (3, 6)


class DummyInteraction(Kind):
    """Asks for one level's line. `x0`, `crossing` and `larger` each add a part."""

    setting: Setting
    levels: tuple[str, ...] = given("Names of the factor's levels", length=(2, MAX_LIST_LENGTH))
    base: int = given("Index of the baseline in levels, from 0", minimum=0)
    group: int = given("Index of the level whose line is asked for", minimum=0)
    other: int = given("Index of the level that it is compared with", minimum=0)
    intercepts: Vector = given("The intercept, then the indicators' coefficients")
    slopes: Vector = given("The coefficient of x, then the interactions' coefficients")
    x0: Number | None = given("Value of x at which the two levels are compared", default=None)
    crossing: bool = given("Whether to ask where the two lines cross", default=False)
    larger: tuple[int, ...] = given(
        "Numeric predictors to add, and the levels of a factor to add",
        default=(),
        minimum=0,
        maximum=MAX_PREDICTOR_COUNT,
        length=2,
    )
    factor: str = given("Name of the factor", default="class")
    known_x: Number | None = given(
        "Value of x at which the prediction for 'group' is printed, in place of its interaction term",
        default=None,
    )

    @classmethod
    def draw(cls, rng: Random, level: int) -> Self:
        base, group, other = rng.shuffled(range(GROUP_COUNT))
        setting, intercepts, slopes = draw_group_lines(rng, base)
        known_x = None
        if level == 3:
            crossing_x = (intercepts[1] - intercepts[2]) / (slopes[2] - slopes[1])
            require(CROSSING_LIMITS[0] < crossing_x <= CROSSING_LIMITS[1])
            require(has_decimals([crossing_x], CROSSING_DECIMAL_PLACES))
            known_x = rng.number(*X_RANGE)
            require(known_x != crossing_x)
        x0 = rng.number(*X_RANGE) if level == 2 else None
        larger: tuple[int, ...] = ()
        if level > 1:
            larger = rng.integer(*ADDED_NUMERIC_COUNT_RANGE), rng.integer(*ADDED_LEVEL_COUNT_RANGE)
        factor = setting.factors[1]
        return cls(
            setting=setting,
            levels=factor.levels,
            base=base,
            group=group,
            other=other,
            intercepts=intercepts,
            slopes=slopes,
            x0=x0,
            crossing=level == 3,
            larger=larger,
            factor=factor.name,
            known_x=known_x,
        )

    def validate_givens(self) -> None:
        validate_factor(self, self.factor, self.levels, base=self.base, group=self.group, other=self.other)
        self.require_equal_lengths("levels", "intercepts", "slopes")
        if self.x0 is not None or self.crossing:
            self.require_given(
                "other", self.other != self.group, f"must differ from 'group'; got {self.other}"
            )
        if self.known_x is not None:
            self.require_given("known_x", self.known_x != 0, "must be nonzero; got 0")
            requirement = f"must differ from 'base' when 'known_x' is given; got {self.group}"
            self.require_given("group", self.group != self.base, requirement)
        if self.larger:
            self.require_given(
                "larger", self.larger[1] > 1, f"must add a factor of 2 or more levels; got {self.larger}"
            )

    def solve(self) -> Asks:
        self.a = a = decode_baseline_coefficients(self.intercepts, self.base)
        self.b = b = decode_baseline_coefficients(self.slopes, self.base)
        self.intercept_difference = a[self.group] - a[self.other]
        self.slope_difference = b[self.group] - b[self.other]
        self.indicator_coefficient = a[self.group] - a[self.base]
        self.interaction_coefficient = b[self.group] - b[self.base]
        yield from self._ask_line()
        if self.x0 is not None:
            yield from self._ask_difference(self.x0)
        if self.crossing:
            yield from self._ask_crossing()
        if self.larger:
            yield from self._ask_parameter_count(*self.larger)

    def _ask_line(self) -> Asks:
        a, b, base, group = self.a, self.b, self.base, self.group
        mistakes = {
            "omitted-interaction": (a[group], b[base]),
            "omitted-indicator": (a[base], b[group]),
            "differences-as-line": (self.indicator_coefficient, self.interaction_coefficient),
            "wrong-base-level": (a[base], b[base]),
        }
        is_step = self.x0 is not None or self.crossing
        yield numbers(
            "line", (a[group], b[group]), intermediate=is_step, mistakes=mistakes if group != base else {}
        )

    def _ask_difference(self, x0: Number) -> Asks:
        difference = self.intercept_difference + self.slope_difference * x0
        baseline_difference = self.indicator_coefficient + self.interaction_coefficient * x0
        self.prefer(difference != 0)
        yield number(
            "difference",
            difference,
            unit=self.setting.unit,
            follows=lambda line: line[0] - self.a[self.other] + (line[1] - self.b[self.other]) * x0,
            mistakes={
                "omitted-interaction": self.intercept_difference,
                "omitted-indicator": self.slope_difference * x0,
                "wrong-base-level": baseline_difference if self.group != self.base else None,
                "interaction-without-x": self.intercept_difference + self.slope_difference,
            },
        )

    def _ask_crossing(self) -> Asks:
        requirement = "must differ between 'group' and 'other' when 'crossing' is true"
        self.require_given("slopes", self.slope_difference != 0, requirement)
        crossing_x = -self.intercept_difference / self.slope_difference
        indicator, interaction = self.indicator_coefficient, self.interaction_coefficient
        yield number(
            "crossing",
            crossing_x,
            unit=self.setting.x.unit,
            follows=lambda line: (self.a[self.other] - line[0]) / (line[1] - self.b[self.other]),
            mistakes={
                "wrong-base-level": -indicator / interaction if interaction != 0 else None,
                "erased-as-zero": self._compute_crossing_without_interaction(),
                "crossing-sign": -crossing_x,
                "inverted-ratio": 1 / crossing_x if crossing_x != 0 else None,
            },
        )

    def _compute_crossing_without_interaction(self) -> Number | None:
        """Return where the lines cross if an erased interaction is taken as 0, or else None."""
        slope_gap = self.b[self.base] - self.b[self.other]
        return -self.intercept_difference / slope_gap if self.known_x is not None and slope_gap else None

    def _ask_parameter_count(self, numeric_count: int, added_level_count: int) -> Asks:
        level_count = len(self.levels)
        self.base_count = base_count = 2 * level_count + numeric_count + added_level_count - 1
        self.interaction_count = (added_level_count - 1) * (level_count - 1 if self.crossing else 1)
        cell_count = added_level_count * (level_count if self.crossing else 1)
        key = base_count + self.interaction_count
        mistakes = {
            "one-dummy-per-level": base_count + 3 + cell_count,
            "interaction-for-every-level": base_count + cell_count,
            "interaction-as-one-column": base_count + 1,
            "forgot-intercept": key - 1,
        }
        is_secondary = self.crossing and self.known_x is not None  # the crossing is asked instead
        yield count("parameters", key, standalone=True, intermediate=is_secondary, mistakes=mistakes)
