"""The ordered answers of a Moodle numerical field. Moodle uses the first answer that matches a response."""

from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from srmgen.answers.formatting.numerals import compute_magnitude, compute_power_of_ten, list_roundings
from srmgen.answers.parsing.limits import AnswerParseError
from srmgen.answers.scoring.grader import grade_response
from srmgen.answers.scoring.targets import build_targets
from srmgen.answers.values import parse_stored_value
from srmgen.export.lms.fields import NumberField, Tolerance, build_number_fields, build_tolerance
from srmgen.model.part import AnswerType, Part

SIGNIFICANT_DIGITS = 12  # Moodle compares floats at 14 digits, and a midpoint needs one more than its bounds.
SHARED_VALUE_SEPARATOR = " Another mistake gives the same entry. "


class NumericalAnswer(NamedTuple):
    """A response within `margin` of `value` earns `percent` of the points and gets `feedback`."""

    percent: int
    value: Fraction
    margin: Fraction
    feedback: str = ""  # Markdown


class NumericalField(NamedTuple):
    """A numerical input named `name`, with its `answers` in matching order."""

    name: str  # Markdown
    answers: list[NumericalAnswer]


class Diagnosis(NamedTuple):
    """The `feedback` for an incorrect response within `tolerance`."""

    tolerance: Tolerance
    feedback: str  # Markdown; when empty, the diagnosis only keeps another one from matching


def build_numerical_fields(part: Part) -> list[NumericalField]:
    """Return a field for each entry of the numeric `part`, with the correct answers before the mistakes."""
    fields = build_number_fields(part)
    numerical_fields = []
    for field, mistakes in zip(fields, _assign_mistakes(part, fields), strict=True):
        diagnoses = _resolve_overlaps(mistakes)
        if part.type == AnswerType.NUMBER:
            diagnoses = [*_diagnose_roundings(part, field, diagnoses), *diagnoses]
        answers = [answer for tolerance in field.accepted for answer in _build_correct_answers(tolerance)]
        answers += [NumericalAnswer(0, *_round_interval(tolerance), text) for tolerance, text in diagnoses]
        numerical_fields.append(NumericalField(field.name, answers))
    return numerical_fields


def _compute_step(tolerance: Tolerance) -> Fraction:
    largest = max(abs(tolerance.low), abs(tolerance.high))
    return compute_power_of_ten(min(0, compute_magnitude(largest) + 1 - SIGNIFICANT_DIGITS) if largest else 0)


def _round_interval(tolerance: Tolerance) -> tuple[Fraction, Fraction]:
    """Return a terminating center and margin that cover `tolerance`."""
    step = _compute_step(tolerance)
    low, high = tolerance.round_outward(step)
    if not tolerance.is_symmetric:
        return (low + high) / 2, (high - low) / 2
    center = round(tolerance.value / step) * step
    return center, max(center - low, high - center)


def _build_correct_answers(tolerance: Tolerance) -> Iterator[NumericalAnswer]:
    if not tolerance.is_symmetric:  # Moodle displays the first answer's value as the key.
        key = Tolerance(tolerance.value, tolerance.value, tolerance.value)
        yield NumericalAnswer(100, _round_interval(key)[0], Fraction(0))
    yield NumericalAnswer(100, *_round_interval(tolerance))


def _list_mistake_entries(part: Part, entry_count: int) -> Iterator[list[Diagnosis]]:
    """Yield a diagnosis per entry for each mistake that can be entered in the part's fields."""
    key = build_targets(part)[0]
    for mistake in part.mistakes:
        try:
            value = parse_stored_value(part.type, mistake.exact)
        except AnswerParseError:  # The mistake's value is undefined for these givens.
            continue
        if value.shape == key.value.shape and len(value.entries) <= entry_count:
            target = key.recenter_on(value)
            yield [
                Diagnosis(build_tolerance(target, index, cover_roundings=True), mistake.feedback)
                for index in range(entry_count)
            ]


def _assign_mistakes(part: Part, fields: list[NumberField]) -> list[list[Diagnosis]]:
    """Attach each mistake's feedback to the incorrect entry that the fewest other mistakes share."""
    rows = list(_list_mistake_entries(part, len(fields)))
    columns = [[row[index] for row in rows] for index in range(len(fields))]
    assigned: list[dict[Fraction, Diagnosis]] = [{} for _ in fields]
    for row in rows:
        candidates = [
            (sum(tolerance.has_overlap(other.tolerance) for other in columns[index]), index)
            for index, (tolerance, _) in enumerate(row)
            if not any(tolerance.value in accepted for accepted in fields[index].accepted)
        ]
        if candidates:
            index = min(candidates)[1]
            tolerance = row[index].tolerance
            texts = dict.fromkeys(text for other, text in columns[index] if other.value == tolerance.value)
            assigned[index][tolerance.value] = Diagnosis(tolerance, SHARED_VALUE_SEPARATOR.join(texts))
    for diagnoses, column in zip(assigned, columns, strict=True):
        for tolerance, _ in column:
            if any(tolerance.has_overlap(other.tolerance) for other in diagnoses.values()):
                diagnoses.setdefault(tolerance.value, Diagnosis(tolerance, ""))
    return [list(diagnoses.values()) for diagnoses in assigned]


def _resolve_overlaps(mistakes: list[Diagnosis]) -> list[Diagnosis]:
    """Order the intervals so that the first match is the nearest mistake, as it is in the grader.

    The grader measures relative distance, so the boundary between two values is their harmonic mean. Clipped
    intervals are repeated in full at the end, for responses that the nearest mistake does not match.
    """
    nearest, fallbacks = [], []
    for mistake in mistakes:
        clipped, value = mistake.tolerance, mistake.tolerance.value
        for other, _ in mistakes:
            if other.has_overlap(mistake.tolerance) and value * other.value > 0:
                clipped = clipped.clip_at(2 * value * other.value / (value + other.value))
        nearest.append(mistake._replace(tolerance=clipped))
        if clipped != mistake.tolerance:
            fallbacks.append(mistake)
    return nearest + fallbacks


def _diagnose_roundings(part: Part, field: NumberField, diagnoses: list[Diagnosis]) -> Iterator[Diagnosis]:
    """Yield the grader's feedback on each two-digit rounding to which `diagnoses` gives other feedback."""
    tolerances = [*field.accepted, *(diagnosis.tolerance for diagnosis in diagnoses)]
    roundings = {rounding for tolerance in tolerances for rounding in list_roundings(tolerance.value, 2)}
    for rounding in sorted(roundings):
        if any(rounding in tolerance for tolerance in field.accepted):
            continue
        verdict = grade_response(str(rounding), part)
        current_feedback = next((text for tolerance, text in diagnoses if rounding in tolerance), "")
        if verdict.feedback != current_feedback and (verdict.mistake or verdict.status == "imprecise"):
            yield Diagnosis(Tolerance(rounding, rounding, rounding), verdict.feedback)
