"""Reading marginal model plots: comparing smooths of the fitted values and of the data."""

from collections.abc import Mapping
from typing import Literal, Self

import numpy as np
from numpy.polynomial import polynomial

from srmgen import figures
from srmgen.kinds import Asks, Kind, Random, Setting, choice, choices, given
from srmgen.kinds.core.pinned_parts import MAX_ROMAN_ITEM_COUNT
from srmgen.kinds.core.pinning import MAX_LIST_LENGTH
from srmgen.kinds.core.validation.lists import require_distinct, require_members
from srmgen.kinds.core.validation.matrices import require_row_length
from srmgen.kinds.diagnostics._patterns import (
    Series,
    draw_jitter,
    has_distinct_mistakes,
    is_present,
    round_coordinates,
)
from srmgen.scenarios.variables import draw_sign
from srmgen.stats.detrending import remove_polynomial_trend

# The model fits a straight or a curved trend, or the data's smooth minus the model's is convex or concave.
type PlotState = Literal["straight", "curved", "convex", "concave"]

STATES_BY_CLAIM: frozendict[str, tuple[PlotState, ...]] = frozendict(  # in which the claim is true
    {
        "adequate": ("straight", "curved"),
        "captured-curvature": ("curved",),
        "overpredicts-middle": ("convex",),
        "overpredicts-ends": ("concave",),
        "positive-square": ("convex",),
        "residual-arch": ("concave",),
    }
)
GRID_SIZE = 11  # a prime, so that the columns below are balanced against each other
GRID = np.linspace(-1, 1, GRID_SIZE)
DESIGN = (
    np.indices((GRID_SIZE, GRID_SIZE)).reshape(2, -1).T @ np.array([[1, 0, 1, 1], [0, 1, 1, 2]])
) % GRID_SIZE
PREDICTOR_COUNT = 4
MISFIT_COUNT_RANGE = (1, 3)  # at level 3
MISFIT_PROBABILITY = 0.8  # below level 3
SQUARED_TERM_COUNT_RANGE = (1, 2)
SLOPE_MAGNITUDE_RANGE = (0.2, 1.3)
CURVATURE_MAGNITUDE_RANGE = (1.3, 1.8)
GRID_MEAN_SQUARE = 0.4
NOISE_AMPLITUDE = 0.3
RESPONSE_CENTER = 0.45  # as fractions of the response's range
RESPONSE_SCALE = 0.05
SMOOTH_DEGREE = 3
MISFIT_THRESHOLDS = (0.05, 0.18)  # absent below and present above, as fractions of the data's range
MIN_VISIBLE_CURVATURE = 0.1
SUBSCRIPTS = "₁₂₃₄₅₆₇₈₉"


def _compute_smooths(values: np.ndarray) -> tuple[Series, ...]:
    """Return a polynomial smooth of `values` against each predictor."""
    return tuple(
        round_coordinates(polynomial.polyval(GRID, polynomial.polyfit(GRID[x], values, SMOOTH_DEGREE)))
        for x in DESIGN.T
    )


class MarginalModelPlot(Kind):
    """Asks which one predictor's plot shows a misfit; at level 3, or if several do, for all of them.

    `claims` adds a part on what each plot implies.
    """

    setting: Setting
    data: tuple[Series, ...] = given(
        "For each predictor, the smooth of the responses at evenly spaced values", length=(1, len(SUBSCRIPTS))
    )
    model: tuple[Series, ...] = given("The smooths of the fitted values, at the same values")
    claims: tuple[str, ...] = given(
        "Name of a statement to judge for each predictor, such as adequate or positive-square",
        default=(),
        length=(2, MAX_ROMAN_ITEM_COUNT),
    )

    @classmethod
    def draw(cls, rng: Random, level: int) -> Self:
        order, x = rng.shuffled(range(PREDICTOR_COUNT)), GRID[DESIGN]
        misfit_count = rng.integer(*MISFIT_COUNT_RANGE) if level == 3 else int(rng.chance(MISFIT_PROBABILITY))
        squared = order[misfit_count:][: 0 if level == 1 else rng.integer(*SQUARED_TERM_COUNT_RANGE)]
        setting = Setting.draw(rng)
        signs = [draw_sign(rng, predictor.direction) for predictor in setting.predictors[:PREDICTOR_COUNT]]
        slopes = np.array([sign * rng.uniform(*SLOPE_MAGNITUDE_RANGE) for sign in signs])
        curvatures = np.array(
            [
                rng.sign() * rng.uniform(*CURVATURE_MAGNITUDE_RANGE) * (j in order[:misfit_count] + squared)
                for j in range(PREDICTOR_COUNT)
            ]
        )
        signal = (
            x @ slopes + (x**2 - GRID_MEAN_SQUARE) @ curvatures + draw_jitter(rng, len(x), NOISE_AMPLITUDE)
        )
        y = setting.y.low + (setting.y.high - setting.y.low) * (RESPONSE_CENTER + RESPONSE_SCALE * signal)
        design = np.column_stack([np.ones(len(x)), x, x[:, squared] ** 2])
        return cls(
            setting=setting,
            data=_compute_smooths(y),
            model=_compute_smooths(design @ np.linalg.lstsq(design, y, rcond=None)[0]),
            claims=tuple(rng.sample(STATES_BY_CLAIM, PREDICTOR_COUNT)) if level == 3 else (),
        )

    def validate_givens(self) -> None:
        self.require_equal_lengths("data", "model")
        available = len(self.setting.predictors)
        self.require_given(
            "data", len(self.data) <= available, f"exceeds the {available} predictors of 'setting'"
        )
        require_row_length(self, "model", require_row_length(self, "data", 3, MAX_LIST_LENGTH))
        self.require_given("data", np.ptp(self.data) > 0, "must not be constant")
        if self.claims:
            require_members("claims", self.claims, STATES_BY_CLAIM)
            require_distinct("claims", self.claims)
            self.require_equal_lengths("data", "claims")

    def solve(self) -> Asks:
        yield from self._ask_misfit_plots()
        if self.claims:
            yield from self._ask_claims()

    def _ask_misfit_plots(self) -> Asks:
        data, model = np.array(self.data), np.array(self.model)
        plot_numbers, data_range = range(1, len(data) + 1), np.ptp(data)
        discrepancies = dict(zip(plot_numbers, abs(data - model).max(axis=1) / data_range, strict=True))
        self.misfit_plots = misfit_plots = [
            j
            for j in plot_numbers
            if is_present(discrepancies[j], MISFIT_THRESHOLDS, "model", f"a gap from 'data' in plot {j}")
        ]
        adequate_smooths = {j: model[j - 1] for j in plot_numbers if j not in misfit_plots}
        x = np.linspace(-1, 1, data.shape[1])

        def is_curved(curve: np.ndarray) -> bool:
            return bool(np.ptp(remove_polynomial_trend(x, curve, 1)) > MIN_VISIBLE_CURVATURE * data_range)

        def is_curvature_missed(j: int) -> bool:
            first, middle, last = (data - model)[j - 1, [0, len(x) // 2, -1]]
            return (
                is_curved(data[j - 1]) and not is_curved(model[j - 1]) and first * middle < 0 < first * last
            )

        self.curved_plots = curved_plots = [j for j in adequate_smooths if is_curved(adequate_smooths[j])]
        self.missed_curvature_plots = list(filter(is_curvature_missed, misfit_plots))
        straight = sorted(
            (j for j in adequate_smooths if j not in curved_plots), key=lambda j: np.ptp(adequate_smooths[j])
        )
        mistaken_plots = {
            "curved-means-bad": curved_plots,
            "read-as-residual-plot": straight[-1:],
            "blamed-wrong-predictor": straight[:-1][:1],
        }
        self.prefer(misfit_plots if self.level == 3 else len(misfit_plots) < 2)
        if len(misfit_plots) > 1 or (self.level == 3 and misfit_plots):
            mistakes = {name: sorted(misfit_plots + plots) for name, plots in mistaken_plots.items()}
            yield choices(
                "several", misfit_plots, plot_numbers, intermediate=bool(self.claims), mistakes=mistakes
            )
            return
        single_mistakes = {name: plots[0] for name, plots in mistaken_plots.items() if plots} | {
            "missed-the-gap": 0
        }
        yield choice(
            "predictor",
            misfit_plots[0] if misfit_plots else 0,
            [*plot_numbers, 0],
            ordered=True,
            intermediate=bool(self.claims),
            mistakes=single_mistakes,
        )

    def _classify_plot(self, plot_number: int) -> PlotState:
        """Return the state of the plot `plot_number`, which counts from 1."""
        if plot_number not in self.misfit_plots:
            return "curved" if plot_number in self.curved_plots else "straight"
        requirement = (
            f"need every gap to be a bend that the model misses; got another gap in plot {plot_number}"
        )
        self.require_given("claims", plot_number in self.missed_curvature_plots, requirement)
        return "convex" if self.data[plot_number - 1][0] > self.model[plot_number - 1][0] else "concave"

    def _select_true_claims(self, misreadings: Mapping[str, str]) -> list[str]:
        """Return the `claims` that are true if each state in `misreadings` is read as its value."""
        return [
            claim
            for claim, state in zip(self.claims, self.states, strict=True)
            if misreadings.get(state, state) in STATES_BY_CLAIM[claim]
        ]

    def _ask_claims(self) -> Asks:
        self.states = [self._classify_plot(number) for number in range(1, len(self.claims) + 1)]
        self.true_claims = self._select_true_claims({})
        self.require_given("claims", self.true_claims, "must include a true statement")
        mistakes = {
            "curves-exchanged": self._select_true_claims({"convex": "concave", "concave": "convex"}),
            "gap-ignored": self._select_true_claims({"convex": "curved", "concave": "curved"}),
            "curved-means-bad": self._select_true_claims({"curved": "misfit"}),
        }
        self.prefer(has_distinct_mistakes(self.true_claims, mistakes))
        yield choices("conclusions", self.true_claims, self.claims, standalone=True, mistakes=mistakes)

    def smooths_figure(self) -> figures.Figure:
        """Return a panel for each predictor, with both smooths."""
        low, high = np.min(self.data + self.model), np.max(self.data + self.model)
        y_range = tuple(figures.floats([low - (high - low) / 20, high + (high - low) / 20]))
        panels = []
        for variable, data, model, subscript in zip(
            self.setting.predictors, self.data, self.model, SUBSCRIPTS, strict=False
        ):
            x = figures.grid(variable.low, variable.high, len(data))
            layers = [figures.line(x, data, name="Data"), figures.line(x, model, name="Model", style=1)]
            panels.append(figures.Panel(layers, f"x{subscript}", "y", y_range=(y_range[0], y_range[1])))
        return figures.Figure(panels)
