"""Convert TeX math to Typst math, by way of MathML.

Every symbol is escaped, so Typst stretches brackets and builds fractions only where the TeX source does.
"""

from functools import lru_cache
from xml.etree.ElementTree import Element

from srmgen.errors import SrmgenError
from srmgen.render.math.column_centering import compute_side_padding
from srmgen.render.math.mathml import parse_math

TOKEN_SEPARATOR = "/**/"  # an empty comment; Typst would print a space that is adjacent to a string
INVISIBLE_OPERATORS = "\u2061\u2062\u2063"
BRACKETS = "()[]{}|‖⟨⟩⌊⌋⌈⌉\u2063"
LARGE_OPERATORS = "∑∏⋃⋂"
ACCENTS = frozendict(
    {"ˆ": "\u0302", "¯": "\u0304", "˜": "\u0303", "~": "\u0303", "˙": "\u0307", "¨": "\u0308"}
    | {"ˇ": "\u030c", "˘": "\u0306", "´": "\u0301", "`": "\u0300", "→": "\u20d7", "˚": "\u030a"}
)
STRETCHY_ACCENTS = frozendict({"\u0332": "line", "‾": "line", "_": "line", "⏞": "brace", "⏟": "brace"})
PRIMES = frozendict({"′": 1, "″": 2, "‴": 3})
# The arguments of Typst's attach() for the scripts of each element: b is bottom and t is top.
SCRIPT_POSITIONS = frozendict(msub="b", msup="t", msubsup="bt", munder="b", mover="t", munderover="bt")


class _UnsupportedElementError(Exception):
    """A MathML element has no Typst equivalent."""


def quote_string(text: str) -> str:
    """Return `text` as a Typst string literal."""
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n") + '"'


@lru_cache(maxsize=8192)
def convert_to_typst_math(tex: str, display: bool) -> str:
    """Convert `tex` to Typst math without `$` delimiters, in display style if `display`.

    Raise SrmgenError if `tex` is invalid or has no Typst equivalent.
    """
    root = parse_math(tex, display)
    try:
        if display and len(root) == 1 and _is_aligned(root[0]):
            return " \\\n".join("&".join(map(_convert_row, row)) for row in root[0])
        return _convert_row(root)
    except _UnsupportedElementError as error:
        raise SrmgenError(f"The formula ${tex.strip()}$ uses notation that PDFs do not support.") from error


def _convert_element(element: Element) -> str:
    """Convert `element` for use as a function argument, which must not be empty."""
    return _convert_by_tag(element) or '""'


def _convert_by_tag(element: Element) -> str:
    match element.tag:
        case "mi":
            return _convert_identifier(element)
        case "mn":
            return _convert_number(element)
        case "mo":
            return _convert_operator(element)
        case "mtext":
            return _convert_text(element)
        case "mspace":
            return _convert_space(element)
        case "mrow" | "mstyle" | "mpadded":
            return _convert_row(element)
        case "mfrac":
            return _convert_fraction(element)
        case "msqrt":
            return f"sqrt({_convert_row(element)})"
        case "mroot":
            return f"root({_convert_element(element[1])}, {_convert_element(element[0])})"
        case "mphantom":
            return f"#hide(${_convert_row(element)}$)"
        case "menclose":
            return _convert_enclosure(element)
        case "mtable":
            return _convert_table(element)
        case "mover" | "munder":
            return _convert_accent_or_limit(element)
        case "msub" | "msup" | "msubsup" | "munderover":
            return _convert_scripts(element)
    raise _UnsupportedElementError(f"element.tag has no Typst conversion; got {element.tag!r}")


def _is_math_letter(character: str) -> bool:
    """Return whether the math font has `character`.

    Other letters are left unescaped, so that the check for missing glyphs finds them.
    """
    return (
        "\u0080" <= character < "\u0400"
        or "\u2000" <= character < "\u2200"
        or "\U0001d400" <= character < "\U0001d800"
    )


def _escape_symbols(text: str) -> str:
    return TOKEN_SEPARATOR.join(
        character if character.isalnum() and not _is_math_letter(character) else f"\\u{{{ord(character):x}}}"
        for character in text
        if character not in INVISIBLE_OPERATORS
    )


def _is_bracket(element: Element) -> bool:
    return element.tag == "mo" and (element.text or " ") in BRACKETS and not _has_fixed_size(element)


def _has_fixed_size(element: Element) -> bool:
    return element.get("stretchy") == "false" or "minsize" in element.attrib


def _convert_row(element: Element) -> str:
    tokens = map(_convert_by_tag, element)
    body = TOKEN_SEPARATOR.join(filter(None, tokens)) or '""'
    if len(element) > 1 and _is_bracket(element[0]) and _is_bracket(element[-1]):
        body = f"lr({body})"
    return _apply_display_style(element, body)


def _apply_display_style(element: Element, body: str) -> str:
    style = {"true": "display", "false": "inline"}.get(element.get("displaystyle", ""))
    return f"{style}({body})" if style else body


def _convert_identifier(element: Element) -> str:
    text = (element.text or "").strip("\ufe00\ufe01")
    if len(text) > 1:
        return quote_string(text)
    if text == "…":
        return f"#h(0.08em){TOKEN_SEPARATOR}dots{TOKEN_SEPARATOR}#h(0.08em)"
    if element.get("mathvariant") == "normal":
        return f"upright({_escape_symbols(text)})"
    return (
        _escape_symbols(text)
        if text.isalpha()
        else f'class("normal", {_escape_symbols(text) or quote_string("")})'
    )


def _convert_number(element: Element) -> str:
    text = element.text or ""
    return text if text.isdigit() and text.isascii() else quote_string(text)


def _convert_text(element: Element) -> str:
    literal = quote_string("".join(element.itertext()))
    style = {"b": "strong", "i": "emph", "code": "raw"}.get(element[0].tag) if len(element) else None
    return f"#{style}({literal})" if style else literal


def _convert_operator(element: Element) -> str:
    text = element.text or ""
    if text in INVISIBLE_OPERATORS:
        return f"#h({element.get('lspace')})" if element.get("lspace", "0") != "0" else ""
    if len(text) > 1 and text.isalpha():
        return f"op({quote_string(text)})"
    symbol = _escape_symbols(text)
    if size := element.get("minsize"):
        return f"lr({symbol}, size: #{size})"
    if text in "|‖" and element.get("stretchy") == "true":
        return f"mid({symbol})"
    if text in "|‖" and (side := {"prefix": "opening", "postfix": "closing"}.get(element.get("form", ""))):
        return f'class("{side}", {symbol})'
    is_unspaced = element.get("rspace") == "0" and (text == "," or element.get("lspace") == "0")
    return f'class("normal", {symbol})' if is_unspaced and text in "+−±∓|‖/,." else symbol


def _convert_space(element: Element) -> str:
    width = element.get("width") or element.get("style", "").removeprefix("margin-left:").rstrip(";")
    return f"#h({width})" if width.endswith(("em", "pt", "cm", "mm", "in")) else ""


def _convert_fraction(element: Element) -> str:
    numerator, denominator = map(_convert_element, element)
    if element.get("linethickness") == "0":
        return _apply_display_style(element, f"vec(delim: #none, {numerator}, {denominator})")
    return _apply_display_style(element, f"frac({numerator}, {denominator})")


def _convert_scripts(element: Element) -> str:
    base, *scripts = element
    body = _convert_element(base)
    if element.tag.startswith("ms"):
        body = f"scripts({body})" if base.tag == "mo" and (base.text or " ") not in BRACKETS else body
    elif (base.text or " ") not in LARGE_OPERATORS or base.get("movablelimits") == "false":
        body = f"limits({body})"
    arguments = (
        f"tr: primes(#{PRIMES[script.text]})"
        if script.text in PRIMES
        else f"{position}: {_convert_element(script)}"
        for position, script in zip(SCRIPT_POSITIONS[element.tag], scripts, strict=True)
    )
    return f"attach({body}, {', '.join(arguments)})"


def _convert_accent_or_limit(element: Element) -> str:
    """Convert an <mover> or <munder> `element` as an accent if it is marked as one, else as a limit."""
    if "true" not in (element.get("accent"), element.get("accentunder")):
        return _convert_scripts(element)
    base, accent = _convert_element(element[0]), element[1].text or ""
    if accent in STRETCHY_ACCENTS:
        return f"{element.tag[1:]}{STRETCHY_ACCENTS[accent]}({base})"
    return f"accent({base}, {_escape_symbols(ACCENTS.get(accent, accent))})"


def _is_aligned(element: Element) -> bool:
    return element.tag == "mtable" and element.get("displaystyle") == "true"


def _convert_cell(cell: Element, padding: tuple[float, float], display: bool) -> str:
    body = f"display({_convert_row(cell)})" if display else _convert_row(cell)
    style = cell.get("style", "")
    if "text-align: left" in style:
        return f"& {body}"
    if "text-align: right" in style:
        return f"{body} &"
    left, right = (f"#h({width:.3f}em)" if width else "" for width in padding)
    return TOKEN_SEPARATOR.join(filter(None, (left, body, right)))


def _extract_numeric_text(cell: Element) -> str:
    return "".join(cell.itertext()) if all(child.tag in ("mn", "mo") for child in cell) else ""


def _convert_table(element: Element) -> str:
    column_count = max(map(len, element), default=0)
    if not column_count:
        return ""
    columns = [
        [row[index] if index < len(row) else Element("mtd") for row in element]
        for index in range(column_count)
    ]
    is_aligned = _is_aligned(element)
    cells = [
        [
            _convert_cell(cell, padding, is_aligned)
            for cell, padding in zip(
                column, compute_side_padding(list(map(_extract_numeric_text, column))), strict=True
            )
        ]
        for column in columns
    ]
    rows = " ; ".join(" , ".join(row) for row in zip(*cells, strict=True))
    if element.get("scriptlevel") == "1":
        return f"mat(delim: #none, {rows})"
    vertical_rules = [
        index + 1 for index, column in enumerate(columns[:-1]) if "border-right" in column[0].get("style", "")
    ]
    horizontal_rules = [
        index for index, cell in enumerate(columns[0]) if index and "border-top" in cell.get("style", "")
    ]
    rules = (
        f"augment: #(vline: {tuple(vertical_rules)}, hline: {tuple(horizontal_rules)}), "
        if vertical_rules or horizontal_rules
        else ""
    )
    table = f"display(mat(delim: #none, column-gap: #{0.28 if is_aligned else 0.9}em, {rules}{rows}))"
    return TOKEN_SEPARATOR.join(["#h(0.15em)", table, "#h(0.15em)"])


def _convert_enclosure(element: Element) -> str:
    if element.get("notation") == "box":
        return f"#box(stroke: 0.4pt, inset: (x: 3pt), outset: (y: 4pt), ${_convert_row(element)}$)"
    return f"cancel({_convert_row(element)})"
