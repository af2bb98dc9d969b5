"""Variable importance: the RSS that each predictor's splits remove, averaged over the trees."""

from collections.abc import Sequence
from typing import Self

from srmgen.kinds import Asks, Kind, Matrix, Number, Random, choice, given, number, require
from srmgen.kinds.core.pinning import MAX_LIST_LENGTH
from srmgen.scenarios.scenario import TREE_SCENARIOS
from srmgen.stats.exact import total

MAX_SPLIT_COUNT = 7  # three full levels
LEAF_RSS_RANGE = (60, 200, 10)
TREE_COUNT_BY_LEVEL = frozendict({1: 2, 2: 4, 3: 3})
PREDICTOR_COUNT = 5
SPLITS_PER_TREE = 3  # the root and its two children
MIN_USED_PREDICTORS_BY_LEVEL = frozendict({1: 4, 2: 5, 3: 5})
ROOT_DECREASE_RANGE = (160, 400, 10)
CHILD_DECREASE_RANGE = (20, 150, 10)  # below every decrease at a root
MAX_ROOT_RSS_RATIO = 1.25  # between trees, whose bootstrap samples come from the same data
MIN_DISTRACTOR_COUNT = 2  # distinct options that named mistakes lead to


def _draw_node_rss(rng: Random, drops: Matrix) -> Matrix:
    """Draw the RSS of each node of trees with three splits, whose decreases in RSS are `drops`."""
    node_rss = []
    for root, left, right in drops:
        leaves = rng.numbers(4, *LEAF_RSS_RANGE)
        children = total(leaves[:2]) + left, total(leaves[2:]) + right
        node_rss.append((total(children) + root, *children, *leaves))
    root_rss = [row[0] for row in node_rss]
    require(max(root_rss) <= MAX_ROOT_RSS_RATIO * min(root_rss))
    return tuple(node_rss)


class Importance(Kind):
    """Rank predictors by importance, from each split's decrease in RSS or from each node's RSS."""

    portfolio: str = given("Id of a scenario in settings/trees.toml")
    used: tuple[tuple[int, ...], ...] = given(
        "Predictor (from 0) of each split, level by level, a row for each tree",
        minimum=0,
        length=(2, MAX_LIST_LENGTH),
    )
    asked: int = given("Predictor whose importance is asked for, counted from 0", minimum=0)
    drops: Matrix = given("Decrease in RSS at each split of 'used'", default=(), minimum=0)
    node_rss: Matrix = given(
        "In place of 'drops': RSS of each node, level by level, a row for each tree", default=(), minimum=0
    )
    place: int = given("Rank of the predictor that is asked for", default=1, minimum=1)

    @classmethod
    def draw(cls, rng: Random, level: int) -> Self:
        portfolio, tree_count = TREE_SCENARIOS.draw(rng).id, TREE_COUNT_BY_LEVEL[level]
        used = tuple(tuple(rng.sample(range(PREDICTOR_COUNT), SPLITS_PER_TREE)) for _ in range(tree_count))
        splits = [index for tree in used for index in tree]
        require(len(set(splits)) >= MIN_USED_PREDICTORS_BY_LEVEL[level])
        asked = rng.choice([index for index in range(PREDICTOR_COUNT) if splits.count(index) > 1])
        drops = tuple(
            (rng.number(*ROOT_DECREASE_RANGE), *rng.numbers(2, *CHILD_DECREASE_RANGE)) for _ in used
        )
        if level < 3:
            return cls(portfolio=portfolio, used=used, asked=asked, drops=drops, place=rng.integer(1, level))
        return cls(portfolio=portfolio, used=used, asked=asked, node_rss=_draw_node_rss(rng, drops))

    def validate_givens(self) -> None:
        self.require_variant(("drops",), ("node_rss",))
        name = "drops" if self.drops else "node_rss"
        self.require_equal_lengths("used", name)
        for tree, row in zip(self.used, getattr(self, name), strict=True):
            self.require_given(
                "used",
                1 <= len(tree) <= MAX_SPLIT_COUNT,
                f"must have 1 to {MAX_SPLIT_COUNT} splits a tree; got {len(tree)}",
            )
            expected = len(tree) if self.drops else 2 * len(tree) + 1
            self.require_given(
                name,
                len(row) == expected,
                f"must have {expected} entries for the tree {list(tree)}; got {len(row)}",
            )
        last = len(TREE_SCENARIOS.get(self.portfolio).predictors) - 1
        for name, value, maximum in (
            ("used", max(map(max, self.used)), last),
            ("asked", self.asked, last),
            ("place", self.place, last + 1),
        ):
            self.require_given(name, value <= maximum, f"must not exceed {maximum}; got {value}")

    def solve(self) -> Asks:
        self.has_drops = self.is_given_set("drops")
        self.scenario = TREE_SCENARIOS.get(self.portfolio)
        indexes = range(len(self.scenario.predictors))
        self.decreases = self.drops or [
            [r[k] - r[2 * k + 1] - r[2 * k + 2] for k in range(len(r) // 2)] for r in self.node_rss
        ]
        smallest = min(map(min, self.decreases))
        self.require_given("node_rss", smallest >= 0, f"must not rise at a split; one rises by {-smallest}")
        self.decreases_by_predictor = self._group_by_predictor(self.decreases)
        self.totals = totals = list(map(total, self.decreases_by_predictor))
        self.ranking = sorted(indexes, key=lambda index: -totals[index])

        def find_ranked_predictor(scores: Sequence[Number]) -> int | None:
            score = sorted(scores, reverse=True)[self.place - 1]
            return scores.index(score) if scores.count(score) == 1 else None

        self.require_given(
            "place",
            find_ranked_predictor(totals) is not None,
            f"must not be a tied rank; predictors tie at rank {self.place}",
        )
        counts = list(map(len, self.decreases_by_predictor))
        self.root_totals = root_totals = list(
            map(total, self._group_by_predictor([(row[0], *[0] * (len(row) - 1)) for row in self.decreases]))
        )
        mistakes = {
            "counted-splits": find_ranked_predictor(counts),
            "root-only": find_ranked_predictor(root_totals),
            "smallest-is-best": find_ranked_predictor([-value for value in totals]),
        }
        self.prefer(len({*mistakes.values()} - {find_ranked_predictor(totals), None}) >= MIN_DISTRACTOR_COUNT)
        yield choice("rank", find_ranked_predictor(totals), indexes, ordered=True, mistakes=mistakes)
        self.prefer(totals[self.asked] > 0)
        if self.has_drops:
            yield from self._solve_from_drops(counts, root_totals)
        else:
            yield from self._solve_from_node_rss(counts, root_totals)

    def _solve_from_drops(self, counts: list[int], root_totals: list[Number]) -> Asks:
        asked_total, tree_count = self.totals[self.asked], len(self.used)
        mistakes = {
            "summed-trees": asked_total,
            "divided-by-own-splits": asked_total / max(counts[self.asked], 1),
            "root-only": root_totals[self.asked] / tree_count or None,
            "divided-by-all-splits": asked_total / sum(counts),
        }
        yield number("importance", asked_total / tree_count, low=0, standalone=True, mistakes=mistakes)

    def _solve_from_node_rss(self, counts: list[int], root_totals: list[Number]) -> Asks:
        totals = self.totals
        asked_total, top_predictor = totals[self.asked], self.ranking[0]
        self.prefer(top_predictor != self.asked)
        self.node_rss_by_predictor = self._group_by_predictor([row[: len(row) // 2] for row in self.node_rss])
        rss_totals = list(map(total, self.node_rss_by_predictor))
        mistakes = {
            "share-of-total": 100 * asked_total / total(totals),
            "counted-splits": 100 * total([counts[self.asked]]) / max(counts),
            "rss-for-decrease": 100 * rss_totals[self.asked] / max(rss_totals),
            "root-only": 100 * root_totals[self.asked] / max(root_totals)
            if root_totals[self.asked]
            else None,
        }
        yield number(
            "relative", 100 * asked_total / totals[top_predictor], low=0, high=100, mistakes=mistakes
        )

    def _group_by_predictor(self, values: Sequence[Sequence[Number]]) -> list[list[Number]]:
        pairs = [
            pair for tree, row in zip(self.used, values, strict=True) for pair in zip(tree, row, strict=True)
        ]
        return [
            [value for used, value in pairs if used == index]
            for index in range(len(self.scenario.predictors))
        ]
