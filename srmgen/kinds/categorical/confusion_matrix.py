"""Error rate, sensitivity and specificity, from a table, from scores, or from one another."""

from typing import Literal, Self

from srmgen.kinds import Asks, Kind, Number, Random, Vector, given, number
from srmgen.kinds.core.givens import GivenError
from srmgen.kinds.core.number_text import format_numbers
from srmgen.kinds.core.validation.lists import require_distinct
from srmgen.scenarios.classification import draw_categorical_scenario_id
from srmgen.scenarios.scenario import CATEGORICAL_SCENARIOS
from srmgen.stats.conversions import (
    is_integer,
)
from srmgen.stats.exact import exact, mean, total, vector

type Measure = Literal["sensitivity", "specificity", "precision", "error"]

DRAWN_MEASURES: tuple[Measure, ...] = ("sensitivity", "specificity", "error")
# The cells are true positives, false negatives, false positives and true negatives.
# Each rate has the indexes of the cells in its numerator, and those in its denominator.
RATE_CELLS = frozendict(
    {
        "sensitivity": ((0,), (0, 1)),
        "specificity": ((3,), (2, 3)),
        "error": ((1, 2), (0, 1, 2, 3)),
        "precision": ((0,), (0, 2)),
        "negative-predictive-value": ((3,), (1, 3)),
        "false-negative-fraction": ((1,), (0, 1, 2, 3)),
        "false-positive-fraction": ((2,), (0, 1, 2, 3)),
        "true-positive-fraction": ((0,), (0, 1, 2, 3)),
        "true-negative-fraction": ((3,), (0, 1, 2, 3)),
    }
)
MISTAKEN_RATES = frozendict(
    {
        "sensitivity": {
            "precision-for-sensitivity": "precision",
            "classes-swapped": "specificity",
            "divided-by-all": "true-positive-fraction",
        },
        "specificity": {
            "divided-by-predicted": "negative-predictive-value",
            "classes-swapped": "sensitivity",
            "divided-by-all": "true-negative-fraction",
        },
        "precision": {
            "sensitivity-for-precision": "sensitivity",
            "classes-swapped": "negative-predictive-value",
            "divided-by-all": "true-positive-fraction",
        },
        "error": {
            "false-negatives-only": "false-negative-fraction",
            "false-positives-only": "false-positive-fraction",
        },
    }
)
SCORE_PERCENTS = tuple(percent for percent in range(6, 95) if percent % 5 != 0)  # never equal to a threshold
SCORE_COUNT_RANGE = (10, 12)
OUTCOME_CUTOFF_RANGE = (-10, 110)  # wider than 0 to 100, so that extreme scores can be misclassified
THRESHOLD_RANGE = (0.3, 0.6, 0.05)
CASE_COUNTS = (200, 400, 500, 1000)
MIN_POSITIVE_FRACTION, MAX_POSITIVE_FRACTION = exact(0.1), exact(0.3)
POSITIVE_COUNT_STEP = 20  # makes the number of true positives an integer
SENSITIVITY_RANGE = (0.55, 0.9, 0.05)
MIN_FALSE_POSITIVE_FRACTION, MAX_FALSE_POSITIVE_FRACTION = exact(0.05), exact(0.2)
MIN_SENSITIVITY_PLUS_SPECIFICITY = 1.1  # a random classifier gives 1


def compute_rate(name: str, cells: Vector) -> Number | None:
    """Return the rate `name` of the confusion matrix `cells`, or None if its denominator is 0."""
    numerator, denominator = (total(cells[index] for index in indexes) for indexes in RATE_CELLS[name])
    return numerator / denominator if denominator != 0 else None


class ConfusionMatrix(Kind):
    """Variants: the four `counts`; `scores` with `outcomes` and a `threshold`; or a `summary` of rates."""

    asked: tuple[Measure, ...] = given("Measures to calculate", length=(1, 4))
    counts: Vector = given(
        "True positives, false negatives, false positives and true negatives",
        default=(),
        minimum=0,
        whole=True,
        length=4,
    )
    scores: Vector = given("Fitted probabilities, in place of 'counts'", default=(), minimum=0, maximum=1)
    outcomes: tuple[int, ...] = given(
        "Observed class of each score: 1 if positive, else 0", default=(), minimum=0, maximum=1
    )
    threshold: Number = given(
        "A score above this is predicted to be positive", default=0, minimum=0, maximum=1
    )
    summary: Vector = given(
        "Numbers of cases and of positives, sensitivity and error rate, in place of 'counts'",
        default=(),
        minimum=0,
        length=4,
    )
    scenario: str = given("Id of a scenario in settings/categorical.toml", default="lapse")

    @classmethod
    def draw(cls, rng: Random, level: int) -> Self:
        asked = tuple(rng.sample(DRAWN_MEASURES, level))
        if level == 1:
            return cls._draw_from_counts(rng, asked)
        if level == 2:
            return cls._draw_from_scores(rng, asked)
        return cls._draw_from_summary(rng)

    @classmethod
    def _draw_from_counts(cls, rng: Random, asked: tuple[Measure, ...]) -> Self:
        cells = cls._draw_cells(rng)
        scenario = draw_categorical_scenario_id(rng, portfolio_rate=total(cells[:2]) / total(cells))
        return cls(asked=asked, counts=cells, scenario=scenario)

    @classmethod
    def _draw_from_scores(cls, rng: Random, asked: tuple[Measure, ...]) -> Self:
        percents = sorted(rng.sample(SCORE_PERCENTS, rng.integer(*SCORE_COUNT_RANGE)))
        cases = rng.shuffled(
            (exact(percent) / 100, int(rng.integer(*OUTCOME_CUTOFF_RANGE) < percent)) for percent in percents
        )
        scores, outcomes = zip(*cases, strict=True)
        threshold = rng.number(*THRESHOLD_RANGE)
        scenario = draw_categorical_scenario_id(rng, probabilities=[mean(scores), mean(vector(outcomes))])
        return cls(asked=asked, scores=scores, outcomes=outcomes, threshold=threshold, scenario=scenario)

    @classmethod
    def _draw_from_summary(cls, rng: Random) -> Self:
        cells = cls._draw_cells(rng)
        case_count, positive_count = total(cells), total(cells[:2])
        summary = (case_count, positive_count, cells[0] / positive_count, total(cells[1:3]) / case_count)
        scenario = draw_categorical_scenario_id(rng, portfolio_rate=positive_count / case_count)
        return cls(asked=("specificity", "precision"), summary=summary, scenario=scenario)

    @staticmethod
    def _draw_cells(rng: Random) -> Vector:
        n = rng.choice(CASE_COUNTS)
        positives = rng.number(n * MIN_POSITIVE_FRACTION, n * MAX_POSITIVE_FRACTION, POSITIVE_COUNT_STEP)
        true_positives = positives * rng.number(*SENSITIVITY_RANGE)
        false_positives = rng.number(n * MIN_FALSE_POSITIVE_FRACTION, n * MAX_FALSE_POSITIVE_FRACTION)
        return true_positives, positives - true_positives, false_positives, n - positives - false_positives

    def validate_givens(self) -> None:
        self.require_variant(("counts",), ("scores", "outcomes", "threshold"), ("summary",))
        self.require_equal_lengths("scores", "outcomes")
        require_distinct("asked", self.asked)

    def solve(self) -> Asks:
        self.scenario_record, self.rate_cells = CATEGORICAL_SCENARIOS.get(self.scenario), RATE_CELLS
        self.has_counts = len(self.counts) > 0
        self.has_scores = len(self.scores) > 0
        self.has_summary = len(self.summary) > 0
        if self.has_counts:
            return self._solve_from_counts()
        if self.has_scores:
            return self._solve_from_scores()
        return self._solve_from_summary()

    def _solve_from_counts(self) -> Asks:
        return self._solve_from_cells(self.counts, given_name="counts")

    def _solve_from_scores(self) -> Asks:
        self.default_threshold_cells = self._count_cells(exact(0.5))
        return self._solve_from_cells(self._count_cells(self.threshold), given_name="outcomes")

    def _solve_from_summary(self) -> Asks:
        n, positives, sensitivity, error_rate = self.summary
        false_negatives = positives * (1 - sensitivity)
        false_positives = n * error_rate - false_negatives
        cells = (
            positives - false_negatives,
            false_negatives,
            false_positives,
            n - positives - false_positives,
        )
        requirement = f"must give four whole counts of at least 0; got {format_numbers(cells)}"
        self.require_given("summary", min(cells) >= 0 and all(map(is_integer, cells)), requirement)
        return self._solve_from_cells(cells, given_name="summary")

    def _solve_from_cells(self, cells: Vector, *, given_name: str) -> Asks:
        """Yield each measure in `asked`. An undefined measure is reported against the given `given_name`."""
        self.cells = cells
        self.prefer(all(cells))
        sensitivity, specificity = compute_rate("sensitivity", cells), compute_rate("specificity", cells)
        rate_sum = None if sensitivity is None or specificity is None else sensitivity + specificity
        self.prefer(rate_sum is not None and rate_sum > MIN_SENSITIVITY_PLUS_SPECIFICITY)
        self.prefer(sensitivity != specificity)  # swapping the classes must change the key
        self.measure_values = {name: compute_rate(name, cells) for name in self.asked}
        for name, value in self.measure_values.items():
            if value is None:
                raise GivenError(given_name, f"must give the {name} in 'asked' a denominator above 0")
            mistakes = {mistake: compute_rate(rate, cells) for mistake, rate in MISTAKEN_RATES[name].items()}
            mistakes["took-complement"] = 1 - value
            if name == "error" and rate_sum is not None:
                mistakes["added-class-rates"] = 2 - rate_sum
            if self.has_scores:
                mistakes["threshold-direction"] = compute_rate(name, (cells[1], cells[0], cells[3], cells[2]))
                mistakes["default-threshold"] = compute_rate(name, self.default_threshold_cells)
            yield number(name, value, unit="probability", standalone=True, mistakes=mistakes)

    def _count_cells(self, threshold: Number) -> Vector:
        """Return the confusion matrix when a score above `threshold` is predicted to be positive."""
        pairs = [
            (outcome, bool(score > threshold))
            for outcome, score in zip(self.outcomes, self.scores, strict=True)
        ]
        return vector(pairs.count(cell) for cell in ((1, True), (1, False), (0, True), (0, False)))
