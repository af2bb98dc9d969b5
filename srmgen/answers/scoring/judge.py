"""The public `judge` function: grading one response against a key given as a Python value."""

from collections.abc import Sequence
from string import ascii_uppercase

from srmgen.answers.parsing.parser import parse_value
from srmgen.answers.scoring.grader import grade_response
from srmgen.answers.scoring.verdict import Verdict
from srmgen.answers.values import (
    convert_to_exact,
    find_polynomial_variable,
    has_valid_shape,
)
from srmgen.errors import UsageError, format_name_suggestion
from srmgen.model.part import AnswerType, Exact, Option, Part

_LIST_TYPES = (AnswerType.VECTOR, AnswerType.MATRIX, AnswerType.INTERVAL)
_ANSWER_TYPE_BY_NAME = frozendict(
    {member.value: member for member in AnswerType if member != AnswerType.MANUAL}
)


def judge(
    typed: object,
    exact: object,
    type: AnswerType | str = "number",
    unit: str | None = None,
    *,
    prompt: str = "",
    options: Sequence[str] = (),
) -> Verdict:
    """Grade the response `typed` against the key `exact`, of answer type `type`, in `unit`.

    Each is text, a Python or sympy number, or nested lists of them. With `prompt`, a boolean response
    may use the prompt's wording. `options` holds the texts of options A, B, ...

    >>> judge("0.667", "2/3").status
    'correct'
    """
    try:
        answer_type = _ANSWER_TYPE_BY_NAME[str(type)]
    except KeyError:
        names = list(_ANSWER_TYPE_BY_NAME)
        suggestion = format_name_suggestion(str(type), names)
        raise UsageError(f"Unknown answer type '{type}'.{suggestion} Types: {', '.join(names)}.") from None
    key = _normalize_key(answer_type, convert_to_exact(exact))
    if not has_valid_shape(answer_type, key):
        raise UsageError(f"The key {key!r} does not have the shape of the type '{type}'.")
    part_options = [Option(letter, str(text)) for letter, text in zip(ascii_uppercase, options, strict=False)]
    part = Part(id="answer", type=answer_type, exact=key, unit=unit, prompt=prompt, options=part_options)
    return grade_response("" if typed is None else _format_response(convert_to_exact(typed), part), part)


def _normalize_key(answer_type: AnswerType, key: Exact) -> Exact:
    """Return `key` with the nesting of `answer_type`, if it is text, a single row or a single column."""
    if answer_type not in _LIST_TYPES:
        return key
    if isinstance(key, str):
        key = convert_to_exact(parse_value(key))
    if (
        answer_type == AnswerType.MATRIX
        and isinstance(key, list)
        and all(isinstance(row, str) for row in key)
    ):
        return [key] if key else key
    if answer_type == AnswerType.VECTOR and all(isinstance(row, list) and len(row) == 1 for row in key):
        return [row[0] for row in key]
    return key


def _format_response(response: Exact, part: Part) -> str:
    """`response` as text. For a polynomial, a list holds the coefficients, constant first, as a key does."""
    if isinstance(response, str):
        return response
    texts = [_format_response(entry, part) for entry in response]
    if part.type == AnswerType.POLYNOMIAL:
        variable = find_polynomial_variable(part.exact)
        return " + ".join(f"({text})*{variable}^{power}" for power, text in enumerate(texts))
    return f"[{', '.join(texts)}]" if texts else ""
