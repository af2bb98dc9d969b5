"""The rule `arithmetic.mistake`: the feedback of a titled mistake shows how its value arises."""

from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import cache, partial
from itertools import zip_longest

from srmgen.answers.scoring.named_mistakes import FEEDBACK_SEPARATOR
from srmgen.answers.scoring.targets import build_targets
from srmgen.answers.values import CATEGORICAL_TYPES, parse_stored_value
from srmgen.checks.results import Violation
from srmgen.checks.rules.arithmetic import check_formula, format_entries
from srmgen.checks.rules.equation_sides import NUMBER
from srmgen.checks.rules.passages import parse_passages, parse_question_passages, parse_working_passages
from srmgen.model.part import Exact, Part
from srmgen.model.problems import Problem

RELATIVE_TOLERANCE = Fraction(6, 10_000)  # covers rounding to 4 significant digits
CONSTANTS = (Fraction(0), Fraction(1))  # values that need no source


def find_mistake_value_violations(problem: Problem) -> list[Violation]:
    """Return a violation for each titled numeric mistake of `problem` that its feedback does not derive.

    Each entry that differs from the key's must be the result of a calculation in the feedback, or be quoted
    there from the question or the working.
    """
    # Most values are calculated, so the problem's numbers are collected only if one is quoted.
    get_source_magnitudes = cache(partial(_list_source_magnitudes, problem))
    return [
        Violation(
            "arithmetic.mistake",
            f"the feedback for '{"' or '".join([mistake.id, *mistake.also])}' in '{part.id}' neither"
            f" calculates {format_entries(entries)} nor quotes it from the question or the working",
            f"{part.id} {mistake.id}",
        )
        for part in problem.parts
        for mistake in part.mistakes
        if mistake.title and part.type not in CATEGORICAL_TYPES
        # Mistakes with equal values are merged, and each of them must derive that value.
        for feedback in mistake.feedback.split(FEEDBACK_SEPARATOR)
        if (entries := _find_underived_entries(mistake.exact, feedback, part, get_source_magnitudes))
    ]


def _find_underived_entries(
    exact: Exact, feedback: str, part: Part, get_source_magnitudes: Callable[[], list[Fraction]]
) -> tuple[Fraction, ...]:
    key_entries = build_targets(part)[0].value.entries
    results = [check_formula(formula) for passage in parse_passages(feedback) for formula in passage.formulas]
    calculated_values = [value for result in results for value in result.calculated_values]
    printed_values = [value for result in results for value in result.values]
    return tuple(
        entry
        for entry, key in zip_longest(parse_stored_value(part.type, exact).entries, key_entries)
        if entry not in (None, key)
        and not _contains_value(calculated_values, entry)
        and not (
            _contains_value(printed_values, entry) and _contains_value(get_source_magnitudes(), abs(entry))
        )
    )


def _contains_value(values: Iterable[Fraction], expected: Fraction) -> bool:
    margin = RELATIVE_TOLERANCE * abs(expected)
    low, high = expected - margin, expected + margin
    return any(low <= value <= high for value in values)


def _list_source_magnitudes(problem: Problem) -> list[Fraction]:
    """Return the absolute values of the numbers in the question and the working of `problem`."""
    magnitudes = list(CONSTANTS)
    for passage in parse_question_passages(problem) + parse_working_passages(problem):
        magnitudes += [abs(value) for formula in passage.formulas for value in check_formula(formula).values]
        text = passage.source.replace("{,}", "")
        magnitudes += map(Fraction, {*NUMBER.findall(text), *NUMBER.findall(text.replace(",", ""))})
    return magnitudes
