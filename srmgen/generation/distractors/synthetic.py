"""Synthetic distractors, which come from no named mistake but resemble those that do.

All values are integers in units of the last printed decimal place.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import inf

from srmgen.generation.distractors.guessing_rules import Row
from srmgen.sampling.random import Random

MAX_ATTEMPTS = 8
STEP_MULTIPLIERS = (1, 1, 1, -1, 0.5, -0.5, 2, 1.5)


@dataclass
class DistractorBounds:
    """The allowed values of one entry of a distractor."""

    low: float = -inf
    high: float = inf
    min_distance: float = 1  # the least distance at which it differs from the key's entry


def draw_scalar_distractor(
    rows: Sequence[Row], side: int, bounds: DistractorBounds, rng: Random, *, near_key: bool
) -> Row | None:
    """Return a value within `bounds`, spaced like `rows`, or None if every attempt fails.

    It is below the key, `rows[0]`, if `side` is -1 and above it if `side` is 1.
    `near_key` keeps it at the key's magnitude, which the mistakes may not share.
    """
    values = [row[0] for row in rows]
    key = values[0]
    ordered = sorted(values)
    differences = [ordered[i + 1] - ordered[i] for i in range(len(ordered) - 1)]
    anchors = [value for value in values if (value - key) * side >= 0]
    if near_key and key:
        differences, anchors = [max(1, abs(key) // 4)], [key]
    limit = bounds.high if side > 0 else bounds.low
    for attempt in range(MAX_ATTEMPTS):
        anchor = rng.choice(anchors)
        direction = side if anchor == key or rng.chance(0.6) else -side
        target = anchor + direction * rng.choice(differences) * rng.uniform(0.4, 1.6 + attempt / 2)
        if not bounds.low <= target <= bounds.high and abs(limit) != inf:
            target = key + (limit - key) * rng.uniform(0.1, 0.9)
        value = _round_to_step(target, max(1, _draw_granularity(values, rng) // 10 ** (attempt // 3)))
        if (
            bounds.low <= value <= bounds.high
            and (value - key) * side >= bounds.min_distance
            and min(abs(value - other) for other in values) >= bounds.min_distance
        ):
            return (value,)
    return None


def draw_vector_distractor(
    rows: Sequence[Row], entry_bounds: Sequence[DistractorBounds], rng: Random, *, match_key_granularity: bool
) -> Row | None:
    """Return one of `rows` plus the difference of two, within `entry_bounds`; None if every attempt fails.

    The sum preserves what all options share, such as symmetry, a zero or an interval's center.
    `match_key_granularity` makes it as round as the key, `rows[0]`, which the mistakes may not be.
    """
    key = rows[0]
    for attempt in range(MAX_ATTEMPTS):
        if not match_key_granularity and attempt < MAX_ATTEMPTS / 2 and rng.chance(0.7):
            # Options that are each one mistake from the key reveal it, unless they also surround another.
            (anchor, end), start = rng.sample(rows[1:], 2), key
            offsets = [b - a for a, b in zip(start, end, strict=True)]
        else:
            start, end = rng.sample(rows, 2)
            anchor = rng.choice([row for row in rows if not match_key_granularity or _is_as_round(row, key)])
            multiplier = (
                rng.choice(STEP_MULTIPLIERS) if attempt < MAX_ATTEMPTS / 2 else rng.uniform(-1.5, 1.5)
            )
            offsets = _round_offsets(anchor, [multiplier * (b - a) for a, b in zip(start, end, strict=True)])
        row = tuple(entry + offset for entry, offset in zip(anchor, offsets, strict=True))
        if row not in rows and _is_valid_distractor(row, key, entry_bounds):
            return row
    return None


def _is_valid_distractor(row: Row, key: Row, entry_bounds: Sequence[DistractorBounds]) -> bool:
    """Return whether `row` is within `entry_bounds` and some entry is distinguishable from `key`."""
    entries = list(zip(row, key, entry_bounds, strict=True))
    return all(bounds.low <= entry <= bounds.high for entry, _, bounds in entries) and any(
        abs(entry - key_entry) >= bounds.min_distance for entry, key_entry, bounds in entries
    )


def _compute_granularity(value: int) -> int:
    """The coarsest of 1, 5, 10, 50, 100, ... that the value is a multiple of."""
    text = str(value)
    digits = text.rstrip("0")
    return 10 ** (len(text) - len(digits)) * (5 if digits.endswith("5") else 1)


def _is_as_round(row: Row, key: Row) -> bool:
    return all(
        not entry or _compute_granularity(entry) >= _compute_granularity(key_entry)
        for entry, key_entry in zip(row, key, strict=True)
    )


def _round_offsets(anchor: Row, offsets: list[float]) -> list[int]:
    """Round `offsets` to the granularity of `anchor`. Equal offsets stay equal, as an interval's must."""
    granularities: dict[float, int] = {}
    for entry, offset in zip(anchor, offsets, strict=True):
        granularities[abs(offset)] = min(
            _compute_granularity(entry), granularities.get(abs(offset), _compute_granularity(entry))
        )
    largest = max(granularities)
    while granularities[largest] > max(1, 2 * largest):
        granularities[largest] = max(1, granularities[largest] // 10)
    return [_round_to_step(offset, granularities[abs(offset)]) for offset in offsets]


def _increase_granularity(granularity: int) -> int:
    return granularity * (2 if str(granularity)[0] == "5" else 10)


def _draw_granularity(values: Sequence[int], rng: Random) -> int:
    """Return the granularity of the key, `values[0]`, a coarser one, or that of another value."""
    key = values[0] or max(values, key=_compute_granularity)
    variate = rng.uniform()
    if variate < 0.2:
        return _compute_granularity(rng.choice(values))
    granularity = _compute_granularity(key)
    return (
        _increase_granularity(granularity)
        if variate < 0.5 and _increase_granularity(granularity) <= abs(key)
        else granularity
    )


def _round_to_step(value: float, granularity: int) -> int:
    return round(value / granularity) * granularity
