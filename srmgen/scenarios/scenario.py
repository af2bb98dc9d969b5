"""The record type for the business context of a problem, and the loader of scenario files."""

import tomllib
from collections.abc import Callable, Iterable, Sequence
from functools import cache, cached_property
from itertools import permutations
from math import inf
from typing import Self

from msgspec import Struct, convert, field
from msgspec.structs import replace
from sympy import Rational

from srmgen.catalog.registry import BANKS_DIRECTORY
from srmgen.errors import format_name_suggestion
from srmgen.sampling.random import Random, SampleRejectedError, require
from srmgen.scenarios.variables import DIRECTION_SIGNS, Direction, Factor, Variable, is_slope_allowed
from srmgen.stats.exact import Number

# The names of three or more classes that are intervals of the response, by class count.
ORDINAL_CLASS_NAMES = frozendict(
    {
        3: ("Low", "Medium", "High"),
        4: ("Low", "Medium", "High", "Severe"),
        5: ("Minimal", "Low", "Medium", "High", "Severe"),
        6: ("Minimal", "Low", "Medium", "High", "Severe", "Extreme"),
    }
)
MAX_CLASS_COUNT = max(ORDINAL_CLASS_NAMES)


class ResponseExamples(Struct, frozen=True, forbid_unknown_fields=True):
    """A phrase for a response of each data type."""

    amount: str  # a quantity
    label: str  # a category
    code: str  # a category stored as a number
    flag: str  # a category stored as 0 or 1


class Scenario(Struct, frozen=True, forbid_unknown_fields=True):
    """The business context of a problem: an organization, its observations and their variables.

    `srmgen.kinds` exports it as `Setting`. A scenario file and a bank's `setting` table have the same
    keys, and omit the fields that their kinds do not use.
    """

    id: str = "generic"
    organization: str = field(default="An insurer", name="who")
    observation_noun: str = field(default="observation", name="row")
    observation_plural: str = field(default="observations", name="rows")
    y: Variable = Variable("a response", column="y")
    predictors: tuple[Variable, ...] = (
        Variable("a rating", column="x"),
        Variable("a second rating", column="x2"),
        Variable("a third rating", column="x3"),
        Variable("a fourth rating", column="x4"),
        Variable("a fifth rating", column="x5"),
    )
    factors: tuple[Factor, ...] = (Factor("class", tuple("ABCD")), Factor("zone", ("East", "North", "West")))
    event: str = "a claim is large"  # a binary response; completes "the probability that ..."
    classes: tuple[str, str] = ("Large", "Small")  # the outcomes of `event`, by class index
    outcome_name: str = ""  # what `classes` describe, if their names do not say
    max_event_percent: int = 100  # the highest plausible probability of `event` in a high-risk group
    indicators: tuple[Variable, ...] = ()  # binary predictors
    nominal_response: Factor = Factor("class", tuple("ABCD"))
    ordinal_response: Factor = Factor("grade", ORDINAL_CLASS_NAMES[4])
    ordinal_direction: Direction = "either"  # the effect of `x` on `ordinal_response`
    exposure_unit: str = "policy-years"
    response_examples: ResponseExamples | None = None

    @property
    def x(self) -> Variable:
        """The first predictor."""
        return self.predictors[0]

    @property
    def unit(self) -> str | None:
        """The unit of the response."""
        return self.y.unit

    def is_event_plausible(self, probability: Number | float) -> bool:
        """Return whether `event` can have `probability` in a high-risk group."""
        return float(100 * probability) <= self.max_event_percent

    def reorder_predictors(self, *leading: Variable) -> Self:
        """Return a copy whose predictors start with `leading`."""
        remaining = (predictor for predictor in self.predictors if predictor not in leading)
        return replace(self, predictors=(*leading, *remaining))

    def get_nominal_class_names(self, class_count: int) -> tuple[str, ...]:
        """Return `classes` if `class_count` is 2, and otherwise that many levels of `nominal_response`."""
        if class_count == 2:
            return self.classes
        return self.nominal_response.extend_levels(class_count).levels[:class_count]

    def get_ordinal_class_names(self, class_count: int) -> tuple[str, ...]:
        """Return `classes` if `class_count` is 2, and otherwise that many intervals of `y`."""
        return ORDINAL_CLASS_NAMES.get(class_count, self.classes)

    @classmethod
    def draw(
        cls,
        rng: Random,
        *,
        y: Iterable[Number] = (),
        x: Iterable[Number] = (),
        x2: Sequence[Number] = (),
        slopes: Sequence[Number] = (),
        has_reversal: bool = False,
        event_probability: Number = 0,
    ) -> Scenario:
        """Draw a general scenario in which the arguments are plausible, or reject the sample.

        `y` holds values of the response, `x` and `x2` values of the first two predictors, and `slopes`
        the coefficients of up to two predictors. If `has_reversal`, the response both rises and falls along
        the first predictor, which must then have no expected direction. `event_probability` is the highest
        probability of `event` in any group.
        """
        low, high = _compute_range(y)
        first_slope, second_slope = list(slopes) + [0] * (2 - len(slopes))
        matches_first = _build_predictor_filter(x, first_slope)
        candidates: list[tuple[Scenario, tuple[Variable, ...]]] = [
            (scenario, (first,))
            for scenario in GENERAL_SCENARIOS.scenarios
            if scenario.y.low <= low
            and high <= scenario.y.high
            and scenario.is_event_plausible(event_probability)
            for first in scenario.predictors
            if matches_first(first) and (first.direction == "either" or not has_reversal)
        ]
        if x2 or second_slope:
            matches_second = _build_predictor_filter(x2, second_slope)
            candidates = [
                (scenario, (first, second))
                for scenario, (first,) in candidates
                for second in scenario.predictors
                if second is not first and matches_second(second)
            ]
        require(candidates, "no setting makes these sizes and slopes believable")
        scenario, leading = rng.choice(candidates)
        return scenario.reorder_predictors(*leading)

    @classmethod
    def for_points(cls, rng: Random, x: Sequence[Number], y: Sequence[Number]) -> Scenario:
        """Draw a general scenario in which the points (`x`, `y`) and their trend are plausible."""
        return cls.draw(rng, x=x, y=y, slopes=[compute_trend(x, y)])


class ScenarioFile:
    """The scenarios of question_banks/settings/`stem`.toml, loaded on first use.

    `given_name` is the given that holds a scenario's id, for error messages.
    """

    def __init__(self, stem: str, given_name: str) -> None:
        self.path = BANKS_DIRECTORY / "settings" / f"{stem}.toml"
        self.given_name = given_name

    @cached_property
    def scenarios(self) -> tuple[Scenario, ...]:
        """Every scenario, in file order."""
        tables = tomllib.loads(self.path.read_text(encoding="utf-8"))["scenario"]
        return convert(tables, tuple[Scenario, ...])

    @property
    def ids(self) -> list[str]:
        """Every id, in file order."""
        return [scenario.id for scenario in self.scenarios]

    def get(self, scenario_id: str) -> Scenario:
        """Return the scenario with `scenario_id`, or reject the sample if there is none."""
        for scenario in self.scenarios:
            if scenario.id == scenario_id:
                return scenario
        raise SampleRejectedError(
            f"the given '{self.given_name}' must be one of {', '.join(self.ids)}; got {scenario_id!r}"
        )

    def draw(self, rng: Random) -> Scenario:
        """Draw a scenario uniformly with `rng`."""
        return rng.choice(self.scenarios)


GENERAL_SCENARIOS = ScenarioFile("general", "setting")
CATEGORICAL_SCENARIOS = ScenarioFile("categorical", "scenario")
GLM_SCENARIOS = ScenarioFile("glm", "line")
LEARNING_SCENARIOS = ScenarioFile("learning", "subjects")
PROPORTIONAL_SCENARIOS = ScenarioFile("slr", "setting")
SERIES_SCENARIOS = ScenarioFile("timeseries", "setting")
TREE_SCENARIOS = ScenarioFile("trees", "portfolio")


@cache
def list_scenarios_by_reference() -> dict[str, Scenario]:
    """Return the general scenarios by each reference that names one, the shortest first.

    A reference is an id, then the columns of up to two leading predictors: "auto-severity/score".
    """
    return {
        "/".join([scenario.id, *(predictor.column for predictor in leading)]): scenario.reorder_predictors(
            *leading
        )
        for count in range(3)
        for scenario in GENERAL_SCENARIOS.scenarios
        for leading in permutations(scenario.predictors, count)
    }


def resolve_scenario(reference: str) -> Scenario:
    """Return the general scenario that `reference` names, or raise ValueError."""
    by_reference = list_scenarios_by_reference()
    if reference not in by_reference:
        suggestion = format_name_suggestion(reference, by_reference)
        raise ValueError(f"there is no setting '{reference}'.{suggestion}")
    return by_reference[reference]


def compute_trend(x: Iterable[Number], y: Iterable[Number]) -> float:
    """Return n Σ (xᵢ - x̄) yᵢ, which has the sign of the least-squares slope of `y` on `x`."""
    x_values = _convert_to_floats(x)
    points = zip(x_values, _convert_to_floats(y), strict=True)
    return sum((len(x_values) * x_value - sum(x_values)) * y_value for x_value, y_value in points)


def _build_predictor_filter(values: Iterable[Number], slope: Number) -> Callable[[Variable], bool]:
    low, high = _compute_range(values)
    directions = [direction for direction in DIRECTION_SIGNS if is_slope_allowed(direction, slope)]
    # A centered score matches only if `values` includes a negative number.
    return lambda predictor: (
        (predictor.low < 0) == (low < 0)
        and predictor.low <= low
        and high <= predictor.high
        and predictor.direction in directions
    )


def _convert_to_floats(values: Iterable[Number]) -> list[float]:
    # Integer division is much faster than sympy's float().
    return [
        value.numerator / value.denominator if isinstance(value, Rational) else float(value)
        for value in values
    ]


def _compute_range(values: Iterable[Number]) -> tuple[float, float]:
    floats = _convert_to_floats(values)
    return min(floats, default=inf), max(floats, default=-inf)
