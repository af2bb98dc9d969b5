"""Category probabilities from log-odds against a reference category."""

from dataclasses import replace
from typing import Self

from srmgen.kinds import Asks, Kind, Matrix, Number, Random, given, number
from srmgen.kinds.core.pinning import MAX_LIST_LENGTH
from srmgen.kinds.core.validation.lists import require_index
from srmgen.kinds.core.validation.matrices import require_row_length
from srmgen.kinds.core.validation.optional_givens import require_unset
from srmgen.kinds.core.validation.precision import require_exponents, require_probability
from srmgen.scenarios.classification import draw_categorical_scenario_id
from srmgen.scenarios.scenario import CATEGORICAL_SCENARIOS
from srmgen.stats.categories import compute_inverse_logit
from srmgen.stats.exact import exp, rounded, total
from srmgen.stats.polynomials import evaluate

X_RANGE = (2, 7)
LOG_ODDS_RANGE = (0.2, 1.3, 0.1)
SLOPE_RANGE = (0.05, 0.25, 0.01)
LOG_ODDS_AT_X_RANGE = (0.2, 1, 0.1)
REFERENCE_TARGET_PROBABILITY = 0.25
STEP_RANGE = (2, 5)
MIN_SLOPE_DIFFERENCE = 0.04


class Nominal(Kind):
    """The probability of category `target`, and with `step` the change in its odds against `rival`."""

    lines: Matrix = given(
        "For each category but the reference, [log-odds] or [intercept, slope]", length=(1, MAX_LIST_LENGTH)
    )
    reference: int = given("Index of the reference category, from 0", minimum=0)
    target: int = given("Index of the category whose probability is asked", minimum=0)
    x0: Number = given("Value of x", default=0)
    rival: int = given(
        "Index of the category to compare with 'target'; -1 is the last", default=-1, minimum=0
    )
    step: Number = given("Rise in x for that comparison", default=0)
    at_crossing: bool = given(
        "Whether x is the value at which 'target' and 'rival' are equally likely, in place of 'x0'",
        default=False,
    )
    scenario: str = given("Id of a scenario in settings/categorical.toml", default="lapse")

    @classmethod
    def draw(cls, rng: Random, level: int) -> Self:
        category_count, x0 = 4 if level == 3 else 3, rng.number(*X_RANGE)
        reference = rng.choice((0, category_count - 1))
        target, rival = rng.sample([index for index in range(category_count) if index != reference], 2)
        model = cls(lines=(), reference=reference, target=target)
        if level == 1:
            model = cls._draw_from_log_odds(rng, model, category_count)
        elif level == 2:
            model = cls._draw_from_coefficients(rng, replace(model, x0=x0), category_count)
        else:
            model = cls._draw_odds_comparison(rng, replace(model, x0=x0, rival=rival), category_count)
        return replace(model, scenario=draw_categorical_scenario_id(rng))

    @classmethod
    def _draw_from_log_odds(cls, rng: Random, model: Self, category_count: int) -> Self:
        return replace(model, lines=tuple((rng.signed(*LOG_ODDS_RANGE),) for _ in range(category_count - 1)))

    @classmethod
    def _draw_from_coefficients(cls, rng: Random, model: Self, category_count: int) -> Self:
        lines = cls._draw_coefficients(rng, category_count, model.x0)
        target = model.reference if rng.chance(REFERENCE_TARGET_PROBABILITY) else model.target
        return replace(model, lines=lines, target=target)

    @classmethod
    def _draw_odds_comparison(cls, rng: Random, model: Self, category_count: int) -> Self:
        """Draw lines on which `target` and `rival` cross at `model.x0`, which is then withheld."""
        lines = list(cls._draw_coefficients(rng, category_count, model.x0))
        target_row, rival_row = (index - (index > model.reference) for index in (model.target, model.rival))
        rival_slope = lines[rival_row][1]
        lines[rival_row] = (evaluate(lines[target_row], model.x0) - rival_slope * model.x0, rival_slope)
        return replace(model, lines=tuple(lines), x0=0, at_crossing=True, step=rng.number(*STEP_RANGE))

    @staticmethod
    def _draw_coefficients(rng: Random, category_count: int, x0: Number) -> Matrix:
        slopes = [rng.signed(*SLOPE_RANGE) for _ in range(category_count - 1)]
        return tuple((rng.signed(*LOG_ODDS_AT_X_RANGE) - rounded(slope * x0, 1), slope) for slope in slopes)

    def validate_givens(self) -> None:
        width, category_count = require_row_length(self, "lines", 1, 2), len(self.lines) + 1
        for name in ("reference", "target", "rival"):
            require_index(self, name, getattr(self, name), category_count, "categories")
        for name in ("x0", "step", "at_crossing"):
            self.require_given(
                name, width == 2 or not getattr(self, name), "needs a slope in each row of 'lines'"
            )
        has_rival = self.step or self.at_crossing
        self.require_given("step", has_rival or self.rival == -1, "is missing, and 'rival' needs it")
        if self.at_crossing:
            require_unset(self, "x0", because_of="at_crossing")
        is_distinct = not has_rival or self.rival % category_count != self.target
        self.require_given("rival", is_distinct, f"must differ from 'target', {self.target}")

    def solve(self) -> Asks:
        self.scenario_record = CATEGORICAL_SCENARIOS.get(self.scenario)
        category_count = len(self.lines) + 1
        self.category_names = self.scenario_record.nominal_response.extend_levels(category_count).levels[
            :category_count
        ]
        self.prefer(all(line[0] != 0 for line in self.lines))
        self.category_coefficients = [*self.lines[: self.reference], (0, 0), *self.lines[self.reference :]]
        self.has_odds_comparison = self.step != 0
        self.x = self.x0
        if self.at_crossing:
            yield from self._solve_crossing()
        yield from self._solve_probability()
        if self.has_odds_comparison:
            yield from self._solve_odds_comparison()

    def _solve_crossing(self) -> Asks:
        self.crossing_lines = (target_intercept, target_slope), (rival_intercept, rival_slope) = (
            self.category_coefficients[self.target],
            self.category_coefficients[self.rival],
        )
        requirement = f"must have different slopes for 'target' and 'rival'; got {target_slope} twice"
        self.require_given("lines", target_slope != rival_slope, requirement)
        self.x = (rival_intercept - target_intercept) / (target_slope - rival_slope)
        mistakes = {
            "crossed-with-reference": -target_intercept / target_slope if target_slope else None,
            "crossing-sign": -self.x,
        }
        yield number("crossing", self.x, intermediate=True, mistakes=mistakes)

    def _solve_probability(self) -> Asks:
        target = self.target
        self.etas = etas = [evaluate(line, self.x) for line in self.category_coefficients]
        require_exponents(self, "lines", etas)
        self.odds = odds = [exp(eta) for eta in etas]
        odds_total = total(odds)
        self.probability = odds[target] / odds_total
        require_probability(self, "lines", self.probability)
        is_reference = target == self.reference
        non_reference_indexes = [index for index in range(len(etas)) if index != self.reference]
        mistakes: dict[str, Number | None] = {
            "dropped-one-in-denominator": odds[target] / (odds_total - 1),
            "separate-binary-logits": 1
            - sum(compute_inverse_logit(etas[index]) for index in non_reference_indexes)
            if is_reference
            else compute_inverse_logit(etas[target]),
            "wrong-reference": odds[non_reference_indexes[-1]] / odds_total
            if is_reference
            else 1 / odds_total,
            "exponent-sign": exp(-etas[target]) / sum(exp(-eta) for eta in etas),
            "took-complement": 1 - self.probability,
            "added-one-twice": odds[target] / (odds_total + 1),
        }
        yield number("chance", self.probability, unit="probability", rounded=True, mistakes=mistakes)

    def _solve_odds_comparison(self) -> Asks:
        self.compared_slopes = target_slope, rival_slope = (
            self.category_coefficients[self.target][1],
            self.category_coefficients[self.rival][1],
        )
        self.prefer(abs(target_slope - rival_slope) > MIN_SLOPE_DIFFERENCE)
        require_exponents(self, "step", [(target_slope - rival_slope) * self.step])
        self.ratio = exp((target_slope - rival_slope) * self.step)
        mistakes = {
            "wrong-reference": None if self.target == self.reference else exp(target_slope * self.step),
            "ignored-step-size": exp(target_slope - rival_slope),
            "ratio-inverted": 1 / self.ratio,
            "slopes-added": exp((target_slope + rival_slope) * self.step),
        }
        yield number(
            "ratio", self.ratio, low=0, standalone=True, intermediate=self.at_crossing, mistakes=mistakes
        )
