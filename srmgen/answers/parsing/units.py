"""Parsing of one quantity with its unit and qualifiers: "about $16k", "3.5 percent", "4 coefficients"."""

import re
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from srmgen.answers.parsing.arithmetic import ONE, Quantity, multiply
from srmgen.answers.parsing.grammar import VARIABLE, Parser
from srmgen.answers.parsing.limits import build_syntax_error
from srmgen.common.text import inflect_unit

PERCENT = Fraction(1, 100)
_SCALE_NAMES = frozendict(
    {
        PERCENT: "percent percents pct percentage percentages",
        Fraction(100): "hundred hundreds",
        Fraction(10**3): "thousand thousands k grand",
        Fraction(10**6): "million millions m mn mil",
        Fraction(10**9): "billion billions bn",
    }
)
_SCALE_BY_NAME = frozendict({name: scale for scale, names in _SCALE_NAMES.items() for name in names.split()})
_CURRENCY = re.compile(r"\$|dollars?|usd|cad|bucks|euros?")
# A trailing word that does not affect the value: one of these, or a plural noun.
_IGNORABLE_WORD = re.compile(
    r"df|dof|d\.f|freedom|degree|unit|year|yrs?|month|week|day|hour|hrs?|mile|km|kg|claim|policy"
    r"|person|people"
    r"|children|driver|car|loss|coefficient|parameter|predictor|variable|term|knot|column|row"
    r"|observation|point"
    r"|model|cluster|component|node|leaf|split|tree|fold|lag|step|error|probability|chance"
    r"|increase|higher|later|ahead|needed|required"
    r"|pts|pcs?|obs|total|exactly|each|approx"
    r"|approximately|rounded|terminal|basis|free|principal|residual|dummy|log-odds|of|in|per|annum|us"
    r"|[a-z]{2,}[^suiy\W]s|[a-z]+[aeo]ys"
)
# A word that looks like a plural noun but changes or hedges the value.
_VALUE_MODIFIER = re.compile(
    r"times|cents|pennies|halves|thirds|quarters|[a-z]*(?<!mon)(?<!dea)ths|tens|dozens|trillions|lakhs|crores"
    r"|perhaps|always|sometimes|does|equals|exceeds|radians|squares|roots|twos|threes|bps|negatives|upwards"
)
# A unit of time, distance, mass or area. Group 1 is its stem.
_MEASURE = re.compile(r"(year|month|week|day|hour|minute|second|mile|km|kilomet|kg|pound|acre)[a-z]*")
# The final word or "$" (group 1), with an optional square (group 2).
_LAST_WORD = re.compile(r"((?<![a-z_^])(?:d\.f|log-odds|[a-z]+)|\$)\.?(\^\(?2\)?)?$")
_TRAILING_PARENTHETICAL = re.compile(r"(?<=[^a-z]) *\(([a-z$][a-z$ .]{1,60})\)$")
# A trailing statement of precision: "(to 3 s.f.)", "2 decimal places".
_PRECISION = re.compile(
    r" \(?(?:(?:rounded )?to )?[1-9] ?(?:s\.?f|d\.?p|sig\.? ?figs?|decimals|decimal places)\.?\)?$"
)
_APPROXIMATION_PREFIX = re.compile(
    r"(?:(?:about|approx(?:imately|\.)?|roughly|around|exactly|circa|ca\.)(?![a-z])\s*|~\s*)+"
)
_NUMBER_WORDS = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen twenty"
)
_DIGITS_BY_WORD = frozendict({word: str(number) for number, word in enumerate(_NUMBER_WORDS.split())})


class Amount(NamedTuple):
    """A value with the scale and unit that the response gives it."""

    value: Quantity
    scale: Fraction | None = None  # of "%", "k" or "million", when the response has one
    has_base_unit: bool = False  # the response names the base unit, as "$16,000" does

    def inherit_unit(self, other: Amount) -> Amount:
        """Return this amount with the scale and unit of `other` where it has none: "6.8 to 7.6 thousand"."""
        return Amount(self.value, self.scale or other.scale, self.has_base_unit or other.has_base_unit)

    def convert_to_unit(self, unit: str | None) -> Quantity:
        """Return the value in `unit`. A value with no scale or unit is assumed to be in `unit` already."""
        if not self.scale and not self.has_base_unit:
            return self.value
        return multiply(self.value, (self.scale or ONE) / parse_unit_scale(unit))


@lru_cache(maxsize=256)
def parse_unit_scale(unit: str | None) -> Fraction:
    """Return the multiplier of `unit`: 1000 for "thousand dollars", and 1 if it names none."""
    words = (unit or "").lower().split()
    if not words or "squared" in words or len(words[0]) < 3:
        return ONE
    return _SCALE_BY_NAME.get(words[0], ONE)


def strip_approximation_prefix(text: str) -> str:
    """Return `text` without a leading "about", "approximately" or "~"."""
    prefix = _APPROXIMATION_PREFIX.match(text)
    return text[prefix.end() :] if prefix else text


def split_unit(text: str, unit: str | None) -> tuple[str, Amount]:
    """Return `text` without its trailing unit words, and an amount of 1 with their scale.

    `unit` is the part's unit.
    """
    if text[-1:].isdigit() and not text.endswith("^2"):
        return text, Amount(ONE)
    text = re.sub(r"\((?:in )?\$?'?000s?\)$", "thousand", text)
    text = _TRAILING_PARENTHETICAL.sub(_unwrap_parenthetical, _PRECISION.sub("", text)).replace(
        "per cent", "percent"
    )
    expected_unit = (unit or "").lower()
    before = text.removesuffix(
        expected_unit if text.endswith(expected_unit) else inflect_unit(expected_unit, "1")
    )
    if expected_unit and before != text and re.search(r"(?:[0-9)\]}]|(?<![a-z])(?:[a-jln-z]|pi)) *$", before):
        return before.rstrip(), Amount(ONE, parse_unit_scale(unit))
    scale, has_base_unit, next_word = None, False, ""
    while (word_match := _LAST_WORD.search(text, max(0, len(text) - 40))) and word_match.start():
        word, before = word_match[1], text[: word_match.start()].rstrip()
        if (
            word in _SCALE_BY_NAME
            and not word_match[2]
            and not before.endswith("per")
            and next_word != "squared"
        ):
            scale = _SCALE_BY_NAME[word] * (scale or ONE)
        elif _CURRENCY.fullmatch(word):
            has_base_unit = True
        elif (word in ("sq", "square", "squared") and next_word) or (
            word == "squared" and before[-1:].isalpha()
        ):
            pass
        elif (
            word in _SCALE_BY_NAME
            or _VALUE_MODIFIER.fullmatch(word)
            or (word in ("of", "in", "per") and not next_word)
        ):
            break
        elif word in expected_unit.split():
            has_base_unit |= parse_unit_scale(unit) > 1
        elif not _IGNORABLE_WORD.fullmatch(word) or _is_conflicting_unit(word, before, expected_unit):
            break
        text, next_word = before.removesuffix("/") if next_word or word != "$" else before, word
    return text, Amount(ONE, scale, has_base_unit)


def changes_value(word: str, unit: str | None) -> bool:
    """Whether `word` names a scale, a fraction or a measure that `unit` does not."""
    expected_unit = (unit or "").lower()
    if len(word) > 2 and word in _SCALE_BY_NAME:
        return _SCALE_BY_NAME[word] != parse_unit_scale(unit)
    if _CURRENCY.fullmatch(word):
        return parse_unit_scale(unit) != 1
    return word in _DIGITS_BY_WORD or _is_conflicting_unit(word, "", expected_unit)


def _is_conflicting_unit(word: str, before: str, expected_unit: str) -> bool:
    """Return whether `word` contradicts `expected_unit`, as "years" contradicts "months"."""
    measure = _MEASURE.fullmatch(word)
    return bool(
        measure and expected_unit and measure[1] not in expected_unit and not before.endswith(("per", "/"))
    )


def _unwrap_parenthetical(match: re.Match[str]) -> str:
    return match[0] if match[1] in ("pi", "e") else f" {match[1]}"


def parse_amount(text: str, unit: str | None = None, variable: str | None = None) -> Amount:
    """Parse `text` as one quantity for a part in `unit`; as a polynomial if `variable` is given."""
    text, unit_amount = split_unit(strip_approximation_prefix(text.strip()), unit)
    if text[:1].isalpha():
        text = re.sub(r"^(?:minus|negative) +", "-", re.sub(r"^(?:us ?\$|usd) *", "$", text))
        text = re.sub(r"(?<![^-])[a-z]+$", lambda word: _DIGITS_BY_WORD.get(word[0], word[0]), text)
    if variable:
        text = re.sub(rf"(?<={variable})_\{{?i\}}?", "", text)  # x_i, as models are written
    elif "\n" in text:
        raise build_syntax_error(text[text.index("\n") :])
    parser = Parser(
        text.replace("...", "") if text.endswith("...") else text, {variable: VARIABLE} if variable else {}
    )
    value = parser.evaluate_expression()
    if parser.has_percent_sign:
        return Amount(
            multiply(value, 1 / PERCENT),
            PERCENT * (unit_amount.scale if unit_amount.scale and unit_amount.scale > 1 else 1),
        )
    return Amount(value, unit_amount.scale, unit_amount.has_base_unit or parser.has_currency_sign)
