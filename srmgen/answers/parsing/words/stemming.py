"""Stemming of boolean prompts and responses, and the word classes used to compare them."""

import re

# An inflection after at least three letters. The "s" of "less", "thus" and "basis" is not one.
_INFLECTION = re.compile(r"(?<=[a-z]{3})(?:ing|ed|ly|(?<![sui])s)$")
# A final "e", or the second letter of a final "pp" or "tt", so that "dropped" and "drop" have one stem.
_STEM_ENDING = re.compile(r"(?<=[a-z]{3})e$|(?<=([pt]))\1$")
# A word, a number or a comparison operator.
_TOKEN = re.compile(r"[^\W_]+|[<>≤≥≠=]")


def _stem_word(word: str) -> str:
    return _STEM_ENDING.sub("", _INFLECTION.sub("", word))


def _stem_words(text: str) -> frozenset[str]:
    return frozenset(map(_stem_word, text.split()))


# Regex alternatives: auxiliary verbs.
AUXILIARY = "is|are|was|were|do|does|did|can|could|should|would|will|has|have|must"
# Regex alternatives: pronouns that can be the subject of a short answer.
PRONOUN = "it|they|we|you|i|one|there|this|that"
# Stems that are ignored when a clause is compared with a claim.
STOP_WORDS = _stem_words(
    f"{AUXILIARY}|{PRONOUN}".replace("|", " ")
    + " the an be been to become get expect conclude say statistically clearly definitely indeed very highly"
    " still also any appear seem"
)
# Stems that may accompany the decision of a hypothesis test.
TEST_WORDS = _stem_words(
    "h0 null hypothesis test result at level of significance enough sufficient strong evidence able reason"
    " grounds decision different difference from zero 0 alpha a"
)
# Words that can be a whole answer. A noun such as "rank" cannot.
PREDICATES = _stem_words(
    "significant stationary severe consistent biased linear normal constant adequate valid"
    " appropriate correlated"
    " dependent efficient positive negative better worse higher lower larger smaller greater"
    " less smoother rougher"
    " wiggly influential invertible singular orthogonal unique identifiable nested symmetric"
    " skewed equal different"
    " present preferred needed necessary useful good overdispersed collinear homoscedastic heteroscedastic"
    " supervised parametric reasonable justified possible converge overfit improve increase"
    " decrease even odd prime"
)
DEGREE_WORDS = _stem_words("more less higher lower larger smaller greater full increase decrease reduce")
_OPPOSITE_GROUPS = [
    ("more higher larger greater bigger increase", "less lower smaller fewer decrease reduce"),
    ("better", "worse"),
    ("positive", "negative"),
    ("smoother", "rougher"),
    ("keep retain include", "drop remove exclude"),
    ("homoscedastic", "heteroscedastic"),
]
OPPOSITES = [(_stem_words(a), _stem_words(b)) for pair in _OPPOSITE_GROUPS for a, b in (pair, pair[::-1])]
# (pattern, canonical form) pairs, applied in order.
_SYNONYMS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        # Contractions.
        (r"\b(?:can'?t|cannot)\b", "can not"),
        (r"\bwon'?t\b", "will not"),
        (r"\b(is|are|was|do|does|did|should|would|could|has|have)n'?t\b", r"\1 not"),
        (r"'(?:s|re)\b", " is"),
        # Spellings of the null hypothesis.
        (r"\bh[ _]?[({]?[0o][)}]?(?![a-z0-9])|\bh[ -]?n(?:aught|ought|ull)\b", "h0"),
        # Negations, including abbreviations of "fail to reject" and "do not reject".
        (r"\bftr\b|\bdnr\b", "not reject"),
        (r"\b(?:fail(?:s|ed|ure)?|unable) to\b|\bnever\b|\bno\b|\binsufficient\b|\bnon[- ]", "not "),
        # Equivalent terms and word orders.
        (r"\brejection\b", "reject"),
        (r"\bsig\b", "significant"),
        (r"\bdiffers? significantly\b", "significantly different"),
        (r"\bkept\b", "keep"),
        (r"\b(?:wigglier|more wiggly|less smooth)\b", "rougher"),
        (r"\b(?:more smooth|less wiggly)\b", "smoother"),
        (r"\baccept(?:ed)? (?:the )?(?:h_?[1a]|alternative(?: hypothesis)?)\b", "reject h0"),
        (r"\b(bias|variance) (?:will |would )?(increase|decrease)s?\b", r"\2 \1"),
        (r"\brank[- ]deficient\b", "not full rank"),
        (
            r"\b(?:least[- ]squares?|ls|ols)(?: (?:fit|curve|solution|line|quadratic|cubic"
            r"|quartic|polynomial))?\b",
            "leastsquares",
        ),
        (r"\bunit root\b", "random walk"),
        # A significance level, which does not affect polarity.
        (
            r"(?:\bat )?(?:the |a )?(?:alpha ?= ?|α ?= ?)[0-9.]+%?|\b(?:at )?(?:the "
            r"|a )?[0-9.]+ ?%|\bat (?:the )?0?\.[0-9]+",
            " at ",
        ),
        # The alternative that a rejection favors.
        (r"\bin favou?r of .*", ""),
    )
]
# A negating prefix and the rest of the word (group 1).
_NEGATIVE_PREFIX = re.compile("(?:non|un|in|im)(.+)")
# Whether each decision word means that the null hypothesis is rejected.
DECISIONS = frozendict({"reject": True, "significant": True, "accept": False, "retain": False})
SUBORDINATORS = _stem_words("that when if because given whose which using assuming after")
PREPOSITIONS = _stem_words("for at in on from than with by under to as according")
# A word, or an opening such as "Isn't it", with which the prompt's verb does not determine polarity.
AMBIGUOUS_PROMPT = re.compile(
    r"\b(?:or|wrong|incorrect|mistake|false|avoid|refuse|unlikely|h_?\{?[1a]|alternative)\b|^[a-z]+n't"
)


def split_words(text: str) -> list[str]:
    """Return the stems of the normalized `text`, with each negation spelled "not"."""
    for pattern, replacement in _SYNONYMS:
        text = pattern.sub(replacement, text)
    return [_stem_word(word) for word in _TOKEN.findall(text.replace("_", ""))]


def split_prefix(word: str) -> tuple[str, bool]:
    """Return `word` without a negating prefix, and whether it had one: ("stationary", True)."""
    match = _NEGATIVE_PREFIX.fullmatch(word)
    return (match[1], True) if match and match[1] in PREDICATES else (word, False)
