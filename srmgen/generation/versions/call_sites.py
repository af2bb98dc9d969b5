"""Recording the decisions of one draw by call site, and repeating some of them in another draw."""

import sys
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from numbers import Number
from types import FrameType

from srmgen.kinds.core.kind import Kind
from srmgen.sampling.decisions import OverridingRandom
from srmgen.sampling.random import Random, require
from srmgen.scenarios.scenario import Scenario

# A choice among more numbers than this is data. Sizes and degrees have fewer values.
MAX_STRUCTURAL_OUTCOMES = 12

# The identity of the code object and the bytecode offset of each frame between `draw` and the decision.
type CallSite = tuple[int, ...]


@dataclass
class SiteRecord:
    """The outcomes of the decisions at one call site, in order."""

    is_data: bool  # whether it draws a number from a wide range
    outcome_count: int  # the number of possible outcomes of the first decision
    outcomes: list[object] = field(default_factory=list)

    @property
    def is_numeric(self) -> bool:
        """Whether the site selects numbers or lists of numbers, and not names or scenarios."""
        return _is_numeric(self.outcomes[0])

    @property
    def is_scenario(self) -> bool:
        """Whether the site selects a scenario, alone or with its predictors."""
        outcome = self.outcomes[0]
        return isinstance(outcome[0] if isinstance(outcome, tuple) and outcome else outcome, Scenario)


type Trace = dict[CallSite, SiteRecord]


class _CallSiteRandom(OverridingRandom):
    def draw_kind(self, kind_class: type[Kind], level: int) -> Kind:
        """Return a `kind_class` drawn from this stream at `level`."""
        return kind_class.draw(self, level)

    def _get_call_site(self) -> CallSite:
        site: list[int] = []
        frame: FrameType | None = sys._getframe(2)
        while frame and frame.f_code is not _CallSiteRandom.draw_kind.__code__:
            site += id(frame.f_code), frame.f_lasti
            frame = frame.f_back
        return tuple(site)


class RecordingRandom(_CallSiteRandom):
    """An `OverridingRandom` that records its decisions in `trace`."""

    def __init__(self, source: Random, overrides: Mapping[int, int]) -> None:
        super().__init__(source, overrides)
        self.trace: Trace = {}

    def select_index(self, outcomes: Sequence[object], drawn_index: int) -> int:
        index, site = super().select_index(outcomes, drawn_index), self._get_call_site()
        if site not in self.trace:
            is_wide = len(outcomes) > MAX_STRUCTURAL_OUTCOMES and isinstance(outcomes[0], Number)
            self.trace[site] = SiteRecord(is_wide or id(Random.number.__code__) in site, len(outcomes))
        self.trace[site].outcomes.append(outcomes[index])
        return index


class RepeatingRandom(_CallSiteRandom):
    """A view of the stream `source` that repeats the outcomes in `trace` at `shared_sites`.

    The first decision at `changed_site` gets another outcome than the recorded one. If a recorded outcome is
    not possible, `is_strict` rejects the sample; otherwise the stream decides, and `has_diverged` is set.
    """

    def __init__(
        self,
        source: Random,
        trace: Trace,
        shared_sites: Collection[CallSite],
        *,
        is_strict: bool = False,
        changed_site: CallSite | None = None,
    ) -> None:
        super().__init__(source, {})
        self._trace, self._shared_sites = trace, shared_sites
        self._is_strict, self._changed_site = is_strict, changed_site
        self._visit_counts: Counter[CallSite] = Counter()
        self.has_diverged = False

    def select_index(self, outcomes: Sequence[object], drawn_index: int) -> int:
        site = self._get_call_site()
        if site != self._changed_site and site not in self._shared_sites:
            return drawn_index
        record, visit_index = self._trace[site], self._visit_counts[site]
        self._visit_counts[site] += 1
        if visit_index >= len(record.outcomes):
            return drawn_index
        recorded = record.outcomes[visit_index]
        if site == self._changed_site:
            indexes = [
                (drawn_index + step) % len(outcomes) for step in range(len(outcomes) * (not visit_index))
            ]
            return next(
                (index for index in indexes if _find_index([outcomes[index]], recorded) < 0), drawn_index
            )
        if (index := _find_index(outcomes, recorded)) >= 0:
            return index
        require(not self._is_strict, "a shared outcome is not possible with these numbers")
        self.has_diverged |= not record.is_numeric
        return drawn_index


def _is_numeric(value: object) -> bool:
    return all(map(_is_numeric, value)) if isinstance(value, tuple | list) else isinstance(value, Number)


def _find_index(outcomes: Sequence[object], outcome: object) -> int:
    """Return the index of `outcome` in `outcomes`, or -1."""
    try:
        return (outcomes if isinstance(outcomes, range) else list(outcomes)).index(outcome)  # type: ignore[arg-type]
    except ValueError:  # Comparing numpy arrays raises it too.
        return -1
