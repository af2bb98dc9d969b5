"""Logistic regression on one indicator, fitted by hand from a table of counts."""

from dataclasses import replace
from typing import Literal, Self, assert_never

from sympy import Rational

from srmgen.kinds import Asks, Kind, Number, Random, Vector, count, given, number, require
from srmgen.kinds.core.number_text import format_number
from srmgen.scenarios.classification import draw_categorical_scenario_id
from srmgen.scenarios.scenario import CATEGORICAL_SCENARIOS
from srmgen.stats.categories import convert_odds_to_probability, convert_probability_to_odds
from srmgen.stats.conversions import (
    get_denominator,
    get_numerator,
    is_integer,
)
from srmgen.stats.exact import ln, total, transposed, vector

type Asked = Literal["coefficients", "ratio"]

BASE_ODDS_NUMERATOR_RANGE = (1, 3)
BASE_ODDS_DENOMINATOR_RANGE = (4, 9)
ODDS_RATIOS = vector((0.25, 0.4, 0.5, 0.6, 0.75, 1.5, 1.6, 1.8, 2, 2.25, 2.4, 2.5, 3, 3.5, 4))
MIN_GROUP_SIZE, MAX_GROUP_SIZE = 100, 500
MULTIPLIER_STEP = 5  # gives round counts when the reduced table is small
SMALL_REDUCED_SIZE = 50


class TwoByTwo(Kind):
    """Variants: the odds ratio; both coefficients; or a missing count, from the `reported` odds ratio."""

    totals: Vector = given(
        "Number of cases where z is 0, then where it is 1", minimum=2, whole=True, length=2
    )
    events: Vector = given(
        "Number of events in each; the second is omitted with 'reported'",
        minimum=1,
        whole=True,
        length=(1, 2),
    )
    asked: Asked = given("What to calculate, unless 'reported' is given", default="coefficients")
    reported: Number | None = given("Exponential of the fitted slope", default=None, above=0)
    scenario: str = given("Id of a scenario in settings/categorical.toml", default="lapse")

    @classmethod
    def draw(cls, rng: Random, level: int) -> Self:
        base_odds = Rational(
            rng.integer(*BASE_ODDS_NUMERATOR_RANGE), rng.integer(*BASE_ODDS_DENOMINATOR_RANGE)
        )
        ratio = rng.choice(ODDS_RATIOS)
        events, totals = transposed([cls._draw_group(rng, odds) for odds in (base_odds, base_odds * ratio)])
        scenario = draw_categorical_scenario_id(
            rng, indicator_slopes=[ratio - 1], probabilities=[events[0] / totals[0], events[1] / totals[1]]
        )
        table = cls(totals=totals, events=events, scenario=scenario)
        if level == 3:
            return cls._build_missing_count(table, ratio)
        return replace(table, asked="ratio" if level == 1 else "coefficients")

    @classmethod
    def _build_missing_count(cls, table: Self, ratio: Number) -> Self:
        """Return `table` with the odds ratio `ratio` in place of its second event count."""
        return replace(table, events=table.events[:1], reported=ratio)

    @staticmethod
    def _draw_group(rng: Random, odds: Number) -> Vector:
        """Return the event count and the size of a group whose observed odds are `odds`."""
        require(odds != 1)
        reduced_size = get_numerator(odds) + get_denominator(odds)
        step = MULTIPLIER_STEP if reduced_size < SMALL_REDUCED_SIZE else 1
        multiplier = rng.number(MIN_GROUP_SIZE / reduced_size, MAX_GROUP_SIZE / reduced_size, step)
        return get_numerator(odds) * multiplier, reduced_size * multiplier

    def validate_givens(self) -> None:
        if self.reported is None:
            self.require_equal_lengths("totals", "events")
        for events, size in zip(self.events, self.totals, strict=False):
            self.require_given("events", events < size, f"must be below 'totals'; got {events} of {size}")

    def solve(self) -> Asks:
        self.scenario_record = CATEGORICAL_SCENARIOS.get(self.scenario)
        self._fit_model()
        if self.reported is not None:
            return self._solve_missing_count()
        match self.asked:
            case "ratio":
                return self._solve_odds_ratio()
            case "coefficients":
                return self._solve_coefficients()
            case _:
                assert_never(self.asked)

    def _fit_model(self) -> None:
        """Store each group's probability, odds and event count, and the coefficients."""
        self.base_probability = self.events[0] / self.totals[0]
        self.base_odds = convert_probability_to_odds(self.base_probability)
        self.second_probability = (
            self.events[1] / self.totals[1]
            if self.reported is None
            else convert_odds_to_probability(self.base_odds * self.reported)
        )
        self.second_odds = convert_probability_to_odds(self.second_probability)
        self.ratio = self.second_odds / self.base_odds
        self.event_counts = (self.events[0], self.second_probability * self.totals[1])
        self.intercept, self.slope = ln(self.base_odds), ln(self.ratio)
        self.recoded_intercept = ln(self.second_odds)

    def _solve_odds_ratio(self) -> Asks:
        yield number("ratio", self.ratio, low=0, mistakes=self._compute_ratio_mistakes())

    def _solve_coefficients(self) -> Asks:
        mistakes = {
            "totals-for-failures": ln(self.base_probability),
            "reference-swapped": self.recoded_intercept,
            "modelled-other-class": -self.intercept,
            "pooled-groups": ln(convert_probability_to_odds(total(self.event_counts) / total(self.totals))),
        }
        yield number("intercept", self.intercept, intermediate=True, rounded=True, mistakes=mistakes)
        mistakes = {name: ln(ratio) for name, ratio in self._compute_ratio_mistakes().items()}
        mistakes["log-not-taken"] = self.ratio
        yield number(
            "slope",
            self.slope,
            rounded=True,
            follows=lambda intercept: ln(self.second_odds) - intercept,
            mistakes=mistakes,
        )

    def _solve_missing_count(self) -> Asks:
        missing_count, group_size = self.event_counts[1], self.totals[1]
        actual = format_number(missing_count)
        self.require_given("reported", is_integer(missing_count), f"must give a whole count; got {actual}")
        is_consistent = len(self.events) == 1 or self.events[1] == missing_count
        self.require_given("reported", is_consistent, f"must give the second entry of 'events'; got {actual}")
        probability_mistakes = {
            "risk-ratio": self.base_probability * self.ratio,
            "reference-swapped": convert_odds_to_probability(self.base_odds / self.ratio),
            "totals-for-failures": convert_odds_to_probability(self.base_probability * self.ratio),
            "odds-as-probability": self.second_odds,
        }
        count_mistakes = {name: round(value * group_size) for name, value in probability_mistakes.items()}
        yield count("missing", missing_count, high=group_size, mistakes=count_mistakes)
        mistakes = {
            "intercept-unchanged": self.intercept,
            "intercept-negated": -self.intercept,
            "totals-for-failures": ln(self.second_probability),
            "slope-subtracted": ln(self.base_odds / self.ratio),
        }
        yield number(
            "recoded",
            self.recoded_intercept,
            intermediate=True,  # the sum of the coefficients gives it in two steps
            follows=lambda missing: ln(missing / (group_size - missing)),
            mistakes=mistakes,
        )

    def _compute_ratio_mistakes(self) -> dict[str, Number]:
        return {
            "risk-ratio": self.second_probability / self.base_probability,
            "reference-swapped": 1 / self.ratio,
            "counts-only": self.event_counts[1] / self.event_counts[0],
            "one-group-only": self.second_odds,
        }
