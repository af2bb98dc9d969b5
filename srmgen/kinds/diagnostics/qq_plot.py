"""Reading skew and tail weight from normal quantile plots."""

from collections.abc import Collection
from typing import Literal, Self

import numpy as np

from srmgen import figures
from srmgen.kinds import Asks, Kind, Random, Setting, choice, choices, given, require
from srmgen.kinds.core.givens import GivenError
from srmgen.kinds.core.pinned_parts import MAX_ROMAN_ITEM_COUNT
from srmgen.kinds.core.pinning import MAX_LIST_LENGTH
from srmgen.kinds.core.validation.lists import require_distinct, require_members
from srmgen.kinds.core.validation.matrices import require_row_length
from srmgen.kinds.diagnostics._patterns import (
    Series,
    compute_normal_scores,
    draw_jitter,
    has_distinct_mistakes,
    is_present,
    round_coordinates,
)

type Shape = Literal["normal", "right", "left", "heavy", "light"]

# Whether the smallest and the largest values are below (-1), on, or above what a normal sample would give.
SHAPE_BY_TAIL_SIGNS: frozendict[tuple[int, int], Shape] = frozendict(
    {(0, 0): "normal", (1, 1): "right", (-1, -1): "left", (-1, 1): "heavy", (1, -1): "light"}
)
OPPOSITE_SHAPES: frozendict[Shape, Shape] = frozendict(
    {"right": "left", "left": "right", "heavy": "light", "light": "heavy"}
)
SIMILAR_SHAPES: frozendict[Shape, Shape] = frozendict(
    {"right": "heavy", "left": "heavy", "heavy": "right", "light": "left"}
)
# The truth of each claim about a plot, for the shapes that settle it.
CLAIM_TRUTHS: frozendict[str, dict[Shape, bool]] = frozendict(
    {
        "mean-above-median": {"right": True, "left": False},
        "mean-below-median": {"left": True, "right": False},
        "high-kurtosis": {"heavy": True, "light": False},
        "low-kurtosis": {"light": True, "heavy": False},
        "logarithm": {"right": True, "left": False, "light": False, "normal": False},
        "t-errors": {"heavy": True, "light": False, "normal": False},
        "upper-tail": {"right": True, "heavy": True, "left": False, "light": False},
        "lower-tail": {"left": True, "heavy": True, "right": False, "light": False},
        "normality": {"normal": True, "heavy": False, "light": False},
    }
)
SAMPLE_SIZE_RANGE = (40, 70)
JITTER_AMPLITUDE = 0.12
STRENGTH_RANGE = (0.65, 0.85)
HEAVY_TAIL_FACTOR = 0.4
LIGHT_TAIL_FACTOR = 1.1
SWAPPED_AXES_PROBABILITY = 0.4  # above level 1
NORMAL_IQR = 1.349
TAIL_POINT_COUNT = 3
TAIL_THRESHOLDS = (0.2, 0.5)  # a departure is absent below the first and present above the second
MAX_PLOT_COUNT = 6  # the panels of one figure
MIN_SAMPLE_SIZE = 10
MAX_TAIL_RATIO = 2  # of the departures from the line at the two ends of a symmetric sample


def draw_sample(rng: Random, shape: Shape, n: int) -> Series:
    """Draw `n` sorted, standardized residuals with `shape`."""
    z, strength = (
        compute_normal_scores(n) + draw_jitter(rng, n, JITTER_AMPLITUDE),
        rng.uniform(*STRENGTH_RANGE),
    )
    values = {
        "normal": z,
        "right": np.exp(strength * z),
        "left": -np.exp(-strength * z),
        "heavy": z + HEAVY_TAIL_FACTOR * strength * z**3,
        "light": np.tanh(LIGHT_TAIL_FACTOR * strength * z),
    }[shape]
    return round_coordinates(np.sort(values - values.mean()) / values.std(ddof=1))


def evaluate_quartile_line(sample: Series, z: np.ndarray) -> np.ndarray:
    """Return the line through the quartiles of `sample`, evaluated at the normal quantiles `z`."""
    low, high = np.quantile(sample, [0.25, 0.75])
    return (low + high) / 2 + z * (high - low) / NORMAL_IQR


def classify_shape(sample: Series) -> Shape:
    """Return the shape of `sample`. Raise `GivenError` if it is ambiguous."""
    line = evaluate_quartile_line(sample, compute_normal_scores(len(sample)))
    departures = (np.sort(sample) - line) / line.std()
    tails = departures[:TAIL_POINT_COUNT].mean(), departures[-TAIL_POINT_COUNT:].mean()
    low, high = (
        int(np.sign(tail)) * is_present(abs(tail), TAIL_THRESHOLDS, "samples", "each tail's departure")
        for tail in tails
    )
    if (low, high) not in SHAPE_BY_TAIL_SIGNS:
        raise GivenError("samples", "must leave the reference line at both ends or at neither")
    if low * high < 0 and max(np.abs(tails)) > MAX_TAIL_RATIO * min(np.abs(tails)):
        raise GivenError("samples", "must be plainly skewed or plainly symmetric; got two unequal tails")
    return SHAPE_BY_TAIL_SIGNS[low, high]


def _draw_claims(rng: Random, shapes: list[Shape]) -> tuple[str, ...]:
    """Draw a distinct claim for each of `shapes`, among those that the shape settles."""
    claims: list[str] = []
    for shape in shapes:
        candidates = [name for name, truths in CLAIM_TRUTHS.items() if shape in truths and name not in claims]
        require(candidates)
        claims.append(rng.choice(candidates))
    return tuple(claims)


class QqPlot(Kind):
    """Name the shape of one plot, or find the shape `wanted` among several. `claims` adds a part."""

    setting: Setting
    samples: tuple[Series, ...] = given(
        "Standardized residuals, a list for each plot", length=(1, MAX_PLOT_COUNT)
    )
    sample_across: bool = given("Whether the residuals are on the horizontal axis", default=False)
    wanted: Literal["", "normal", "right", "left", "heavy", "light"] = given(
        "The shape to find among several plots", default=""
    )
    claims: tuple[str, ...] = given(
        "Name of a statement to judge for each plot, such as high-kurtosis or logarithm",
        default=(),
        length=(2, MAX_ROMAN_ITEM_COUNT),
    )

    @classmethod
    def draw(cls, rng: Random, level: int) -> Self:
        n, shapes = rng.integer(*SAMPLE_SIZE_RANGE), rng.shuffled(SHAPE_BY_TAIL_SIGNS.values())
        samples = tuple(draw_sample(rng, shape, n) for shape in (shapes if level == 3 else shapes[:1]))
        wanted: Shape | Literal[""] = rng.choice(list(OPPOSITE_SHAPES)) if level == 3 else ""
        return cls(
            setting=Setting.draw(rng),
            samples=samples,
            sample_across=level > 1 and rng.chance(SWAPPED_AXES_PROBABILITY),
            wanted=wanted,
            claims=_draw_claims(rng, shapes) if level == 3 else (),
        )

    def validate_givens(self) -> None:
        require_row_length(self, "samples", MIN_SAMPLE_SIZE, MAX_LIST_LENGTH)
        for sample in self.samples:
            self.require_given(
                "samples", np.ptp(np.quantile(sample, [0.25, 0.75])), "must have distinct quartiles"
            )
        requirement = f"must be given exactly when 'samples' holds several lists; got {len(self.samples)}"
        self.require_given("wanted", bool(self.wanted) == (len(self.samples) > 1), requirement)
        if self.claims:
            require_members("claims", self.claims, CLAIM_TRUTHS)
            require_distinct("claims", self.claims)
            self.require_equal_lengths("samples", "claims")

    def solve(self) -> Asks:
        self.shapes = [classify_shape(sample) for sample in self.samples]
        yield from self._ask_shape() if self.wanted == "" else self._ask_plot(self.wanted)
        if self.claims:
            yield from self._ask_claims()

    def _ask_shape(self) -> Asks:
        yield choice(
            "shape",
            self.shapes[0],
            SHAPE_BY_TAIL_SIGNS.values(),
            mistakes=self._list_mistakes(self.shapes[0]),
        )

    def _ask_plot(self, key: Shape) -> Asks:
        requirement = f"must be the shape of exactly one of 'samples'; got {self.shapes}"
        self.require_given("wanted", self.shapes.count(key) == 1, requirement)
        plot_numbers: dict[Shape | None, int] = {shape: index for index, shape in enumerate(self.shapes, 1)}
        mistakes = {name: plot_numbers.get(shape) for name, shape in self._list_mistakes(key).items()}
        yield choice(
            "plot",
            plot_numbers[key],
            range(1, len(self.shapes) + 1),
            ordered=True,
            intermediate=bool(self.claims),
            mistakes=mistakes,
        )

    def _select_true_claims(self, reversed_shapes: Collection[Shape] = ()) -> list[str]:
        """Return the `claims` that are true if each of `reversed_shapes` is read as its opposite."""
        return [
            claim
            for claim, shape in zip(self.claims, self.shapes, strict=True)
            if CLAIM_TRUTHS[claim].get(OPPOSITE_SHAPES[shape] if shape in reversed_shapes else shape)
        ]

    def _ask_claims(self) -> Asks:
        for claim, shape in zip(self.claims, self.shapes, strict=True):
            requirement = f"must each be settled by the shape of its plot; got {claim} for the shape {shape}"
            self.require_given("claims", shape in CLAIM_TRUTHS[claim], requirement)
        self.true_claims = self._select_true_claims()
        self.require_given("claims", self.true_claims, "must include a true statement")
        mistakes = {
            "axes-swapped": self._select_true_claims(OPPOSITE_SHAPES) if self.sample_across else None,
            "skew-reversed": self._select_true_claims(("left", "right")),
            "heavy-light-reversed": self._select_true_claims(("heavy", "light")),
        }
        self.prefer(has_distinct_mistakes(self.true_claims, mistakes))
        yield choices("conclusions", self.true_claims, self.claims, standalone=True, mistakes=mistakes)

    def _list_mistakes(self, key: Shape) -> dict[str, Shape | None]:
        reversal = "heavy-light-reversed" if key in ("heavy", "light") else "skew-reversed"
        return {
            "axes-swapped" if self.sample_across else reversal: OPPOSITE_SHAPES.get(key),
            "missed-one-end": SIMILAR_SHAPES.get(key),
            "pattern-in-noise": "heavy" if key == "normal" else None,
            "close-means-light": "light" if key == "normal" else None,
            "light-as-normal": "normal" if key == "light" else None,
        }

    def qq_figure(self) -> figures.Figure:
        """Return a normal quantile plot of each sample."""
        panels, axis_order = [], -1 if self.sample_across else 1
        for index, sample in enumerate(self.samples, 1):
            z = compute_normal_scores(len(sample))
            tails = z[[0, -1]]
            line = figures.line(*(tails, evaluate_quartile_line(sample, tails))[::axis_order], style=1)
            x_label, y_label = ("Normal quantile", "Residual")[::axis_order]
            title = f"Plot {index}" if self.wanted else ""
            panels.append(
                figures.Panel(
                    [line, figures.points(*(z, sorted(sample))[::axis_order])], x_label, y_label, title
                )
            )
        return figures.Figure(panels)
