"""Parsing of boolean responses: yes or no, or the prompt's wording, with an optional reason."""

import re

from srmgen.answers.parsing.limits import AnswerParseError
from srmgen.answers.parsing.words.options import strip_answer_affixes
from srmgen.answers.parsing.words.polarity import find_stance, parse_prompt
from srmgen.answers.parsing.words.remarks import CONJUNCTIONS, has_hedge

_YES_WORDS = ("yes", "true", "yeah", "yep", "yup")
_NO_WORDS = ("no", "false", "nope", "nah")
_BOOLEAN_BY_WORD = frozendict(
    dict.fromkeys((*_YES_WORDS, "y", "t"), True) | dict.fromkeys((*_NO_WORDS, "n", "f"), False)
)
# A boundary between clauses: punctuation, an arrow, a conjunction, or the space after a leading "yes".
_CLAUSE_BREAK = re.compile(
    rf"[,;:!\n]|\.(?![0-9])|\s-+>?\s|=>| = (?=[a-z]{{4}})|(?<![\w])\(|\)(?!\S)"
    rf"|\b(?:{CONJUNCTIONS}|and)(?![a-z])"
    # "No it is not" has two clauses. "No significant difference" has one.
    r"|(?<=^yes)[ -]|(?<=^true) |(?<=^false) "
    r"|(?<=^no)[ -](?=(?:it|its|we|i|they|the|there|do|does|don'?t|not|fail|can'?t|cannot|at|for|[fpt])\b)"
)
# A boolean word inside a clause. It excludes "no" before a noun ("no evidence") and "true" after an article
# ("the true slope").
_BOOLEAN_WORD = re.compile(r"\b(?:yes|(?<!the )(?<!a )true|false|no$)\b")
# The start of a verb that states the decision of a hypothesis test.
_TEST_DECISION = re.compile(r"\b(?:reject|accept)")
_TEST_PROMPT = parse_prompt("Do you reject?")
# Phrases that contain a hedge word but leave a boolean response definite: "nope", "but only just".
_NON_HEDGE = re.compile(r"^no(?:pe)?\b|^i think\b|\bbut (?:it is |it's )?(?:close|barely|only just)$")
# "yes" as a whole word.
_YES = re.compile(r"\byes\b")


def parse_boolean(text: str, prompt: str = "") -> bool:
    """Return the answer that the normalized `text` gives to `prompt`. Its clauses must not disagree."""
    word = strip_answer_affixes(text).strip("()[]*\"' ")
    if word in _BOOLEAN_BY_WORD:
        return _BOOLEAN_BY_WORD[word]
    parsed_prompt = parse_prompt(prompt)
    explicit_values: set[bool] = set()
    implied_values: set[bool] = set()
    is_ambiguous = has_hedge(_NON_HEDGE.sub("", text))
    for index, clause in enumerate(_CLAUSE_BREAK.split(text)):
        word = strip_answer_affixes(clause).strip("[]*\"' ")
        if word in _BOOLEAN_BY_WORD and (len(word) > 1 or not index or word in "yn"):
            explicit_values.add(_BOOLEAN_BY_WORD[word])
        elif stance := find_stance(clause, parsed_prompt):
            (explicit_values if stance.is_explicit else implied_values).add(stance.is_yes)
            is_ambiguous |= bool(_YES.search(clause))
        elif _BOOLEAN_WORD.search(clause.strip()):
            is_ambiguous = True
        elif _TEST_DECISION.search(clause) and (decision := find_stance(clause, _TEST_PROMPT)):
            # The prompt gives rejection no meaning, so only "yes, reject" and "no, do not reject" pass.
            implied_values.add(decision.is_yes)
    if len(explicit_values | implied_values) > 1:
        raise AnswerParseError("The answer says both yes and no. Answer yes or no.")
    if is_ambiguous or not explicit_values:
        raise AnswerParseError("Answer yes or no.")
    return explicit_values.pop()
