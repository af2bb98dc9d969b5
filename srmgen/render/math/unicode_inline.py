"""Render MathML as one line of text, adding the brackets that linear notation requires."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from xml.etree.ElementTree import Element

from msgspec.structs import replace

from srmgen.render.characters import (
    ACCENT_NAMES,
    NO_BREAK_SPACE,
    SUBSCRIPTS,
    SUPERSCRIPTS,
    replace_control_characters,
    to_ascii,
)
from srmgen.render.math.terms import (
    Role,
    Term,
    format_numerator,
    format_operand,
    join_terms,
    list_top_level_terms,
)

_ROLES: frozendict[str, Role] = frozendict(
    {
        **dict.fromkeys("([{⟨⌊⌈", "open"),
        **dict.fromkeys(")]}⟩⌋⌉", "close"),
        **dict.fromkeys("+−±∓∪∩", "sum"),
        **dict.fromkeys("×⋅·∗∘", "product"),
        **dict.fromkeys("/÷", "slash"),
        **dict.fromkeys(",;", "comma"),
        **dict.fromkeys("∑∏∫⋃⋂", "large_operator"),
        **dict.fromkeys("|‖!′″‴%.…⋯⋮⋱∂∇", "value"),
        "\u2061": "apply",
    }
)
_ACCENTS = frozendict(
    {
        **dict.fromkeys("ˆ^\u0302", "\u0302"),
        **dict.fromkeys("¯‾_\u0304\u0305\u0332", "\u0304"),
        **dict.fromkeys("˜~\u0303", "\u0303"),
        **dict.fromkeys("¨\u0308", "\u0308"),
        **dict.fromkeys("˙\u0307", "\u0307"),
        **dict.fromkeys("→\u20d7", "\u20d7"),
    }
)
# Few terminal fonts have the bold and script alphabets.
_STYLED_LETTER = re.compile("[\U0001d400-\U0001d7ff]")
_SUBSCRIPT_CHARACTERS = SUBSCRIPTS | {",": ",", ".": "."}
_INVISIBLE = re.compile("[\u2062\u2063\ufe00-\ufe0f\u200b]")


def _is_fenced_table(node: Element) -> bool:
    return node.tag == "mrow" and [child.tag for child in node] == ["mo", "mtable", "mo"]


@dataclass(frozen=True)
class InlineMathWriter:
    """Converts MathML to linear text, using only ASCII if `ascii`."""

    ascii: bool = False

    def render_line(self, node: Element) -> str:
        """Return the MathML element `node` as one line of text."""
        return join_terms(self.convert_element(node))

    def convert_element(self, node: Element) -> list[Term]:
        """Return the terms of the MathML element `node`, before spacing is applied."""
        match node.tag:
            case "mi" | "mn" | "mtext" | "mo":
                return list(_convert_token(node.tag, "".join(node.itertext()), self.ascii))
            case "mspace":
                width_em = float(node.get("width", "0").rstrip("emptx"))
                return [Term("   " if width_em >= 1 else NO_BREAK_SPACE, "space")] if width_em > 0 else []
            case "mphantom" | "annotation":
                return []
            case "mfrac":
                return self._convert_fraction(node)
            case "msqrt" | "mroot":
                return [self._convert_root(node)]
            case "mover" if node.get("accent") and (node[1].text or "") in _ACCENTS:
                return [self._convert_accent(node)]
            case "mover" | "munder" if (node[1].text or "") in ("⏟", "⏞", "\u0332", "_"):
                return self.convert_element(node[0])
            case "munder" | "mover" if node[0].tag == node.tag and node[0][1].text in ("⏟", "⏞"):
                return [Term(f"[{self.render_line(node[0])}: {self.render_line(node[1])}]")]
            case "msub" | "munder":
                return self._convert_scripts(node[0], node[1], None)
            case "msup" | "mover":
                return self._convert_scripts(node[0], None, node[1])
            case "msubsup" | "munderover":
                return self._convert_scripts(*node)
            case "mtable":
                return [Term(self._format_table_rows(node), element=node)]
            case "mrow" if _is_fenced_table(node):
                left, right = self.render_line(node[0]), self.render_line(node[2])
                closing = right or ("}" if left == "{" else "")
                return [Term(left + self._format_table_rows(node[1]) + closing, element=node)]
            case "mrow" if len(node) == 3 and node[1].get("linethickness") == "0":
                return self.convert_element(node[1])
        return self._convert_row(node)

    def _convert_row(self, node: Element) -> list[Term]:
        terms: list[Term] = []
        for child in node:
            for term in self.convert_element(child):
                if term.role == "sum" and child.tag == "mo" and _is_unary_position(terms, node):
                    term = replace(term, role="sign")
                terms.append(term)
        return terms

    def _convert_fraction(self, node: Element) -> list[Term]:
        numerator, denominator = map(self.convert_element, node)
        if node.get("linethickness") == "0":
            return [Term(f"C({join_terms(numerator)}, {join_terms(denominator)})", needs_separator=True)]
        return [Term(f"{format_numerator(numerator)}/{format_operand(denominator)}", "fraction")]

    def _convert_root(self, node: Element) -> Term:
        if node.tag == "mroot":
            radicand, degree = (format_operand(self.convert_element(child)) for child in node)
            return Term(f"{radicand}^(1/{degree})", has_ambiguous_end=True)
        radicand_terms = self._convert_row(node)
        text = join_terms(radicand_terms)
        if self.ascii:
            return Term(f"sqrt({text})", needs_separator=True)
        if re.fullmatch(r"[\d.,]+|[^\W\d]", text):
            return Term(f"√{text}", has_ambiguous_end=True)
        return Term(f"√({text})")

    def _convert_accent(self, node: Element) -> Term:
        base, accent = self.render_line(node[0]), _ACCENTS[node[1].text or ""]
        if self.ascii or not base.isalpha() or len(base) > 3:
            return Term(f"{ACCENT_NAMES[accent]}({base})", needs_separator=True)
        # A bar over several letters uses U+0305, which joins into a continuous line.
        accented = (
            "".join(letter + "\u0305" for letter in base)
            if accent == "\u0304" and base[1:]
            else base[0] + accent + base[1:]
        )
        return Term(unicodedata.normalize("NFC", accented), needs_separator=len(base) > 1)

    def _convert_scripts(
        self, base: Element, subscript: Element | None, superscript: Element | None
    ) -> list[Term]:
        terms = self.convert_element(base) or [Term("")]
        application_terms = [terms.pop()] if terms[1:] and terms[-1].role == "apply" else []
        last = terms[-1]
        if (
            last.role == "fraction"
            or last.has_ambiguous_end
            or (len(list_top_level_terms(terms)) > 1 and superscript is not None)
        ):
            terms = [last := Term(f"({join_terms(terms)})")]
        lower = self._format_script(subscript, "_", _SUBSCRIPT_CHARACTERS)
        upper = self._format_script(superscript, "^", SUPERSCRIPTS)
        # In R_adj², the ² would seem to belong to the j.
        swapped = lower.startswith("_") and not upper.startswith("^")
        script = upper + lower if swapped else lower + upper
        has_ambiguous_end = swapped or upper.startswith("^")
        text = last.text + script
        scripted = replace(last, text=text, has_ambiguous_end=has_ambiguous_end, script=script)
        return [*terms[:-1], scripted, *application_terms] if text else []

    def _format_script(
        self, node: Element | None, operator: str, script_characters: Mapping[str, str]
    ) -> str:
        terms = [] if node is None else self.convert_element(node)
        text = re.sub(f"[ {NO_BREAK_SPACE}]*([-−+=,<>*·]+)[ {NO_BREAK_SPACE}]*", r"\1", join_terms(terms))
        if not text or (operator == "^" and set(text) <= set("′″‴'" if self.ascii else "′″‴*")):
            return text
        if not self.ascii and all(character in script_characters for character in text):
            return "".join(script_characters[character] for character in text)
        is_single_token = re.fullmatch(
            r"\d+(\.\d+)?|\*|" + (r"[^\W_]+" if operator == "_" else r"[^\W_]"), text
        )
        is_bracketed = [term.role for term in list_top_level_terms(terms)] == ["close"]
        return operator + (text if is_single_token or is_bracketed else f"({text})")

    def _format_table_rows(self, table: Element) -> str:
        separator = " " if table.get("displaystyle") == "true" else ", "
        return "; ".join(
            separator.join(filter(None, (self.render_line(cell).rstrip(",") for cell in row)))
            for row in table
        )


@lru_cache(maxsize=4096)
def _convert_token(tag: str, content: str, ascii: bool) -> tuple[Term, ...]:
    """Return the terms of a token element with `tag` and `content`, using only ASCII if `ascii`."""
    symbol = _INVISIBLE.sub("", replace_control_characters(content)).replace(NO_BREAK_SPACE, " ")
    symbol = _STYLED_LETTER.sub(lambda letter: unicodedata.normalize("NFKC", letter[0]), symbol)
    if not symbol.strip():
        return (Term(NO_BREAK_SPACE, "space"),) if symbol else ()
    convert_characters = to_ascii if ascii else str
    if tag == "mo" and symbol[0].isalpha():  # Inside `aligned`, ln and Var are <mo> elements.
        return Term(convert_characters(symbol), needs_separator=True), Term("", "apply")
    role = _ROLES.get(symbol, "relation" if tag == "mo" else "value")
    text = convert_characters(symbol.replace("⋅", "·").replace("∗", "*"))
    if not text:
        return (Term("", "apply"),) if role == "apply" else ()
    needs_separator = len(text) > 1 and text[-1].isalpha()
    return (Term(text, "value" if tag == "mtext" else role, needs_separator),)


def _is_unary_position(previous_terms: list[Term], parent: Element) -> bool:
    """Return whether a + or − after `previous_terms` is unary.

    At the start of `parent` it is binary only if `parent` is a right-hand cell of `aligned`.
    """
    visible_terms = [term for term in previous_terms if term.role != "space"]
    if not visible_terms:
        return "padding-left: 0" not in parent.get("style", "")
    follows_opening_bar = (
        visible_terms[-1].text in ("|", "‖", "||")
        and sum(term.text.startswith(visible_terms[-1].text) for term in visible_terms) % 2
    )
    return bool(follows_opening_bar) or visible_terms[-1].role not in ("value", "fraction", "close")
