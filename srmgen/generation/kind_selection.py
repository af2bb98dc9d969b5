"""Selecting the kinds that a bank's entries draw: by weight, without overlap, and near the bank's mix."""

import json
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate
from math import log
from random import Random

from srmgen.catalog.banks import Bank, Entry, is_mixed_entry, list_entry_kinds
from srmgen.catalog.registry import KindRegistry, Level
from srmgen.errors import SrmgenError
from srmgen.model.problems import CUSTOM_KIND_ID
from srmgen.sampling.random import STREAM_SEED_BITS, derive_stream_seed

MIX_LEVELS: tuple[Level, ...] = (2, 3)
MIX_PROPOSALS_PER_PICK = 10  # More would match the mix more closely, and favor a few kinds.
MIX_TOLERANCE = 0.5  # in questions


@dataclass
class Pick:
    """The `kind` of one problem of the entry `entry_number`, and its `level` if the mix selected one."""

    entry_number: int  # 1-based
    kind: str
    level: Level | None = None


def compute_entry_priority(entry: Entry) -> tuple[int, bool, str]:
    """Return the sort key of `entry` among those with the same request, which ignores their order."""
    return -entry.count, entry.points is None, str(entry.points)


def describe_request(entry: Entry) -> str:
    """Return text that identifies what `entry` requests, whatever its position, `count` and `points`."""
    names = sorted(filter(None, {entry.kind, *entry.pool}))
    fields = [names, sorted(entry.forms), entry.level, entry.style, entry.given, entry.question, entry.code]
    return json.dumps(fields, sort_keys=True, default=str)


def pick_kinds(bank: Bank, source: str, seed: str, registry: KindRegistry, level: int | None) -> list[Pick]:
    """Return a pick for each problem of the `bank` named `source`, in entry order.

    `seed` selects among the kinds of `registry`. A requested `level` leaves the mix only the kinds to select.
    """
    selector = _KindSelector(bank, source, seed, registry)
    picks = selector.pick_by_weight()
    if bank.mix:
        selector.approach_mix(picks, level or bank.level)
    return sorted(picks, key=lambda pick: pick.entry_number)


class _KindSelector:
    def __init__(self, bank: Bank, source: str, seed: str, registry: KindRegistry) -> None:
        self._bank, self._source, self._seed, self._registry = bank, source, seed, registry
        self._pools = {
            number: list(dict.fromkeys(list_entry_kinds(bank, entry, registry)))
            for number, entry in enumerate(bank.entry, 1)
        }

    def pick_by_weight(self) -> list[Pick]:
        bank, picks = self._bank, []
        named_counts = Counter(entry.kind for entry in bank.entry if entry.kind)
        use_counts_by_request: dict[str, Counter[str]] = {}
        used_ideas = self._list_ideas(entry.kind for entry in bank.entry if entry.kind and "." in entry.kind)
        # The order matters only among entries that share use counts. Small pools select first, so that a
        # large pool does not exhaust their kinds. Only identical entries are ordered by their numbers.
        for number, entry in sorted(
            enumerate(bank.entry, 1),
            key=lambda pair: (
                len(self._pools[pair[0]]),
                describe_request(pair[1]),
                compute_entry_priority(pair[1]),
            ),
        ):
            if entry.question:
                picks.append(Pick(number, CUSTOM_KIND_ID))
                continue
            request = describe_request(entry)
            kinds = sorted(self._pools[number], key=lambda kind: self._compute_rank(request, kind))
            if not kinds:
                raise SrmgenError(f"{self._source}, entry {number}: no kind there has that form and exam.")
            use_counts = use_counts_by_request.setdefault("" if bank.distinct_kinds else request, Counter())
            for _ in range(entry.count):
                # A kind repeats only after every other kind in the pool has been used.
                counts = [use_counts.get(kind, 0) + named_counts.get(kind, 0) for kind in kinds]
                min_count = min(counts)
                candidates = [kind for kind, count in zip(kinds, counts, strict=True) if count == min_count]
                kind = next(
                    (kind for kind in candidates if used_ideas.isdisjoint(self._list_ideas([kind]))),
                    candidates[0],
                )
                use_counts[kind] += kind != entry.kind
                used_ideas |= self._list_ideas([kind])
                picks.append(Pick(number, kind))
        return picks

    def _compute_rank(self, request: str, kind: str) -> float:
        """Return an exponential variate whose rate is the weight, so that the least is a weighted draw."""
        uniform = derive_stream_seed(self._seed, "pick", request, kind) / 2**STREAM_SEED_BITS
        return -log(1 - uniform) / self._bank.get_weight(kind)

    def _list_ideas(self, kinds: Iterable[str]) -> set[str]:
        """Return the ideas that `kinds` give away, if the bank keeps its questions distinct."""
        if not self._bank.distinct_kinds:
            return set()
        return {idea for kind in kinds for idea in self._registry.get_kind_info(kind).ideas}

    def approach_mix(self, picks: Sequence[Pick], level: int | None) -> None:
        """Change the kinds and levels of `picks` wherever a random proposal is nearer to the bank's mix."""
        is_mixed = [is_mixed_entry(self._bank, entry, self._registry) for entry in self._bank.entry]
        adjustable_picks = [pick for pick in picks if is_mixed[pick.entry_number - 1]]
        rng = Random(derive_stream_seed(self._seed, "mix"))  # Only `random` is stable across Python versions.

        def draw_level() -> Level | None:
            return None if level else MIX_LEVELS[int(rng.random() * len(MIX_LEVELS))]

        targets = [percent / 100 * len(adjustable_picks) for percent in self._bank.mix.values()]
        cumulative_weights = {
            number: list(accumulate(map(self._bank.get_weight, kinds)))
            for number, kinds in self._pools.items()
        }

        def draw_kind(entry_number: int) -> str:
            weights = cumulative_weights[entry_number]
            return self._pools[entry_number][bisect_left(weights, rng.random() * weights[-1])]

        def list_features(pick: Pick) -> list[bool]:
            features = self._registry.get_kind_info(pick.kind).features
            return [(level or pick.level) in features.get(name, ()) for name in self._bank.mix]

        def measure_error(counts: Sequence[int]) -> float:
            pairs = zip(counts, targets, strict=True)
            return sum(max(abs(count - target), MIX_TOLERANCE) ** 2 for count, target in pairs)

        for pick in adjustable_picks:
            pick.level = draw_level()
        counts = [sum(column) for column in zip(*map(list_features, adjustable_picks), strict=True)]
        for _ in range(MIX_PROPOSALS_PER_PICK * len(adjustable_picks)):
            pick = adjustable_picks[int(rng.random() * len(adjustable_picks))]
            proposal = Pick(pick.entry_number, draw_kind(pick.entry_number), draw_level())
            changes = zip(counts, list_features(proposal), list_features(pick), strict=True)
            new_counts = [count + added - removed for count, added, removed in changes]
            is_nearer = measure_error(new_counts) < measure_error(counts)
            if is_nearer and self._is_distinct(proposal.kind, pick, picks):
                pick.kind, pick.level, counts = proposal.kind, proposal.level, new_counts

    def _is_distinct(self, kind: str, replaced: Pick, picks: Sequence[Pick]) -> bool:
        other_kinds = {pick.kind for pick in picks if pick is not replaced} - {CUSTOM_KIND_ID}
        return kind not in other_kinds and self._list_ideas([kind]).isdisjoint(self._list_ideas(other_kinds))
