"""Rules that select an option without solving the problem.

Options are drawn so that no rule beats a uniform guess, which `srmgen check` verifies.
"""

from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise
from math import lcm

# An option's entries as printed, each times a power of ten that all options share.
type Row = tuple[int, ...]


def compute_text_hit_rates(texts: Sequence[str], key_index: int) -> dict[str, float]:
    """Return the probability that each rule on the lengths of `texts` selects `key_index`."""
    lengths = [len(text) for text in texts]
    return {
        "shortest": _compute_hit_rate(lengths, key_index),
        "longest": _compute_hit_rate([-length for length in lengths], key_index),
    }


def compute_value_hit_rates(rows: Sequence[Row], key_index: int) -> dict[str, float]:
    """Return the probability that each rule on the values in `rows` selects `key_index`."""
    digits = [sum([len(str(abs(entry)).rstrip("0")) for entry in row]) for row in rows]
    columns = list(zip(*rows, strict=True))
    totals = [sum(column) for column in columns]
    distances = [sum([(len(rows) * a - b) ** 2 for a, b in zip(row, totals, strict=True)]) for row in rows]
    hit_rates = {
        "roundest": _compute_hit_rate(digits, key_index),
        "least-round": _compute_hit_rate([-count for count in digits], key_index),
        "central": _compute_hit_rate(distances, key_index),
    }
    if len(columns) > 1:
        agreements = [-sum(map(tuple.count, columns, row, strict=True)) for row in rows]
        hit_rates["consensus"] = _compute_hit_rate(agreements, key_index)
    return hit_rates


def compute_range_hit_rates(edges: Sequence[Fraction], key_index: int) -> dict[str, float]:
    """Return the probability that the rule `roundest` selects the range `key_index` of `edges`.

    The rule selects the bounded range whose interior holds the roundest number.
    """
    if not 0 < key_index < len(edges):
        return {"roundest": 0.0}
    scale = 100 * 10 ** len(str(lcm(*(edge.denominator for edge in edges))))
    bounds = [int(edge * scale) for edge in edges]
    powers = range(len(str(max(map(abs, bounds)))), -1, -1)
    units = [digit * 10**power for power in powers for digit in (5, 1)]
    ranks = [
        next((rank for rank, unit in enumerate(units) if (low // unit + 1) * unit < high), len(units))
        for low, high in pairwise(bounds)
    ]
    return {"roundest": _compute_hit_rate(ranks, key_index - 1)}


def _compute_hit_rate(scores: list[int], key_index: int) -> float:
    """Return the probability that `key_index` has the lowest of `scores`, with ties broken at random."""
    return 1 / scores.count(scores[key_index]) if scores[key_index] == min(scores) else 0.0
