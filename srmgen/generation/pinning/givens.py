"""The givens of a drawn kind as the values that a bank would state."""

from collections.abc import Mapping
from dataclasses import fields
from decimal import Decimal

import msgspec
from sympy import Expr, Rational

from srmgen.kinds.core.kind import Kind
from srmgen.scenarios.scenario import Scenario, list_scenarios_by_reference
from srmgen.stats.conversions import serialize_value

MAX_DECIMAL_PLACES = 12  # A fraction with a longer expansion is written as text, such as "1/3".


def convert_givens(kind: Kind) -> dict[str, object]:
    """Return the givens of `kind` that differ from their defaults, as TOML values by name."""
    return {
        field.name: _convert_given(getattr(kind, field.name))
        for field in fields(kind)
        if kind.is_given_set(field.name)
    }


def _convert_given(value: object) -> object:
    match value:
        case Rational() if 10**MAX_DECIMAL_PLACES % value.q == 0:
            return Decimal(value.p) / value.q
        case Expr():
            return serialize_value(value)
        case tuple() | list():
            return list(map(_convert_given, value))
        case Mapping():
            return {str(key): _convert_given(entry) for key, entry in value.items()}
        case Scenario() if reference := _find_scenario_reference(value):
            return reference
        case msgspec.Struct():
            return {
                field.encode_name: _convert_given(getattr(value, field.name))
                for field in msgspec.structs.fields(value)
                if getattr(value, field.name) != field.default
            }
    return value


def _find_scenario_reference(scenario: Scenario) -> str | None:
    return next((name for name, other in list_scenarios_by_reference().items() if other == scenario), None)
