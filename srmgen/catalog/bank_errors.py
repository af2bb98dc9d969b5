"""Error messages for a bank that is not valid TOML or does not match the schema."""

import re
import tomllib
from enum import EnumType
from pathlib import Path
from typing import Literal, TypeAliasType, get_args, get_origin

import msgspec
from msgspec import Struct

from srmgen.catalog.banks import Bank, CustomPart, Entry, Idea
from srmgen.catalog.toml_escapes import QUOTES_ADVICE
from srmgen.errors import format_name_suggestion
from srmgen.model.problems import Layout

_TABLE_TYPES: frozendict[str, type[Struct]] = frozendict(
    {"": Bank, "paper": Layout, "entry": Entry, "part": CustomPart, "idea": Idea}
)
_TOP_LEVEL_VALUE_KEYS = frozenset(Bank.__struct_fields__) - {*_TABLE_TYPES, "weights", "mix"}
# Maps a pattern, matched at the position of the error, to its correction.
_SYNTAX_ADVICE = frozendict(
    {
        "[“”„‘’]": "Replace the curly quotes with straight ones.",
        r"[^\S\t\n ]": "Replace the no-break or other special space there with an ordinary space.",
        "[−–]": "Type a minus sign as a hyphen.",
        "```": "Remove the ``` lines around the bank.",
        r"(?i:true|false)\b": "Write true and false in lowercase.",
        r",\d": "Write a number with a decimal point, and with no thousands separator.",
        "[%/]": "Put a percentage or a fraction in quotes.",
    }
)


def format_syntax_error(path: Path, error: tomllib.TOMLDecodeError) -> str:
    """Return the message for `error` in the bank at `path`, with a correction for a common cause."""
    remaining_text = error.doc[error.pos :]
    advice = next((text for pattern, text in _SYNTAX_ADVICE.items() if re.match(pattern, remaining_text)), "")
    # \alpha is an unknown escape; \xi and \upsilon are malformed hexadecimal ones.
    if re.search(r"'\\'|hex value|Unicode scalar", error.msg):
        advice = QUOTES_ADVICE
    elif not advice and error.msg == "Invalid value" and remaining_text[:1].isalpha():
        advice = "Put text in quotes."
    elif error.msg == "Cannot overwrite a value":
        advice = "A table can have each key only once, and a kind's id in [weights] needs quotes."
    return f"{path} is not valid TOML: {error}. {advice}".rstrip()


def format_validation_error(path: Path, message: str) -> str:
    """Return msgspec's `message` about the bank at `path` in terms of the bank's tables and keys."""
    error_text, _, json_path = message.replace("`key` in ", "").partition(" - at `$")
    steps = re.findall(r"\.(\w+)(?:\[(\d+)\])?", json_path)
    location = "".join(f", {name} {int(index) + 1}" if index else f", {name}" for name, index in steps)
    rejected_key = re.search(r"unknown field `(.*)`", error_text) or re.search(r"'(.*)' - at `key`", message)
    if steps and rejected_key and rejected_key[1] in _TOP_LEVEL_VALUE_KEYS:
        return f"{path}{location}: '{rejected_key[1]}' belongs above the file's first [heading]."
    if unknown := re.search(r"unknown field `(.*)`", error_text):
        known_names = _TABLE_TYPES[steps[-1][0] if steps else ""].__struct_fields__
        advice = format_name_suggestion(unknown[1], known_names) or f" The keys are {', '.join(known_names)}."
        return f"{path}{location}: there is no key '{unknown[1]}'.{advice}"
    if missing := re.search(r"missing required field `(.*)`", error_text):
        return f"{path}{location}: '{missing[1]}' is missing."
    if error_text.startswith("Invalid enum value") and steps:
        table = _TABLE_TYPES[steps[-2][0] if len(steps) > 1 else ""]
        hint = next(member.type for member in msgspec.structs.fields(table) if member.name == steps[-1][0])
        allowed = ", ".join(map(repr, _list_allowed_values(hint)))
        return f"{path}{location}: {error_text.removeprefix('Invalid enum value ')} is not one of {allowed}."
    if error_text.startswith("Expected `array`") and steps:
        key = steps[-1][0]
        if key in _TABLE_TYPES and error_text.endswith("`object`"):
            return f"{path}{location}: each one needs a heading in double brackets, such as [[entry]]."
        return f"{path}{location}: it must be a list in square brackets, as in {key} = [..., ...]."
    return f"{path}{location}: {error_text}."


def _list_allowed_values(type_hint: object) -> list[object]:
    """Return the members of the enums and literals in `type_hint`, in declaration order."""
    if isinstance(type_hint, TypeAliasType):
        return _list_allowed_values(type_hint.__value__)
    if isinstance(type_hint, EnumType):
        return list(type_hint)
    if get_origin(type_hint) is Literal:
        return list(get_args(type_hint))
    return [value for argument in get_args(type_hint) for value in _list_allowed_values(argument)]
