r"""Finding TeX commands that a double-quoted TOML string reads as escapes: "\nu" is a line break and u.

This reads the source, where an escape can still be told from a literal line break in a multi-line string.
"""

import re
from collections.abc import Iterator
from functools import lru_cache

lazy from math_core import LatexError, LatexToMathML

from srmgen.catalog.custom_text import find_math_spans

QUOTES_ADVICE = "Put text with backslashes in 'single quotes'."
# In valid TOML: a comment, a literal string or a basic string.
_TOKEN = re.compile(
    r"#[^\n]*|'''.*?'{3,5}|'[^']*'"
    r'|(?P<basic>"""(?:\\.|[^\\])*?"{3,5}|"(?:\\.|[^"\\])*+")',
    re.DOTALL,
)
_ESCAPE = re.compile(r"\\(?:(?P<command>[befnrt][a-zA-Z]*|xbar)|.)", re.DOTALL)
_MASK = "\0"  # never in valid TOML source
_LIST_LABEL = re.compile(r"\\n[a-z]\)|\\n[ei]\.")  # "e)", "i." or "e.g." at the start of a line
# LaTeX commands that the math converter does not know, or knows only in some contexts.
_OTHER_COMMANDS = frozenset(
    {"newpage", "newcommand", "noindent", "normalsize", "nolimits", "ref", "tiny", "today"}
)


def find_unescaped_tex_command(source: str) -> tuple[int, str] | None:
    """Return the line number and text of the first such command in `source`, which must be valid TOML."""
    for token in _TOKEN.finditer(source):
        if "\\" in (token["basic"] or "") and (escape := next(_iterate_commands(token["basic"]), None)):
            return source.count("\n", 0, token.start() + escape.start()) + 1, escape[0]
    return None


def _iterate_commands(string: str) -> Iterator[re.Match[str]]:
    """Yield the escapes that were meant as TeX. `string` includes its quotes."""
    # With its doubled backslashes undone, at the same indices, the source shows where the formulas are.
    text = re.sub(r"\\\\", lambda _: f"{_MASK}\\", string)
    formulas = [range(*span) for span in find_math_spans(text)]
    for escape in _ESCAPE.finditer(string):
        if escape["command"]:
            formula = next((span for span in formulas if escape.start() in span), None)
            if _is_command(escape, formula):
                yield escape


def _is_command(escape: re.Match[str], formula: range | None) -> bool:
    command, string = escape["command"], escape.string
    if command[0] not in "nrt":
        return True  # a backspace, escape or form feed character is never intended
    if not _is_tex_command(command):
        return False
    if formula is not None:
        return not _is_block_opening(escape, formula)
    # Outside a formula, \ne, \ni and \nu are line breaks unless they stand as a word of their own.
    if command in ("ne", "ni", "nu"):
        return string[escape.start() - 1] == " " and not _LIST_LABEL.match(string, escape.start())
    return True


def _is_block_opening(escape: re.Match[str], formula: range) -> bool:
    r"""Whether `escape` follows a `$$` that has its own line, as in $$\nu = 1\n$$."""
    before, formula_text = (
        escape.string[formula.start : escape.start()],
        escape.string[formula.start : formula.stop],
    )
    return bool(
        re.fullmatch(r"(\$\$|\\\[)(\\[nrt])*", before) and re.search(r"\\n(\$\$|\\\\\])$", formula_text)
    )


@lru_cache(maxsize=1024)
def _is_tex_command(name: str) -> bool:
    if len(name) == 1:
        return False
    converter = LatexToMathML(allow_unreliable_rendering=True, fancy_error=False)
    try:
        converter.convert_with_local_state(f"\\{name}", displaystyle=False)
    except LatexError as error:
        return "Unknown command" not in str(error) or name in _OTHER_COMMANDS or name.startswith("text")
    return True
