"""Formatting commented TOML tables, which the standard library can only read."""

import json
import re
from collections.abc import Mapping
from textwrap import wrap

MAX_LINE_LENGTH = 110
_BARE_KEY_PATTERN = re.compile(r"[A-Za-z0-9_-]+")


def format_table(
    header: str, values: Mapping[str, object], comments: Mapping[str, str] = frozendict()
) -> str:
    """Return the table `header` with `values`, each below its text in `comments`. None values are omitted."""
    lines = [header]
    for key, value in values.items():
        if value is None:
            continue
        line = f"{_format_key(key)} = {format_value(value)}"
        if (
            len(line) > MAX_LINE_LENGTH
            and isinstance(value, list | tuple)
            and isinstance(value[0], list | dict | str)
        ):
            line = "\n".join(
                [f"{_format_key(key)} = [", *(f"    {format_value(row)}," for row in value), "]"]
            )
        lines += [*filter(None, [format_comment(comments.get(key, ""))]), line]
    return "\n".join(lines)


def format_comment(text: str) -> str:
    """Return `text` as comment lines."""
    return "\n".join(
        f"# {line}"
        for line in wrap(text, MAX_LINE_LENGTH - 2, break_long_words=False, break_on_hyphens=False)
    )


def format_value(value: object) -> str:
    """Return `value` as one line of TOML. Raise ValueError for None, which TOML lacks."""
    match value:
        case None:
            raise ValueError("TOML has no value for None")
        case bool():
            return str(value).lower()
        case str() if "\\" in value and "'" not in value and value.isprintable():
            return f"'{value}'"
        case str():
            return json.dumps(value, ensure_ascii=False).replace("\x7f", r"\u007f")
        case list() | tuple():
            return f"[{', '.join(map(format_value, value))}]"
        case dict():
            pairs = (
                f"{_format_key(key)} = {format_value(item)}"
                for key, item in value.items()
                if item is not None
            )
            return f"{{ {', '.join(pairs)} }}"
    return str(value)


def _format_key(key: object) -> str:
    return str(key) if _BARE_KEY_PATTERN.fullmatch(str(key)) else format_value(str(key))
