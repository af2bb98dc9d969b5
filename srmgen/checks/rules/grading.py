"""The `grader` rules: the key is graded correct, mistakes are diagnosed, and follow-through gives the key."""

from fractions import Fraction

from msgspec.structs import replace

from srmgen.answers.formatting.keys import format_answer_text, format_decimal_text, format_value_tex
from srmgen.answers.parsing.parser import AnswerParseError
from srmgen.answers.scoring.follow_through import build_entry_symbols
from srmgen.answers.scoring.generic_mistakes import is_feasible_value
from srmgen.answers.scoring.grader import grade_response
from srmgen.answers.scoring.targets import build_targets
from srmgen.answers.values import CATEGORICAL_TYPES, evaluate_formulas
from srmgen.checks.results import Violation
from srmgen.model.part import AnswerType, Part
from srmgen.model.problems import Problem


def find_grader_violations(problem: Problem) -> list[Violation]:
    """Grade the key and mistakes of each part of `problem`, and return the unexpected results."""
    violations = []
    previous_values: dict[str, Fraction] = {}
    for part in problem.parts:
        if part.type == AnswerType.MANUAL:
            continue
        violations += _find_key_violations(part) + _find_mistake_violations(part)
        if part.type not in CATEGORICAL_TYPES:
            key = build_targets(part)[0].value
            if not is_feasible_value(key, part):
                message = (
                    f"the key {format_answer_text(part)} of '{part.id}' is outside its range {part.range}"
                )
                violations.append(Violation("grader.range", message, part.id))
            violations += _find_follow_through_violations(part, previous_values)
            previous_values |= build_entry_symbols(part.id.replace("-", "_"), key, len(key.entries))
    return violations


def _find_key_violations(part: Part) -> list[Violation]:
    responses = {format_answer_text(part)}
    if part.type not in CATEGORICAL_TYPES:
        responses |= {format_decimal_text(part), format_value_tex(part.type, part.exact)}
        responses |= {format_answer_text(replace(part, exact=other)) for other in part.accepted}
    return [
        Violation("grader.key", f"the key of '{part.id}', printed as {response}, is marked {status}", part.id)
        for response in sorted(responses)
        if (status := grade_response(response, part).status) != "correct"
    ]


def _find_mistake_violations(part: Part) -> list[Violation]:
    violations = []
    for mistake in part.mistakes:
        response = format_answer_text(replace(part, exact=mistake.exact))
        verdict = grade_response(response, part)
        if verdict.status != "incorrect":
            outcome = f"is marked {verdict.status}"
        elif verdict.mistake != mistake.id:
            outcome = f"is diagnosed as {verdict.mistake or 'nothing'}"
        elif not mistake.feedback.strip():
            outcome = "has no feedback"
        else:
            continue
        violations.append(
            Violation("grader.mistake", f"'{mistake.id}' in '{part.id}', {response}, {outcome}", mistake.id)
        )
    return violations


def _find_follow_through_violations(part: Part, previous_values: dict[str, Fraction]) -> list[Violation]:
    if part.follows is None:
        return []
    try:
        value = evaluate_formulas(part.type, part.follows, previous_values)
    except AnswerParseError as error:
        outcome = f"cannot be evaluated from the earlier parts: {error}"
    else:
        if any(key.accepts(value) for key in build_targets(part)):
            return []
        entries = ", ".join(f"{float(entry):.6g}" for entry in value.entries)
        outcome = f"gives {entries}, not {format_decimal_text(part)}"
    return [Violation("grader.follows", f"`follows` of '{part.id}' {outcome}", part.id)]
