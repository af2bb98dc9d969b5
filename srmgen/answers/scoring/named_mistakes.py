"""Named mistakes: selecting the distinguishable ones, and matching a response to one."""

from collections.abc import Iterable, Iterator
from fractions import Fraction

from msgspec.structs import replace

from srmgen.answers.formatting.numerals import format_significant
from srmgen.answers.parsing.limits import AnswerParseError
from srmgen.answers.parsing.units import parse_unit_scale
from srmgen.answers.scoring.targets import Target, build_targets
from srmgen.answers.scoring.tolerances import IMPRECISE_ERROR_DIVISOR, MIN_SEPARATION_IN_TOLERANCES
from srmgen.answers.values import CATEGORICAL_TYPES, Value, normalize_categorical_key, parse_stored_value
from srmgen.model.part import Mistake, Part

FEEDBACK_SEPARATOR = " Another mistake gives the same answer. "
# No response matches a mistake at a larger relative difference: twice the error of an imprecise rounding.
_MAX_RELATIVE_DIFFERENCE = 2 / IMPRECISE_ERROR_DIVISOR


def _evaluate_mistakes(part: Part) -> Iterator[tuple[Mistake, Value]]:
    for mistake in part.mistakes:
        try:
            yield mistake, parse_stored_value(part.type, mistake.exact)
        except AnswerParseError:  # undefined for these givens, such as a division by zero
            continue


def _is_distinct_from_key(value: Value, target: Target, scale: Fraction) -> bool:
    if value.shape != target.value.shape:
        return True
    if scale != 1 and target.accepts(Value(value.shape, tuple(entry / scale for entry in value.entries))):
        return False  # equal to the key in another unit, such as 0.1 for 10%
    is_far = any(
        entry != key and abs(entry - key) >= MIN_SEPARATION_IN_TOLERANCES * tolerance
        for entry, key, tolerance in target.align_entries(value)
    )
    # The value is printed to four digits, and that form may be an imprecise rounding of the key.
    printed = (
        entry if entry.denominator <= 100 else Fraction(format_significant(entry)) for entry in value.entries
    )
    return is_far and not target.accepts_low_precision(Value(value.shape, tuple(printed)))


def join_feedback(texts: Iterable[str]) -> str:
    """Return the feedback for one value, from the `texts` of the mistakes that lead to it."""
    return FEEDBACK_SEPARATOR.join(dict.fromkeys(filter(None, texts)))


def _merge_mistakes(first: Mistake, second: Mistake) -> Mistake:
    feedback = join_feedback([first.feedback, second.feedback])
    return replace(first, feedback=feedback, also=[*first.also, second.id, *second.also])


def select_distinct_mistakes(part: Part) -> list[Mistake]:
    """Return the mistakes of `part` that are distinct from every correct value, with equal ones merged."""
    if not part.mistakes:
        return []
    mistakes_by_value: dict[object, Mistake] = {}
    candidates: list[tuple[object, Mistake]]
    if part.type in CATEGORICAL_TYPES:
        correct_texts = [
            normalize_categorical_key(part.type, exact) for exact in (part.exact, *part.accepted)
        ]
        categorical = [
            (normalize_categorical_key(part.type, mistake.exact), mistake) for mistake in part.mistakes
        ]
        candidates = [(text, mistake) for text, mistake in categorical if text not in correct_texts]
    else:
        keys = build_targets(part)
        candidates = [
            ((value.shape, *(entry.as_integer_ratio() for entry in value.entries)), mistake)
            for mistake, value in _evaluate_mistakes(part)
            if all(_is_distinct_from_key(value, key, parse_unit_scale(part.unit)) for key in keys)
        ]
    for value_key, mistake in candidates:
        mistakes_by_value[value_key] = (
            _merge_mistakes(mistakes_by_value[value_key], mistake)
            if value_key in mistakes_by_value
            else mistake
        )
    return list(mistakes_by_value.values())


def find_named_mistake(response: Value, part: Part, key: Target) -> tuple[Mistake, Value] | None:
    """Return the nearest mistake of `part` that `response` matches, even imprecisely, and its value.

    Each mistake is held to the tolerance rules of `key`.
    """
    # Filtering first avoids computing most of the mistakes' tolerances.
    candidates = [
        (difference, mistake, value)
        for mistake, value in _evaluate_mistakes(part)
        if value.shape == response.shape
        and (difference := _compute_max_relative_difference(response, value)) <= _MAX_RELATIVE_DIFFERENCE
    ]
    candidates.sort(key=lambda candidate: candidate[0])
    for _, mistake, value in candidates:
        target = key.recenter_on(value)
        if target.accepts(response) or target.accepts_low_precision(response):
            return mistake, value
    return None


def _compute_max_relative_difference(response: Value, value: Value) -> float:
    """Return the largest relative difference between entries of `response` and `value`, at most 1."""
    difference = 0.0
    for entry, other in zip(response.entries, value.entries, strict=False):
        if scale := abs(other.numerator * entry.denominator):
            difference = max(
                difference,
                min(scale, abs(entry.numerator * other.denominator - other.numerator * entry.denominator))
                / scale,
            )
    return difference
