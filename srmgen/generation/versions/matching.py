"""Drawing problems that have the signature of a reference problem, for any kind.

The reference's draw is replayed with one call site changed at a time. A site that changes the signature is
structural, and every version repeats its outcomes. All other decisions, including hidden ones that determine
an answer, come from the version's own stream. A version is accepted when its signature matches.
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import chain, islice
from typing import NamedTuple

from srmgen.catalog.registry import KindRegistry
from srmgen.generation.kind_errors import attribute_errors_to_kind, translate_kind_errors
from srmgen.generation.parts import list_correct_options
from srmgen.generation.problems import (
    SolvedKind,
    build_problem,
    draw_problem,
    draw_until_accepted,
    solve_kind,
)
from srmgen.generation.scenario_statements import encode_selection
from srmgen.generation.versions.call_sites import (
    CallSite,
    RecordingRandom,
    RepeatingRandom,
    SiteRecord,
    Trace,
)
from srmgen.generation.versions.signatures import Distance, compute_signature
from srmgen.kinds.core.kind import Kind, load_kind
from srmgen.kinds.core.serialization import serialize_givens
from srmgen.model.problem_spec import ProblemSpec
from srmgen.model.problems import Problem
from srmgen.sampling.random import Random, SampleRejectedError, derive_stream_seed

MAX_PROBE_ATTEMPTS = 12  # for each call site; most are rejected before they are solved
PROBE_MAJORITY = 2  # Probes of a site end when this many agree on whether it is structural.
KEY_SAMPLE_SIZE = 8  # versions that must all have the reference's key for it to count as constant
MAX_STRICT_ATTEMPTS = 300  # After these, a version may have another scenario.
MAX_LENIENT_ATTEMPTS = 300
MAX_CANDIDATES = 40  # solved draws for one version, before the nearest is used


class _Candidate(NamedTuple):
    """A solved draw, its `distance` from the reference, and the stream `rng` that `stream_seed` started."""

    distance: Distance
    solved: SolvedKind
    rng: RepeatingRandom
    stream_seed: int


class VersionMatcher:
    """Draws versions of the problem `reference_spec`. `registry` and `strict` are as in `draw_problem`."""

    def __init__(self, reference_spec: ProblemSpec, registry: KindRegistry, *, strict: bool) -> None:
        self._spec, self._registry, self._strict = reference_spec, registry, strict
        self._trace: Trace = {}
        self._shared_sites: set[CallSite] = set()
        self._ignored_fields = Distance()  # nonzero for each field in which versions may differ
        self._may_diverge = False  # whether other keys require other outcomes at shared sites
        with attribute_errors_to_kind(reference_spec.kind):
            self._kind_class = load_kind(reference_spec.kind, registry)
            solved, problem = draw_until_accepted(reference_spec, registry, draw=self._record_draw)
            self._part_id = None if reference_spec.style == "free" else problem.parts[0].id
            self._selection = (
                encode_selection(problem.parts[0], solved.template) if problem.parts[0].claims else 0
            )
            self._given, self._keys = problem.given, self._list_keys(solved)
            with translate_kind_errors(self._kind_class, f"no version of {problem.code} could be drawn"):
                self._signature = compute_signature(solved, self._part_id)
                self._find_shared_sites()

    def draw_version(self, stream_seed: int) -> Problem:
        """Return the version for `stream_seed`: the first match, or else the nearest candidate."""
        summary = f"no version of {self._spec.code} could be drawn"
        with attribute_errors_to_kind(self._spec.kind), translate_kind_errors(self._kind_class, summary):
            for candidate in self._rank_candidates(stream_seed):
                if problem := self._build_problem(candidate):
                    return problem
        independent_spec = replace(self._spec, stream_seed=stream_seed, shared_decisions=())
        return draw_problem(independent_spec, self._registry, strict=self._strict)

    def _record_draw(
        self, kind_class: type[Kind], source: Random, level: int, overrides: Mapping[int, int]
    ) -> Kind:
        rng = RecordingRandom(source, overrides)
        self._trace = rng.trace
        return rng.draw_kind(kind_class, level)

    def _find_shared_sites(self) -> None:
        key_changes: list[tuple[_Candidate, CallSite]] = []
        for site_index, (site, record) in enumerate(self._trace.items()):
            if record.is_data or record.outcome_count == 1:
                continue
            # A wrongly shared number reduces variety, so one probe without a difference frees it.
            min_votes = {True: min(PROBE_MAJORITY, record.outcome_count - 1)}
            min_votes[False] = 1 if record.is_numeric else min_votes[True]
            votes: Counter[bool] = Counter()
            for probe in self._iterate_probes(site, site_index):
                is_structural = _is_structural_change(probe, record)
                votes[is_structural] += 1
                has_other_keys = not probe.distance.part_ids and self._list_keys(probe.solved) != self._keys
                if any(probe.distance) and has_other_keys:
                    key_changes.append((probe, site))
                if votes[is_structural] == min_votes[is_structural]:
                    break
            # The probes can miss a scenario's effect, if they are rejected or change only a predictor.
            if votes[True] > votes[False] or record.is_scenario:
                self._shared_sites.add(site)
        for probe, site in sorted(key_changes, key=lambda pair: pair[0].distance):
            if not self._has_constant_keys():
                break
            # The words alone determine the answer, so they are this kind's data. The least change is allowed.
            self._ignored_fields = Distance(*map(max, self._ignored_fields, probe.distance, strict=True))
            self._may_diverge |= probe.rng.has_diverged
            self._shared_sites.discard(site)

    def _iterate_probes(self, site: CallSite, site_index: int) -> Iterator[_Candidate]:
        """Yield draws that differ from the reference at `site`, which has `site_index` in the trace."""
        structural_sites = {other for other, record in self._trace.items() if not record.is_data}
        for attempt in range(MAX_PROBE_ATTEMPTS):
            stream_seed = derive_stream_seed(self._spec.stream_seed, "probe", site_index, attempt)
            # The reference's data may be invalid after the change, so later attempts draw their own.
            sites = self._trace.keys() if attempt < MAX_PROBE_ATTEMPTS // 3 else structural_sites
            rng = RepeatingRandom(Random(stream_seed), self._trace, sites, changed_site=site)
            if candidate := self._draw_candidate(rng, stream_seed):
                yield candidate

    def _has_constant_keys(self) -> bool:
        candidates = self._iterate_candidates(derive_stream_seed(self._spec.stream_seed, "keys"))
        matches = (candidate for candidate in candidates if not any(self._mask_distance(candidate)))
        equalities = (
            self._list_keys(match.solved) == self._keys for match in islice(matches, KEY_SAMPLE_SIZE)
        )
        return next(equalities, False) and all(equalities)

    def _rank_candidates(self, stream_seed: int) -> Iterator[_Candidate]:
        """Yield each match for `stream_seed` as it is drawn, and then the other candidates, nearest first."""
        others = []
        for candidate in self._iterate_candidates(stream_seed):
            distance = self._mask_distance(candidate)
            is_copy = not any(self._ignored_fields) and serialize_givens(candidate.solved.kind) == self._given
            if any(distance) or is_copy:
                others.append((distance, candidate))
            else:
                yield candidate
        yield from (candidate for _, candidate in sorted(others, key=lambda pair: pair[0]))

    def _mask_distance(self, candidate: _Candidate) -> Distance:
        """Return the distance of `candidate`, with 0 in each field in which versions may differ."""
        pairs = zip(candidate.distance, self._ignored_fields, strict=True)
        return Distance(*(0 if is_ignored else count for count, is_ignored in pairs))

    def _iterate_candidates(self, version_seed: int) -> Iterator[_Candidate]:
        candidate_count = 0
        for attempt in range(MAX_STRICT_ATTEMPTS + MAX_LENIENT_ATTEMPTS):
            stream_seed = derive_stream_seed(version_seed, attempt)
            is_strict = attempt < MAX_STRICT_ATTEMPTS and not self._may_diverge
            rng = RepeatingRandom(Random(stream_seed), self._trace, self._shared_sites, is_strict=is_strict)
            if candidate := self._draw_candidate(rng, stream_seed):
                yield candidate
                candidate_count += 1
                if candidate_count == MAX_CANDIDATES:
                    return

    def _draw_candidate(self, rng: RepeatingRandom, stream_seed: int) -> _Candidate | None:
        try:
            solved = solve_kind(rng.draw_kind(self._kind_class, self._spec.level), self._spec, self._registry)
            distance = compute_signature(solved, self._part_id).measure_distance(self._signature)
        except SampleRejectedError:
            return None
        return _Candidate(distance, solved, rng, stream_seed)

    def _build_problem(self, candidate: _Candidate) -> Problem | None:
        """Return the problem of `candidate`, or None if it is rejected or cannot ask the reference's part."""
        _, solved, rng, stream_seed = candidate
        spec = replace(self._spec, stream_seed=stream_seed, shared_decisions=(self._selection,))
        try:
            problem = build_problem(
                solved, spec, rng.source, self._registry, strict=self._strict, part_id=self._part_id
            )
        except SampleRejectedError:
            return None
        if self._part_id not in (None, problem.parts[0].id):
            return None
        part_ids = [part.id for part in solved.part_specs]
        part_number = part_ids.index(self._part_id) + 1 if self._part_id and len(part_ids) > 1 else 0
        decisions = (self._selection or part_number, *chain.from_iterable(rng.overrides.items()))
        spec = replace(spec, shared_decisions=() if decisions == (0,) else decisions)
        problem.code, problem.style = spec.code, spec.style
        return problem

    def _list_keys(self, solved: SolvedKind) -> list[object]:
        """Return the keys of the asked parts of `solved`; for a choice, the ids of the correct options."""
        return [
            set(map(str, list_correct_options(part))) if part.options else part.value
            for part in solved.part_specs
            if self._part_id in (None, part.id)
        ]


def _is_structural_change(probe: _Candidate, record: SiteRecord) -> bool:
    """Return whether the changed site of `probe`, which has `record`, caused a difference from the reference.

    Other numbers can rule out the reference's scenario, which changes the words but is not structural.
    """
    distance = probe.distance
    if record.is_numeric and probe.rng.has_diverged:
        return bool(distance.part_ids or distance.shapes)
    return any(distance)
