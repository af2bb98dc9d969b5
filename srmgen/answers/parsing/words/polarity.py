"""Polarity: the claim of a boolean prompt, and whether a response clause affirms or denies it."""

import re
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from srmgen.answers.parsing.limits import MAX_RESPONSE_LENGTH, AnswerParseError
from srmgen.answers.parsing.normalization import normalize_response
from srmgen.answers.parsing.words.stemming import (
    AMBIGUOUS_PROMPT,
    AUXILIARY,
    DECISIONS,
    DEGREE_WORDS,
    OPPOSITES,
    PREDICATES,
    PREPOSITIONS,
    PRONOUN,
    STOP_WORDS,
    SUBORDINATORS,
    TEST_WORDS,
    split_prefix,
    split_words,
)

# An instruction that is not part of the question: "(answer yes or no)", "true/false:", "or not".
_BOOLEAN_INSTRUCTION = re.compile(r"\(?(?:answer )?(?:yes|true)(?: or |/)(?:no|false)\)?[:.,?]?| or not\b")
# Whitespace after sentence punctuation, or a newline.
_SENTENCE_BREAK = re.compile(r"(?<=[.?!:])\s+|\n")
# A clause that starts with an auxiliary verb (group 1) or follows "whether" (group 2).
_MAIN_CLAUSE = re.compile(rf"(?:^|, (?:and )?)((?:{AUXILIARY})(?:n't)? .*)|\bwhether (.*)")
# "hypothesis that the slope is zero be rejected". Group 1 is the hypothesis.
_STATED_HYPOTHESIS = re.compile(r"\bhypothesis (?:that|of) (.*?)(?: be| is)?(?: rejected.*)?$")
# The null hypothesis (group 1) in "consistent with a random walk".
_CONSISTENT_WITH_NULL = re.compile(r"with (?:a |the )?(random walk|h0|null)")
# The stems of a clause with no predicate: "it is", "we do not", "not".
_ELLIPTICAL_ANSWER = re.compile(rf"(?:{PRONOUN}) (?:{AUXILIARY}|doe)(?: not)?(?: be)?|not")


def _count_negations_before(stems: list[str], index: int) -> int:
    """Count the negations that govern `stems[index]`. The "no" of "no trend is rejected" does not."""
    count = int(split_prefix(stems[index])[1])
    for stem in reversed(stems[:index]):
        if stem != "not" and stem not in STOP_WORDS and stem not in TEST_WORDS:
            break
        count += stem == "not"
    return count


class Claim(NamedTuple):
    """The statement that "yes" affirms."""

    stems: list[str]
    head_word: str  # the verb, adjective or noun that a response must repeat
    degree_word: str | None  # "more" of "more bias", which a response must repeat too
    is_negated: bool


class Prompt(NamedTuple):
    """A parsed boolean prompt. `claim` is None when its polarity cannot be determined."""

    claim: Claim | None = None
    yes_rejects: bool | None = None  # whether "yes" rejects the null hypothesis; None when nothing is tested
    hypothesis: Claim | None = None  # the null hypothesis, when the prompt states it


def _find_head_index(stems: list[str]) -> int | None:
    content = [index for index, stem in enumerate(stems) if stem not in STOP_WORDS and stem != "not"]
    if not content:
        return None
    for index in content:
        if stems[index] in SUBORDINATORS:
            break
        stem = split_prefix(stems[index])[0]
        is_participle = index + 1 == len(stems) or stems[index + 1] in PREPOSITIONS | SUBORDINATORS
        if stem == "significant":
            if not {"the", "mor", "most", "less"} & set(stems[index - 1 : index]):
                return index
        elif stem == "reject" or (stem in DECISIONS and (is_participle or {"h0", "null"} & set(stems))):
            return index
    if stems[1:2] in (["you"], ["we"]) and not {"expect", "conclud", "say", "think"} & set(stems[2:4]):
        return content[0]  # "Should you keep the term?"
    head = content[-1]
    for index in content:
        next_stems = stems[index + 1 : index + 2]
        is_predicate = split_prefix(stems[index])[0] in PREDICATES
        if next_stems and (
            next_stems[0] in SUBORDINATORS - {"that"} or (is_predicate and next_stems[0] in PREPOSITIONS)
        ):
            return index
    return head


def _build_claim(stems: list[str]) -> Claim | None:
    index = _find_head_index(stems)
    if index is None:
        return None
    head, has_prefix = split_prefix(stems[index])
    negation_count = _count_negations_before(stems, index)
    if head not in DECISIONS and stems.count("not") + has_prefix != negation_count:
        return None
    degree = next((stem for stem in stems[max(0, index - 2) : index] if stem in DEGREE_WORDS), None)
    return Claim([*stems[:index], head, *stems[index + 1 :]], head, degree, negation_count % 2 == 1)


def _extract_question(prompt: str) -> str:
    """The main clause of the last question in `prompt`, or of its last sentence."""
    text = normalize_response(prompt[-MAX_RESPONSE_LENGTH:].replace("*", "").replace("`", ""))
    text = _BOOLEAN_INSTRUCTION.sub("", text)
    sentences = [sentence.strip() for sentence in _SENTENCE_BREAK.split(text) if sentence.strip(" .?")]
    questions = [sentence for sentence in sentences if sentence.endswith("?")] or sentences or [""]
    main_clause = _MAIN_CLAUSE.search(questions[-1])
    return (main_clause[1] or main_clause[2]) if main_clause else questions[-1]


@lru_cache(maxsize=1024)
def parse_prompt(prompt: str) -> Prompt:
    """Return the claim and the null hypothesis of the last question in `prompt`."""
    question = ""
    with suppress(AnswerParseError):
        question = _extract_question(prompt)
    stems = split_words(question)
    claim = None if AMBIGUOUS_PROMPT.search(question) else _build_claim(stems)
    if claim is None:
        return Prompt()
    if (
        claim.stems[1:2] == ["it"] and claim.head_word in claim.stems[2:3]
    ):  # the subject is in a previous sentence
        prompt_stems = split_words(prompt.lower())
        subject = prompt_stems[: prompt_stems.index("is")] if "is" in prompt_stems else []
        claim = claim._replace(stems=[*claim.stems[:2], *subject[:2], *claim.stems[2:], *subject[:2]])
    if claim.head_word in DECISIONS:
        hypothesis_match = _STATED_HYPOTHESIS.search(question)
        hypothesis = _build_claim(split_words(hypothesis_match[1])) if hypothesis_match else None
        return Prompt(claim, DECISIONS[claim.head_word] != claim.is_negated, hypothesis)
    if claim.head_word == "consistent" and (null_match := _CONSISTENT_WITH_NULL.search(" ".join(stems))):
        return Prompt(claim, claim.is_negated, _build_claim(null_match[1].split()))
    return Prompt(claim)


class Stance(NamedTuple):
    """The boolean answer that one clause gives."""

    is_yes: bool
    is_explicit: bool  # False when the clause has other words too, so it can only contradict another clause


def _is_subsequence(stems: list[str], sequence: list[str]) -> bool:
    remaining = iter(sequence)
    return all(stem in remaining for stem in stems)


def _match_claim(stems: list[str], claim: Claim) -> Stance | None:
    """Return whether `stems` affirm or deny `claim`; None if they do not mention it."""
    negation_count = stems.count("not")
    opposite_count = 0
    content = []
    for stem, next_stem in zip(stems, [*stems[1:], "is"], strict=True):
        base, has_prefix = split_prefix(stem)
        if has_prefix and base == claim.head_word:
            stem, negation_count = base, negation_count + 1
        for same, opposite in OPPOSITES:
            if (
                stem not in claim.stems
                and (claim_stems := {claim.head_word, claim.degree_word} & same)
                and stem in same | opposite
            ):
                opposite_count += stem in opposite
                stem = min(filter(None, claim_stems))
        is_article = stem == "a" and not re.fullmatch(AUXILIARY, next_stem)
        if stem not in STOP_WORDS and stem != "not" and not is_article:
            content.append(stem)
    if claim.head_word not in content:
        return None
    if claim.degree_word and claim.degree_word not in content:
        return None
    is_sentence = (
        len(stems) > 1 + stems.count("the")
        or claim.head_word in PREDICATES
        or claim.stems[1:2] in (["you"], ["we"])
    )
    # "Not less" does not mean "more".
    is_explicit = (
        is_sentence and negation_count + opposite_count <= 1 and _is_subsequence(content, claim.stems)
    )
    return Stance(((negation_count + opposite_count) % 2 == 1) == claim.is_negated, is_explicit)


def _match_decision(stems: list[str], prompt: Prompt) -> Stance | None:
    """Return the stance of a test decision, such as "fail to reject H0"; None if `stems` state none."""
    indices = [index for index, stem in enumerate(stems) if split_prefix(stem)[0] in DECISIONS]
    if not indices or prompt.claim is None:
        return None
    index = indices[0]
    verb = split_prefix(stems[index])[0]
    negation_count = _count_negations_before(stems, index)
    rejects = DECISIONS[verb] != (negation_count % 2 == 1)
    allowed = STOP_WORDS | TEST_WORDS
    # "Reject the added predictors" is not "reject the hypothesis that the added predictors are zero".
    names_null = bool({"h0", "null", "hypothesis"} & set(stems))
    if (
        names_null
        or verb == "significant"
        or (verb == prompt.claim.head_word and "that" not in prompt.claim.stems)
    ):
        allowed |= set(prompt.claim.stems)
    elif prompt.hypothesis and prompt.hypothesis.head_word in stems:
        allowed |= set(prompt.hypothesis.stems)
    other_stems = [stem for stem in stems[:index] if stem != "not"] + stems[index + 1 :]
    is_scoped = stems[:index].count("not") <= negation_count <= 1
    return Stance(
        rejects == prompt.yes_rejects, len(indices) == 1 and is_scoped and allowed.issuperset(other_stems)
    )


def find_stance(clause: str, prompt: Prompt) -> Stance | None:
    """The answer that `clause` gives to `prompt`; None when it gives none."""
    stems = split_words(clause)
    if not stems or prompt.claim is None:
        return None
    if _ELLIPTICAL_ANSWER.fullmatch(" ".join(stems)):  # "it is not"
        return Stance("not" not in stems, "not" not in prompt.claim.stems and len(stems) > 1)
    if prompt.yes_rejects is not None and (stance := _match_decision(stems, prompt)):
        return stance
    if prompt.claim.head_word not in DECISIONS and (stance := _match_claim(stems, prompt.claim)):
        return stance
    if prompt.hypothesis is None:
        return None
    if prompt.hypothesis.head_word == "walk" and (stance := _match_claim(stems, _STATIONARY)):
        return Stance(stance.is_yes == prompt.yes_rejects, stance.is_explicit)
    stance = _match_claim(stems, prompt.hypothesis)
    if stance is None:
        return None
    is_complete = set(prompt.hypothesis.stems) - STOP_WORDS <= set(stems)
    return (
        Stance(stance.is_yes != prompt.yes_rejects, stance.is_explicit and is_complete)
        if is_complete or stance.is_explicit
        else None
    )


_STATIONARY = Claim(split_words("data series process stationary"), "stationary", None, is_negated=False)
