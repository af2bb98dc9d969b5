"""Selection of the nearest neighbors, for kinds that have a given 'k'."""

from collections.abc import Sequence

from srmgen.kinds import Kind, Number
from srmgen.stats.prediction import find_nearest_indices


def require_neighbors(kind: Kind, distances: Sequence[Number], k: int) -> list[int]:
    """Return the indexes of the `k` smallest `distances`, or reject 'k' if they are undetermined."""
    row_count = len(distances)
    kind.require_given("k", k <= row_count, f"must be at most the number of 'points', {row_count}; got {k}")
    indexes = find_nearest_indices(distances, k) or []
    kind.require_given(
        "k", indexes, f"must not separate 'points' at equal distances; neighbors {k} and {k + 1} tie"
    )
    return indexes
