"""Targets: the tolerance rules and a part's domain, applied to a whole value."""

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import zip_longest
from operator import gt
from typing import NamedTuple

from srmgen.answers.parsing.arithmetic import ONE, ZERO
from srmgen.answers.scoring.tolerances import (
    ZERO_KEY_TOLERANCE,
    compute_base_tolerances,
    compute_default_tolerances,
    compute_endpoint_tolerance,
    extend_tolerances_to_roundings,
    format_tolerance,
    is_low_precision_rounding,
    is_within_tolerance,
    list_endpoint_roundings,
)
from srmgen.answers.values import (
    Value,
    is_approximation,
    parse_stored_number,
    parse_stored_value,
)
from srmgen.errors import SrmgenError
from srmgen.model.part import AnswerType, Part


class Domain(NamedTuple):
    """The values that a quantity can take. Limits are inclusive."""

    low: Fraction | None = None
    high: Fraction | None = None
    is_probability: bool = False

    def contains(self, value: Fraction) -> bool:
        """Return whether `value` is within the limits."""
        return (self.low is None or value >= self.low) and (self.high is None or value <= self.high)


def build_domain(part: Part) -> Domain:
    """Return the domain of `part`, from its range and its unit."""
    return _parse_domain(
        *part.range, is_probability=part.unit == "probability" and part.type != AnswerType.POLYNOMIAL
    )


@lru_cache(maxsize=1024)
def _parse_domain(*limits: str | None, is_probability: bool) -> Domain:
    low, high = (None if limit is None else parse_stored_number(limit) for limit in limits)
    if not is_probability:
        return Domain(low, high)
    return Domain(max(low or ZERO, ZERO), ONE if high is None else min(high, ONE), is_probability=True)


class Target(NamedTuple):
    """A value, with the largest distance accepted around each entry."""

    answer_type: AnswerType
    value: Value
    tolerances: Sequence[Fraction]
    domain: Domain = Domain()
    # For each interval endpoint, the roundings that are accepted outside the endpoint tolerance.
    # An endpoint that has any accepts only those and the values within that tolerance.
    roundings: Sequence[Sequence[Fraction]] = ()

    def get_continuous_tolerance(self, index: int) -> Fraction:
        """Return the half-width of the continuous accepted range around entry `index`."""
        has_roundings = self.roundings and self.roundings[index]
        return compute_endpoint_tolerance(self.value.entries) if has_roundings else self.tolerances[index]

    def is_outside_domain(self, entry: Fraction, key: Fraction) -> bool:
        """Whether `entry` is outside the domain. The domain does not apply to a `key` outside it."""
        return not self.domain.contains(entry) and self.domain.contains(key)

    def is_false_certainty(self, entry: Fraction, key: Fraction) -> bool:
        """Return whether `entry` is a probability of 1 although `key` is below 1."""
        return self.domain.is_probability and entry == 1 and key < 1

    def accepts_entry(self, index: int, entry: Fraction, key: Fraction, tolerance: Fraction) -> bool:
        """Return whether `entry`, at `index`, is within `tolerance` of `key` and in the domain."""
        if not is_within_tolerance(entry, key, tolerance):
            return False
        if self.is_outside_domain(entry, key) or self.is_false_certainty(entry, key):
            return False
        if not self.roundings or not self.roundings[index]:
            return True
        return entry in self.roundings[index] or is_within_tolerance(
            entry, key, self.get_continuous_tolerance(index)
        )

    def find_rejected_indices(self, response: Value) -> list[int]:
        """Return the indices of the rejected entries of `response`; both if its endpoints are not
        ascending.
        """
        rows = enumerate(self.align_entries(response))
        indices = [index for index, row in rows if not self.accepts_entry(index, *row)]
        return indices or ([0, 1] if self._is_degenerate_interval(response) else [])

    def _is_degenerate_interval(self, response: Value) -> bool:
        keys = self.value.entries
        return (
            self.answer_type == AnswerType.INTERVAL
            and keys[0] < keys[-1]
            and response.entries[0] >= response.entries[-1]
        )

    def align_entries(self, response: Value) -> list[tuple[Fraction, Fraction, Fraction]]:
        """Return (entry, key, tolerance) for each entry of `response`. Missing coefficients are zero."""
        if len(response.entries) == len(self.tolerances):
            return list(zip(response.entries, self.value.entries, self.tolerances, strict=True))
        columns = zip_longest(response.entries, self.value.entries, self.tolerances)
        return [
            (
                ZERO if entry is None else entry,
                ZERO if key is None else key,
                ZERO_KEY_TOLERANCE if tolerance is None else tolerance,
            )
            for entry, key, tolerance in columns
        ]

    def accepts(self, response: Value) -> bool:
        """Return whether `response` has the right shape and every entry is accepted."""
        if response.shape != self.value.shape:
            return False
        is_close = all(
            map(is_within_tolerance, response.entries, self.value.entries, self.tolerances, strict=False)
        )
        return is_close and not self.find_rejected_indices(response)  # `is_close` is the fast path

    def accepts_low_precision(self, response: Value) -> bool:
        """Return whether every entry of `response` is accepted or is the key with too few digits."""
        if response.shape != self.value.shape or self.answer_type == AnswerType.COUNT:
            return False
        rows = self.align_entries(response)
        if self._is_degenerate_interval(response):
            return response.entries[0] == response.entries[-1] and all(
                is_low_precision_rounding(entry, key, ZERO) for entry, key, _ in rows
            )
        for index in self.find_rejected_indices(response):
            entry, key, tolerance = rows[index]
            if self.is_outside_domain(entry, key):
                return False
            is_certainty = self.is_false_certainty(entry, key) and is_within_tolerance(entry, key, tolerance)
            if not is_certainty and not is_low_precision_rounding(
                entry, key, ZERO if self.answer_type == AnswerType.INTERVAL else tolerance
            ):
                return False
        return True

    def recenter_on(self, value: Value) -> Target:
        """Return a target for `value`, a mistake's or a follow-through result, under the same rules."""
        default_tolerances = compute_default_tolerances(self.answer_type, self.value.entries)
        rounded = self.tolerances != default_tolerances and any(
            map(gt, self.tolerances, default_tolerances, strict=False)
        )
        tolerances = compute_base_tolerances(self.answer_type, value.entries, rounded=rounded)
        return _build_target(self.answer_type, value, tolerances, self.domain)


def _build_target(
    answer_type: AnswerType, value: Value, tolerances: Sequence[Fraction], domain: Domain
) -> Target:
    if answer_type != AnswerType.INTERVAL:
        return Target(answer_type, value, tolerances, domain)
    return _build_interval_target(value, tuple(tolerances), domain)


@lru_cache(maxsize=4096)
def _build_interval_target(value: Value, tolerances: tuple[Fraction, ...], domain: Domain) -> Target:
    """Return an interval's target. Roundings apply only where a tolerance equals the endpoint tolerance."""
    endpoints = value.entries
    endpoint_tolerance = compute_endpoint_tolerance(endpoints)
    roundings = [
        values if tolerance and format_tolerance(tolerance) == format_tolerance(endpoint_tolerance) else []
        for tolerance, values in zip(tolerances, list_endpoint_roundings(*endpoints), strict=True)
    ]
    outer_tolerances = [
        outer if values else tolerance
        for tolerance, outer, values in zip(
            tolerances, extend_tolerances_to_roundings(endpoints, tolerances), roundings, strict=True
        )
    ]
    return Target(AnswerType.INTERVAL, value, outer_tolerances, domain, roundings)


def build_targets(part: Part) -> list[Target]:
    """Return the target of the key of the numeric `part`, then those of `part.accepted`."""
    key = parse_stored_value(part.type, part.exact)
    tolerances = list(map(parse_stored_number, part.band)) or compute_base_tolerances(
        part.type, key.entries, rounded=False
    )
    if len(tolerances) != len(key.entries):
        raise SrmgenError(
            f"Part '{part.label or part.id}' has {len(tolerances)} bands for {len(key.entries)} entries."
        )
    targets = [_build_target(part.type, key, tolerances, build_domain(part))]
    for exact in part.accepted:
        other = targets[0].recenter_on(parse_stored_value(part.type, exact))
        if len(other.tolerances) == len(tolerances):
            other_tolerances = []
            for index, (entry, tolerance) in enumerate(zip(other.value.entries, tolerances, strict=True)):
                continuous_tolerance = other.get_continuous_tolerance(index)
                if part.type == AnswerType.INTERVAL and format_tolerance(tolerance) == format_tolerance(
                    compute_endpoint_tolerance(key.entries)
                ):
                    other_tolerances.append(continuous_tolerance)
                else:
                    other_tolerances.append(
                        max(other.tolerances[index], tolerance)
                        if tolerance or is_approximation(entry)
                        else ZERO
                    )
            other = _build_target(part.type, other.value, other_tolerances, other.domain)
        targets.append(other)
    return targets
