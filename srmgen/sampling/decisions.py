"""Random streams whose discrete decisions can be overridden, so that two draws can share a structure.

An override selects another outcome that the same call could have returned, so the draw stays a valid one.
"""

from collections.abc import Iterable, Mapping, Sequence

from srmgen.sampling.random import Random


class OverridingRandom(Random):
    """A view of the stream `source` that replaces some outcomes.

    `overrides` maps the 0-based index of a decision to the index of its outcome.
    """

    def __init__(self, source: Random, overrides: Mapping[int, int]) -> None:
        self.source, self._next_word = source, source._next_word
        self.overrides = dict(overrides)
        self.decision_count = 0

    def select_index(self, outcomes: Sequence[object], drawn_index: int) -> int:
        """Return the index in `outcomes` of the current decision, for which the stream gave `drawn_index`."""
        return self.overrides.get(self.decision_count, drawn_index) % len(outcomes)

    def integer(self, low: int, high: int) -> int:
        drawn_index = self.source.integer(low, high) - int(low)
        return int(low) + self._decide(range(int(low), int(high) + 1), drawn_index)

    def chance(self, probability: float = 0.5) -> bool:
        outcome = self.source.chance(probability)
        return bool(self._decide((False, True), int(bool(outcome)))) if 0 < probability < 1 else outcome

    def choice[Item](self, items: Sequence[Item]) -> Item:
        return items[self._decide(items, self.source.integer(0, len(items) - 1))]

    def weighted[Item](self, items: Sequence[Item], weights: Sequence[float]) -> Item:
        drawn_index = self.source.weighted(range(len(items)), weights)
        indexes = [index for index, weight in enumerate(weights) if weight > 0 or index == drawn_index]
        outcomes = [items[index] for index in indexes]
        return outcomes[self._decide(outcomes, indexes.index(drawn_index))]

    def sample[Item](self, items: Iterable[Item], count: int) -> list[Item]:
        pool = list(items)
        return [pool.pop(self._decide(pool, self.source.integer(0, len(pool) - 1))) for _ in range(count)]

    def _decide(self, outcomes: Sequence[object], drawn_index: int) -> int:
        index = self.select_index(outcomes, drawn_index)
        if index != drawn_index:
            self.overrides[self.decision_count] = index
        self.decision_count += 1
        return index
