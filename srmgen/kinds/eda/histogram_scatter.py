"""Proportions and shape from a histogram; response family and predictor type from a scatter plot."""

from itertools import accumulate, pairwise
from typing import Self

from srmgen import figures
from srmgen.kinds import Asks, Kind, Number, Random, Setting, Vector, choice, given, number, require
from srmgen.kinds.core.number_text import format_number, format_numbers, format_plain_number
from srmgen.kinds.core.pinned_parts import find_lower_bound
from srmgen.kinds.core.pinning import MAX_LIST_LENGTH
from srmgen.kinds.core.validation.lists import require_increasing, require_members
from srmgen.kinds.eda import _scatter
from srmgen.kinds.eda._shape import classify_shape, is_symmetric
from srmgen.stats.exact import dot, exact, has_decimals, multiplied, total, vector

COUNTS_BY_SHAPE = frozendict(
    {
        "right": (14, 24, 16, 9, 5, 3, 2),
        "left": (2, 3, 5, 9, 16, 24, 14),
        "bell": (3, 8, 17, 24, 17, 8, 3),
        "two-peaks": (7, 21, 9, 3, 9, 21, 7),
        "flat": (16,) * 7,
    }
)
BIN_WIDTHS = (5, 10)
# A histogram of counts.
COUNT_NOISE_RANGE = (-1, 1)
COUNT_CUTOFF_EDGES = slice(2, 6)  # at least two bars lie on each side
# A histogram of densities, with five bins.
WIDTH_MULTIPLES = ((1, 1, 1, 2, 2), (1, 1, 2, 2, 2), (1, 1, 1, 1, 4), (1, 1, 1, 1, 2))
FIRST_AREA_RANGES = ((0.12, 0.26, 0.02), (0.2, 0.34, 0.02), (0.16, 0.3, 0.02))
LAST_AREA_RANGE = (0.04, 0.16, 0.04)
MIN_REMAINING_AREA, MAX_REMAINING_AREA = 0.06, 0.22
DENSITY_CUTOFF_EDGES = slice(2, 4)
CUTOFF_FRACTION_RANGE = (0.2, 0.8, 0.2)  # of the narrowest bin
MIN_DRAWN_MAX_COUNT = 4  # the largest Poisson response, so that it cannot be mistaken for a code
# The layout of the figure.
LABEL_OFFSET_DIVISOR = 12  # of the tallest bar
Y_RANGE_FACTOR = 1.2
X_MARGIN_DIVISOR = 5  # of the narrowest bin


class HistogramScatter(Kind):
    """Variants: a histogram of counts, a histogram of densities, or a scatter plot."""

    setting: Setting
    edges: Vector = given("Edges of the histogram's bins", default=(), length=(3, MAX_LIST_LENGTH))
    heights: Vector = given(
        "Counts for equal bins, or densities with a total area of 1", default=(), minimum=0
    )
    cutoff: Number = given("Value above which the proportion is asked", default=0)
    predictor: str = given("Name of a scatter plot's predictor, such as distance or drivers", default="")
    x: _scatter.Series = given(
        "Predictor values in the scatter plot", default=(), length=(10, MAX_LIST_LENGTH)
    )
    y: _scatter.Series = given("Responses in the scatter plot", default=())

    @classmethod
    def draw(cls, rng: Random, level: int) -> Self:
        if level == 1:
            return cls._draw_count_histogram(rng)
        if level == 2 and rng.chance():
            return cls._draw_scatter(rng)
        return cls._draw_density_histogram(rng, splits_bar=level == 3)

    @classmethod
    def _draw_count_histogram(cls, rng: Random) -> Self:
        width, counts = rng.choice(BIN_WIDTHS), rng.choice(list(COUNTS_BY_SHAPE.values()))
        edges = vector(width * index for index in range(1, len(counts) + 2))
        heights = vector(count + rng.integer(*COUNT_NOISE_RANGE) for count in counts)
        setting = Setting.draw(rng, y=edges)
        return cls(
            setting=setting, edges=edges, heights=heights, cutoff=rng.choice(edges[COUNT_CUTOFF_EDGES])
        )

    @classmethod
    def _draw_density_histogram(cls, rng: Random, *, splits_bar: bool) -> Self:
        min_width = rng.choice(BIN_WIDTHS)
        widths = [min_width * multiple for multiple in rng.choice(WIDTH_MULTIPLES)]
        edges = vector(accumulate(widths, initial=min_width))
        first_areas = [rng.number(*area_range) for area_range in FIRST_AREA_RANGES]
        last_area = rng.number(*LAST_AREA_RANGE)
        remaining_area = 1 - total(first_areas) - last_area
        require(MIN_REMAINING_AREA < remaining_area < MAX_REMAINING_AREA)
        edge, fraction = rng.choice(edges[DENSITY_CUTOFF_EDGES]), rng.number(*CUTOFF_FRACTION_RANGE)
        areas = [*first_areas, remaining_area, last_area]
        return cls(
            setting=Setting.draw(rng, y=edges),
            edges=edges,
            heights=tuple(area / width for area, width in zip(areas, widths, strict=True)),
            cutoff=edge + min_width * fraction if splits_bar else edge,
        )

    @classmethod
    def _draw_scatter(cls, rng: Random) -> Self:
        predictor = rng.choice(list(_scatter.PREDICTORS))
        x, y = _scatter.draw_scatter(rng, predictor)
        return cls(setting=Setting(), predictor=predictor, x=x, y=y)

    def validate_givens(self) -> None:
        self.require_variant(("edges", "heights"), ("edges", "heights", "cutoff"), ("predictor", "x", "y"))
        if self.predictor:
            require_members("predictor", [self.predictor], _scatter.PREDICTORS)
            self.require_equal_lengths("x", "y")
            _scatter.validate_predictor(self.x, self.predictor)
            _scatter.validate_response(self.y)
            return
        require_increasing("edges", self.edges)
        self.require_given(
            "heights",
            len(self.heights) == len(self.edges) - 1 and any(self.heights),
            f"must have one entry fewer than 'edges', not all 0; got {format_numbers(self.heights)}",
        )
        requirement = f"must be below the last of 'edges'; got {format_number(self.cutoff)}"
        self.require_given("cutoff", self.cutoff < self.edges[-1], requirement)

    def solve(self) -> Asks:
        self.is_scatter = self.is_given_set("predictor")
        if self.is_scatter:
            yield from self._solve_scatter()
        else:
            yield from self._solve_histogram()

    def _solve_histogram(self) -> Asks:
        self.bins, heights = list(pairwise(self.edges)), self.heights
        self.widths = widths = [high - low for low, high in self.bins]
        self.is_density = len(set(widths)) > 1 or not has_decimals(heights, 0)
        self.areas = multiplied(heights, widths)
        total_area = total(self.areas)
        requirement = (
            f"must be whole counts in equal bins, or have area 1; got area {format_number(total_area)}"
        )
        self.require_given("heights", total_area == 1 or not self.is_density, requirement)
        self.widths_above_cutoff = widths_above_cutoff = [
            max(0, high - max(low, self.cutoff)) for low, high in self.bins
        ]
        self.first_index = first_index = widths_above_cutoff.count(0)
        self.splits_bar = widths_above_cutoff[first_index] != widths[first_index]
        self.proportion = proportion = dot(heights, widths_above_cutoff) / total_area
        mistakes = {
            "height-as-probability": total(heights[first_index:]) if self.is_density else None,
            "widths-ignored": total(heights[first_index:]) / total(heights) if self.is_density else None,
            "took-complement": 1 - proportion,
            "one-bar-only": self.areas[first_index] / total_area,
            "one-bar-too-many": total(self.areas[first_index - (not self.splits_bar) :]) / total_area
            if self.cutoff > self.edges[0]
            else None,
        }
        yield number("share", proportion, unit="probability", mistakes=mistakes)
        if not self.is_density:
            yield from self._solve_shape()
        elif self.level == 3:
            yield from self._solve_median()

    def _solve_shape(self) -> Asks:
        """Ask for the shape, if one of the options clearly describes it."""
        self.shape = key = classify_shape(self.heights)
        if key is None:
            return
        looks_symmetric = key == "flat" or is_symmetric(self.heights)
        mistakes = {
            "skew-reversed": {"right": "left", "left": "right"}.get(key),
            "one-peak-means-bell": "bell" if key in ("right", "left") else None,
            "symmetric-means-bell": "bell" if looks_symmetric else None,
            "bumps-as-peaks": "two-peaks",
            "symmetric-means-flat": "flat" if looks_symmetric else None,
        }
        yield choice("shape", key, COUNTS_BY_SHAPE, standalone=True, mistakes=mistakes)

    def _solve_median(self) -> Asks:
        half = exact(0.5)
        self.prefer(half not in accumulate(self.areas))
        self.median_index = median_index = next(
            index for index, area in enumerate(accumulate(self.areas)) if area >= half
        )
        if total(self.areas[: median_index + 1]) == half and self.heights[median_index + 1] == 0:
            return  # every value in the empty bin is a median
        self.area_below, (low, high) = total(self.areas[:median_index]), self.bins[median_index]
        self.median = low + (half - self.area_below) / self.heights[median_index]
        mistakes = {
            "bin-midpoint": (low + high) / 2,
            "mean-for-median": dot(self.areas, [(a + b) / 2 for a, b in self.bins]),
            "bin-edge": low,
            "share-not-rescaled": low + (half - self.area_below) * (high - low),
        }
        minimum = find_lower_bound(self.edges)
        yield number(
            "median", self.median, unit=self.setting.unit, low=minimum, standalone=True, mistakes=mistakes
        )

    def _solve_scatter(self) -> Asks:
        self.is_simulated = not self.pinned  # only then is it known how the spread depends on the mean
        self.family = family = _scatter.identify_family(self.y)
        self.predictor_type = predictor_type = _scatter.PREDICTORS[self.predictor][0]
        self.prefer(family != "poisson" or max(self.y) >= MIN_DRAWN_MAX_COUNT)
        mistakes = {
            "normal-by-default": "normal",
            "gamma-outside-range": "gamma",
            "poisson-for-amounts": None if family == "bernoulli" else "poisson",
            "zeros-mean-tweedie": "tweedie" if family in ("poisson", "bernoulli") else None,
        }
        yield choice("family", family, _scatter.FAMILIES, mistakes=mistakes)
        mistakes = {
            "ordinal-as-continuous": "continuous",
            "codes-as-counts": "count",
            "order-misjudged": "nominal"
            if predictor_type == "ordinal"
            else None
            if predictor_type == "binary"
            else "ordinal",
        }
        yield choice("type", predictor_type, _scatter.PREDICTOR_TYPES, standalone=True, mistakes=mistakes)

    def data_figure(self) -> figures.Figure:
        """Return the scatter plot, or the histogram with each bar's height as its label."""
        if self.is_scatter:
            return _scatter.plot_scatter(self.x, self.y, self.predictor)
        midpoints, max_height = [(low + high) / 2 for low, high in self.bins], float(max(self.heights))
        bars = zip(midpoints, self.heights, self.widths, strict=True)
        layers = [figures.bars([middle], [height], width=float(width)) for middle, height, width in bars]
        layers.append(
            figures.labels(
                midpoints,
                [float(h) + max_height / LABEL_OFFSET_DIVISOR for h in self.heights],
                map(format_plain_number, self.heights),
            )
        )
        ticks = [(float(edge), format_plain_number(edge)) for edge in self.edges]
        y_label = "Density" if self.is_density else "Count"
        margin = min(1, float(min(self.widths)) / X_MARGIN_DIVISOR)
        x_range = (ticks[0][0] - margin, ticks[-1][0] + margin)
        y_range = (0, figures.floats([Y_RANGE_FACTOR * max_height])[0])
        panel = figures.Panel(
            layers, self.setting.y.axis_label, y_label, x_ticks=ticks, x_range=x_range, y_range=y_range
        )
        return figures.Figure([panel])
