"""The edges of range options: equal widths, a closed lower edge and two open ends.

The key's range holds no named mistake. So an open end can be the key only if no mistake lies beyond
the key on that side, and with mistakes on both sides the three bounded ranges take a third each.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cache
from itertools import islice, product
from math import ceil, floor, log
from typing import NamedTuple

from srmgen.answers.formatting.numerals import compute_magnitude, compute_power_of_ten, format_fixed
from srmgen.answers.scoring.targets import build_targets
from srmgen.answers.values import parse_stored_value
from srmgen.generation.distractors.guessing_rules import compute_range_hit_rates
from srmgen.model.part import AnswerType, Part
from srmgen.sampling.random import Random
lazy from srmgen.answers.parsing.parser import parse_number

MARGIN_DIVISOR = 5  # the width over this is the minimum distance from a correct answer to an edge
MIN_KEY_DISTANCE = 2  # in tolerances: the minimum distance from a correct answer to an edge
MIN_KEY_INDICES = 3  # with fewer to draw from, one letter would be the key over a third of the time
END_WEIGHT, INNER_WEIGHT = 4, 3  # an end is seldom possible, so it is favored: 4/13 of the draws
# Each round width, with the number of steps into which it is divided to give round edges.
WIDTH_STEPS = (
    (1, 2),
    (Fraction(3, 2), 3),
    (2, 4),
    (Fraction(5, 2), 5),
    (3, 6),
    (4, 4),
    (5, 5),
    (6, 6),
    (8, 8),
)
# Bounds on the distance, in widths, from zero to the nearest edge, where the mistakes allow it.
MIN_EDGE_OFFSET, MAX_EDGE_OFFSET = 0.5, 1.0
MIN_RELATIVE_WIDTH = Fraction(1, 8)  # of the key; the exam offers five values in place of narrower ranges
# The search counts in a unit this many powers of ten below the key, in which every edge is an integer.
UNIT_DIGITS = 4
MAX_COMBINATIONS = 600  # of one candidate for each possible index of the key
RANK_COST = 0.2
MAX_ROUNDEST_HITS = 2  # above this, as for a key of exactly 10, the roundest number reveals the key


class _Candidate(NamedTuple):
    """Valid edges for one index of the key, with what a student could infer from them."""

    edges: list[Fraction]
    rank: int  # 0 for the preferred width
    roundest_hit_rate: float


class _Width(NamedTuple):
    """A round width, as the logarithm of its value and as a count of the search's units."""

    log_value: float
    unit_count: int
    step_count: int


@cache
def _list_widths(unit: Fraction) -> list[_Width]:
    """Return the round widths from 10 times `unit` up to the key's magnitude, in ascending order."""
    return [
        _Width(log(digit * 10**power * unit), int(digit * 10**power), step_count)
        for power in range(1, UNIT_DIGITS + 1)
        for digit, step_count in WIDTH_STEPS
    ]


def parse_value_range(part: Part) -> tuple[Fraction | None, Fraction | None]:
    """Return the least and greatest possible value of `part`; None means unbounded."""
    low, high = (None if end is None else parse_number(end) for end in part.range)
    return low, high


def find_range_index(value: Fraction, edges: Sequence[Fraction]) -> int:
    """Return the index of the range that holds `value`. Each of `edges` starts a range."""
    return bisect_right(edges, value)


def draw_edges(part: Part, range_count: int, rng: Random) -> list[Fraction] | None:
    """Return `range_count - 1` ascending edges, or None if all valid ones are narrow or reveal the key.

    One candidate is chosen for each possible index of the key, so that together they reward no guessing
    rule. The index is drawn last, and so does not depend on which widths the mistakes allow.
    """
    search = _EdgeSearch(part, range_count)
    edge_offset = MIN_EDGE_OFFSET * (MAX_EDGE_OFFSET / MIN_EDGE_OFFSET) ** rng.uniform()
    searches = [search.iterate_candidates(index, edge_offset, rng) for index in range(range_count)]
    candidates = {index: [first] for index, stream in enumerate(searches) if (first := next(stream, None))}
    if len(candidates) < MIN_KEY_INDICES:
        return None
    if (
        max(first.edges[1] - first.edges[0] for (first,) in candidates.values())
        < MIN_RELATIVE_WIDTH * search.scale
    ):
        return None
    for index, index_candidates in candidates.items():
        index_candidates += islice(searches[index], int(MAX_COMBINATIONS ** (1 / len(candidates))) - 1)
    combination = min(product(*candidates.values()), key=_compute_cost)
    if sum(candidate.roundest_hit_rate for candidate in combination) > MAX_ROUNDEST_HITS:
        return None
    end_weight = END_WEIGHT if len(candidates) > MIN_KEY_INDICES else INNER_WEIGHT
    weights = [end_weight if index in (0, range_count - 1) else INNER_WEIGHT for index in candidates]
    return rng.weighted(combination, weights).edges


def _compute_cost(combination: Sequence[_Candidate]) -> float:
    """Lowest when the widths are the preferred ones and the `roundest` rule hits in exactly one candidate."""
    _, ranks, hit_rates = zip(*combination, strict=True)
    return abs(sum(hit_rates) - 1) + RANK_COST * sum(ranks)


class _EdgeSearch:
    """The constraints that one part puts on the edges. Bounds are rounded to integer multiples of `unit`."""

    def __init__(self, part: Part, range_count: int) -> None:
        self.edge_count = range_count - 1
        targets = build_targets(part)
        self.key = targets[0].value.entries[0]
        min_key_distance = MIN_KEY_DISTANCE * max(target.tolerances[0] for target in targets)
        mistake_targets = [
            targets[0].recenter_on(parse_stored_value(AnswerType.NUMBER, mistake.exact))
            for mistake in part.mistakes
        ]
        # The interval of each mistake's value as a student may have rounded it.
        self.mistake_intervals = [
            (value - tolerance, value + tolerance)
            for target in mistake_targets
            for value, tolerance in zip(target.value.entries, target.tolerances, strict=True)
        ]
        mistake_values = [target.value.entries[0] for target in mistake_targets]
        min_value, max_value = parse_value_range(part)
        # A range on the far side of zero from the key and every mistake would be implausible.
        if self.key > 0 and min(mistake_values, default=self.key) >= 0:
            min_value = max(min_value or Fraction(0), Fraction(0))
        if self.key < 0 and max(mistake_values, default=self.key) <= 0:
            max_value = min(max_value or Fraction(0), Fraction(0))
        self.scale = abs(self.key) or min(map(abs, mistake_values), default=Fraction(1)) * 4 or Fraction(1)
        self.unit = unit = compute_power_of_ten(compute_magnitude(self.scale) - UNIT_DIGITS)
        self.widths = _list_widths(unit)
        self.low = None if min_value is None else floor(min_value / unit)
        self.high = None if max_value is None else ceil(max_value / unit)
        self.mistake_bounds = [(ceil(low / unit), floor(high / unit)) for low, high in self.mistake_intervals]
        self.correct_values = [target.value.entries[0] / unit for target in targets]
        least, greatest, clearance = (
            min(self.correct_values),
            max(self.correct_values),
            min_key_distance / unit,
        )
        self.key_floor, self.key_ceiling = floor(least), ceil(greatest)
        self.clearance_floor, self.clearance_ceiling = floor(least - clearance), ceil(greatest + clearance)

    def iterate_candidates(self, key_index: int, edge_offset: float, rng: Random) -> Iterator[_Candidate]:
        for rank, edges in enumerate(self._iterate_edges(key_index, edge_offset, rng)):
            yield _Candidate(edges, rank, compute_range_hit_rates(edges, key_index)["roundest"])

    def _iterate_edges(self, key_index: int, edge_offset: float, rng: Random) -> Iterator[list[Fraction]]:
        """Yield valid edges that put the key in range `key_index`, the nearest to `edge_offset` first.

        `edge_offset` is independent of `key_index`. If the width were a fixed share of the key instead,
        the ratio of an edge to the width would reveal the index.
        """
        if (key_index == 0 and any(low < self.key for low, _ in self.mistake_intervals)) or (
            key_index == self.edge_count and any(high > self.key for _, high in self.mistake_intervals)
        ):
            return
        index_from_zero = key_index if self.key >= 0 else self.edge_count - key_index
        log_target = log(self.scale) - log(edge_offset + index_from_zero - 0.5)
        for _, width, step_count in sorted(self.widths, key=lambda item: abs(item.log_value - log_target)):
            step, margin = width // step_count, width // MARGIN_DIVISOR
            first_step = -((width - max(self.key_ceiling + margin, self.clearance_ceiling)) // step)
            last_step = min(self.key_floor - margin, self.clearance_floor) // step
            step_indices = rng.shuffled(range(first_step, last_step + 1))
            # Edges that are multiples of the width come first.
            for step_index in sorted(step_indices, key=lambda index: index % step_count != 0):
                start = step_index * step
                edges = [start + (index + 1 - key_index) * width for index in range(self.edge_count)]
                if self._is_valid(edges, key_index):
                    yield [self.unit * edge for edge in edges]

    def _is_valid(self, edges: list[int], key_index: int) -> bool:
        if (self.low is not None and edges[0] <= self.low) or (
            self.high is not None and edges[-1] >= self.high
        ):
            return False
        for low, high in self.mistake_bounds:
            index = bisect_right(edges, high)
            if index == key_index or index != bisect_left(edges, low):
                return False
        # A student may round to the last digit that the edges show: 146 is 150 among 110, 130, 150 and 170.
        last_digit = 10 ** (len(str(edges[1] - edges[0])) - 1)
        while any(edge % last_digit for edge in edges):
            last_digit //= 10
        return all(
            bisect_right(edges, int(format_fixed(value / last_digit, 0)) * last_digit) == key_index
            for value in self.correct_values
        )
