"""Parts split into the fields that a learning management system (LMS) can grade: numbers and choices."""

import math
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import combinations
from typing import assert_never

from srmgen.answers.formatting.keys import get_option_letters
from srmgen.answers.scoring.targets import Target, build_targets
from srmgen.answers.scoring.tolerances import ZERO_KEY_TOLERANCE, compute_default_tolerances
from srmgen.answers.values import (
    CATEGORICAL_TYPES,
    find_polynomial_variable,
    is_terminating_decimal,
    normalize_categorical_key,
)
from srmgen.model.part import AnswerType, Part
from srmgen.render.markdown.parser import escape_markdown

DECIMALS_NOTE = "Enter numbers as decimals, to at least 3 significant digits."


@dataclass(frozen=True)
class Tolerance:
    """The interval from `low` to `high` around `value`, without the endpoints listed in `excluded`."""

    value: Fraction
    low: Fraction
    high: Fraction
    excluded: tuple[Fraction, ...] = ()

    def __contains__(self, number: Fraction) -> bool:
        return self.low <= number <= self.high and number not in self.excluded

    @property
    def is_symmetric(self) -> bool:
        """Whether the interval is closed and centered on `value`."""
        return not self.excluded and self.low + self.high == 2 * self.value

    def has_overlap(self, other: Tolerance) -> bool:
        """Return whether this interval and `other` intersect, counting excluded endpoints."""
        return self.low <= other.high and other.low <= self.high

    def clip_at(self, limit: Fraction, *, exclusive: bool = False) -> Tolerance:
        """Remove the numbers on the opposite side of `limit` from `value`, and `limit` if `exclusive`."""
        if limit == self.value or not self.low <= limit <= self.high:
            return self
        clipped = replace(self, low=limit) if limit < self.value else replace(self, high=limit)
        return replace(clipped, excluded=(*self.excluded, limit)) if exclusive else clipped

    def round_outward(self, step: Fraction) -> tuple[Fraction, Fraction]:
        """Return inclusive bounds that are multiples of `step`. An excluded endpoint is rounded inward."""
        low, high = self.low / step, self.high / step
        return (
            (math.floor(low) + (self.low in self.excluded)) * step,
            (math.ceil(high) - (self.high in self.excluded)) * step,
        )


@dataclass(frozen=True)
class NumberField:
    """A numeric input named `name`, correct within any of the `accepted` tolerances."""

    name: str  # Markdown that identifies the entry; empty when the part is one number
    accepted: list[Tolerance]  # the key's tolerance is first


@dataclass(frozen=True)
class Choice:
    """One option of a `ChoiceField`, with the `feedback` for selecting it."""

    letter: str  # empty for yes and no, and for a combination of letters
    text: str  # Markdown
    is_correct: bool
    feedback: str = ""  # Markdown


@dataclass(frozen=True)
class ChoiceField:
    """An input named `name` that selects one of `choices`, or several if `is_multiple`."""

    name: str
    choices: list[Choice]
    is_multiple: bool = False


@dataclass(frozen=True)
class EssayField:
    """A free-text input that an instructor grades."""

    name: str = ""


type Field = NumberField | ChoiceField | EssayField


def build_fields(part: Part) -> list[Field]:
    """Return the inputs of `part`: an essay field, choice fields or number fields, by its type."""
    if part.type == AnswerType.MANUAL:
        return [EssayField()]
    return [*build_choice_fields(part)] if part.type in CATEGORICAL_TYPES else [*build_number_fields(part)]


def format_entry_instructions(part: Part) -> str:
    """Return the Markdown that the prompt of `part` needs once it is split into fields."""
    if part.type in CATEGORICAL_TYPES:
        return ""
    unit = "" if part.unit in (None, "", "probability") else f"Answer in {escape_markdown(part.unit or '')}."
    if _accepts_either_sign(build_targets(part)):
        return f"{unit} Choose the sign that makes the first non-zero entry positive.".strip()
    return unit


def _accepts_either_sign(keys: list[Target]) -> bool:
    if not keys[1:] or not keys[0].value.entries[1:] or not any(keys[0].value.entries):
        return False
    opposite = tuple(-entry for entry in keys[0].value.entries)
    return any(other.value.entries == opposite for other in keys[1:])


def build_number_fields(part: Part) -> list[NumberField]:
    """Return a field for each entry of the key of the numeric `part`."""
    keys = build_targets(part)
    names = _list_entry_names(part, keys[0])
    if _accepts_either_sign(keys):  # Fields are graded independently, so mixed signs would be accepted.
        keys = [key for key in keys if next(filter(None, key.value.entries), 0) > 0]
    return [
        NumberField(name, list(dict.fromkeys(item for key in keys for item in _list_accepted(key, index))))
        for index, name in enumerate(names)
    ]


def _list_accepted(key: Target, index: int) -> list[Tolerance]:
    """Return the range around entry `index`, then any roundings of an interval's end outside that range."""
    roundings = key.roundings[index] if key.roundings else ()
    return [
        build_tolerance(key, index, cover_roundings=False),
        *(Tolerance(value, value, value) for value in roundings),
    ]


def build_tolerance(target: Target, index: int, *, cover_roundings: bool) -> Tolerance:
    """Return the continuous range that the grader accepts around entry `index` of `target`.

    With `cover_roundings`, the range of an interval's end extends to its farthest accepted rounding.
    """
    if index >= len(target.tolerances):  # a polynomial of lower degree
        return Tolerance(Fraction(0), Fraction(0), Fraction(0))
    value, domain = target.value.entries[index], target.domain
    width = target.tolerances[index] if cover_roundings else target.get_continuous_tolerance(index)
    # An LMS accepts no fractions, so equality cannot be required.
    if not width and not is_terminating_decimal(value):
        width = compute_default_tolerances(AnswerType.NUMBER, [value])[0]
    if not value and width <= ZERO_KEY_TOLERANCE:
        width = Fraction(0)
    low, high = value - width, value + width
    if domain.low is not None and target.is_outside_domain(low, value):
        low = domain.low
    if domain.high is not None and target.is_outside_domain(high, value):
        high = domain.high
    tolerance = Tolerance(value, low, high).clip_at(
        Fraction(0), exclusive=True
    )  # Zero matches no other value.
    is_certainty_excluded = target.is_false_certainty(Fraction(1), value)
    return tolerance.clip_at(Fraction(1), exclusive=True) if is_certainty_excluded else tolerance


def _list_entry_names(part: Part, key: Target) -> list[str]:
    count = len(key.value.entries)
    match part.type:
        case AnswerType.INTERVAL:
            return ["Lower end", "Upper end"]
        case AnswerType.POLYNOMIAL:
            variable = find_polynomial_variable(part.exact)
            powers = [f"Coefficient of ${variable}^{{{power}}}$" for power in range(2, count)]
            return ["Constant term", f"Coefficient of ${variable}$", *powers][:count]
        case AnswerType.MATRIX:
            columns = key.value.shape[1]
            return [f"Row {index // columns + 1}, column {index % columns + 1}" for index in range(count)]
        case AnswerType.VECTOR:
            return [f"Entry {index + 1} of {count}" for index in range(count)]
        case (
            AnswerType.NUMBER
            | AnswerType.COUNT
            | AnswerType.BOOLEAN
            | AnswerType.CHOICE
            | AnswerType.CHOICES
            | AnswerType.MANUAL
        ):
            return [""]
        case _:
            assert_never(part.type)


def _list_categorical_keys(part: Part) -> list[str]:
    return [normalize_categorical_key(part.type, exact) for exact in (part.exact, *part.accepted)]


def _map_categorical_feedback(part: Part) -> dict[str, str]:
    """Map each mistake's response to its feedback. As in the grader, the first mistake takes precedence."""
    return {
        normalize_categorical_key(part.type, mistake.exact): mistake.feedback
        for mistake in reversed(part.mistakes)
    }


def build_choice_fields(part: Part) -> list[ChoiceField]:
    """Return one field for the categorical `part`, or a yes/no field per option if its key is empty."""
    keys, feedback = _list_categorical_keys(part), _map_categorical_feedback(part)
    if part.type == AnswerType.BOOLEAN:
        return [_build_boolean_field("", keys[0], feedback)]
    texts = {option.letter: option.text for option in part.options} or dict.fromkeys(
        get_option_letters(part), ""
    )
    if not keys[0]:  # A multiple-answer question needs at least one correct option.
        return [
            _build_boolean_field(f"Does this apply? ({letter}) {text}", "No", {})
            for letter, text in texts.items()
        ]
    is_multiple = part.type == AnswerType.CHOICES
    correct_letters = keys[0].split(",") if is_multiple else keys
    choices = [
        Choice(letter, text, letter in correct_letters, "" if is_multiple else feedback.get(letter, ""))
        for letter, text in texts.items()
    ]
    return [ChoiceField("", choices, is_multiple)]


def _build_boolean_field(name: str, key: str, feedback: dict[str, str]) -> ChoiceField:
    return ChoiceField(
        name, [Choice("", label, label == key, feedback.get(label, "")) for label in ("Yes", "No")]
    )


def build_combination_field(part: Part) -> ChoiceField:
    """Return the multiple-selection `part` as a single choice among all subsets of its option letters.

    The list depends only on the number of options, so it reveals nothing about the key.
    """
    keys, feedback, letters = (
        _list_categorical_keys(part),
        _map_categorical_feedback(part),
        get_option_letters(part),
    )
    subsets = [",".join(subset) for size in range(len(letters)) for subset in combinations(letters, size + 1)]
    choices = [
        Choice("", subset.replace(",", ", ") or "None of them", subset in keys, feedback.get(subset, ""))
        for subset in (*subsets, "")
    ]
    return ChoiceField("Choose the entry that lists all your selections", choices)
