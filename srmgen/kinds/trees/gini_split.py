"""The size-weighted impurity of candidate splits, and which one each criterion chooses."""

from typing import Literal, Self

from srmgen.kinds import Asks, Kind, Random, best, best_of, choice, given, number, require
from srmgen.kinds.core.rounding_error import compute_rounding_error
from srmgen.kinds.core.validation.matrices import require_row_length
from srmgen.scenarios.scenario import MAX_CLASS_COUNT, TREE_SCENARIOS
from srmgen.scenarios.trees import MAX_NODE_EVENT_SHARE
from srmgen.stats.exact import ln, mean
from srmgen.stats.trees import (
    IMPURITY_FUNCTIONS,
    NodeClassCounts,
    compute_error_rate,
    compute_weighted_impurity,
)

CHILD_SIZE_STEP = 10
MAX_OFFSET_FROM_PUREST = 4  # in events, so that a child is nearly pure
MIN_GINI_DIFFERENCE = 0.008
NODE_SIZES = (50, 60, 80, 100)
EVENT_SHARE_RANGE = (0.36, 0.5)
ENTROPY_PROBABILITY = 0.3
CANDIDATE_COUNT_BY_LEVEL = frozendict({1: 3, 2: 3, 3: 12})
ENTROPY_SPLIT_COUNT = 2
GINI_SPLIT_COUNT = 3
MIN_WINNING_MARGIN = 0.004
MIN_IMPURITY_DECREASE = 0.02


def _count_errors(children: NodeClassCounts) -> int:
    return sum(map(min, children))


def _draw_candidates(rng: Random, size: int, events: int, attempt_count: int) -> list[NodeClassCounts]:
    """Draw up to `attempt_count` distinct splits of a node of `size` cases, of which `events` are events."""
    candidates: list[NodeClassCounts] = []
    for _ in range(attempt_count):
        left = rng.choice([n for n in range(CHILD_SIZE_STEP, size, CHILD_SIZE_STEP) if 2 * n != size])
        low = max(1, events - int(MAX_NODE_EVENT_SHARE * (size - left)))
        high = min(int(MAX_NODE_EVENT_SHARE * left), events - 1)
        left_events = rng.choice(
            (rng.integer(low, low + MAX_OFFSET_FROM_PUREST), rng.integer(high - MAX_OFFSET_FROM_PUREST, high))
        )
        children = (
            (left - left_events, left_events),
            (size - left - events + left_events, events - left_events),
        )
        if children not in candidates:
            candidates.append(children)
    return candidates


def _select_disagreeing_splits(rng: Random, candidates: list[NodeClassCounts]) -> list[NodeClassCounts]:
    """Select three `candidates` among which the Gini index and the error rate choose differently."""
    score = {children: float(compute_weighted_impurity(children, "gini")) for children in candidates}
    pairs = [(a, b) for a in candidates for b in candidates if score[a] + MIN_GINI_DIFFERENCE < score[b]]
    pairs = [(a, b) for a, b in pairs if _count_errors(a) > _count_errors(b)]
    require(pairs)
    a, b = rng.choice(pairs)
    others = [c for c in candidates if score[c] > score[b] and _count_errors(c) > _count_errors(b)]
    require(others)
    return rng.shuffled((a, b, rng.choice(others)))


class GiniSplit(Kind):
    """Compare candidate splits by the size-weighted Gini index or entropy of their children."""

    portfolio: str = given("Id of a scenario in settings/trees.toml")
    rivals: tuple[NodeClassCounts, ...] = given(
        "Class counts of the left and right child of each split", minimum=0, maximum=10**6, length=(1, 9)
    )
    measure: Literal["gini", "entropy"] = given("Impurity measure", default="gini")
    compare: bool = given("Whether to ask also which split the error rate chooses", default=False)
    ask_error: bool = given("Whether to ask also for the error rate of the best split", default=False)
    ask_gap: bool = given(
        "With 'compare', whether to ask how much more impurity the error rate's choice leaves", default=False
    )

    @classmethod
    def draw(cls, rng: Random, level: int) -> Self:
        size = rng.choice(NODE_SIZES)
        events = int(rng.number(*(share * size for share in EVENT_SHARE_RANGE)))
        measure: Literal["gini", "entropy"] = (
            "entropy" if level == 2 and rng.chance(ENTROPY_PROBABILITY) else "gini"
        )
        candidates = _draw_candidates(rng, size, events, CANDIDATE_COUNT_BY_LEVEL[level])
        split_count = 1 if level == 1 else ENTROPY_SPLIT_COUNT if measure == "entropy" else GINI_SPLIT_COUNT
        require(len(candidates) >= split_count)
        rivals = _select_disagreeing_splits(rng, candidates) if level == 3 else candidates[:split_count]
        return cls(
            portfolio=TREE_SCENARIOS.draw(rng).id,
            rivals=tuple(rivals),
            measure=measure,
            compare=level == 3,
            ask_error=level == 3,
            ask_gap=level == 3,
        )

    def validate_givens(self) -> None:
        require_row_length(self, "rivals", 2)
        children = [child for pair in self.rivals for child in pair]
        lengths = sorted({len(child) for child in children})
        self.require_given(
            "rivals",
            len(lengths) == 1 and 2 <= lengths[0] <= MAX_CLASS_COUNT,
            f"must count the same 2 to {MAX_CLASS_COUNT} classes in each child; got lengths {lengths}",
        )
        self.require_given(
            "rivals", all(map(any, children)), "must have a case in each child; got only zeros"
        )
        self.require_given(
            "compare", not self.compare or len(self.rivals) > 1, "needs 2 or more 'rivals'; got 1"
        )
        self.require_given("ask_gap", self.compare or not self.ask_gap, "needs 'compare', which is false")

    def solve(self) -> Asks:
        self.scenario = TREE_SCENARIOS.get(self.portfolio)
        parents = {tuple(map(sum, zip(*children, strict=True))) for children in self.rivals}
        self.require_given(
            "rivals", len(parents) == 1, f"must all divide one node; got totals {sorted(parents)}"
        )
        self.parent_counts, impurity = parents.pop(), IMPURITY_FUNCTIONS[self.measure]
        self.class_names = self.scenario.get_ordinal_class_names(len(self.parent_counts))
        self.child_impurities = [tuple(map(impurity, children)) for children in self.rivals]
        self.scores = [compute_weighted_impurity(children, self.measure) for children in self.rivals]
        float_scores = list(map(float, self.scores))
        splits = dict(enumerate(float_scores, 1))
        self.best_index = best_index = best_of(splits, margin=0 if self.pinned else MIN_WINNING_MARGIN) - 1
        score, self.worst_index = self.scores[best_index], float_scores.index(max(float_scores))
        self.prefer(float(impurity(self.parent_counts)) > float_scores[best_index] + MIN_IMPURITY_DECREASE)
        if len(float_scores) > 1:
            unweighted = [float(sum(pair)) for pair in self.child_impurities]
            mistakes = {
                "unweighted-children": unweighted.index(min(unweighted)) + 1,
                "chose-largest": self.worst_index + 1,
            }
            yield best("best", splits, ordered=True, mistakes=mistakes)
        impurity_mistakes = {
            "unweighted-children": sum(self.child_impurities[best_index]) / 2,
            "dropped-factor-two": score / 2
            if self.measure == "gini" and len(self.parent_counts) == 2
            else None,
            "wrong-log-base": score / ln(2) if self.measure == "entropy" else None,
            "summed-children": sum(self.child_impurities[best_index]),
            "reported-the-drop": impurity(self.parent_counts) - score,
            "chose-largest": self.scores[self.worst_index],
        }
        yield number(
            "impurity",
            score,
            low=0,
            rounded=True,
            intermediate=self.ask_error,
            rivals=[impurity_mistakes["wrong-log-base"]],
            mistakes=impurity_mistakes,
        )
        self.error_rates = [compute_weighted_impurity(children, "error") for children in self.rivals]
        if self.ask_error:
            yield from self._ask_error_rate()
        if self.compare:
            self.lowest_error_index = self.error_rates.index(min(self.error_rates))
            error_mistakes = {"criteria-always-agree": best_index + 1}
            self.is_error_tied = self.error_rates.count(min(self.error_rates)) > 1
            self.prefer(not self.is_error_tied)
            key = "tie" if self.is_error_tied else self.lowest_error_index + 1
            yield choice(
                "by_error",
                key,
                [*splits, *["tie"] * self.is_error_tied],
                ordered=True,
                mistakes=error_mistakes,
            )
        if self.ask_gap:
            yield from self._ask_gap()

    def _ask_gap(self) -> Asks:
        self.require_given(
            "ask_gap", not self.is_error_tied, "needs one split with the lowest error rate; several tie"
        )
        best_index, other_index = self.best_index, self.lowest_error_index
        scores = self.scores[other_index], self.scores[best_index]
        self.gap = gap = scores[0] - scores[1]
        mistakes = {
            "error-rates-compared": self.error_rates[best_index] - self.error_rates[other_index],
            "dropped-factor-two": gap / 2
            if self.measure == "gini" and len(self.parent_counts) == 2
            else None,
            "compared-with-worst": self.scores[self.worst_index] - scores[1],
            "unweighted-children": mean(self.child_impurities[other_index])
            - mean(self.child_impurities[best_index]),
        }
        yield number("gap", gap, low=0, within=2 * compute_rounding_error(*scores), mistakes=mistakes)

    def _ask_error_rate(self) -> Asks:
        error_rate = self.error_rates[self.best_index]
        mistakes = {
            "lowest-error-rate": min(self.error_rates),
            "unweighted-error-rates": mean(list(map(compute_error_rate, self.rivals[self.best_index]))),
            "impurity-for-error": self.scores[self.best_index],
            "parent-error-rate": compute_error_rate(self.parent_counts),
        }
        yield number("error", error_rate, unit="probability", intermediate=self.ask_gap, mistakes=mistakes)
