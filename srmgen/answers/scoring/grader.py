"""Grading of responses against parts."""

import re
from collections.abc import Mapping, Sequence
from fractions import Fraction

from msgspec.structs import replace

from srmgen.answers.formatting.keys import (
    escape_inline_markdown,
    format_input_hint,
    format_parsed_value,
    get_option_letters,
)
from srmgen.answers.parsing.arrays import Shape
from srmgen.answers.parsing.limits import AnswerParseError
from srmgen.answers.parsing.normalization import normalize_response
from srmgen.answers.parsing.parser import ParsedValue, parse_numeric_response
from srmgen.answers.parsing.words.booleans import parse_boolean
from srmgen.answers.parsing.words.options import parse_option_letters
from srmgen.answers.scoring.follow_through import compute_follow_through_values
from srmgen.answers.scoring.generic_mistakes import (
    diagnose_generic_mistake,
    format_entry_names,
    is_feasible_value,
    scale_value,
)
from srmgen.answers.scoring.named_mistakes import find_named_mistake
from srmgen.answers.scoring.targets import Target, build_targets
from srmgen.answers.scoring.tolerances import REQUIRED_SIGNIFICANT_DIGITS, is_rounding
from srmgen.answers.scoring.verdict import FollowThroughState, Verdict
from srmgen.answers.values import (
    CATEGORICAL_TYPES,
    Value,
    find_polynomial_variable,
    normalize_categorical_key,
)
from srmgen.errors import SrmgenError
from srmgen.model.part import AnswerType, Part

FULL_CREDIT, HALF_CREDIT = Fraction(1), Fraction(1, 2)
_FOLLOW_THROUGH_FEEDBACK = (
    "Follow-through: this is right given your earlier answer, though it differs from the key."
)
# "1,234": the comma is either a thousands separator or a decimal separator.
_AMBIGUOUS_COMMA = re.compile(r"(?<![0-9,.])([1-9][0-9]{0,2}),([0-9]{3})(?![0-9]|[,.][0-9])")


def _build_unreadable_verdict(
    response: str, part: Part, error: AnswerParseError, state: FollowThroughState | None = None
) -> Verdict:
    hint = "" if part.type in CATEGORICAL_TYPES else f" {escape_inline_markdown(format_input_hint(part))}"
    return Verdict(
        "unreadable",
        response,
        feedback=escape_inline_markdown(str(error)) + hint,
        needs_review=True,
        follow_through_state=state,
    )


def parse_categorical_response(response: str, part: Part, question: str) -> str | None:
    """Return "Yes", "No" or the letters of `response` to `part` of `question`; None if it is blank."""
    if not (text := normalize_response(response)):
        return None
    if part.type == AnswerType.BOOLEAN:
        return "Yes" if parse_boolean(text, part.prompt or question) else "No"
    return parse_option_letters(
        text, get_option_letters(part), part.options, allow_multiple=part.type == AnswerType.CHOICES
    )


def _grade_categorical_response(response: str, part: Part, question: str) -> Verdict:
    correct_texts = [normalize_categorical_key(part.type, exact) for exact in (part.exact, *part.accepted)]
    try:
        answer = parse_categorical_response(response, part, question)
    except AnswerParseError as error:
        return _build_unreadable_verdict(response, part, error)
    if answer is None:
        return Verdict("blank", response)
    parsed_text = answer.replace(",", ", ") or "none"
    if answer in correct_texts:
        return Verdict("correct", response, parsed_text, FULL_CREDIT)
    for mistake in part.mistakes:
        if normalize_categorical_key(part.type, mistake.exact) == answer:
            return Verdict("incorrect", response, parsed_text, mistake=mistake.id, feedback=mistake.feedback)
    option_mistake = next((option.mistake for option in part.options if option.letter == answer), None)
    return Verdict("incorrect", response, parsed_text, mistake=option_mistake)


def _format_precision_feedback(value: Value, part: Part, target: Target) -> str:
    rejected_indices = target.find_rejected_indices(value)
    location = (
        f" for {format_entry_names(part, value.shape, rejected_indices)}" if len(value.entries) > 1 else ""
    )
    rows = target.align_entries(value)
    if not all(target.tolerances):
        is_integer = all(key.denominator == 1 for key in target.value.entries)
        expected = "the exact value" if is_integer else "the exact value, such as a fraction"
    elif any(target.is_false_certainty(entry, key) for entry, key, _ in rows):
        expected = "enough digits to show that the probability is below 1"
    elif part.type == AnswerType.INTERVAL and all(
        is_rounding(*rows[index][:2], REQUIRED_SIGNIFICANT_DIGITS) for index in rejected_indices
    ):
        expected = "enough digits to show the interval's width"
    else:
        expected = f"at least {REQUIRED_SIGNIFICANT_DIGITS} significant digits"
    return f"Nearly: give {expected}{location}."


def _diagnose_imprecision(parsed: ParsedValue, part: Part, target: Target) -> tuple[str, Value] | None:
    """Return feedback and the intended value if `parsed` has too few digits or an ambiguous unit."""
    if target.accepts_low_precision(parsed.value):
        return _format_precision_feedback(parsed.value, part, target), parsed.value
    if parsed.alternative_unit_factor and target.accepts(
        intended_value := scale_value(parsed.value, parsed.alternative_unit_factor)
    ):
        unit = escape_inline_markdown(part.unit or "")
        return f"The unit is unclear: give the answer in {unit}, or write its unit in full.", intended_value
    return None


def _grade_parsed_value(
    response: str,
    parsed: ParsedValue,
    part: Part,
    targets: list[Target],
    previous_verdicts: Mapping[str, Verdict] | None,
) -> Verdict:
    value, key = parsed.value, targets[0]
    parsed_text = format_parsed_value(part, value)
    for target in targets:
        if target.accepts(value):
            return Verdict(
                "correct",
                response,
                parsed_text,
                FULL_CREDIT,
                follow_through_state=FollowThroughState(key.value, value, target.value),
            )

    follow_through_targets = (
        [
            key.recenter_on(result)
            for result in compute_follow_through_values(part, key.value, previous_verdicts)
        ]
        if previous_verdicts
        else []
    )
    for target in follow_through_targets:
        if target.accepts(value):
            state = FollowThroughState(key.value, value, target.value)
            return Verdict(
                "correct",
                response,
                parsed_text,
                FULL_CREDIT,
                feedback=_FOLLOW_THROUGH_FEEDBACK,
                follow_through=True,
                follow_through_state=state,
            )

    named_mistake = find_named_mistake(value, part, key)
    # A named mistake takes precedence over an imprecise match to a follow-through value.
    for target in targets if named_mistake else targets + follow_through_targets:
        if imprecision := _diagnose_imprecision(parsed, part, target):
            return Verdict(
                "imprecise",
                response,
                parsed_text,
                HALF_CREDIT,
                feedback=imprecision[0],
                follow_through=target not in targets,
                needs_review=True,
                follow_through_state=FollowThroughState(key.value, imprecision[1], target.value),
            )

    submitted_value = value if value.shape == key.value.shape else None
    state = FollowThroughState(
        key.value,
        submitted_value,
        named_mistake[1] if named_mistake and submitted_value else None,
        is_feasible_value(value, part),
    )
    if named_mistake:
        return Verdict(
            "incorrect",
            response,
            parsed_text,
            mistake=named_mistake[0].id,
            feedback=named_mistake[0].feedback,
            follow_through_state=state,
        )
    generic_mistake, feedback = diagnose_generic_mistake(value, part, key)
    return Verdict(
        "incorrect",
        response,
        parsed_text,
        feedback=feedback,
        generic_mistake=generic_mistake,
        follow_through_state=state,
    )


def parse_part_response(response: str, part: Part, shape: Shape) -> tuple[ParsedValue, ...]:
    """Return each term of `response` to the numeric `part`, preferring a parse that has `shape`."""
    variable = find_polynomial_variable(part.exact) if part.type == AnswerType.POLYNOMIAL else "x"
    return parse_numeric_response(response, part.type, shape, part.unit, variable)


def _flag_decimal_comma(verdict: Verdict, part: Part, targets: list[Target]) -> Verdict:
    """Flag `verdict` for review if the response would be correct with its comma as a decimal point."""
    try:
        terms = parse_part_response(
            _AMBIGUOUS_COMMA.sub(r"\1.\2", verdict.response), part, targets[0].value.shape
        )
    except AnswerParseError:
        return verdict
    if not all(any(key.accepts(parsed.value) for key in targets) for parsed in terms):
        return verdict
    note = "A comma before three digits is read as marking thousands. If you meant a decimal, use a point."
    return replace(verdict, feedback=note, needs_review=True, mistake=None, generic_mistake="decimal-comma")


def grade_response(
    response: str, part: Part, previous_verdicts: Mapping[str, Verdict] | None = None, *, question: str = ""
) -> Verdict:
    """Return the verdict on `response` to `part`. Raise `SrmgenError` if the part's key is invalid.

    `previous_verdicts` holds the verdicts on previous parts by id, for follow-through. `question` is the
    problem's stem, which sets a boolean part's polarity when `part.prompt` is empty.
    """
    if part.type == AnswerType.MANUAL:  # even if `response` is blank, because the work may be on paper
        return Verdict("pending", response, needs_review=True)
    try:
        if part.type in CATEGORICAL_TYPES:
            return _grade_categorical_response(response, part, question)
        targets = build_targets(part)
    except AnswerParseError as error:  # an invalid key must not produce a verdict
        raise SrmgenError(f"The key of part '{part.label or part.id}' is not valid. {error}") from None
    try:
        terms = parse_part_response(response, part, targets[0].value.shape)
    except AnswerParseError as error:
        return _build_unreadable_verdict(response, part, error, FollowThroughState(targets[0].value))
    if not terms:
        return Verdict("blank", response, follow_through_state=FollowThroughState(targets[0].value))
    verdict = _grade_parsed_value(response, terms[-1], part, targets, previous_verdicts)
    if len(terms) > 1:
        chain = [
            *(_grade_parsed_value(response, term, part, targets, previous_verdicts) for term in terms[:-1]),
            verdict,
        ]
        verdict = _combine_chain_verdicts(chain)
    if verdict.status == "incorrect" and "," in response and _AMBIGUOUS_COMMA.search(response):
        return _flag_decimal_comma(verdict, part, targets)
    return verdict


def _combine_chain_verdicts(chain: list[Verdict]) -> Verdict:
    """Return the verdict with the least credit among the terms of `chain`, such as "2/3 = 0.6667"."""
    worst = min(reversed(chain), key=lambda term: term.credit)
    parsed_text = " = ".join(dict.fromkeys(term.parsed_text for term in chain))
    if worst.status == "incorrect" and any(term.credit for term in chain):
        note = f"The sides of your = do not agree, and each must be right. {worst.feedback}"
        return replace(worst, parsed_text=parsed_text, feedback=note.strip(), needs_review=True)
    return replace(worst, parsed_text=parsed_text)


def grade_problem(responses: Sequence[str], parts: Sequence[Part], *, question: str = "") -> list[Verdict]:
    """Return a verdict for each of `responses` to `parts`, with follow-through. `question` is the stem."""
    previous_verdicts: dict[str, Verdict] = {}
    verdicts = []
    for response, part in zip(responses, parts, strict=True):
        previous_verdicts[part.id] = verdict = grade_response(
            response, part, previous_verdicts if part.follows else None, question=question
        )
        verdicts.append(verdict)
    return verdicts
