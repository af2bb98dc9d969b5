"""Parsing of option selections, given by letter or by the option's text."""

import re
from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction

from srmgen.answers.parsing.limits import AnswerParseError
from srmgen.answers.parsing.normalization import normalize_response
from srmgen.answers.parsing.words.remarks import (
    MAX_REMARK_SPLIT_LENGTH,
    has_hedge,
    remove_context_numbers,
    split_trailing_remark,
    withdraws_answer,
)
from srmgen.model.part import Option

_MAX_SEGMENTS = 20  # in a list of selected options
# An optional question number, then introductory words: "3a) the answer is", "I would pick".
_ANSWER_PREFIX = re.compile(
    r"(?:q?[0-9]+[a-z]?(?::|[.)] ))?"
    r"(?:(?:the|my|final|correct|best|right|answers?|ans|options?|choices?|letters?|is|are|it'?s"
    r"|it|both|only|so"
    r"|(?:must|should|would) be|i(?:'d|'ll| would| will)? (?:choose|chose|pick(?:ed)?|think"
    r"|select(?:ed)?|say|got"
    r"|go with))(?![a-z])|[\s:=.])*"
)
# A closing phrase: " is correct", " are the best options".
_ANSWER_SUFFIX = re.compile(
    r" (?:is|are) (?:the )?(?:correct|right|best|true|answers?)(?: (?:answer|option|choice|one)s?)?$"
)
# What may separate option letters: "and", "only", "option", whitespace or punctuation.
_LETTER_SEPARATOR = re.compile(r"(?<![a-z])(?:and|only|options?)(?![a-z])|[\s,;&+.()\[\]{}*\"']")
# "(b) variance rises". The groups are the letter and the text.
_LETTER_THEN_TEXT = re.compile(r"\(?([a-z])(?:[).:,=]+|\s+[-=]\s|\s)\s*(.+)", re.DOTALL)
# "variance rises, so option b". The groups are the text and the letter.
_TEXT_THEN_LETTER = re.compile(
    r"(.+?)(?:,? so|,| -| =>?)? (?:\(?(?:option|choice|answer) |\()?([a-z])\)?", re.DOTALL
)
# A number, a word, or one symbol that is not markup.
_TOKEN = re.compile(r"[0-9]*\.?[0-9]+|[^\W\d_]+|[^\s$*`_,.{}]")
_ROMAN_NUMERALS = frozendict(
    {numeral: number for number, numeral in enumerate(("i", "ii", "iii", "iv", "v", "vi", "vii", "viii"), 1)}
)
# The words and punctuation around the numerals in "statements I and II are true".
_STATEMENT_SEPARATOR = re.compile(
    r"\b(?:and|only|just|both|alone|statements?|(?:is|are) (?:true|correct))\b|[,;&+().]"
)
# "I and III are false". Group 1 is the list of numerals.
_FALSE_STATEMENTS = re.compile(r"\b([iv]+(?:(?:,| and) [iv]+)*) (?:is|are) (?:false|not true)")
# "all", "all three", "all of them are true".
_ALL_STATEMENTS = re.compile("all(?: three| 3| of them)?(?: statements)?(?: are true)?")
# Separators of selected options in form exports: a semicolon or newline, a comma before "(b) ", and a comma
# with no space after it.
_EXPORT_SEPARATORS = ("[;\n]", r", ?(?=\([a-z]\) )", r",(?=[^\s0-9])")
# A separator in a written list: a comma, a semicolon, a newline, "and" or "&".
_LIST_SEPARATOR = re.compile(r"\s*(?:[,;\n]\s*(?:and )?| and |&)\s*")
# A letter that stands alone. "a" before a noun is the article, and "e" of "i.e." and "e.g." is no option.
_STANDALONE_LETTER = re.compile(
    r"(?<![\w'^-])(?<!i\.)(?!e\.g|a (?!(?:is|and|too|also|as|was|works)\b)[a-z])[a-h](?![\w'-])"
)

type TokenSequence = tuple[str | Fraction, ...]
# Text that does not distinguish options: a thousands separator, "the", a final "family", "only".
_IGNORED_TEXT = re.compile(
    r"(?<=[0-9]),(?=[0-9]{3}\b)|\b(?:to )?the\b|(?<=\w )(?:distribution|family)$|^only\b|\bonly\W*$"
)
# A hyphen between two words, as in "cross-validation".
_WORD_HYPHEN = re.compile(r"(?<=[a-z]{2})-(?=[a-z]{2})")
# A word that shows a list of statements to be a set, not an ordering.
_UNORDERED_LIST_WORD = re.compile(r"\b(?:and|only)\b")
# "all" or "none", optionally with "of the above". Group 1 is the quantifier.
_ALL_OR_NONE = re.compile(r"(all|none)(?: of (?:them|these|the above))?")
# Three consecutive letters: a word, not an option letter.
_PROSE_WORD = re.compile("[a-z]{3}")
# The start of a reason whose subject is not the selected option itself.
_REASON_PREFIX = re.compile(r"(?:because|since|as) (?!(?:it|this|that|[a-h])\b)")
# The start of a remark that adds a second selection.
_ADDITION_PREFIX = re.compile(r"and|also|plus|as well")
# A statement number as an Arabic numeral.
_STATEMENT_DIGIT = re.compile("[1-8]")


def strip_answer_affixes(text: str) -> str:
    """Return `text` without a question number, "the answer is" or "is correct"."""
    prefix = _ANSWER_PREFIX.match(text)
    return _ANSWER_SUFFIX.sub("", text[prefix.end() if prefix else 0 :].rstrip(".! "))


def _tokenize(text: str) -> TokenSequence:
    """Return the words, numbers and symbols of `text`, without markup and `_IGNORED_TEXT`."""
    text = _IGNORED_TEXT.sub("", text)
    text = _WORD_HYPHEN.sub(" ", text).replace("&", " and ")
    return tuple(Fraction(token) if token[-1] in "0123456789" else token for token in _TOKEN.findall(text))


def _parse_statement_numbers(text: str, *, allow_digits: bool = False) -> list[int] | None:
    """[2, 3] for "II and III only"; None when `text` is not a list of statement numbers."""
    numerals = _STATEMENT_SEPARATOR.sub(" ", text).split()
    if allow_digits and numerals and all(_STATEMENT_DIGIT.fullmatch(word) for word in numerals):
        return sorted(map(int, numerals))
    if numerals and all(word in _ROMAN_NUMERALS for word in numerals):
        return sorted(_ROMAN_NUMERALS[word] for word in numerals)
    return None


class _OptionIndex:
    """Looks up the letter of one of `options` by its text."""

    def __init__(self, options: Sequence[Option]) -> None:
        self.texts: dict[str, str] = {}
        for option in options:
            with suppress(AnswerParseError):
                self.texts[option.letter] = normalize_response(option.text)
        self.tokens_by_letter = {letter: _tokenize(text) for letter, text in self.texts.items()}
        self.statements = {letter: _parse_statement_numbers(text) for letter, text in self.texts.items()}

    def _remove_shared_words(self, text_tokens: TokenSequence) -> TokenSequence:
        """Remove from `text_tokens` the words common to all options, so that "3" matches "Model 3"."""
        stems = [
            {str(token).removesuffix("s") for token in other} for other in self.tokens_by_letter.values()
        ]
        shared = {stem for stem in set.intersection(*stems) if stem.isalpha() and len(stem) > 2}
        return tuple(token for token in text_tokens if str(token).removesuffix("s") not in shared)

    def find_letter(self, text: str) -> str | None:
        """The letter of the one option that `text` names."""
        is_three_statements = (
            max((max(numbers) for numbers in self.statements.values() if numbers), default=0) == 3
        )
        if is_three_statements and _ALL_STATEMENTS.fullmatch(text) and text not in self.texts.values():
            text = "i, ii and iii"
        text_tokens = _tokenize(
            "none of them" if text == "none" and "none" not in self.texts.values() else text
        )
        if not text_tokens:
            return None
        matches = [letter for letter, other in self.tokens_by_letter.items() if other == text_tokens]
        # "I, III, II" may be an ordering. Lists of statements ignore order only if no two options then agree.
        if not matches and (numbers := _parse_statement_numbers(text, allow_digits=True)):
            matches = [letter for letter, other in self.statements.items() if other == numbers]
            matches = [letter for letter in matches if _UNORDERED_LIST_WORD.search(self.texts[letter])]
        if not matches:  # "PRQS" for "P, R, Q, S"
            matches = [letter for letter, other in self.tokens_by_letter.items() if other == tuple(text)]
        if not matches and text_tokens.count("and") == 1:
            index = text_tokens.index("and")
            swapped = (*text_tokens[index + 1 :], "and", *text_tokens[:index])
            matches = [letter for letter, other in self.tokens_by_letter.items() if other == swapped]
        if not matches:
            matches = [
                letter
                for letter, other in self.tokens_by_letter.items()
                if self._remove_shared_words(other) == text_tokens
            ]
        return matches[0] if len(matches) == 1 else None

    def find_labeled_letter(self, text: str) -> str | None:
        """Like `find_letter`, but `text` may also include the option's letter, as form exports do."""
        stripped_text = strip_answer_affixes(text)
        if letter := self.find_letter(text) or self.find_letter(stripped_text):
            return letter
        pairs = []
        if match := _LETTER_THEN_TEXT.fullmatch(stripped_text):
            pairs += [(match[1], match[2]), (match[1], match[2].removeprefix("(").removesuffix(")"))]
        if match := _TEXT_THEN_LETTER.fullmatch(stripped_text):
            pairs.append((match[2], match[1]))
        for letter, option_text in pairs:
            if (
                self.tokens_by_letter.get(letter.upper()) == _tokenize(option_text)
                or self.find_letter(option_text) == letter.upper()
            ):
                return letter.upper()
        return None

    def _excludes_statements(self, selected: str, numerals: str) -> bool:
        """Return whether the `selected` options include none of the statements in `numerals`."""
        numbers = set(_parse_statement_numbers(numerals) or ())
        return all(numbers.isdisjoint(self.statements.get(letter) or ()) for letter in selected)

    def mentions_other_option(self, remark: str, selected: str) -> bool:
        """Return whether `remark` refers to an option whose letter is not in `selected`."""
        if any(
            letter.upper() not in selected
            for letter in _STANDALONE_LETTER.findall(remark.replace("f test", ""))
        ):
            return True
        if not all(
            self._excludes_statements(selected, numerals) for numerals in _FALSE_STATEMENTS.findall(remark)
        ):
            return True
        remark = _FALSE_STATEMENTS.sub("", remark)
        tokens = _tokenize(remove_context_numbers(remark)), _tokenize(remark)
        if all(
            isinstance(token, Fraction) or token == "-" for token in self.tokens_by_letter.get(selected, "x")
        ):
            return any(
                isinstance(token, Fraction) and token not in self.tokens_by_letter[selected]
                for token in tokens[0]
            )
        if any(self.statements.values()):
            mentioned_numbers = {
                _ROMAN_NUMERALS[token]
                for token in tokens[0]
                if isinstance(token, str) and token in _ROMAN_NUMERALS
            }
            return not mentioned_numbers <= {
                number for letter in selected for number in self.statements.get(letter) or ()
            }
        return any(
            text_tokens == remark_tokens[start : start + len(text_tokens)]
            for letter, option_tokens in self.tokens_by_letter.items()
            if letter not in selected
            for text_tokens, remark_tokens in (
                (option_tokens, tokens[1]),
                (self._remove_shared_words(option_tokens), tokens[0]),
            )
            if text_tokens
            for start in range(len(remark_tokens))
        )


def _find_letters(text: str, letters: str, *, allow_multiple: bool) -> str | None:
    stripped_text = strip_answer_affixes(text)
    if allow_multiple and (quantifier := _ALL_OR_NONE.fullmatch(stripped_text)):
        return letters if quantifier[1] == "all" else ""
    selected = _LETTER_SEPARATOR.sub("", stripped_text).upper()
    is_valid = selected and set(selected) <= set(letters) and len(set(selected)) == len(selected)
    return selected if is_valid and (allow_multiple or len(selected) == 1) else None


def _find_by_text(text: str, index: _OptionIndex, *, allow_multiple: bool) -> str | None:
    if (letter := index.find_labeled_letter(text)) or not allow_multiple:
        return letter
    # An option's text may contain commas, so the separators that forms export are tried first.
    exported = [re.split(separator, text) for separator in _EXPORT_SEPARATORS]
    for segments in (*exported, _LIST_SEPARATOR.split(strip_answer_affixes(text)), text.split()):
        selected = [
            index.find_labeled_letter(segment.strip()) or ""
            for segment in segments[:_MAX_SEGMENTS]
            if segment.strip()
        ]
        if len(segments) <= _MAX_SEGMENTS and all(selected) and 0 < len(set(selected)) == len(selected):
            return "".join(selected)
    return None


def _find_with_remark(text: str, letters: str, index: _OptionIndex, *, allow_multiple: bool) -> str | None:
    if len(text) > MAX_REMARK_SPLIT_LENGTH or has_hedge(text.removeprefix("i think")):
        return None
    for answer, remark in split_trailing_remark(text):
        selected = _find_letters(answer, letters, allow_multiple=allow_multiple) or _find_by_text(
            answer, index, allow_multiple=allow_multiple
        )
        if not selected or not _PROSE_WORD.search(remark) or index.mentions_other_option(remark, selected):
            continue
        # A reason may be negative: "C, because the variance is not constant".
        is_reason = _REASON_PREFIX.match(remark)
        if not _ADDITION_PREFIX.match(remark) and (
            is_reason or not withdraws_answer(_FALSE_STATEMENTS.sub("", remark))
        ):
            return selected
    return None


def parse_option_letters(text: str, letters: str, options: Sequence[Option], *, allow_multiple: bool) -> str:
    """Return the letters that `text` selects, sorted and comma-separated.

    `letters` are the valid letters and `options` supplies their texts. Selecting none or several requires
    `allow_multiple`.
    """
    selected = _find_letters(text, letters, allow_multiple=allow_multiple)
    if selected is None:
        index = _OptionIndex(options)
        selected = _find_by_text(text, index, allow_multiple=allow_multiple) or _find_with_remark(
            text, letters, index, allow_multiple=allow_multiple
        )
    if selected is None:
        expected = "the letters of your choices" if allow_multiple else "one letter"
        raise AnswerParseError(f"Give {expected}, from {letters[0]} to {letters[-1]}, with nothing else.")
    return ",".join(sorted(selected))
