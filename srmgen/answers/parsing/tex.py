"""Conversion of TeX to the plain text that the grammar parses."""

import re
from fractions import Fraction

from srmgen.answers.parsing.limits import (
    MAX_NESTING_DEPTH,
    AnswerParseError,
    build_nesting_error,
    build_syntax_error,
)

_IGNORED_COMMANDS = (
    "left right middle big Big bigg Bigg bigl bigr Bigl Bigr biggl biggr displaystyle textstyle rm bf ( ) [ ]"
)
_COMMANDS_BY_REPLACEMENT = frozendict(
    {
        "": _IGNORED_COMMANDS,
        "  ": "quad qquad",
        "*": "times cdot ast",
        "/": "div",
        "±": "pm mp",
        "=": "approx simeq sim doteq cong Rightarrow implies to rightarrow",
        "≠": "ne neq not",
        "≤": "le leq leqslant lt",
        "≥": "ge geq geqslant gt",
        ":": "in",
        "|": "lvert rvert vert mid",
        "(": "langle lbrack {",
        ")": "rangle rbrack }",
        "T": "top intercal",
        "'": "prime",
        "...": "ldots dots cdots",
        "%": "%",
        "$": "$",
        "_": "_",
        "\n": "\\",
    }
)
_REPLACEMENT_BY_COMMAND = frozendict(
    {name: replacement for replacement, names in _COMMANDS_BY_REPLACEMENT.items() for name in names.split()}
)
# TeX ignores the blanks around a spacing command. A row break, \\\\, is matched so that it is skipped whole.
_SPACING = re.compile(
    r"(?P<row>\\\\)| ?(?:(?P<negative>\\!|\\neg(?:thin|med|thick)space)"
    r"|\\[,;:> ]|\\(?:thin|med|thick|en|nobreak)?space(?![a-z])|\\hspace\*?\{[^{}]*\}) *"
)
_TIE = re.compile(r"(?<=[0-9])~(?=[0-9]{3}(?![0-9.])|\\|[a-zA-Z%])")
_STYLE_COMMAND = re.compile(
    r"text\w*|math\w+|operatorname|boldsymbol|bm|mbox|(?:wide)?(?:hat|tilde)|bar|overline|vec"
)
_FRACTION_COMMANDS = {"frac", "dfrac", "tfrac", "cfrac", "nicefrac", "sfrac"}
_COMMAND = re.compile(r"\\([a-zA-Z]+|.|$)", re.DOTALL)
_MATRIX = re.compile(
    r"\\begin\{([pbB]?matrix|smallmatrix|array)\}(?:\{[lcr| ]+\})?(.*?)\\end\{\1\}", re.DOTALL
)
_MIXED_NUMBER = re.compile(r"(?<![\w.^/}])([0-9]{1,9}) ?\\[dt]?frac(?:\{([0-9]{1,9})\}\{([0-9]{1,9})\})")
_REPEATING_DECIMAL = re.compile(
    r"(?<![0-9])([0-9]{0,20})\.([0-9]{0,20})\\(?:overline|bar|dot) ?\{?([0-9]{1,20})\}?"
)
_GROUPED_DIGITS = re.compile(r"(?<![0-9.])[1-9][0-9]{0,2}(?:\{,\}[0-9]{3})+(?![0-9])")
# A dollar sign closes maths only where it could not open an amount, as it does in "$6 to $7".
_INLINE_MATH = re.compile(r"(?<![\\0-9])\$(?=\S)((?:\\.|[^$\\])*)(?<![\s,;(\-+±=])\$(?![0-9])", re.DOTALL)
_ENCLOSING_MATH = re.compile(r"(\$\$?)((?:\\.|[^$\\])*)\1(\.?)", re.DOTALL)


def _convert_matrix(match: re.Match[str]) -> str:
    rows = [row for row in re.split(r"\\\\(?:\[[0-9.]+[a-z]+\])?", match[2]) if row.strip()]
    return "[" + ", ".join(f"[{' '.join(row.replace('&', ', ').split())}]" for row in rows) + "]"


def _convert_mixed_number(match: re.Match[str]) -> str:
    return f"({match[1]}+{match[2]}/{match[3]})" if int(match[2]) < int(match[3]) else match[0]


def _convert_repeating_decimal(match: re.Match[str]) -> str:
    integer_part, fixed, repetend = match.groups()
    repeating_value = Fraction(int(repetend), 10 ** len(repetend) - 1)
    return f"({(int(integer_part + fixed or '0') + repeating_value) / 10 ** len(fixed)})"


def _convert_argument(text: str, start: int, depth: int) -> tuple[str, int]:
    """Return the plain text of the braced group or single character at `start`, and its end index."""
    start = len(text) - len(text[start:].lstrip())
    if start == len(text):
        raise build_syntax_error("")
    if text[start] != "{":
        command = _COMMAND.match(text, start)
        end = command.end() if command else start + 1
        return _convert_commands(text[start:end], depth + 1), end
    level = 0
    for end in range(start, len(text)):
        level += (text[end] == "{") - (text[end] == "}")
        if not level:
            return _convert_commands(text[start + 1 : end], depth + 1), end + 1
    raise AnswerParseError("A { is never closed.")


def _convert_command(name: str, text: str, end: int, depth: int) -> tuple[str, int]:
    if name in _REPLACEMENT_BY_COMMAND:
        return _REPLACEMENT_BY_COMMAND[name], end + (name in ("left", "right") and text.startswith(".", end))
    if name in _FRACTION_COMMANDS or name.endswith("binom"):
        numerator, end = _convert_argument(text, end, depth)
        denominator, end = _convert_argument(text, end, depth)
        return (
            f"(({numerator})/({denominator}))"
            if name in _FRACTION_COMMANDS
            else f"binom({numerator}, {denominator})",
            end,
        )
    if name == "sqrt":
        order = re.match(r"\[([0-9]+)\]", text[end:])
        if not order and not text[end:].lstrip().startswith("{"):
            return "sqrt ", end
        argument, end = _convert_argument(text, end + (order.end() if order else 0), depth)
        return f"(({argument})^(1/{order[1]}))" if order else f"(sqrt({argument}))", end
    if name in ("boxed", "fbox") or _STYLE_COMMAND.fullmatch(name):
        argument, after = _convert_argument(text, end, depth)
        is_entire_value = not text[after:].strip(" .") and text[: end - len(name) - 1].rstrip()[-1:] in "=:s"
        is_arithmetic = name.endswith(("boxed", "fbox", "bf")) and re.search("[-+/*]", argument)
        return f"({argument})" if is_arithmetic and not is_entire_value else argument, after
    return (f" {name}" if text[end - len(name) - 2 : end - len(name) - 1].isalpha() else name), end


def _convert_commands(text: str, depth: int) -> str:
    if depth > MAX_NESTING_DEPTH:
        raise build_nesting_error()
    segments = []
    position = 0
    while match := _COMMAND.search(text, position):
        if match[1] not in _REPLACEMENT_BY_COMMAND and not match[1].isalpha():
            raise build_syntax_error(text[match.start() :])
        segments.append(text[position : match.start()])
        replacement, position = _convert_command(match[1], text, match.end(), depth)
        segments.append(replacement)
    return "".join(segments) + text[position:]


def convert_tex_to_plain(text: str) -> str:
    """Return `text` with TeX delimiters removed and TeX commands converted to plain arithmetic."""
    if text.count("$") > 1:
        enclosing_math = _ENCLOSING_MATH.fullmatch(text)
        text = enclosing_math[2] + enclosing_math[3] if enclosing_math else _INLINE_MATH.sub(r"\1", text)
    if "\\" in text:
        text = _SPACING.sub(lambda match: match["row"] or ("" if match["negative"] else " "), text)
    if "~" in text:
        text = _TIE.sub(" ", text)
    if "{,}" in text:
        text = _GROUPED_DIGITS.sub(lambda match: match[0].replace("{,}", ""), text).replace("{,}", ".")
    if "\\" not in text:
        return text
    text = _REPEATING_DECIMAL.sub(
        _convert_repeating_decimal,
        _MIXED_NUMBER.sub(_convert_mixed_number, _MATRIX.sub(_convert_matrix, text)),
    )
    return _convert_commands(text, 0)
