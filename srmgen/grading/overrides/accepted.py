"""Conversion of an `accept` cell to a second key, on the papers that ask exactly the same question."""

from itertools import batched

from srmgen.answers.parsing.limits import AnswerParseError
from srmgen.answers.parsing.parser import parse_numeric_response
from srmgen.answers.scoring.grader import grade_response
from srmgen.answers.values import (
    CATEGORICAL_TYPES,
    find_polynomial_variable,
    get_shape,
    normalize_categorical_key,
)
from srmgen.errors import SrmgenError
from srmgen.grading.overrides.questions import Question
from srmgen.model.part import AnswerType, Exact, Part


def parse_accepted_answer(text: str, question: Question) -> Exact:
    """Return `text`, a response to `question`, in the form of a stored key. Raise SrmgenError if invalid."""
    if len(question.parts) > 1:
        raise SrmgenError(f"'accept' needs one part, such as {question.parts[0].label}, not a whole problem.")
    part = question.parts[0]
    if part.type == AnswerType.MANUAL:
        raise SrmgenError(f"{part.label} is marked by hand, so it has no answer to accept.")
    verdict = grade_response(text, part, question=question.problem.question)
    if verdict.status in ("unreadable", "blank"):
        raise SrmgenError(
            f"accept={text!r} is not one answer to {part.label}. Give each answer its own row. "
            f"{verdict.feedback}".strip()
        )
    if part.type in CATEGORICAL_TYPES:
        return "" if verdict.parsed_text == "none" else verdict.parsed_text.replace(" ", "")
    return _parse_numeric_answer(text, part)


def _parse_numeric_answer(text: str, part: Part) -> Exact:
    shape = get_shape(part.type, part.exact)
    variable = find_polynomial_variable(part.exact) if part.type == AnswerType.POLYNOMIAL else "x"
    try:
        value = parse_numeric_response(text, part.type, shape, part.unit, variable)[-1].value
    except AnswerParseError as error:
        raise SrmgenError(f"accept={text!r} is not an answer to {part.label}. {error}") from error
    if value.shape != shape:
        raise SrmgenError(f"accept={text!r} does not have the shape of the key of {part.label}.")
    entries = list(map(str, value.entries))
    if part.type == AnswerType.POLYNOMIAL:
        return " + ".join(f"({entry})*{variable}**{power}" for power, entry in enumerate(entries))
    if len(shape) == 2:
        return [list(row) for row in batched(entries, shape[1], strict=True)]
    return entries if shape else entries[0]


def translate_answer(answer: Exact, source: Question, target: Question) -> Exact | None:
    """Return `answer` to `source` with the option letters of `target`, or None if the questions differ."""
    if _build_content(source) != _build_content(target):
        return None
    source_part, target_part = source.parts[0], target.parts[0]
    source_texts, target_texts = (
        [option.text for option in part.options] for part in (source_part, target_part)
    )
    if source_texts == target_texts:
        return answer if source_part.exact == target_part.exact else None
    if sorted(source_texts) != sorted(target_texts) or len(set(source_texts)) < len(source_texts):
        return None
    letter_by_text = {option.text: option.letter for option in target_part.options}

    def translate_letters(exact: Exact) -> str:
        letters = normalize_categorical_key(source_part.type, exact).split(",")
        options = (option for option in source_part.options if option.letter in letters)
        return ",".join(sorted(letter_by_text[option.text] for option in options))

    target_key = normalize_categorical_key(target_part.type, target_part.exact)
    return translate_letters(answer) if translate_letters(source_part.exact) == target_key else None


def _build_content(question: Question) -> tuple[object, ...]:
    """Return all that is printed for `question`, except its options."""
    problem, part = question.problem, question.parts[0]
    return problem.question, problem.figures, [other.prompt for other in problem.parts], part.id, part.type
