"""The ranges that a part accepts, as text for an answer key."""

from fractions import Fraction

from srmgen.answers.formatting.entries import (
    format_categorical_answer,
    format_entry_as_input,
    format_parsed_entry,
    join_entries,
)
from srmgen.answers.formatting.numerals import (
    compute_magnitude,
    compute_power_of_ten,
    count_decimal_places,
    format_fixed,
)
from srmgen.answers.scoring.targets import Target, build_targets
from srmgen.answers.scoring.tolerances import ZERO_KEY_TOLERANCE
from srmgen.answers.values import (
    CATEGORICAL_TYPES,
    find_polynomial_variable,
)
from srmgen.model.part import AnswerType, Part


def _format_range(target: Target, index: int) -> str:
    key, tolerance = target.value.entries[index], target.get_continuous_tolerance(index)
    if not tolerance or (not key and tolerance <= ZERO_KEY_TOLERANCE):
        return format_entry_as_input("", key, 4)
    low, high = key - tolerance, key + tolerance
    if target.is_outside_domain(low, key):
        low = target.domain.low or Fraction(0)
    if target.is_outside_domain(high, key):
        high = target.domain.high or Fraction(0)
    # Limits are rounded inward, so that each printed limit is accepted.
    places = max(0, 1 - compute_magnitude(tolerance))
    exact_places = [count_decimal_places(low), count_decimal_places(high)]
    if all(count is not None and count <= places + 2 for count in exact_places):
        places = max(count or 0 for count in exact_places)
    # The range excludes 0 for a nonzero key, and 1 for a probability below 1.
    if key and low <= 0 <= high:
        low, high = (Fraction(0), high) if key > 0 else (low, Fraction(0))
        places = max(places, -compute_magnitude(key))
    if target.is_false_certainty(high, key):
        places = max(places, -compute_magnitude(1 - key))
    step = compute_power_of_ten(-places)
    low, high = -(-low // step) * step, high // step * step
    if key:
        low, high = low or step, (high - step if not high or target.is_false_certainty(high, key) else high)
    roundings = [format_parsed_entry(value) for value in target.roundings[index]] if target.roundings else []
    return " or ".join([f"{format_fixed(low, places)} to {format_fixed(high, places)}", *roundings])


def _format_target_ranges(part: Part, target: Target) -> str:
    cells = [_format_range(target, index) for index in range(len(target.tolerances))]
    if part.type == AnswerType.POLYNOMIAL:
        names = [
            "constant",
            find_polynomial_variable(part.exact),
            *(f"{find_polynomial_variable(part.exact)}^{n}" for n in range(2, len(cells))),
        ]
        return ", ".join(f"{name}: {cell}" for name, cell in zip(names, cells, strict=False))
    text = join_entries(part.type, part.exact, target.value.shape, cells, tex=False)
    if part.type != AnswerType.INTERVAL:
        return text
    low, high = target.value.entries
    return f"{text} with lower < upper" if 0 < high - low <= sum(target.tolerances) else text


def format_accepted_ranges(part: Part) -> str:
    """Return the range that `part` accepts for each entry, such as "15.95 to 16.05"."""
    if part.type in CATEGORICAL_TYPES:
        return " or ".join(
            format_categorical_answer(part.type, exact) for exact in (part.exact, *part.accepted)
        )
    return " or ".join(dict.fromkeys(_format_target_ranges(part, target) for target in build_targets(part)))
