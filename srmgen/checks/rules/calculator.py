"""The `calculator` rules: limits on the digits and denominators of the givens and the working."""

import re

from srmgen.answers.formatting.numerals import MAX_DECIMAL_DIGITS
from srmgen.checks.results import Violation, format_excerpt
from srmgen.checks.rules.passages import Passage, parse_question_passages, parse_working_passages
from srmgen.model.problems import Problem

MAX_GIVEN_DIGITS, MAX_GIVEN_DENOMINATOR = MAX_DECIMAL_DIGITS, 1_000
MAX_WORKING_DIGITS, MAX_WORKING_DENOMINATOR = 10, 10_000  # an exam calculator shows ten digits
_LONG_NUMBER = re.compile(r"\d[\d.]{7,}")
_LARGE_DENOMINATOR = re.compile(r"\\[dt]?frac\{-?\d+\}\{(\d{4,})\}")


def find_calculator_violations(problem: Problem) -> list[Violation]:
    """Return a violation for each number in `problem` with too many digits or too large a denominator."""
    question, solution = (
        _join_passages(parse_question_passages(problem)),
        _join_passages(parse_working_passages(problem)),
    )
    return [
        *_find_number_violations("question", question, MAX_GIVEN_DIGITS, MAX_GIVEN_DENOMINATOR, question),
        *_find_number_violations(
            "solution", solution, MAX_WORKING_DIGITS, MAX_WORKING_DENOMINATOR, f"{question}\n{solution}"
        ),
    ]


def _join_passages(passages: list[Passage]) -> str:
    """Join the source of `passages`, except code blocks, whose numbers are not entered in a calculator."""
    return "\n".join(passage.source for passage in passages if not passage.code).replace("{,}", "")


def _find_number_violations(
    location: str, text: str, max_digits: int, max_denominator: int, visible_text: str
) -> list[Violation]:
    violations = [
        Violation(
            "calculator.digits",
            f"{location}: over {max_digits} digits: {format_excerpt(text, *match.span())}",
            location,
        )
        for match in _LONG_NUMBER.finditer(text)
        if len(match[0].replace(".", "").strip("0")) > max_digits
    ]
    for match in _LARGE_DENOMINATOR.finditer(text):
        # A large denominator is allowed if it also occurs in `visible_text` other than as a denominator.
        if int(match[1]) > max_denominator and not re.search(
            rf"(?<![\d.])(?<!\}}\{{){match[1]}(?!\d)", visible_text
        ):
            message = (
                f"{location}: a denominator over {max_denominator:,}: {format_excerpt(text, *match.span())}"
            )
            violations.append(Violation("calculator.denominator", message, location))
    return violations
