"""Checks of the pinned givens that describe a factor."""

from collections.abc import Sequence

from srmgen.kinds import Kind
from srmgen.kinds.core.validation.lists import require_labels


def validate_factor(kind: Kind, factor: str, levels: Sequence[str], **indexes: int | None) -> None:
    """Require printable `factor` and `levels`, and each of `indexes` to be None or an index into them."""
    require_labels(kind, "factor", [factor])
    require_labels(kind, "levels", levels)
    for name, index in indexes.items():
        requirement = f"must be an index into 'levels', from 0 to {len(levels) - 1}; got {index}"
        kind.require_given(name, index is None or index < len(levels), requirement)
