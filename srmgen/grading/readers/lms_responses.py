"""Responses that an LMS records per question or per field, converted to one response per part."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from itertools import batched, islice

from srmgen.answers.formatting.keys import get_option_letters
from srmgen.answers.scoring.grader import grade_response
from srmgen.answers.values import CATEGORICAL_TYPES, find_polynomial_variable, parse_stored_value
from srmgen.errors import SrmgenError
from srmgen.export.lms.fields import build_fields
from srmgen.grading.readers.option_letters import has_option_label, is_shuffled_part, translate_option_letters
from srmgen.grading.readers.question_text import match_problems
from srmgen.model.part import AnswerType, Part
from srmgen.model.problems import Paper, Problem
from srmgen.tables import normalize_heading

NO_RESPONSE = ("", "-")
MISSING_ENTRY = "?"  # makes the response unreadable, so that it is listed for review
CLOZE_FIELD = re.compile(r"(?:^|;\s*)part [0-9]+:")
RESPONSE_HEADING = re.compile(r"response ([0-9]{1,5})")
DECIMAL = re.compile(r"-?[0-9,]*\.?[0-9]+")


class ResponseMismatchError(SrmgenError):
    """A row's responses cannot be assigned to the parts of its paper."""


@dataclass(frozen=True)
class QuestionSlot:
    """The indexes of Moodle's columns "Response N", "Question N" and "Right answer N"."""

    number: int
    response_index: int
    question_index: int | None
    right_answer_index: int | None

    @property
    def indexes(self) -> set[int | None]:
        """The slot's column indexes, with None for an absent column."""
        return {self.response_index, self.question_index, self.right_answer_index}


def find_question_slots(header: list[str]) -> list[QuestionSlot]:
    """Return a slot for each "Response N" heading in `header`."""
    indexes = {normalize_heading(heading): index for index, heading in enumerate(header)}
    return [
        QuestionSlot(
            int(match[1]), index, indexes.get(f"question {match[1]}"), indexes.get(f"right answer {match[1]}")
        )
        for index, heading in enumerate(header)
        if (match := RESPONSE_HEADING.fullmatch(normalize_heading(heading)))
    ]


def read_slot(
    slot: QuestionSlot,
    cells: list[str],
    paper: Paper,
    is_known_question: Callable[[str], bool],
    *,
    has_versions: bool,
) -> dict[str, str]:
    """Return the responses in the `slot` columns of the row `cells`, by part label.

    Raises ResponseMismatchError if the question text or right answer does not match `paper`.
    `is_known_question` tests whether a question text is on any paper of the set. `has_versions` is true
    if the set has several papers, so that the LMS may have shown the options in another paper's order.
    """
    response = cells[slot.response_index]
    if response in NO_RESPONSE:
        return {}
    question, right_answer = (
        "" if index is None or cells[index] in NO_RESPONSE else cells[index]
        for index in (slot.question_index, slot.right_answer_index)
    )
    numbered_problem = paper.problems[slot.number - 1] if 1 <= slot.number <= len(paper.problems) else None
    matches = match_problems(question, paper.problems) if question else []
    if len(matches) == 1:
        problem = matches[0]
    elif numbered_problem and (not question or any(match is numbered_problem for match in matches)):
        problem = numbered_problem
    elif (
        numbered_problem
        and not is_known_question(question)
        and (right_answer or _has_problem_number(question, slot.number))
    ):
        problem = (
            numbered_problem  # The instructor wrote the LMS question as an answer box for the printed paper.
        )
    else:
        text = f" ({question[:60]!r})" if question else ""
        raise ResponseMismatchError(
            f"question {slot.number}{text} matches {len(matches)} problems "
            f"of paper {paper.id}; it must match 1."
        )

    def read_parts(text: str) -> list[tuple[Part, str]]:
        values = list(zip(problem.parts, _split_response(text, problem), strict=True))
        if not has_versions or not CLOZE_FIELD.match(text):  # Any other response is an option's text.
            return values
        return [(part, _translate_cloze_field(value, problem, part, question)) for part, value in values]

    if right_answer:
        for part, key in read_parts(right_answer):
            if grade_response(key, part, None).status == "incorrect":
                raise ResponseMismatchError(
                    f"the right answer to question {slot.number}, {key[:40]!r}, is not the key of "
                    f"{part.label} on paper {paper.id}."
                )
    return {part.label: text for part, text in read_parts(response)}


def _translate_cloze_field(value: str, problem: Problem, part: Part, question: str) -> str:
    """Return `value`, the cloze field of `part`, with the paper's letters for the options in `question`."""
    if not is_shuffled_part(problem, part) or not (
        has_option_label(value) or part.type == AnswerType.CHOICES
    ):
        return value
    if (letters := translate_option_letters(value, part, question)) is None:
        raise ResponseMismatchError(
            f"the options of {part.label} are shuffled, and the response {value[:40]!r} does not say which "
            "were chosen. Export the responses with the question text."
        )
    return letters


def _has_problem_number(question: str, number: int) -> bool:
    return bool(re.search(rf"\b(?:question|problem|q) ?{number}\b", question, re.IGNORECASE))


def _split_response(response: str, problem: Problem) -> list[str]:
    """Split `response` into one for each part of `problem`.

    A cloze response has one field per part, or one per entry of each part.
    """
    if [part.type for part in problem.parts] == [AnswerType.MANUAL]:
        return [response]
    values = [value.strip() for value in CLOZE_FIELD.split(response)[1:]] or [response]
    if len(values) == len(problem.parts):
        return values
    field_counts = [
        1 if part.type in CATEGORICAL_TYPES else len(build_fields(part)) for part in problem.parts
    ]
    if len(values) != sum(field_counts):
        raise ResponseMismatchError(
            f"the response {response[:60]!r} has {len(values)} fields, but the problem with part "
            f"{problem.parts[0].label} has {sum(field_counts)}."
        )
    remaining_values = iter(values)
    return [
        # Moodle reads a comma in a numerical field as a decimal mark.
        join_fields(
            part,
            [value.replace(",", ".") if count > 1 else value for value in islice(remaining_values, count)],
        )
        for part, count in zip(problem.parts, field_counts, strict=True)
    ]


def join_fields(part: Part, values: list[str]) -> str:
    """Return the response to `part` that has `values` in the fields of its LMS export."""
    if len(values) == 1 or not any(values):
        return values[0]
    entries = [value or MISSING_ENTRY for value in values]
    if part.type == AnswerType.CHOICES:  # one yes-or-no field per option
        pairs = zip(get_option_letters(part), entries, strict=True)
        return ", ".join(letter for letter, entry in pairs if entry != "No") or "none"
    if part.type == AnswerType.POLYNOMIAL:
        variable = find_polynomial_variable(part.exact)
        return " + ".join(
            f"({entry})*{variable}^{power}" if power else entry for power, entry in enumerate(entries)
        )
    if part.type == AnswerType.MATRIX:
        rows = batched(entries, parse_stored_value(part.type, part.exact).shape[1], strict=True)
        return "[" + ", ".join(f"[{', '.join(row)}]" for row in rows) + "]"
    return f"({', '.join(entries)})"


def remove_multiplier(value: str, multiplier: int) -> str:
    """Return `value` divided by the `multiplier` of a Canvas question, keeping the significant digits."""
    if multiplier == 1 or not value:
        return value
    if DECIMAL.fullmatch(value):
        return f"{Decimal(value.replace(',', '')) / multiplier:f}"
    return f"({value})/{multiplier}"
