"""Follow-through: the value of a part, computed from the responses to previous parts."""

import re
from collections.abc import Iterator, Mapping
from fractions import Fraction

from srmgen.answers.parsing.arithmetic import ZERO
from srmgen.answers.parsing.limits import AnswerParseError
from srmgen.answers.scoring.generic_mistakes import is_feasible_value
from srmgen.answers.scoring.verdict import FollowThroughState, Verdict
from srmgen.answers.values import Value, evaluate_formulas, flatten_exact
from srmgen.model.part import Part


def build_entry_symbols(name: str, value: Value, entry_count: int) -> dict[str, Fraction]:
    """Map the symbols `name`, `name_0` or `name_0_1` to the entries of `value`, padded to `entry_count`."""
    entries = value.entries + (ZERO,) * (entry_count - len(value.entries))
    if len(value.shape) == 2:
        return {
            "{}_{}_{}".format(name, *divmod(index, value.shape[1])): entry
            for index, entry in enumerate(entries)
        }
    indexed = {f"{name}_{index}": entry for index, entry in enumerate(entries)}
    return indexed if value.shape or len(entries) > 1 else {name: entries[0], **indexed}


def follows_from(part: Part, source_id: str) -> bool:
    """Return whether `part.follows` uses an entry of the part whose id is `source_id`."""
    name, formulas = source_id.replace("-", "_"), " ".join(flatten_exact(part.follows or ""))
    return name in formulas and bool(re.search(rf"(?<!\w){re.escape(name)}(?:_[0-9]+)*(?![\w(])", formulas))


def _is_trivial(result: Value, key: Value, sources: list[FollowThroughState]) -> bool:
    """Return whether a previous error reduces `result` to zero, a constant or a copy of a response."""
    if len(set(result.entries)) == 1 and len(set(key.entries)) > 1:
        return True
    if not any(result.entries):
        return True
    return any(
        source.response_value is not None
        and (
            not any(source.response_value.entries)
            or (result.entries == source.response_value.entries and key.entries != source.key.entries)
        )
        for source in sources
    )


def compute_follow_through_values(
    part: Part, key: Value, previous_verdicts: Mapping[str, Verdict]
) -> Iterator[Value]:
    """Yield the feasible, nontrivial values of `part.follows`, given `previous_verdicts` by part id.

    The first uses the responses as submitted, and the second the exact values that they were rounded from.
    `key` is the part's key.
    """
    if part.follows is None:
        return
    sources = {
        part_id.replace("-", "_"): verdict.follow_through_state
        for part_id, verdict in previous_verdicts.items()
        if verdict.follow_through_state and follows_from(part, part_id)
    }
    deviating_sources = [
        source
        for source in sources.values()
        if source.response_value is not None and source.response_value != source.key
    ]
    if not deviating_sources or not all(source.is_feasible for source in deviating_sources):
        return
    submitted = [source.response_value or source.key for source in sources.values()]
    unrounded = [source.unrounded_value or source.response_value or source.key for source in sources.values()]
    for values in (submitted, unrounded) if unrounded != submitted else (submitted,):
        symbols: dict[str, Fraction] = {}
        for (name, source), value in zip(sources.items(), values, strict=True):
            symbols = build_entry_symbols(name, value, len(source.key.entries)) | symbols
        try:
            result = evaluate_formulas(part.type, part.follows, symbols)
        except AnswerParseError:  # undefined, such as the square root of a negative response
            continue
        if is_feasible_value(result, part) and not _is_trivial(result, key, deviating_sources):
            yield result
