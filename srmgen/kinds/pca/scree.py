"""The fewest components that reach a target share, read from a scree plot."""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import Literal, Self

from srmgen import figures
from srmgen.kinds import Asks, Kind, Number, Random, Setting, Vector, choice, given, require
from srmgen.kinds.core.number_text import format_number
from srmgen.kinds.core.pinned_parts import MAX_OPTION_COUNT
from srmgen.stats.exact import exact, sum_of_squares, total

type PlotQuantity = Literal["cumulative", "single", "variance", "sd"]

LABEL_FORMAT = ".12g"
ROUNDING_TOLERANCE = exact(0.5)  # of a percentage
AXIS_LABELS: frozendict[PlotQuantity, str] = frozendict(
    {
        "cumulative": "Cumulative variance explained (%)",
        "single": "Variance explained (%)",
        "variance": "Variance",
        "sd": "Standard deviation",
    }
)
LATER_SHARE_RANGES = ((1, 4), (3, 8), (5, 26), (5, 26), (5, 26))  # percent, after the first
MIN_TARGET = 60
TARGET_STEP = 5
VARIANCES_PER_PERCENT = (0.2, 0.4, 0.5, 2)
VARIABLE_COUNT_RANGE = (8, 12)
LATER_SDS_IN_TENTHS = range(4, 16)
LATER_SD_COUNT = 5
OMITTED_VARIANCE_SHARE_RANGE = (0.3, 0.9)  # the mean omitted variance, relative to the last one plotted
MAX_FIRST_SD_IN_TENTHS = 25


def _draw_target(rng: Random, shares: Sequence[Number]) -> int:
    """Draw a percentage that lies at least 1 from every running total of the percentages `shares`."""
    bounds = list(pairwise([0, *accumulate(shares[:-1])]))
    targets_by_count = [
        [target for target in range(MIN_TARGET, 100, TARGET_STEP) if low + 1 <= target <= high - 1]
        for low, high in bounds
    ]
    targets = rng.choice(targets_by_count)
    require(targets)
    return rng.choice(targets)


def _count_components(values: Sequence[Number], target: Number) -> int:
    """Return how many leading `values` it takes for their sum to reach `target`."""
    return sum(bool(running_total < target) for running_total in accumulate(values)) + 1


class Scree(Kind):
    """Read from a scree plot how many components explain `target` percent of the variance."""

    setting: Setting
    shown: PlotQuantity = given(
        "What is plotted: cumulative percentages, or each component's percentage, variance or SD"
    )
    heights: Vector = given(
        "Plotted value of each component, in order", minimum=0, length=(2, MAX_OPTION_COUNT)
    )
    target: int = given("Percentage of the total variance to explain", minimum=1, maximum=100)
    size: int = given(
        "Number of standardized variables, if standard deviations are plotted", default=0, minimum=2
    )

    @classmethod
    def draw(cls, rng: Random, level: int) -> Self:
        if level == 3:
            return cls._draw_standard_deviations(rng)
        shares = sorted((rng.integer(*bounds) for bounds in LATER_SHARE_RANGES), reverse=True)
        shares.insert(0, 100 - sum(shares))
        require(len(set(shares)) == len(shares) and shares[0] > shares[1])
        target = _draw_target(rng, shares)
        shown: PlotQuantity = "cumulative" if level == 1 else "single" if rng.chance() else "variance"
        factor = rng.choice(VARIANCES_PER_PERCENT) if shown == "variance" else 1
        heights = tuple(exact(factor) * height for height in (accumulate(shares) if level == 1 else shares))
        return cls(setting=Setting.draw(rng), shown=shown, heights=heights, target=target)

    @classmethod
    def _draw_standard_deviations(cls, rng: Random) -> Self:
        size = rng.integer(*VARIABLE_COUNT_RANGE)
        later = sorted(rng.sample(LATER_SDS_IN_TENTHS, LATER_SD_COUNT), reverse=True)
        # The variances, in hundredths, add up to `size` with those of the omitted components.
        remainder = 100 * size - sum(sd**2 for sd in later)
        low, high = (
            share * (size - len(later) - 1) * later[-1] ** 2 for share in OMITTED_VARIANCE_SHARE_RANGE
        )
        firsts = [sd for sd in range(later[0] + 1, MAX_FIRST_SD_IN_TENTHS) if low < remainder - sd**2 < high]
        require(firsts)
        heights = tuple(exact(sd) / 10 for sd in (rng.choice(firsts), *later))
        target = _draw_target(rng, [100 * sd**2 / size for sd in heights])
        return cls(setting=Setting.draw(rng), shown="sd", heights=heights, target=target, size=size)

    def validate_givens(self) -> None:
        labels = [f"{float(height):{LABEL_FORMAT}}" for height in self.heights]
        actual = ", ".join(labels)
        is_exact = tuple(map(exact, labels)) == self.heights
        self.require_given("heights", is_exact, f"must be decimals of at most 12 digits; got {actual}")
        shares, tolerance = self.heights, exact(0)
        if self.shown == "cumulative":
            shares, tolerance = tuple(b - a for a, b in pairwise((0, *self.heights))), 2 * ROUNDING_TOLERANCE
        is_ordered = shares[0] > 0 and all(0 <= b <= a + tolerance for a, b in pairwise(shares))
        requirement = f"must give each component no more variance than the one before; got {actual}"
        self.require_given("heights", is_ordered, requirement)
        self.require_given(
            "size", (self.size > 0) == (self.shown == "sd"), "must be given exactly when 'shown' is 'sd'"
        )
        if self.shown == "sd":
            self._validate_size()
            return
        limit = 100 if self.shown == "cumulative" else 100 + ROUNDING_TOLERANCE * len(shares)
        requirement = f"must not explain over 100 percent; got {format_number(sum(shares))}"
        self.require_given("heights", self.shown == "variance" or sum(shares) <= limit, requirement)

    def _validate_size(self) -> None:
        plotted_total, omitted_count = sum_of_squares(self.heights), self.size - len(self.heights)
        maximum = plotted_total + omitted_count * self.heights[-1] ** 2
        self.require_given(
            "size",
            omitted_count >= 0 and plotted_total <= self.size <= maximum,
            "must be a total variance that 'heights' and the omitted components can add up to;"
            f" got {self.size}, with a plotted total of {format_number(plotted_total)}",
        )

    def solve(self) -> Asks:
        self.variances = tuple(height**2 if self.shown == "sd" else height for height in self.heights)
        self.cumulative = self.heights if self.shown == "cumulative" else list(accumulate(self.variances))
        self.total_variance = self.cumulative[-1] if self.shown == "variance" else exact(self.size or 100)
        self.shows_all = self.cumulative[-1] >= self.total_variance - (1 if self.shown == "single" else 0)
        self.target_variance = self.total_variance * self.target / 100
        explained = format_number(100 * self.cumulative[-1] / self.total_variance)
        requirement = f"must be at most the {explained} percent in 'heights'; got {self.target}"
        self.require_given("target", self.target_variance <= self.cumulative[-1], requirement)
        self.component_count = component_count = (
            sum(bool(value < self.target_variance) for value in self.cumulative) + 1
        )
        single_share_count = (
            sum(bool(height > self.total_variance - self.target_variance) for height in self.heights) + 1
        )
        mistakes: dict[str, int | None] = {}
        if self.shown == "sd":
            mistakes = {
                name: _count_components(values, total(values) * self.target / 100)
                for name, values in (
                    ("total-of-shown-only", self.variances),
                    ("sd-not-squared", self.heights),
                )
            }
        mistakes |= {
            "single-read-as-cumulative": single_share_count if self.shown in ("single", "variance") else None,
            "off-by-one": component_count - 1,
            "one-more-than-needed": component_count + 1,
            "kept-all": len(self.heights)
            if self.shows_all and component_count + 1 < len(self.heights)
            else None,
        }
        yield choice(
            "components", component_count, range(1, len(self.heights) + 1), ordered=True, mistakes=mistakes
        )

    def scree_figure(self) -> figures.Figure:
        """Return the plot of `heights`, with each point labeled by its value."""
        x = range(1, len(self.heights) + 1)
        labels = [f"{float(height):{LABEL_FORMAT}}" for height in self.heights]
        layers = [figures.line(x, self.heights, style=4), figures.points(x, self.heights, texts=labels)]
        ticks = [(float(number), str(number)) for number in x]
        return figures.Figure(
            [figures.Panel(layers, "Principal component", AXIS_LABELS[self.shown], x_ticks=ticks)]
        )
