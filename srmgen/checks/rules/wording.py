"""The rule `guessing.wording`: length and vocabulary must not predict whether a statement is true."""

import re
from collections import Counter
from collections.abc import Callable, Sequence

from srmgen.catalog.banks import Idea
from srmgen.checks.results import Rate, Violation

MAX_FEATURE_RATE = 0.6  # an uninformative feature has rate 0.5
# The wordings are the whole population and not a sample, so one word has a fixed limit and no test.
MAX_WORD_SHARE = 0.75
MIN_WORD_COUNT = 8  # wordings; a candidate cannot learn much from a rarer word
_MATH = re.compile(r"\$[^$]*\$")
KEYWORD_PATTERNS = frozendict(
    {
        "an absolute": "always|never|must|only|every|all|cannot|exactly|guarantee[sd]?",
        "a hedge": "may|might|can|tends?|usually|typically|often|generally",
        "a negation": "no|not|neither|nor|without",
        "'always'": "always",
        "'never'": "never",
        "'may'": "may",
    }
)


def _build_keyword_matcher(alternatives: str) -> Callable[[str], int]:
    pattern = re.compile(rf"\b({alternatives})\b", re.IGNORECASE)
    return lambda text: bool(pattern.search(text))


FEATURES = frozendict(
    {
        "greater length": len,
        **{name: _build_keyword_matcher(alternatives) for name, alternatives in KEYWORD_PATTERNS.items()},
    }
)


def compute_wording_rates(ideas: Sequence[Idea]) -> list[Rate]:
    """Return, per feature, how often it is greater in the true or in the false statements of `ideas`.

    Only true-false pairs that differ in the feature are trials. The more frequent direction is reported.
    """
    rates = []
    for name, feature in FEATURES.items():
        differences = [feature(idea.true) - feature(text) for idea in ideas for text in idea.false]
        true_count, false_count = (
            sum(difference > 0 for difference in differences),
            sum(difference < 0 for difference in differences),
        )
        if true_count or false_count:
            description = f"{name} marks the {'true' if true_count > false_count else 'false'} wording"
            rates.append(
                Rate(
                    "guessing.wording",
                    description,
                    max(true_count, false_count),
                    true_count + false_count,
                    MAX_FEATURE_RATE,
                    test_count=2,
                )
            )
    return rates


def find_predictive_words(ideas: Sequence[Idea]) -> list[Violation]:
    """Return a violation for each common word that is mostly in true, or in false, wordings of `ideas`."""
    true_counts = Counter(word for idea in ideas for word in _list_words(idea.true))
    false_counts = Counter(word for idea in ideas for text in idea.false for word in _list_words(text))
    return [
        Violation("guessing.wording", f"'{word}' is {truth} in {counts[word]} of {total} wordings", word)
        for word, total in sorted((true_counts + false_counts).items())
        for truth, counts in (("true", true_counts), ("false", false_counts))
        if total >= MIN_WORD_COUNT and counts[word] > MAX_WORD_SHARE * total
    ]


def _list_words(markdown: str) -> set[str]:
    return set(re.findall(r"[^\W\d_]+", _MATH.sub(" ", markdown).casefold()))
