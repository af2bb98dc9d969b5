"""The decrease in RSS at a split, or a child's RSS, from summaries that may not determine it."""

from typing import Literal, Self

from srmgen.kinds import Asks, Kind, Random, Vector, given, number_if_determined
from srmgen.scenarios.scenario import TREE_SCENARIOS
from srmgen.stats.exact import exact, has_decimals, total
from srmgen.stats.trees import compute_between_sum_of_squares, compute_pooled_mean

type Summary = Literal["size", "left_size", "right_size", "mean", "left_mean", "right_mean", "gap"]
type Summaries = tuple[Summary, ...]
SIZE_SUMMARIES = frozenset({"size", "left_size", "right_size"})
MEAN_SUMMARIES = frozenset({"mean", "left_mean", "right_mean", "gap"})
DETERMINED_BY_LEVEL: frozendict[int, tuple[Summaries, ...]] = frozendict(
    {
        1: (
            ("size", "left_size", "gap"),
            ("size", "left_size", "right_size", "gap"),
            ("size", "left_size", "mean", "gap"),
        ),
        2: (
            ("size", "left_size", "mean", "left_mean"),
            ("size", "right_size", "mean", "right_mean"),
            ("size", "right_size", "gap"),
        ),
        3: (
            ("size", "mean", "left_mean", "right_mean"),
            ("left_size", "mean", "left_mean", "right_mean"),
            ("size", "mean", "left_mean", "gap"),
            ("size", "left_size", "gap"),
            ("size", "right_size", "gap"),
        ),
    }
)
UNDETERMINED_BY_LEVEL: frozendict[int, tuple[Summaries, ...]] = frozendict(
    {
        1: (
            ("size", "left_size", "left_mean"),
            ("size", "left_size", "right_size", "mean"),
            ("size", "mean", "gap"),
        ),
        2: (("size", "left_mean", "right_mean"), ("size", "left_size", "right_size", "left_mean")),
        3: (
            ("mean", "left_mean", "gap"),
            ("size", "mean", "gap"),
            ("size", "left_size", "right_size", "mean"),
        ),
    }
)
UNDETERMINED_PROBABILITY = 0.34  # about 0.25 after rejection, since these draws need more mistakes
NODE_SIZES = (40, 60, 80, 100)
LEFT_SHARES = (0.2, 0.3, 0.4, 0.6)
MEAN_RANGE = (25, 50)
GAP_RANGE = (4, 10)
VARIANCE_RANGE = (15, 40)
MIN_CHILD_SIZE = 4  # so that half of a child still has an RSS
MAX_MEAN_DECIMALS = 4
MIN_OPTION_VALUE_COUNT = 3  # from the key and the named mistakes


class MissingSummaries(Kind):
    """The question prints the RSS of the node and of its left child, and only the summaries in `shown`."""

    portfolio: str = given("Id of a scenario in settings/trees.toml")
    sizes: tuple[int, ...] = given(
        "Even number of cases in the left and the right child",
        minimum=MIN_CHILD_SIZE,
        maximum=10**4,
        length=2,
    )
    means: Vector = given("Mean response of each child", length=2)
    rss: Vector = given("RSS of each child", above=0, length=2)
    shown: Summaries = given("The summaries that are printed", length=(3, 4))
    asks_right_rss: bool = given("Whether to ask for the right child's RSS, not the decrease", default=False)

    @classmethod
    def draw(cls, rng: Random, level: int) -> Self:
        variants = UNDETERMINED_BY_LEVEL if rng.chance(UNDETERMINED_PROBABILITY) else DETERMINED_BY_LEVEL
        size, left_mean = rng.choice(NODE_SIZES), rng.number(*MEAN_RANGE)
        left_size = int(size * exact(rng.choice(LEFT_SHARES)))
        sizes = left_size, size - left_size
        return cls(
            portfolio=TREE_SCENARIOS.draw(rng).id,
            sizes=sizes,
            means=(left_mean, left_mean + rng.signed(*GAP_RANGE)),
            rss=tuple(child_size * rng.number(*VARIANCE_RANGE) for child_size in sizes),
            shown=rng.choice(variants[level]),
            asks_right_rss=level == 3,
        )

    def validate_givens(self) -> None:
        variants = [
            list(names)
            for table in (DETERMINED_BY_LEVEL, UNDETERMINED_BY_LEVEL)
            for row in table.values()
            for names in row
        ]
        self.require_given(
            "shown",
            sorted(self.shown) in map(sorted, variants),
            f"must be one of {variants}; got {list(self.shown)}",
        )
        self.require_given(
            "sizes", not any(size % 2 for size in self.sizes), f"must be even; got {list(self.sizes)}"
        )
        self.require_given("means", self.means[0] != self.means[1], f"must differ; both are {self.means[0]}")
        node_mean = compute_pooled_mean(self.sizes, self.means)
        self.require_given(
            "sizes",
            has_decimals([node_mean], MAX_MEAN_DECIMALS),
            f"must give the node a mean with at most {MAX_MEAN_DECIMALS} decimals; it is {node_mean}",
        )

    def solve(self) -> Asks:
        self.scenario, shown = TREE_SCENARIOS.get(self.portfolio), set(self.shown)
        self.size, self.gap = sum(self.sizes), abs(self.means[1] - self.means[0])
        self.node_mean = compute_pooled_mean(self.sizes, self.means)
        self.decrease = compute_between_sum_of_squares(self.sizes, self.means)
        self.node_rss, left_rss = total(self.rss) + self.decrease, self.rss[0]
        size_count, mean_count = len(shown & SIZE_SUMMARIES), len(shown & MEAN_SUMMARIES)
        self.has_gap = "gap" in shown or {"left_mean", "right_mean"} <= shown
        self.has_sizes = size_count > 1
        # The node's mean, with both children's, gives the ratio of the sizes.
        self.has_ratio = "mean" in shown and mean_count > 2
        self.is_determined = (
            self.has_gap or mean_count > 1 if self.has_sizes else self.has_ratio and size_count > 0
        )
        if self.has_sizes:
            self.other_sizes, self.other_gap = self.sizes, self.gap / 2
        elif self.has_ratio:
            self.other_sizes, self.other_gap = tuple(size // 2 for size in self.sizes), self.gap
        else:
            self.other_sizes, self.other_gap = (2, self.size - 2), self.gap
        self.other_decrease = compute_between_sum_of_squares(self.other_sizes, (0, self.other_gap))
        candidates = {
            "equal-sizes": self.size * self.gap**2 / 4 if self.has_gap and "size" in shown else None,
            "equal-variances": self.node_rss - left_rss * self.size / self.sizes[0]
            if self.has_sizes
            else None,
            "omitted-child": self.node_rss - left_rss,
            "equal-rss": self.node_rss - 2 * left_rss,
            "squared-gap": self.gap**2 if self.has_gap else None,
        }
        key = self.decrease
        if self.asks_right_rss:
            key, remainder = self.rss[1], self.node_rss - left_rss
            candidates = {
                name: None if decrease is None else remainder - decrease
                for name, decrease in candidates.items()
            } | {
                "ignored-decrease": remainder,
                "gave-decrease": self.decrease if self.is_determined else None,
            }
        mistakes = {name: value for name, value in candidates.items() if value is not None and value > 0}
        values = {f"{float(value):.3g}" for value in (*mistakes.values(), *[key] * self.is_determined)}
        self.require_given(
            "rss",
            len(values) >= MIN_OPTION_VALUE_COUNT,
            f"must lead to {MIN_OPTION_VALUE_COUNT} distinct positive options; got {sorted(values)}",
        )
        yield number_if_determined(
            "right_rss" if self.asks_right_rss else "decrease",
            key if self.is_determined else None,
            low=0,
            mistakes=mistakes,
        )
