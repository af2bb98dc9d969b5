"""Comparison of a name on a response with a name on the roster."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from difflib import SequenceMatcher
from functools import lru_cache
from typing import NamedTuple

EQUAL_SCORE, VARIANT_SCORE, INITIAL_SCORE = 3, 2, 1
MIN_PREFIX_LENGTH = 3
MIN_TYPO_SIMILARITY = 0.8
# Titles and surname particles occur in unrelated people's names.
PARTICLES = frozenset(
    {
        *("mr", "mrs", "ms", "miss", "dr", "jr", "sr"),
        *("de", "del", "la", "le", "da", "dos", "van", "von", "der", "al", "el", "bin", "binti"),
    }
)
DIMINUTIVE = re.compile(r"(..+?)(?:(?<=(.))\2)?(?:ie|ey|y|i)")
UNDECOMPOSED_LETTERS = str.maketrans({"ł": "l", "ø": "o", "đ": "d", "ı": "i", "æ": "ae", "'": "", "’": ""})
# Common English nicknames that are not a prefix of the formal name.
NICKNAMES = """
    robert bob bobby, william bill billy liam, richard dick rick, james jim jimmy jamie, john jack,
    michael mike, joseph joe, thomas tom, david dave, stephen steve, edward ted ned, theodore ted theo,
    charles chuck charlie, anthony tony, andrew drew, henry hank harry, nicholas nick, jacob jake,
    lawrence larry, alexander sasha xander, alexandra sasha lexi, elizabeth liz lizzie beth betty,
    margaret maggie meg peggy, katherine kate katie kathy, catherine kate cathy, rebecca becky becca,
    susan sue, sarah sally, mary molly, patricia trish, victoria vicky tori, abigail abby
"""
NICKNAME_GROUPS = [frozenset(group.split()) for group in NICKNAMES.split(",")]


class NameMatch(NamedTuple):
    """The result of `compare_names`."""

    score: int  # higher is closer; 0 when the names have nothing in common
    is_complete: bool  # every word of the entered name corresponds to a word of the roster name


@lru_cache(maxsize=65_536)
def split_name(name: str) -> tuple[str, ...]:
    """Lower-case words without accents, first name first: "Peña, Ana" gives ("ana", "pena")."""
    last, _, first = name.partition(",")
    letters = unicodedata.normalize("NFKD", f"{first} {last}".casefold()).translate(UNDECOMPOSED_LETTERS)
    text = "".join(character for character in letters if not unicodedata.combining(character))
    return tuple(re.findall(r"\w+", text)) or (name,)


class NameFilter:
    """A fast superset test for `compare_names(entered_name, name).score > 0` over many names."""

    def __init__(self, names: Iterable[str]) -> None:
        self._indexes_by_word: defaultdict[str, set[int]] = defaultdict(set)
        self._indexes_by_initial: defaultdict[str, set[int]] = defaultdict(set)
        for index, words in enumerate(map(split_name, names)):
            for word in (*words, "".join(words)):
                self._indexes_by_word[word].add(index)
                self._indexes_by_initial[word[:1]].add(index)

    def find_indexes(self, entered_name: str) -> list[int]:
        """The names that share a word with `entered_name`, or have an initial for each of its words."""
        words = split_name(entered_name)
        by_initial = (
            set[int]().union(*(self._indexes_by_initial[form[:1]] for form in {word, *_get_nicknames(word)}))
            for word in words
        )
        by_word = (self._indexes_by_word[word] for word in (*words, "".join(words)))
        return sorted(set.intersection(*by_initial).union(*by_word))


def compare_names(entered_name: str, roster_name: str) -> NameMatch:
    """Pair the names' words in any order, each at most once.

    Initials and variants count only beside an equal word, or when every entered word is paired:
    "P. Twoson" has nothing in common with "Pupil One".
    """
    entered_words, roster_words = list(split_name(entered_name)), list(split_name(roster_name))
    if "".join(entered_words) == "".join(roster_words):  # "Xiao Ming" and "Xiaoming"
        return NameMatch(EQUAL_SCORE * len(entered_words), True)
    pairs = [(_compare_words(one, other), one, other) for one in entered_words for other in roster_words]
    total_score, has_equal_word = 0, False
    for score, entered_word, roster_word in sorted(pairs, reverse=True):
        if score and entered_word in entered_words and roster_word in roster_words:
            entered_words.remove(entered_word)
            roster_words.remove(roster_word)
            total_score += score
            has_equal_word |= score == EQUAL_SCORE and entered_word not in PARTICLES
    is_complete = not entered_words
    return NameMatch(total_score if has_equal_word or is_complete else 0, is_complete)


def _compare_words(one: str, other: str) -> int:
    shorter, longer = (one, other) if len(one) <= len(other) else (other, one)
    if len(shorter) == 1 and shorter.isascii() and shorter.isalpha():
        return INITIAL_SCORE if longer[0] == shorter else 0
    if one == other:
        return EQUAL_SCORE
    is_variant = other in _get_nicknames(one) or (one[0] == other[0] and _is_variant(shorter, longer))
    return VARIANT_SCORE if is_variant else 0


@lru_cache(maxsize=65_536)
def _get_nicknames(word: str) -> frozenset[str]:
    return frozenset().union(*(group for group in NICKNAME_GROUPS if word in group))


@lru_cache(maxsize=65_536)
def _is_variant(shorter: str, longer: str) -> bool:
    """Whether one word is an abbreviation (Sam), a diminutive (Annie) or a misspelling of the other."""
    if not (shorter.isalpha() and longer.isalpha()):
        return False
    if len(shorter) >= MIN_PREFIX_LENGTH and longer.startswith(shorter):
        return True
    for word, formal in ((shorter, longer), (longer, shorter)):
        if (diminutive := DIMINUTIVE.fullmatch(word)) and formal.startswith(diminutive[1]):
            return True
    return SequenceMatcher(None, shorter, longer).ratio() >= MIN_TYPO_SIMILARITY
