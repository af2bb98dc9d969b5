"""Convert TeX math to Office Math (OMML, ECMA-376 part 1, section 22.1), by way of MathML.

Word rejects a file whose elements are out of schema order, so the order of arguments here is significant.
"""

import re
import unicodedata
from collections import deque
from collections.abc import Collection, Iterable
from functools import lru_cache
from html import escape
from xml.etree.ElementTree import Element

from srmgen.errors import SrmgenError
from srmgen.render.math.bracket_groups import OMITTED_DELIMITER, SCRIPT_TAGS, get_script_base, group_brackets
from srmgen.render.math.mathml import parse_math
from srmgen.render.math.typst import ACCENTS, INVISIBLE_OPERATORS, STRETCHY_ACCENTS

_FUNCTION_APPLICATION = "\u2061"
_INTEGRALS = frozenset("∫∬∭∮")
_NARY_OPERATORS = _INTEGRALS | frozenset("∑∏∐⋃⋂⋀⋁⨁⨂")
_RELATIONS = frozenset("=≈≠<>≤≥≡∼∝∈∉⇒⟹⇔⟺→←∣≪≫")
_OPERAND_TERMINATORS = _RELATIONS | frozenset("+−±∓,;")
_UNARY_OPERATORS = frozenset("+−±∓")
_INFIX_OPERATORS = _RELATIONS | _UNARY_OPERATORS | frozenset("×⋅·∗*/÷")
_SPACES_BY_EM_WIDTH = frozendict({1: "\u2003", 0.5: "\u2002", 0.27: "\u2005", 0.16: "\u2009"})
# The values of m:scr, by a word in the Unicode name of a styled letter.
_ALPHABETS = frozendict(
    {"DOUBLE-STRUCK": "double-struck", "SCRIPT": "script", "FRAKTUR": "fraktur"}
    | {"SANS-SERIF": "sans-serif", "MONOSPACE": "monospace"}
)
# Word shows a dotted box for an empty argument, and LibreOffice an error for a missing operand.
_EMPTY_RUN = "<m:r><m:rPr><m:nor/></m:rPr><m:t>\u200b</m:t></m:r>"


class _UnsupportedElementError(Exception):
    """A MathML element has no OMML equivalent."""


@lru_cache(maxsize=8192)
def convert_to_omml(tex: str, display: bool) -> str:
    """Convert `tex` to an <m:oMathPara> element if `display`, and otherwise to an <m:oMath> element.

    Raise SrmgenError if `tex` is invalid or has no OMML equivalent.
    """
    root = parse_math(tex, display)
    try:
        equation = _wrap("oMath", _convert_row(root))
    except _UnsupportedElementError as error:
        raise SrmgenError(
            f"The formula ${tex.strip()}$ uses notation that Word files do not support."
        ) from error
    return _wrap("oMathPara", equation) if display else equation


def _wrap(tag: str, *children: str) -> str:
    return f"<m:{tag}>{''.join(children)}</m:{tag}>"


def _format_properties(**values: object) -> str:
    return "".join(f'<m:{name} m:val="{escape(str(value))}"/>' for name, value in values.items())


def _build_object(tag: str, properties: str = "", /, **arguments: str) -> str:
    """Return the object `tag` with the markup `properties`, and a child for each of `arguments` in order."""
    children = (_wrap(name, content) for name, content in arguments.items())
    return _wrap(tag, _wrap(f"{tag}Pr", properties) if properties else "", *children)


def _build_run(text: str, properties: str = "", text_properties: str = "") -> str:
    return _wrap(
        "r",
        properties and _wrap("rPr", properties),
        text_properties and f"<w:rPr>{text_properties}</w:rPr>",
        f'<m:t xml:space="preserve">{escape(text, quote=False)}</m:t>',
    )


def _is_operator(element: Element, symbols: Collection[str]) -> bool:
    return element.tag == "mo" and element.text in symbols


def _convert_row(elements: Iterable[Element]) -> str:
    row = group_brackets(elements)
    if len(row) == 1 and _is_operator(row[0], _INFIX_OPERATORS):  # as in x^* and (x)_+
        return _build_run(row[0].text or "", "<m:nor/>")
    needs_left_operand = row and _is_operator(row[0], _INFIX_OPERATORS - _UNARY_OPERATORS)
    needs_right_operand = row and _is_operator(row[-1], _INFIX_OPERATORS)
    body = _convert_terms(row) or _EMPTY_RUN
    return _EMPTY_RUN * bool(needs_left_operand) + body + _EMPTY_RUN * bool(needs_right_operand)


def _convert_terms(row: Iterable[Element]) -> str:
    remaining, terms = deque(row), []
    while remaining:
        terms.append(_pop_term(remaining))
    return "".join(terms)


def _pop_term(remaining: deque[Element]) -> str:
    """Remove and convert the first of `remaining`, with its operand if it is a function or n-ary operator."""
    element = remaining.popleft()
    precedes_function = len(remaining) > 1 and _is_operator(remaining[1], [_FUNCTION_APPLICATION])
    if precedes_function and 0 < _read_em_width(element) < 0.2:  # Word adds this thin space itself.
        element = remaining.popleft()
    if _is_operator(get_script_base(element), _NARY_OPERATORS):
        operand = []
        while remaining and not _ends_operand(remaining):
            operand.append(remaining.popleft())
        return _convert_nary(element, operand)
    if remaining and _is_operator(remaining[0], [_FUNCTION_APPLICATION]):
        remaining.popleft()
        if remaining and not _is_operator(remaining[0], _INFIX_OPERATORS | _OPERAND_TERMINATORS):
            return _build_object("func", fName=_convert_element(element), e=_pop_term(remaining))
    return _convert_element(element)


def _ends_operand(remaining: deque[Element]) -> bool:
    """Return whether the operand of an n-ary operator ends before the first of `remaining`."""
    if _is_operator(remaining[0], ["/"]):  # as in ∑x / ∑y
        return len(remaining) > 1 and _is_operator(get_script_base(remaining[1]), _NARY_OPERATORS)
    return _is_operator(remaining[0], _OPERAND_TERMINATORS) or _read_em_width(remaining[0]) >= 1


def _convert_element(element: Element) -> str:
    match element.tag:
        case "mi" | "mn":
            return _convert_token(element)
        case "mo":
            return _convert_operator(element)
        case "mtext":
            styles = "".join(f"<w:{tag}/>" for tag in "bi" if element.find(f".//{tag}") is not None)
            return _build_run("".join(element.itertext()), "<m:nor/>", styles)
        case "mspace":
            return _convert_space(element)
        case "mfenced":
            opening, closing = (
                element.attrib[side].replace(OMITTED_DELIMITER, "") for side in ("open", "close")
            )
            properties = _format_properties(begChr=opening, endChr=closing)
            return _build_object("d", properties, e=_convert_row(element))
        case "mfrac":
            properties = _format_properties(type="noBar") if element.get("linethickness") == "0" else ""
            return _build_object(
                "f", properties, num=_convert_row(element[:1]), den=_convert_row(element[1:])
            )
        case "msqrt":
            return _build_object("rad", _format_properties(degHide=1), deg="", e=_convert_row(element))
        case "mroot":
            return _build_object("rad", deg=_convert_row(element[1:]), e=_convert_row(element[:1]))
        case "msub" | "msup" | "msubsup":
            tag = frozendict(msub="sSub", msup="sSup", msubsup="sSubSup")[element.tag]
            return _build_object(tag, e=_convert_row(element[:1]), **_convert_scripts(element))
        case "mover" | "munder" | "munderover":
            is_accent = "true" in (element.get("accent"), element.get("accentunder"))
            return _convert_accent(element) if is_accent else _convert_limits(element)
        case "mphantom":
            return _build_object("phant", _format_properties(show=0), e=_convert_row(element))
        case "menclose":
            return _convert_enclosure(element)
        case "mtable":
            return _convert_table(element)
    raise _UnsupportedElementError(f"element.tag has no OMML conversion; got {element.tag!r}")


def _convert_token(element: Element) -> str:
    text = re.sub("[\ufe00\ufe01]", "", element.text or "")
    if not text:
        return ""
    words = unicodedata.name(text[0], "").split()
    if text[0].isalnum() and text[0] != "ℓ" and unicodedata.decomposition(text[0]).startswith("<font>"):
        # Word stores a styled letter, such as 𝐗, as the plain letter and its style.
        alphabet = next((_ALPHABETS[word] for word in words if word in _ALPHABETS), "roman")
        style = "b" * ("BOLD" in words) + "i" * ("ITALIC" in words) or "p"
        return _build_run(unicodedata.normalize("NFKC", text), _format_properties(scr=alphabet, sty=style))
    if element.tag == "mi" and (len(text) > 1 or text in "%#&$_"):
        return _build_run(text, "<m:nor/>")
    return _build_run(text, _format_properties(sty="p") if element.get("mathvariant") == "normal" else "")


def _convert_operator(element: Element) -> str:
    text = element.text or ""
    if text in INVISIBLE_OPERATORS:
        return ""
    # LibreOffice would parse a name, an unpaired bracket or one of these symbols as a command.
    return _build_run(text, "<m:nor/>" if text.isalpha() or text in "()[]{}|‖%#&" else "")


def _read_em_width(element: Element) -> float:
    match = re.fullmatch(r"([\d.]+)(em|pt|mm|cm|in)", element.get("width", ""))
    if not match or element.tag != "mspace":
        return 0
    return float(match[1]) * frozendict({"em": 1, "pt": 0.1, "mm": 0.28, "cm": 2.8, "in": 7.2})[match[2]]


def _convert_space(element: Element) -> str:
    width, text = min(_read_em_width(element), 40), ""
    for space_width, character in _SPACES_BY_EM_WIDTH.items():
        count, width = divmod(width, space_width)
        text += character * int(count)
    return text and _build_run(text, "<m:nor/>")


def _convert_scripts(element: Element) -> dict[str, str]:
    """Return the scripts or limits of `element`, keyed by "sub" and "sup" in that order."""
    names = ["sup"] if element.tag in ("msup", "mover") else ["sub", "sup"]
    return {name: _convert_row([script]) for name, script in zip(names, element[1:], strict=False)}


def _convert_nary(element: Element, operand: list[Element]) -> str:
    scripts, symbol = _convert_scripts(element), get_script_base(element).text
    properties = _format_properties(chr=symbol)
    # By default, limits are above and below in a display equation, and at the side in an inline one.
    if element.tag in SCRIPT_TAGS:
        properties += _format_properties(limLoc="subSup")
    properties += _format_properties(subHide=int("sub" not in scripts), supHide=int("sup" not in scripts))
    return _build_object(
        "nary", properties, sub=scripts.get("sub", ""), sup=scripts.get("sup", ""), e=_convert_row(operand)
    )


def _convert_limits(element: Element) -> str:
    body = _convert_row(element[:1])
    for name, limit in _convert_scripts(element).items():
        body = _build_object("limLow" if name == "sub" else "limUpp", e=body, lim=limit)
    return body


def _convert_accent(element: Element) -> str:
    base, accent = _convert_row(element[:1]), element[1].text or ""
    position, opposite = ("top", "bot") if element.tag == "mover" else ("bot", "top")
    if STRETCHY_ACCENTS.get(accent) == "line":
        return _build_object("bar", _format_properties(pos=position), e=base)
    if accent in STRETCHY_ACCENTS or position == "bot":
        properties = _format_properties(chr=accent, pos=position, vertJc=opposite)
        return _build_object("groupChr", properties, e=base)
    # Word's own bar accent is U+0305.
    character = "\u0305" if accent == "¯" else ACCENTS.get(accent, accent)
    return _build_object("acc", _format_properties(chr=character), e=base)


def _convert_enclosure(element: Element) -> str:
    notation = element.get("notation", "")
    properties = ""
    if notation != "box":
        properties = _format_properties(
            **dict.fromkeys(("hideTop", "hideBot", "hideLeft", "hideRight"), 1),
            strikeBLTR=int("updiagonal" in notation),
            strikeTLBR=int("downdiagonal" in notation),
        )
    return _build_object("borderBox", properties, e=_convert_row(element))


def _read_column_alignment(cell: Element) -> str:
    match = re.search("text-align: (left|right)", cell.get("style", ""))
    return match[1] if match else "center"


def _convert_cell(cell: Element) -> str:
    content = _convert_row(cell)
    # LibreOffice ignores the alignment of a column, but left-aligns a cell that starts with text.
    is_left_aligned = _read_column_alignment(cell) == "left"
    return _EMPTY_RUN + content.removeprefix(_EMPTY_RUN) if is_left_aligned else content


def _convert_table(element: Element) -> str:
    """Convert `element` to a matrix. For `aligned`, LibreOffice would print the & of an equation array."""
    longest_row = max(element, key=len, default=Element("mtr"))
    if not len(longest_row):
        return ""
    columns = (
        _wrap("mc", _wrap("mcPr", _format_properties(count=1, mcJc=_read_column_alignment(cell))))
        for cell in longest_row
    )
    # Gap rule 3 measures the gap in twentieths of a point. The sides of an equation need only a thick space.
    gap = _format_properties(cGpRule=3, cGp=60) if element.get("displaystyle") == "true" else ""
    rows = (
        _wrap(
            "mr",
            *(_wrap("e", _convert_cell(cell)) for cell in row),
            _wrap("e", _EMPTY_RUN) * (len(longest_row) - len(row)),
        )
        for row in element
    )
    return _wrap("m", _wrap("mPr", _format_properties(plcHide=1), gap, _wrap("mcs", *columns)), *rows)
