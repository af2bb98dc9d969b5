"""The `arithmetic` rules: adjacent numeric sides (a link) are equal, and the working reaches each key."""

import re
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache

from srmgen.answers.formatting.numerals import format_significant
from srmgen.answers.parsing.parser import AnswerParseError, parse_numeric_response
from srmgen.answers.scoring.targets import Target, build_targets
from srmgen.answers.values import CATEGORICAL_TYPES, find_polynomial_variable
from srmgen.checks.results import Violation, format_excerpt
from srmgen.checks.rules.equation_chains import parse_chains
from srmgen.checks.rules.equation_sides import (
    NUMBER,
    Entries,
    compute_rounding_error_bounds,
    evaluate_side,
    extract_numeric_tex,
    is_calculation,
)
from srmgen.checks.rules.passages import Passage, parse_feedback_passages, parse_working_passages
from srmgen.model.part import AnswerType, Part
from srmgen.model.problems import Problem

RELATIVE_TOLERANCE = Fraction(1, 10**24)  # irrational values are accurate to about 30 digits
SECOND_ORDER_FACTOR = Fraction(101, 100)  # the error bounds include first-order effects only
NUMBER_NAMES = "zero one two three four five six seven eight nine ten eleven twelve"


@dataclass
class ArithmeticResult:
    """The link counts, violations and evaluated `values` of one or more formulas."""

    link_count: int = 0
    unevaluated_count: int = 0
    unevaluated_example: str = ""
    violations: list[Violation] = field(default_factory=list)
    values: list[Fraction] = field(default_factory=list)
    calculated_values: list[Fraction] = field(default_factory=list)  # those in a chain with a calculation


def check_arithmetic(problem: Problem, parts: list[Part]) -> ArithmeticResult:
    """Verify each link in `problem`, and that its working reaches the key of each numeric part in `parts`."""
    total = ArithmeticResult()
    working_passages = parse_working_passages(problem)
    for is_working, passages in ((True, working_passages), (False, parse_feedback_passages(problem))):
        for passage in passages:
            for formula in passage.formulas:
                result = check_formula(formula)
                total.link_count += result.link_count
                total.unevaluated_count += result.unevaluated_count
                total.unevaluated_example = total.unevaluated_example or result.unevaluated_example
                total.violations += result.violations
                if is_working:
                    total.values += result.values
    for part in parts if working_passages else []:
        if problem.is_custom and not (problem.method or part.solution.working):
            continue  # A bank may give a solution for only some parts, such as the rubric of a proof.
        if part.type not in CATEGORICAL_TYPES and not any(
            _is_key_reached(key, part, total.values, working_passages) for key in build_targets(part)
        ):
            key = format_entries(build_targets(part)[0].value.entries)
            total.violations.append(
                Violation("arithmetic.key", f"the working never reaches {key} for '{part.id}'", part.id)
            )
    return total


@lru_cache(maxsize=16384)
def check_formula(formula: str) -> ArithmeticResult:
    """Verify each link in the TeX `formula`, and collect the values of its sides."""
    result = ArithmeticResult()
    for chain in parse_chains(formula):
        first_value_index, has_calculation = len(result.values), False
        previous: tuple[str, Entries] | None = None
        is_rounded = False  # after a ≈, the rest of the chain uses rounded numbers
        for side in chain:
            is_rounded |= side.is_approximate
            tex = extract_numeric_tex(side.tex)
            value = None if tex is None else evaluate_side(tex)
            if tex is None or value is None:
                if tex is not None and len(chain) > 1:
                    result.unevaluated_count += 1
                    result.unevaluated_example = tex
                continue
            result.values += value
            if r"\%" in tex:
                result.values += [100 * entry for entry in value]
            # An exact link such as \frac{3}{4} = 0.75 is a calculation too; a rounding is not.
            has_calculation |= is_calculation(tex) or (previous is not None and not is_rounded)
            if previous is not None:
                result.link_count += 1
                if not _are_sides_equal(*previous, tex, value, is_rounded):
                    result.violations.append(_build_link_violation(*previous, tex, value, is_rounded))
            previous = tex, value
        if has_calculation:
            result.calculated_values += result.values[first_value_index:]
    return result


def _are_sides_equal(left_tex: str, left: Entries, right_tex: str, right: Entries, is_rounded: bool) -> bool:
    if left == right:
        return True
    if len(left) != len(right):
        return False
    differences = [
        abs(a - b) - RELATIVE_TOLERANCE * abs(a) - RELATIVE_TOLERANCE**2
        for a, b in zip(left, right, strict=True)
    ]
    if max(differences) <= 0 or not is_rounded:
        return max(differences) <= 0
    # The right side's rounding usually covers the difference, which avoids re-evaluating the left.
    differences = [
        difference - bound
        for difference, bound in zip(differences, compute_rounding_error_bounds(right_tex), strict=True)
    ]
    if max(differences) <= 0:
        return True
    left_bounds = compute_rounding_error_bounds(left_tex, is_operand=True)
    return all(
        difference <= bound * SECOND_ORDER_FACTOR
        for difference, bound in zip(differences, left_bounds, strict=True)
    )


def _build_link_violation(
    left_tex: str, left: Entries, right_tex: str, right: Entries, is_rounded: bool
) -> Violation:
    pairs = zip(left, right, strict=False)
    is_approximately_equal = (
        not is_rounded and len(left) == len(right) and all(abs(a - b) <= abs(a) / 100 for a, b in pairs)
    )
    message = (
        f"{format_excerpt(left_tex)} {'≈' if is_rounded else '='} {format_excerpt(right_tex)} is false:"
        f" the sides are {format_entries(left)} and {format_entries(right)}"
    ) + r" (if rounded, write \approx)" * is_approximately_equal
    # Group by operators: one template line yields different numbers, signs and term counts in each draw.
    operator_signature = "".join(sorted(set(re.findall(r"\\(?![dt]?frac)[a-z]+|\^", left_tex))))
    return Violation(
        "arithmetic.link",
        message,
        f"{is_rounded} {is_approximately_equal} {len(left) > 1} {operator_signature}",
    )


def format_entries(entries: Entries) -> str:
    """Return `entries` for a message: one number, or a tuple."""
    texts = [str(entry) if entry.denominator == 1 else format_significant(entry, 7) for entry in entries]
    return texts[0] if len(texts) == 1 else f"({', '.join(texts)})"


def _is_key_reached(key: Target, part: Part, values: list[Fraction], working_passages: list[Passage]) -> bool:
    """Return whether each entry of `key` is in `values` or is a number in the text of `working_passages`."""
    exact_values = {value.as_integer_ratio() for value in values}
    missing = [
        pair
        for pair in zip(key.value.entries, key.tolerances, strict=True)
        if pair[0].as_integer_ratio() not in exact_values
    ]
    if part.type == AnswerType.POLYNOMIAL:
        if _contains_polynomial(key, part, working_passages):
            return True
        missing = [(entry, tolerance) for entry, tolerance in missing if entry]
    if not missing:
        return True
    values = values + _extract_prose_numbers(working_passages, is_count=part.type == AnswerType.COUNT)
    return all(
        any(
            abs(value - entry) <= max(tolerance, RELATIVE_TOLERANCE * abs(entry))
            for value in reversed(values)
        )
        for entry, tolerance in missing
    )


def _extract_prose_numbers(working_passages: list[Passage], *, is_count: bool) -> list[Fraction]:
    """Return the numbers in table cells and, if `is_count`, the numbers and number words in sentences."""
    texts = [text for passage in working_passages if is_count or passage.rows for text in passage.prose]
    numbers = [Fraction(number) for text in texts for number in NUMBER.findall(text.replace(",", ""))]
    prose_tokens = set(re.findall("[a-z]+", " ".join(texts).lower())) if is_count else set()
    return numbers + [
        Fraction(count) for count, word in enumerate(NUMBER_NAMES.split()) if word in prose_tokens
    ]


def _contains_polynomial(key: Target, part: Part, working_passages: list[Passage]) -> bool:
    variable = find_polynomial_variable(part.exact)
    formulas = [
        formula
        for passage in reversed(working_passages)
        for formula in passage.formulas
        if variable in formula
    ]
    for side in (side for formula in formulas for chain in parse_chains(formula) for side in chain):
        try:
            if any(
                key.accepts(candidate.value)
                for candidate in parse_numeric_response(side.tex, AnswerType.POLYNOMIAL, variable=variable)
            ):
                return True
        except AnswerParseError:
            continue
    return False
