"""The reference for a kind's givens, which tells an instructor what a bank can pin."""

from dataclasses import MISSING, dataclass, fields
from typing import get_type_hints

from sympy import Expr

from srmgen.kinds.core.given_types import format_given_type, list_type_choices
from srmgen.kinds.core.givens import get_given_spec
from srmgen.kinds.core.kind import Kind
from srmgen.scenarios.scenario import Scenario
from srmgen.stats.conversions import serialize_value

_SCENARIO_DESCRIPTION = "The business context: an id from settings/general.toml, or a table"


@dataclass(frozen=True)
class GivenReference:
    """One given. The field names are the JSON keys of `srmgen list KIND --json`."""

    name: str
    description: str
    type: str
    choices: list[object]  # the allowed values, or those of each entry; empty if unrestricted
    bounds: dict[str, object]  # the bounds passed to `given`, by keyword
    required: bool
    default: object  # as a bank would write it; None if there is none


def describe_givens(kind_class: type[Kind]) -> list[GivenReference]:
    """Return the reference for each given of `kind_class`, in declaration order."""
    type_hints = get_type_hints(kind_class)
    references = []
    for field in fields(kind_class):
        spec, type_hint = get_given_spec(field), type_hints[field.name]
        is_scenario = type_hint is Scenario
        has_default = field.default is not MISSING
        references.append(
            GivenReference(
                name=field.name,
                description=spec.description if spec else _SCENARIO_DESCRIPTION if is_scenario else "",
                type="setting" if is_scenario else format_given_type(type_hint),
                choices=list_type_choices(type_hint),
                bounds=spec.get_bounds() if spec else {},
                required=not has_default and not is_scenario,
                default=_serialize_default(field.default) if has_default else None,
            )
        )
    return references


def _serialize_default(value: object) -> object:
    if isinstance(value, tuple | list):
        return [_serialize_default(entry) for entry in value]
    if isinstance(value, Expr):
        return int(value) if value.is_Integer else serialize_value(value)
    return value if isinstance(value, str | int | float) else None
