"""Text normalization that applies to responses of every answer type."""

import re
import unicodedata

from srmgen.answers.parsing.limits import MAX_RESPONSE_LENGTH, AnswerParseError
from srmgen.answers.parsing.printouts import convert_printout
from srmgen.answers.parsing.tex import convert_tex_to_plain

_VARIANTS_BY_REPLACEMENT = frozendict(
    {
        "-": "−➖˗⁃‾¯",
        "+": "➕",
        "*": "×·⋅∙•∗✕✖⨯",
        "/": "÷∕⁄➗",
        "=": "≈≃≅≐≒≔∼→⇒",
        ":": "∈",
        "'": "′’‘´ʼ",
        '"': "“”",
        "(": "⟨〈〈【",
        ")": "⟩〉〉】",
        "|": "∣",
        "^": "ˆ",
        ".": "。٫",
        ",": "、",
        "$": "€£¥",
        "±": "∓",
        "≤": "⩽≦",
        "≥": "⩾≧",
        "^T": "ᵀ",
        "T": "⊤",
        " sqrt ": "√",
        " cbrt ": "∛",
        "pi": "π",
        "E": "ᴇ⏨",
        "\n": "\u2028\u2029\x85",
        "": "\ufe0e\ufe0f\u034f∴✓✔✅",
    }
)
_TRANSLATION_TABLE = {
    ord(character): replacement
    for replacement, characters in _VARIANTS_BY_REPLACEMENT.items()
    for character in characters
}
_SUPERSCRIPT_DIGITS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_SUPERSCRIPT = re.compile(f"[⁺⁻]?[{_SUPERSCRIPT_DIGITS}]+(?:[·˙⋅.][{_SUPERSCRIPT_DIGITS}]+)?")
_FRACTION = re.compile(f"(?:(?<![0-9.^/])([0-9]+))?([¼-¾⅐-⅞]|[{_SUPERSCRIPT_DIGITS}]+[⁄/][₀-₉]+)")
_SUBSCRIPT = re.compile("[₀-₉]+")
_OVERLINED = re.compile("(?:[0-9][\u0304\u0305\u0307])+")
_ACCENTS = re.compile("(?<=[^\\W\\d])[\u0300-\u030c]+")
_DIGRAPHS = frozendict(
    {
        "+/-": "±",
        "+-": "±",
        "-/+": "±",
        "<=": "≤",
        "=<": "≤",
        ">=": "≥",
        "!=": "≠",
        "=/=": "≠",
        "<>": "≠",
    }
)
_DIGRAPH = re.compile(r"\+ ?/ ?-|-/\+|<=|=<|>=|!=|=/=|<>")
_WHITESPACE_RUN = re.compile(r"\s{2,}|[^\S ]")
_BOLD = re.compile(r"(?:^|(?<=[a-z:=] ))\*\*([^*\s][^*]*)\*\*(?![\w(]| ?[-0-9])")
_QUOTED_OR_BOLD = re.compile(r"(\*\*|[\"'`])(.*)\1(\.?)", re.DOTALL)


def _normalize_nfkc(text: str) -> str:
    return unicodedata.normalize("NFKC", text)


def _convert_unicode_fraction(match: re.Match[str]) -> str:
    if match[1]:
        return f"({match[1]}+{_normalize_nfkc(match[2])})"
    # After "2 " it is a mixed number or the next entry, as the shape asked for decides.
    follows_number = re.search("[0-9] +$", match.string[: match.start()][-8:])
    return _normalize_nfkc(match[2]) if follows_number else f"({_normalize_nfkc(match[2])})"


def _normalize_character(character: str) -> str:
    category = unicodedata.category(character)
    if category == "Nd":
        return str(unicodedata.digit(character))
    return {"Cf": "", "Pd": "-", "Zs": " "}.get(category, character)


def _convert_unicode_to_plain(text: str) -> str:
    text = "".join(
        character if character.isascii() else _normalize_character(character) for character in text
    )
    # These go first, as compatibility forms would turn 4² into 42 and 2½ into 21/2.
    text = _FRACTION.sub(_convert_unicode_fraction, text)
    text = _SUPERSCRIPT.sub(lambda match: f"^({_normalize_nfkc(re.sub('[·˙⋅]', '.', match[0]))})", text)
    text = _SUBSCRIPT.sub(lambda match: f"_{_normalize_nfkc(match[0])}", text)
    text = _OVERLINED.sub(lambda match: rf"\overline{{{match[0][::2]}}}", text)
    text = _ACCENTS.sub("", unicodedata.normalize("NFD", text.translate(_TRANSLATION_TABLE)))
    return _normalize_nfkc(text).translate(_TRANSLATION_TABLE)


def _collapse_whitespace(match: re.Match[str]) -> str:
    # A tab stays wider than a space, so that pasted cells are never one grouped number.
    return "\n" if "\n" in match[0] or "\r" in match[0] else "  "


def normalize_response(text: str) -> str:
    """Return `text` in lowercase, with one spelling for each symbol and no TeX."""
    if len(text) > MAX_RESPONSE_LENGTH:
        raise AnswerParseError(f"The answer is longer than {MAX_RESPONSE_LENGTH:,} characters.")
    if not text.isascii():
        text = _convert_unicode_to_plain(text)
    text = text.strip()
    if wrapped := _QUOTED_OR_BOLD.fullmatch(text):
        text = wrapped[2] + wrapped[3]
    text = _BOLD.sub(r"\1", text)
    text = convert_tex_to_plain(text.removeprefix("'"))  # a spreadsheet's text prefix
    text = convert_printout(text)
    text = _DIGRAPH.sub(lambda match: _DIGRAPHS[match[0].replace(" ", "")], text)
    return _WHITESPACE_RUN.sub(_collapse_whitespace, text).strip().lower()
