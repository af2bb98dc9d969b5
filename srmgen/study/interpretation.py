"""How a response would be read, without grading it."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from srmgen.answers.formatting.entries import format_parsed_entry, join_entries
from srmgen.answers.formatting.keys import escape_inline_markdown, format_parsed_value
from srmgen.answers.formatting.numerals import format_significant
from srmgen.answers.parsing.arrays import Shape
from srmgen.answers.parsing.limits import AnswerParseError
from srmgen.answers.scoring.grader import parse_categorical_response, parse_part_response
from srmgen.answers.scoring.verdict import Verdict
from srmgen.answers.values import CATEGORICAL_TYPES, Value
from srmgen.model.part import AnswerType, Part
from srmgen.model.problems import Problem
from srmgen.render.markdown.problems import append_instruction

DECIMAL_DIGITS = 5  # significant digits of the decimal that follows a fraction
# No response has these shapes, so the parser takes each response's own, and not that of the key.
_PLACEHOLDER_SHAPES: Mapping[AnswerType, Shape] = frozendict(
    {AnswerType.VECTOR: (0,), AnswerType.MATRIX: (0, 0), AnswerType.INTERVAL: (2,)}
)
_TRUE_OR_FALSE = re.compile(r"(?i)\btrue\W+(?:or\W+)?false\b")


class Interpretation(NamedTuple):
    """The parsed response as plain `text`, or the Markdown `error` that makes it unreadable.

    Both are empty for a blank response, and for a part that is graded manually.
    """

    text: str = ""
    error: str = ""


def select_boolean_labels(problem: Problem, part: Part) -> tuple[str, str]:
    """Return the affirmative and negative labels that the boolean `part` of `problem` asks for."""
    text = f"{problem.question} {append_instruction(part, problem.question).prompt}"
    return ("True", "False") if _TRUE_OR_FALSE.search(text) else ("Yes", "No")


def interpret_response(
    response: str, problem: Problem, part: Part, shape: Shape | None = None
) -> Interpretation:
    """Return how `response` to `part` of `problem` is read. A fraction is followed by its decimal.

    The result depends on neither the value nor the shape of the key, so it can be shown at each keystroke.
    `shape` selects among the parses of an ambiguous list, as the key's shape does in grading.
    """
    try:
        if part.type == AnswerType.MANUAL:
            return Interpretation()
        if part.type in CATEGORICAL_TYPES:
            answer = parse_categorical_response(response, part, problem.question)
            if answer and part.type == AnswerType.BOOLEAN:
                affirmative, negative = select_boolean_labels(problem, part)
                return Interpretation(affirmative if answer == "Yes" else negative)
            return Interpretation("" if answer is None else answer.replace(",", ", ") or "none")
        terms = parse_part_response(response, part, shape or _PLACEHOLDER_SHAPES.get(part.type, ()))
    except AnswerParseError as error:
        return Interpretation(error=escape_inline_markdown(str(error)))
    text = " = ".join(dict.fromkeys(format_parsed_value(part, term.value) for term in terms))
    return Interpretation(text + _format_decimal_suffix(part, terms[-1].value) if terms else "")


def format_graded_response(verdict: Verdict, problem: Problem, part: Part) -> str:
    """Return the parsed response of `verdict` on `part` of `problem`, with a fraction's decimal."""
    state = verdict.follow_through_state
    return (
        verdict.parsed_text
        and interpret_response(verdict.response, problem, part, state.key.shape if state else None).text
    )


def _format_decimal_suffix(part: Part, value: Value) -> str:
    texts = list(map(format_parsed_entry, value.entries))
    decimals = [
        format_significant(entry, DECIMAL_DIGITS) if "/" in text else text
        for entry, text in zip(value.entries, texts, strict=True)
    ]
    if decimals == texts:
        return ""
    return f" (about {join_entries(part.type, part.exact, value.shape, decimals, tex=False)})"
