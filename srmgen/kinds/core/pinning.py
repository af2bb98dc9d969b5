"""Building a kind from the givens that a bank pins, in place of drawn ones."""

import re
from collections.abc import Mapping
from dataclasses import MISSING, fields
from typing import Any, Literal, get_args, get_origin, get_type_hints

import msgspec

from srmgen.answers.parsing.parser import AnswerParseError, parse_number
from srmgen.errors import SrmgenError, format_name_suggestion
from srmgen.kinds.core.given_types import list_entry_types, resolve_given_type
from srmgen.kinds.core.givens import GivenError, get_given_spec, is_default
from srmgen.kinds.core.kind import Kind
from srmgen.scenarios.scenario import Scenario, resolve_scenario
from srmgen.stats.exact import Number, exact

_MARKUP_CHARACTER = re.compile(r"[\\{}$|*`\n]")
MAX_LIST_LENGTH = 200
MAX_MAGNITUDE = 10**15
MIN_MAGNITUDE = 1e-15  # of a number other than 0


def build_kind_from_givens(kind_class: type[Kind], givens: Mapping[str, object]) -> Kind:
    """Return an instance of `kind_class` with the fields in `givens`, converted and validated."""
    type_hints = get_type_hints(kind_class)
    declared = {field.name: field for field in fields(kind_class)}
    values = {}
    for name, value in givens.items():
        if name not in declared:
            suggestion = format_name_suggestion(name, declared)
            raise SrmgenError(f"'{name}' is not one of its givens ({', '.join(declared)}).{suggestion}")
        try:
            values[name] = _convert_value(value, type_hints[name])
        except (ValueError, TypeError, AnswerParseError) as error:
            raise GivenError(name, f"cannot be used: {str(error).removesuffix('.')}") from error
        spec = get_given_spec(declared[name])
        if spec and not is_default(declared[name], values[name]):
            spec.validate(name, values[name])
    for name, field in declared.items():
        if name not in values and type_hints[name] is Scenario:
            values[name] = Scenario()
        elif name not in values and field.default is MISSING:
            raise GivenError(name, f"is missing. This kind's givens are {', '.join(declared)}")
    kind = kind_class(**values)
    kind.pinned = True
    kind.validate_givens()
    return kind


def _convert_value(value: Any, type_hint: Any) -> Any:
    type_hint, is_optional = resolve_given_type(type_hint)
    if value is None and is_optional:
        return None
    if type_hint is Number:
        return _check_magnitude(exact(parse_number(str(value))))
    if type_hint is Scenario and isinstance(value, str):
        return resolve_scenario(value)
    if get_origin(type_hint) in (tuple, list):
        if not isinstance(value, list) or len(value) > MAX_LIST_LENGTH:
            raise ValueError(f"it must be a list of at most {MAX_LIST_LENGTH} entries")
        entry_hints = list_entry_types(type_hint)
        if len(entry_hints) == 1:
            entry_hints *= len(value)
        if len(entry_hints) != len(value):
            raise ValueError(f"expected a list of {len(entry_hints)} entries; got {len(value)}")
        return get_origin(type_hint)(map(_convert_value, value, entry_hints, strict=True))
    if type_hint is int or type_hint is float:
        number = _convert_value(value, Number)
        if type_hint is int and not number.is_Integer:
            raise ValueError(f"expected a whole number; got {value}")
        return type_hint(number)
    if get_origin(type_hint) is Literal:
        spellings = {str(option).lower(): option for option in get_args(type_hint)}
        if str(value).lower() not in spellings:
            raise ValueError(f"expected one of {', '.join(map(repr, get_args(type_hint)))}; got {value!r}")
        return spellings[str(value).lower()]
    if type_hint is str and (markup := _MARKUP_CHARACTER.search(str(value))):
        raise ValueError(f"{value!r} holds {markup[0]!r}, which would be printed as markup")
    return msgspec.convert(value, type_hint, strict=False)


def _check_magnitude(number: Number) -> Number:
    if number != 0 and not MIN_MAGNITUDE <= abs(number) <= MAX_MAGNITUDE:
        raise ValueError(f"a number must be 0 or from {MIN_MAGNITUDE:.0e} to {MAX_MAGNITUDE:.0e} in size")
    return number
