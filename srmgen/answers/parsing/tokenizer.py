"""Tokenization of arithmetic into numbers, names and symbols."""

import re
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from srmgen.answers.parsing.arithmetic import VARIADIC_FUNCTIONS, ZERO, check_exponent
from srmgen.answers.parsing.limits import MAX_LITERAL_DIGITS, AnswerParseError

NUMBER, NAME, END = "number", "name", "end"
BRACKETS = frozendict({"(": ")", "[": "]", "{": "}"})


class Token(NamedTuple):
    """A number, name or symbol, with its start index in the text."""

    kind: str  # NUMBER, NAME, END, or the symbol itself
    text: str
    start: int
    value: Fraction = ZERO


_PLAIN_DECIMAL = r"[0-9]+\.[0-9]+|\.[0-9]+|[0-9]+(?:\.(?![(\[{.]))?"
_EXPONENT = r"(?: ?[eE](?P<exponent>[-+]?[0-9]+))?"
_MIXED_NUMBER = r"(?P<mixed>(?<![\^/0-9])[0-9]+ +[0-9]+ ?/ ?[0-9]+)(?![0-9.,^])"
_GROUPED_DIGITS = (
    r"[1-9][0-9]{0,2}(?:(?:,[0-9]{3})+(?:\.[0-9]*)?|(?:[ '_][0-9]{3})+(?:[.,][0-9]+)?)(?![0-9]|,[0-9])"
)
_COMMA_DECIMAL = r"(?:[1-9][0-9]{0,2}(?:\.[0-9]{3})+|[0-9]+),[0-9]+"
_NAME_OR_SYMBOL = r"|(?P<name>log(?:10|2)(?=\()|[a-z]+)|(?P<symbol>\*\*|\S)"
_RESPONSE_TOKEN = re.compile(
    rf"{_MIXED_NUMBER}|(?:(?P<grouped>{_GROUPED_DIGITS})|(?P<comma_decimal>{_COMMA_DECIMAL})"
    rf"|(?P<plain>{_PLAIN_DECIMAL})){_EXPONENT}{_NAME_OR_SYMBOL}"
)
_ARGUMENT_TOKEN = re.compile(
    rf"(?P<plain>{_PLAIN_DECIMAL}){_EXPONENT}{_NAME_OR_SYMBOL}"
)  # in max(1,200) the comma separates
_STORED_TOKEN = re.compile(
    rf"(?P<plain>{_PLAIN_DECIMAL}){_EXPONENT}|(?P<name>[^\W\d]\w*)|(?P<symbol>\*\*|\S)"
)


def parse_decimal(digits: str) -> Fraction:
    """Return the value of `digits`, with an optional sign and point. Faster than `Fraction(digits)`."""
    integer_part, _, decimals = digits.partition(".")
    return (
        Fraction(int(integer_part + decimals), 10 ** len(decimals))
        if decimals
        else Fraction(int(integer_part))
    )


def _parse_literal(match: re.Match[str], *, stored: bool) -> Fraction:
    if (
        not stored
        and len(match[0]) > MAX_LITERAL_DIGITS
        and sum(map(str.isdigit, match[0])) > MAX_LITERAL_DIGITS
    ):
        raise AnswerParseError(f"A number has more than {MAX_LITERAL_DIGITS} digits.")
    if match["plain"]:
        digits = match["plain"]
    elif match["mixed"]:
        integer_part, numerator, denominator = map(int, re.findall("[0-9]+", match["mixed"]))
        if not 0 < numerator < denominator:
            raise AnswerParseError(f'"{match[0][:40]}" is not a mixed number such as 1 1/2.')
        return integer_part + Fraction(numerator, denominator)
    elif match["comma_decimal"]:
        digits = match["comma_decimal"].replace(".", "").replace(",", ".")
    else:
        separator = re.search("[ ,'_]", match["grouped"])
        digits = match["grouped"].replace(separator[0] if separator else "", "")
        digits = re.sub("[ '_]", "", digits).replace(",", ".")
    if not match["exponent"]:
        return parse_decimal(digits)
    exponent = int(match["exponent"])
    check_exponent(exponent // 2 if stored else exponent)
    return parse_decimal(digits) * Fraction(10) ** exponent


def _build_token(match: re.Match[str], *, stored: bool) -> Token:
    if match.lastgroup == "symbol":
        return Token("^" if match[0] == "**" else match[0], match[0], match.start())
    if match.lastgroup == "name":
        return Token(NAME, match[0], match.start())
    return Token(NUMBER, match[0], match.start(), _parse_literal(match, stored=stored))


def tokenize_response(text: str) -> list[Token]:
    """Tokenize the normalized `text`, accepting digit grouping, decimal commas and mixed numbers."""
    tokens: list[Token] = []
    patterns = [_RESPONSE_TOKEN]
    position = 0
    while match := patterns[-1].search(text, position):
        token = _build_token(match, stored=False)
        if token.kind in BRACKETS:
            patterns.append(
                _ARGUMENT_TOKEN if tokens and tokens[-1].text in VARIADIC_FUNCTIONS else patterns[-1]
            )
        elif token.kind in ")]}" and len(patterns) > 1:
            patterns.pop()
        tokens.append(token)
        position = match.end()
    return [*tokens, Token(END, "", len(text))]


@lru_cache(maxsize=1024)
def tokenize_stored_expression(text: str) -> list[Token]:
    """Tokenize `text`, a key or follow-through formula, whose names may contain digits and underscores."""
    return [
        *(_build_token(match, stored=True) for match in _STORED_TOKEN.finditer(text)),
        Token(END, "", len(text)),
    ]
