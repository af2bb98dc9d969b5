"""Interpreting the type annotation of a given."""

import operator
from functools import reduce
from types import NoneType
from typing import Any, Literal, TypeAliasType, Union, get_args, get_origin

from srmgen.stats.exact import Number

_SCALAR_NAMES = frozendict({int: "integer", float: "number", bool: "boolean", str: "text"})


def resolve_given_type(type_hint: object) -> tuple[object, bool]:
    """Return `type_hint` without its outer aliases and `| None`, and whether it allows None.

    `Number` is returned as it is, however it is defined. A given annotated `Any` is read as a `Number`.
    """
    if type_hint == Number or type_hint is Any:
        return Number, False
    if isinstance(type_hint, TypeAliasType):
        return resolve_given_type(type_hint.__value__)
    if get_origin(type_hint) is Union and NoneType in get_args(type_hint):
        members = [member for member in get_args(type_hint) if member is not NoneType]
        return resolve_given_type(reduce(operator.or_, members))[0], True
    return type_hint, False


def list_entry_types(type_hint: object) -> list[object]:
    """Return the entry types of a list or tuple `type_hint`: one if it is homogeneous, else one per entry."""
    return [argument for argument in get_args(type_hint) if argument is not Ellipsis]


def list_type_choices(type_hint: object) -> list[object]:
    """Return the values of the `Literal` that `type_hint` is, or is a list of. Empty for any other type."""
    resolved, _ = resolve_given_type(type_hint)
    if get_origin(resolved) is Literal:
        return list(get_args(resolved))
    if get_origin(resolved) in (tuple, list) and len(entry_types := list_entry_types(resolved)) == 1:
        return list_type_choices(entry_types[0])
    return []


def format_given_type(type_hint: object) -> str:
    """Return `type_hint` as a bank's author would name it: "list of number", "[integer, text]"."""
    resolved, _ = resolve_given_type(type_hint)
    if resolved is Number:
        return "number"
    if get_origin(resolved) is Literal:
        return "choice"
    if get_origin(resolved) in (tuple, list):
        names = [format_given_type(entry_type) for entry_type in list_entry_types(resolved)]
        return f"list of {names[0]}" if len(names) == 1 else f"[{', '.join(names)}]"
    if get_origin(resolved) is Union:
        return " or ".join(map(format_given_type, get_args(resolved)))
    return _SCALAR_NAMES.get(resolved, "table") if isinstance(resolved, type) else "table"
