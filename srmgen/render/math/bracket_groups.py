"""Group a flat MathML row by its brackets, for formats in which a bracketed group is one object."""

from collections.abc import Iterable, Iterator
from xml.etree.ElementTree import Element

SCRIPT_TAGS = ("msub", "msup", "msubsup")
OMITTED_DELIMITER = "\u2063"
_OPENING_BRACKETS = frozenset("([{⟨⌊⌈")
_CLOSING_BRACKETS = frozenset(")]}⟩⌋⌉")
_BARS = frozenset("|‖")
_DELIMITERS = _OPENING_BRACKETS | _CLOSING_BRACKETS | _BARS | {OMITTED_DELIMITER}


def get_script_base(element: Element) -> Element:
    """Return the base of `element` if it has scripts or limits, and otherwise `element`."""
    return element[0] if element.tag in (*SCRIPT_TAGS, "munder", "mover", "munderover") else element


def group_brackets(elements: Iterable[Element]) -> list[Element]:
    """Return the row `elements` without nested rows, and with each pair of brackets as an <mfenced>.

    The scripts of a closing bracket move to its group. An unpaired bracket stays an operator.
    """
    row: list[Element] = []
    open_indices: list[int] = []
    for element in _flatten_rows(elements):
        base = element[0] if element.tag in SCRIPT_TAGS else element
        symbol = base.text if base.tag == "mo" else None
        if symbol in _CLOSING_BRACKETS:
            while open_indices and row[open_indices[-1]].text in _BARS:  # as in P(A|B)
                open_indices.pop()
        is_closing = bool(open_indices) and (
            symbol in _CLOSING_BRACKETS
            or (symbol in _BARS and row[open_indices[-1]].text == symbol and base.get("form") != "prefix")
        )
        if is_closing:
            start = open_indices.pop()
            group = _build_group(row[start], row[start + 1 :], base)
            if base is not element:
                scripted_group = Element(element.tag)
                scripted_group.extend([group, *element[1:]])
                group = scripted_group
            row[start:] = [group]
            continue
        if base is element and (symbol in _OPENING_BRACKETS or symbol in _BARS):
            open_indices.append(len(row))
        row.append(element)
    return row


def _build_group(opening: Element, content: Iterable[Element], closing: Element) -> Element:
    group = Element("mfenced", open=opening.text or "", close=closing.text or "")
    group.extend(content)
    return group


def _is_stretchy_delimiter(element: Element) -> bool:
    return (
        element.tag == "mo"
        and element.text in _DELIMITERS
        and element.get("stretchy") != "false"
        and "minsize" not in element.attrib
    )


def _flatten_rows(elements: Iterable[Element]) -> Iterator[Element]:
    for element in elements:
        if element.tag not in ("mrow", "mstyle", "mpadded"):
            if element.tag != "mspace" or element.get("width"):
                yield element
        elif len(element) > 1 and _is_stretchy_delimiter(element[0]) and _is_stretchy_delimiter(element[-1]):
            yield _build_group(element[0], element[1:-1], element[-1])
        else:
            yield from _flatten_rows(element)
