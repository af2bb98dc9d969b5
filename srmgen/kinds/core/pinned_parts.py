"""Building parts from pinned data, which may have any size or sign."""

from collections.abc import Iterable, Mapping, Sequence

from srmgen.kinds.core.kind import Kind
from srmgen.kinds.core.part_specs import PartSpec, choices
from srmgen.stats.exact import Number

MAX_OPTION_COUNT = 25  # one letter each, and one letter for the option "none"
MAX_ROMAN_ITEM_COUNT = 8  # the items that a five-option question can number


def build_select_all(
    kind: Kind, part_id: str, keys: Sequence[int], options: Iterable[int], mistakes: Mapping[str, object]
) -> PartSpec:
    """Return a `choices` part. If `kind` is pinned and `keys` is empty, the key is an added option "none"."""
    items = list(options)
    if kind.pinned and not keys:
        return choices(part_id, ["none"], [*items, "none"], mistakes=mistakes, free_only=True)
    return choices(part_id, keys, items, mistakes=mistakes, free_only=len(items) > MAX_ROMAN_ITEM_COUNT)


def find_lower_bound(values: Iterable[Number]) -> int | None:
    """Return the `low` of a part that averages `values`: 0, or None if any value is negative."""
    return 0 if min(values) >= 0 else None
