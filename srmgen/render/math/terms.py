"""The terms of linear math notation, and the rules for spacing and bracketing them."""

import re
from typing import Literal
from xml.etree.ElementTree import Element

from msgspec import Struct
from msgspec.structs import replace

from srmgen.render.characters import NO_BREAK_SPACE

type Role = Literal[
    "value", "fraction", "open", "close", "sign", "sum", "product", "slash", "relation", "comma",
    "large_operator", "apply", "space",
]  # fmt: skip
SPACED_ROLES = ("sum", "product", "relation")


class Term(Struct, frozen=True):
    """A token of linear math: its `text`, and the `role` that determines the spacing around it."""

    text: str
    role: Role = "value"
    needs_separator: bool = False  # a multi-letter name that would merge with an adjacent value
    has_ambiguous_end: bool = False  # ends in √x, ^x or _x, which a following value would seem to extend
    element: Element | None = None  # the source of a matrix or cases, for multiline display
    script: str = ""  # the script that follows `element`, such as ⁻¹


def join_terms(terms: list[Term]) -> str:
    """Return `terms` as one line of text, with spacing applied."""
    return "".join(term.text for term in apply_spacing(terms)).strip(" " + NO_BREAK_SPACE)


def apply_spacing(terms: list[Term]) -> list[Term]:
    """Return the visible `terms`, each prefixed with its separator, with ambiguous fractions bracketed."""
    visible_indices = [index for index, term in enumerate(terms) if term.role not in ("space", "apply")]
    spaced_terms = []
    for position, index in enumerate(visible_indices):
        term = terms[index]
        previous = terms[visible_indices[position - 1]] if position else Term("", "open")
        following = (
            terms[visible_indices[position + 1]] if position + 1 < len(visible_indices) else Term("", "close")
        )
        between = terms[visible_indices[position - 1] + 1 : index] if position else []
        text = term.text
        if term.role == "fraction" and (
            (
                previous.role in ("value", "fraction", "close", "slash")
                and not _is_separated(previous, between, -1)
            )
            or (
                following.role in ("value", "fraction", "open", "slash", "product", "large_operator")
                and not _is_separated(following, terms[index + 1 : visible_indices[position + 1]], 0)
            )
        ):
            text = f"({text})"
        separator = _choose_separator(previous, between, replace(term, text=text)) if position else ""
        spaced_terms.append(replace(term, text=separator + text))
    return spaced_terms


def _is_separated(neighbor: Term, between: list[Term], adjacent_index: int) -> bool:
    """Return whether a space in `neighbor`, or a wide space in `between`, separates it from a fraction."""
    return neighbor.text[adjacent_index] == " " or any(len(term.text) > 1 for term in between)


def _choose_separator(previous: Term, between: list[Term], term: Term) -> str:
    space = max((spacer.text for spacer in between if spacer.role == "space"), key=len, default="")
    if len(space) > 1:
        return space
    if previous.text.endswith(" ") or term.text.startswith(" "):
        return ""
    if term.role in SPACED_ROLES or previous.role == "comma":
        return " "
    if previous.role in SPACED_ROLES or previous.role == "large_operator":
        return NO_BREAK_SPACE
    if previous.role in ("open", "sign", "slash") or term.role in ("close", "comma", "slash"):
        return ""
    is_function_argument = any(spacer.role == "apply" for spacer in between)
    if term.text[0] in "([{":
        return NO_BREAK_SPACE if previous.has_ambiguous_end else "" if is_function_argument else space
    if previous.has_ambiguous_end and re.search(r"√[\w.,]+$", previous.text) and term.text[0].isalnum():
        return "·"  # √2 x could be read as √(2x)
    if is_function_argument or term.role == "large_operator":
        return NO_BREAK_SPACE
    if not (term.text[0].isalnum() or term.text[0] == "√"):
        return space
    would_merge = previous.needs_separator or (term.needs_separator and previous.text[-1] not in "|‖$")
    return NO_BREAK_SPACE if would_merge or previous.has_ambiguous_end else space


def list_top_level_terms(terms: list[Term]) -> list[Term]:
    """Return the `terms` outside all brackets; a bracketed group is represented by its closing bracket."""
    depth, top_level_terms = 0, []
    for term in terms:
        depth += (term.role == "open") - (term.role == "close")
        if depth <= 0 and term.role != "space":
            top_level_terms.append(term)
    return top_level_terms


def format_operand(terms: list[Term]) -> str:
    """Join `terms`, in parentheses unless they are one value, bracketed group or function call."""
    roles = [term.role for term in list_top_level_terms(terms)]
    text = join_terms(terms)
    is_unit = roles in (["close"], ["value", "apply", "close"]) or (roles == ["value"] and " " not in text)
    return text if is_unit else f"({text})"


def format_numerator(terms: list[Term]) -> str:
    """Join `terms` as a numerator, which needs no parentheses if it is an unspaced product."""
    top_level_terms = list_top_level_terms(terms)
    is_product = all(
        term.role in ("value", "close", "sign") and " " not in term.text for term in top_level_terms
    )
    return (
        join_terms(terms)
        if is_product and top_level_terms and not top_level_terms[-1].has_ambiguous_end
        else format_operand(terms)
    )
