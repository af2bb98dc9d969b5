"""The givens of a kind as the text that sets and banks store."""

from collections.abc import Mapping

import msgspec
from sympy import Expr

from srmgen.kinds.core.kind import Kind
from srmgen.scenarios.scenario import Scenario
from srmgen.stats.conversions import serialize_value


def serialize_givens(kind: Kind) -> dict[str, object]:
    """Return the givens of `kind` as text, by name, except its scenario, which the question states."""
    values = {name: getattr(kind, name) for name in kind.__dataclass_fields__}
    return {
        name: _serialize_given(value) for name, value in values.items() if not isinstance(value, Scenario)
    }


def _serialize_given(value: object) -> object:
    if isinstance(value, tuple | list):
        return [_serialize_given(entry) for entry in value]
    if isinstance(value, Mapping):
        return {str(name): _serialize_given(entry) for name, entry in value.items()}
    if isinstance(value, msgspec.Struct):
        return _serialize_given(msgspec.structs.asdict(value))
    if value is None:
        return None
    return serialize_value(value) if isinstance(value, Expr) else str(value)
