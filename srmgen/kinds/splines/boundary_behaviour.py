"""Identifying a polynomial, a natural spline and a step function from their plots."""

from itertools import pairwise, permutations
from typing import Self

import numpy as np
from sympy import Rational

from srmgen import figures
from srmgen.kinds import Asks, Kind, Matrix, Random, Setting, choice, choices, given, require
from srmgen.kinds.core.pinned_parts import MAX_ROMAN_ITEM_COUNT
from srmgen.kinds.core.validation.lists import require_distinct, require_members
from srmgen.kinds.splines._scenarios import draw_curve_scenario
from srmgen.stats.basis import INTERCEPT, natural_spline, polynomial, steps
from srmgen.stats.conversions import as_fraction

PANELS = "PQR"
METHODS = ("polynomial", "natural", "steps")
METHODS_BY_CLAIM = frozendict(
    {
        "smooth": ("polynomial", "natural"),
        "straight-tails": ("natural", "steps"),
        "one-formula": ("polynomial",),
        "local": ("steps",),
        "more-df": (),
    }
)
X_RANGE = (0, 30)
GRID = figures.grid(*X_RANGE, 61)
DATA_X = range(3, 28)
MARGIN_POINT_COUNT = 6  # grid points beyond the data at each end
MAX_ROUNDING_ERROR = 0.012  # of a curve given to two decimals, after projection onto its basis
MIN_VISIBLE_CURVATURE = 2
DATA_CENTER, DATA_HALF_WIDTH = 15, 12
STEP_RANGE = (-1.01, 1.02)  # slightly wider than the data, so that no cut falls on a data point
Y_PADDING = 10
DF_RANGE = (7, 9)
# The data are a sine wave plus noise, rounded to one decimal.
Y_MEAN_RANGE = (20, 30)
PHASE_RANGE = (0, 6.3)
FREQUENCY_RANGE = (0.15, 0.25)
AMPLITUDE = 6
NOISE_SD = 1.3
MIN_DRAWN_CURVATURE = 10  # of the polynomial
MAX_NATURAL_END_DEVIATION = 13  # from the mean, so that both tails stay in the plot
CLAIM_COUNT_BY_LEVEL = frozendict({1: 0, 2: 3, 3: 5})


def _build_designs(df: int) -> list[np.ndarray]:
    """Return the design matrix on `GRID` of each of `METHODS`."""
    # On a scale of -1 to 1 over the data, the powers are well conditioned.
    bases = [
        polynomial(df - 1),
        INTERCEPT + natural_spline(figures.grid(-1, 1, df)),
        INTERCEPT + steps(figures.grid(*STEP_RANGE, df + 1)[1:-1]),
    ]
    return [
        np.array(basis.design((x - DATA_CENTER) / DATA_HALF_WIDTH for x in GRID), dtype=float)
        for basis in bases
    ]


def _is_in_span(design: np.ndarray, curve: list[float]) -> bool:
    """Return whether `curve` is a combination of the columns of `design`, up to rounding."""
    return bool(abs(design @ np.linalg.lstsq(design, curve)[0] - curve).max() < MAX_ROUNDING_ERROR)


def _measure_end_curvature(curve: list[float]) -> float:
    """Return the smaller distance of an end of `curve` from its tangent at that end of the data."""
    return min(
        abs(
            c[0]
            - c[MARGIN_POINT_COUNT]
            - MARGIN_POINT_COUNT * (c[MARGIN_POINT_COUNT] - c[MARGIN_POINT_COUNT + 1])
        )
        for c in (curve, curve[::-1])
    )


def _swap_methods(methods: list[str], first: str, second: str) -> list[str]:
    return [{first: second, second: first}.get(method, method) for method in methods]


class BoundaryBehaviour(Kind):
    """Variants: match each plot to its method, select the true `claims`, or both."""

    setting: Setting
    df: int = given("Degrees of freedom of each fit, including the intercept", minimum=3, maximum=15)
    curves: Matrix = given(
        "Each panel's fit at x = 0, 0.5, ..., 30, from data at x = 3, 4, ..., 27", length=3
    )
    claims: tuple[str, ...] = given("Statements offered, such as P:smooth", default=())

    @classmethod
    def draw(cls, rng: Random, level: int) -> Self:
        df = rng.integer(*DF_RANGE)
        y_mean, phase, frequency = (
            rng.uniform(*Y_MEAN_RANGE),
            rng.uniform(*PHASE_RANGE),
            rng.uniform(*FREQUENCY_RANGE),
        )
        y_tenths = [
            round(10 * rng.normal(y_mean + AMPLITUDE * np.sin(phase + frequency * x), NOISE_SD))
            for x in DATA_X
        ]
        fits = []
        for design in _build_designs(df):
            data_design = design[MARGIN_POINT_COUNT:-MARGIN_POINT_COUNT:2]
            fits.append((design @ np.linalg.lstsq(data_design, y_tenths, rcond=None)[0] / 10).tolist())
            require(_measure_end_curvature(fits[0]) > MIN_DRAWN_CURVATURE)  # rejects before the later fits
        require(all(abs(end - y_mean) < MAX_NATURAL_END_DEVIATION for end in (fits[1][0], fits[1][-1])))
        curves = tuple(
            tuple(Rational(round(100 * value), 100) for value in fit) for fit in rng.shuffled(fits)
        )
        claim_names = rng.sample(METHODS_BY_CLAIM, CLAIM_COUNT_BY_LEVEL[level])
        claims = tuple(f"{rng.choice(PANELS)}:{name}" for name in claim_names)
        y_range = [Rational(min(y_tenths), 10), Rational(max(y_tenths), 10)]
        setting = draw_curve_scenario(rng, X_RANGE, y_range, fits[1][MARGIN_POINT_COUNT:-MARGIN_POINT_COUNT])
        return cls(setting=setting, df=df, curves=curves, claims=claims)

    def _find_true_claims(self, methods: list[str]) -> list[str]:
        return [
            claim for claim in self.claims if methods[PANELS.index(claim[0])] in METHODS_BY_CLAIM[claim[2:]]
        ]

    def validate_givens(self) -> None:
        require_members(
            "claims", self.claims, [f"{panel}:{claim}" for panel in PANELS for claim in METHODS_BY_CLAIM]
        )
        require_distinct("claims", self.claims)
        lengths = [len(curve) for curve in self.curves]
        self.require_given(
            "curves", set(lengths) == {len(GRID)}, f"must each have {len(GRID)} values; got {lengths}"
        )
        curves = dict(zip(self._identify_methods(), self._convert_curves(), strict=True))
        polynomial_design, natural_design, _ = _build_designs(self.df)
        levels = curves["steps"]
        is_level_outside = (
            len(set(levels[: MARGIN_POINT_COUNT + 1])) == len(set(levels[-MARGIN_POINT_COUNT - 1 :])) == 1
        )
        conditions = {
            "a step function": is_level_outside and 0 < np.count_nonzero(np.diff(levels)) < self.df,
            "a natural spline with equally spaced knots": _is_in_span(natural_design, curves["natural"]),
            "a polynomial that bends visibly at both ends": _is_in_span(
                polynomial_design, curves["polynomial"]
            )
            and _measure_end_curvature(curves["polynomial"]) > MIN_VISIBLE_CURVATURE,
        }
        for description, condition in conditions.items():
            self.require_given("curves", condition, f"must include {description}, with 'df' = {self.df}")
        if self.claims:
            requirement = f"must include a true statement; got {', '.join(self.claims)}"
            self.require_given("claims", self._find_true_claims(self._identify_methods()), requirement)

    def _convert_curves(self) -> list[list[float]]:
        return [[float(as_fraction(value)) for value in curve] for curve in self.curves]

    def _identify_methods(self) -> list[str]:
        panels = dict(zip(PANELS, self._convert_curves(), strict=True))
        steps_panel = min(panels, key=lambda name: len(set(panels[name])))
        polynomial_panel = max(
            (name for name in panels if name != steps_panel),
            key=lambda name: _measure_end_curvature(panels[name]),
        )
        return [
            "steps" if name == steps_panel else "polynomial" if name == polynomial_panel else "natural"
            for name in panels
        ]

    def solve(self) -> Asks:
        self.data_range = DATA_X[0], DATA_X[-1]
        self.float_curves = self._convert_curves()
        self.methods = methods = self._identify_methods()
        confusions = {
            "wild-edges-as-natural-spline": _swap_methods(methods, "polynomial", "natural"),
            "global-and-local-swapped": _swap_methods(methods, "polynomial", "steps"),
            "spline-jumps-at-knots": _swap_methods(methods, "natural", "steps"),
        }
        has_claims = self.is_given_set("claims")
        if self.level < 3 or not has_claims:
            yield from self._solve_match(confusions)
        if has_claims:
            yield from self._solve_claims(confusions)

    def _solve_match(self, confusions: dict[str, list[str]]) -> Asks:
        orders = map("-".join, permutations(METHODS))
        mistakes = {name: "-".join(confused) for name, confused in confusions.items()}
        yield choice("match", "-".join(self.methods), orders, mistakes=mistakes)

    def _solve_claims(self, confusions: dict[str, list[str]]) -> Asks:
        self.true_claims = true_claims = self._find_true_claims(self.methods)
        with_more_df = [claim for claim in self.claims if claim in true_claims or claim[2:] == "more-df"]
        claim_mistakes = {name: self._find_true_claims(confused) for name, confused in confusions.items()}
        yield choices(
            "claims",
            true_claims,
            self.claims,
            mistakes={**claim_mistakes, "more-df-always-better": with_more_df},
            free_only=len(self.claims) > MAX_ROMAN_ITEM_COUNT,
        )

    def fits_figure(self) -> figures.Figure:
        """Return one panel for each fit, with dotted lines at the ends of the data."""
        levels = self.float_curves[self.methods.index("steps")]
        low, high = min(levels) - Y_PADDING, max(levels) + Y_PADDING
        y_range = max(0, low) if min(levels) > 0 else low, high
        boundary_lines = [figures.line([x, x], y_range, style=2) for x in self.data_range]
        panels = []
        for name, method, curve in zip(PANELS, self.methods, self.float_curves, strict=True):
            vertices = list(zip(GRID, curve, strict=True))
            if method == "steps":
                vertices = [(x, y) for (x0, y), (x1, _) in pairwise(vertices) for x in (x0, x1)]
            layers = [*boundary_lines, figures.line(*zip(*vertices, strict=True))]
            panels.append(figures.Panel(layers, "x", "y", f"Fit {name}", x_range=X_RANGE, y_range=y_range))
        return figures.Figure(panels)
