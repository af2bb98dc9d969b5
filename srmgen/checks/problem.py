"""Apply the rules that a single problem can violate."""

from collections.abc import Sequence

from srmgen.answers.parsing.parser import AnswerParseError
from srmgen.checks.results import CheckReport, Violation
from srmgen.checks.rules.arithmetic import check_arithmetic
from srmgen.checks.rules.calculator import find_calculator_violations
from srmgen.checks.rules.grading import find_grader_violations
from srmgen.checks.rules.mistake_values import find_mistake_value_violations
from srmgen.checks.rules.options import find_option_violations
from srmgen.checks.rules.typography import find_formatting_violations
from srmgen.model.part import Part
from srmgen.model.problems import Problem


def find_problem_violations(
    problem: Problem,
    report: CheckReport,
    source_parts: Sequence[Part] = (),
    *,
    requires_named_mistakes: bool = False,
) -> list[Violation]:
    """Return the violations in `problem`, and add its draw and link counts to `report`.

    `source_parts` are its parts in free-response form. With `requires_named_mistakes`, each part with
    options needs MIN_NAMED_MISTAKES distractors that come from named mistakes.
    """
    source_parts_by_id = {part.id: part for part in source_parts}
    report.draw_count += 1
    violations = find_formatting_violations(problem) + find_calculator_violations(problem)
    try:
        violations += find_grader_violations(problem) + find_mistake_value_violations(problem)
        arithmetic = check_arithmetic(
            problem, [source_parts_by_id.get(part.id, part) for part in problem.parts]
        )
    except AnswerParseError as error:
        return [*violations, Violation("grader.key", f"a stored value cannot be read: {error}")]
    report.add_arithmetic_counts(
        arithmetic.link_count, arithmetic.unevaluated_count, arithmetic.unevaluated_example
    )
    for part in problem.parts:
        if part.options:
            violations += find_option_violations(
                part, source_parts_by_id.get(part.id), requires_named_mistakes=requires_named_mistakes
            )
    return violations + arithmetic.violations
