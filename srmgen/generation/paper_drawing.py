"""Drawing the problems of each paper from the slots of a plan.

Each slot has a reference problem, which is the draw of paper A. Every other paper gets a version of it, so a
paper depends on no other student's.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial
from itertools import batched, chain
from typing import NamedTuple

import msgspec

from srmgen.catalog.ideas import add_overlapping_ideas
from srmgen.catalog.registry import KindRegistry
from srmgen.common.parallel import map_in_parallel
from srmgen.common.progress import ProgressCallback
from srmgen.generation.planner import Slot
from srmgen.generation.problems import label_parts
from srmgen.generation.slot_drawing import VersionDrawer, draw_slot_problem, find_reference
from srmgen.model.problems import Paper, Problem
from srmgen.sampling.random import derive_stream_seed

REFERENCE_STREAM_NAME = "A"
MAX_DEDUPLICATION_ATTEMPTS = 300
# After this many problems of one kind its ideas may be exhausted, so duplicates get fewer attempts.
FREQUENT_KIND_COUNT = 6
FREQUENT_KIND_ATTEMPTS = 3
BATCH_SIZE = 50  # problems that a worker draws at a time
VERSION_BATCH_SIZE = 200  # Each batch of one slot's versions repeats the analysis of its reference.
MIN_PARALLEL_PROBLEMS = 150


class SeededSlot(NamedTuple):
    """A `slot` with the set's `seed`, and its 0-based `occurrence` among the slots with its stream key."""

    slot: Slot
    seed: str
    occurrence: int

    def derive_seed(self, stream_name: str = REFERENCE_STREAM_NAME, attempt: int = 0) -> int:
        """Return the stream seed for the paper `stream_name`. Each redraw has the next `attempt`."""
        return derive_stream_seed(self.seed, stream_name, *self.slot.stream_key, self.occurrence, attempt)

    def compute_shuffle_key(self, stream_name: str) -> int:
        """Return the sort key of this slot on the shuffled paper `stream_name`."""
        kind, *request = self.slot.stream_key
        return derive_stream_seed(self.seed, "order", kind, *request, stream_name, self.occurrence)


def draw_papers(
    papers: Sequence[Paper],
    slots: Sequence[Slot],
    seed: str,
    registry: KindRegistry,
    *,
    shuffle: bool,
    progress: ProgressCallback | None,
    stored_problems: Sequence[Problem] = (),
) -> None:
    """Fill each of `papers` with a problem for each of `slots`, drawn from `seed` with `registry`.

    The papers ask the same questions with other numbers. To add papers to a stored set, pass the problems of
    one of its papers as `stored_problems`; the new papers then ask what those ask.
    """
    if not papers:
        return
    seeded_slots = create_seeded_slots(slots, seed)
    stream_names = list(map(_format_stream_name, papers))
    has_reference_paper = REFERENCE_STREAM_NAME in stream_names and not stored_problems
    version_names = [name for name in stream_names if name != REFERENCE_STREAM_NAME or stored_problems]
    drawn_count, total_count = 0, len(papers) * len(slots)

    def report_progress(count: int) -> None:
        nonlocal drawn_count
        drawn_count += count
        if progress:
            progress(drawn_count, total_count)

    references = draw_references(seeded_slots, registry, report_progress if has_reference_paper else None)
    for index, stored in _pair_stored_problems(slots, stored_problems).items():
        references[index] = find_reference(slots[index], stored, references[index], registry)
    problems_by_name = _draw_versions(seeded_slots, references, version_names, registry, report_progress)
    for paper, name in zip(papers, stream_names, strict=True):
        pairs = list(zip(seeded_slots, problems_by_name.get(name, references), strict=True))
        for slot_id, (_, problem) in enumerate(pairs, 1):
            problem.slot_id = slot_id
        if shuffle:
            pairs.sort(key=lambda pair: pair[0].compute_shuffle_key(name))
        paper.problems = [problem for _, problem in pairs]
        for number, problem in enumerate(paper.problems, 1):
            label_parts(problem.parts, number)


def create_seeded_slots(slots: Iterable[Slot], seed: str) -> list[SeededSlot]:
    """Return each of `slots` with the set's `seed` and its occurrence."""
    slots = list(slots)
    counts: Counter[tuple[str, ...]] = Counter()
    seeded_slots = {}
    for index, slot in sorted(enumerate(slots), key=lambda pair: pair[1].priority):
        stream_key = slot.stream_key
        seeded_slots[index] = SeededSlot(slot, seed, counts[stream_key])
        counts[stream_key] += 1
    return [seeded_slots[index] for index in range(len(slots))]


def draw_references(
    seeded_slots: Sequence[SeededSlot],
    registry: KindRegistry,
    report_progress: Callable[[int], None] | None = None,
) -> list[Problem]:
    """Return the problem of paper A for each of `seeded_slots`. `report_progress` gets each batch's size."""
    problems = []
    for batch in map_in_parallel(
        partial(_draw_reference_batch, registry),
        list(batched(seeded_slots, BATCH_SIZE, strict=False)),
        use_processes=len(seeded_slots) >= MIN_PARALLEL_PROBLEMS,
    ):
        problems += batch
        if report_progress:
            report_progress(len(batch))

    def redraw(index: int, attempt: int) -> Problem:
        stream_seed = seeded_slots[index].derive_seed(REFERENCE_STREAM_NAME, attempt)
        return draw_slot_problem(seeded_slots[index].slot, stream_seed, registry)

    _redraw_duplicates(problems, seeded_slots, redraw, registry, is_reference=True)
    return problems


def _draw_reference_batch(registry: KindRegistry, seeded_slots: Sequence[SeededSlot]) -> list[Problem]:
    return [
        draw_slot_problem(seeded.slot, seeded.derive_seed(REFERENCE_STREAM_NAME), registry)
        for seeded in seeded_slots
    ]


def _draw_versions(
    seeded_slots: Sequence[SeededSlot],
    references: Sequence[Problem],
    stream_names: Sequence[str],
    registry: KindRegistry,
    report_progress: Callable[[int], None],
) -> dict[str, list[Problem]]:
    """Return a version of each of `references` for each of `stream_names`."""
    jobs = [
        (seeded, reference, names)
        for seeded, reference in zip(seeded_slots, references, strict=True)
        for names in batched(stream_names, VERSION_BATCH_SIZE, strict=False)
    ]
    batches = []
    for batch in map_in_parallel(
        partial(_draw_version_batch, registry),
        jobs,
        use_processes=len(stream_names) * len(seeded_slots) >= MIN_PARALLEL_PROBLEMS,
    ):
        batches.append(batch)
        report_progress(len(batch))
    problems = list(chain.from_iterable(batches))

    @cache
    def get_drawer(index: int) -> VersionDrawer:
        return VersionDrawer(seeded_slots[index].slot, references[index], registry)

    def redraw(stream_name: str, index: int, attempt: int) -> Problem:
        return get_drawer(index).draw(seeded_slots[index].derive_seed(stream_name, attempt))

    problems_by_name = {name: problems[index :: len(stream_names)] for index, name in enumerate(stream_names)}
    for name, paper_problems in problems_by_name.items():
        _redraw_duplicates(paper_problems, seeded_slots, partial(redraw, name), registry, is_reference=False)
    return problems_by_name


def _draw_version_batch(
    registry: KindRegistry, job: tuple[SeededSlot, Problem, Sequence[str]]
) -> list[Problem]:
    seeded, reference, stream_names = job
    drawer = VersionDrawer(seeded.slot, reference, registry)
    return [drawer.draw(seeded.derive_seed(name)) for name in stream_names]


def _format_stream_name(paper: Paper) -> str:
    return f"student {paper.student_id or paper.student}" if paper.student else paper.id


def _pair_stored_problems(slots: Sequence[Slot], stored_problems: Sequence[Problem]) -> dict[int, Problem]:
    """Return the one of `stored_problems` that each of `slots` gave, by the slot's index."""
    unpaired = defaultdict(list)
    for problem in sorted(stored_problems, key=lambda problem: problem.slot_id or 0):
        unpaired[problem.kind, problem.level].append(problem)
    pairs = {}
    for index, slot in enumerate(slots):
        problems = unpaired[slot.kind, slot.level]
        candidates = [
            problem
            for problem in problems
            if problem.style == slot.style or (not problem.style and (slot.entry.is_fixed or problem.ideas))
        ]
        if candidates and not slot.entry.question:
            points = sum(slot.points)
            pairs[index] = min(
                candidates, key=lambda problem: bool(points) and problem.total_points != points
            )
            problems.remove(pairs[index])
    return pairs


def _redraw_duplicates(
    problems: list[Problem],
    seeded_slots: Sequence[SeededSlot],
    redraw: Callable[[int, int], Problem],
    registry: KindRegistry,
    *,
    is_reference: bool,
) -> None:
    """Replace each of `problems` that repeats a question, or on the reference paper a statement idea.

    In a bank with `distinct_kinds`, an idea also counts as used if a kind of `registry` or another idea on
    the paper gives it away. `redraw` takes a slot's index and an attempt number. The order of the slots does
    not affect the result.
    """
    seen_signatures = {
        idea
        for slot, _, _ in seeded_slots
        if is_reference and slot.bank.distinct_kinds and not slot.entry.question
        for idea in registry.get_kind_info(slot.kind).ideas
    }
    kind_counts: Counter[str] = Counter()
    for index, (slot, _, _) in sorted(
        enumerate(seeded_slots),
        key=lambda pair: (not pair[1].slot.entry.is_fixed, pair[1].slot.stream_key, pair[1].occurrence),
    ):
        is_frequent = kind_counts[slot.kind] >= FREQUENT_KIND_COUNT or not is_reference
        kind_counts[slot.kind] += 1
        max_attempts = FREQUENT_KIND_ATTEMPTS if is_frequent else MAX_DEDUPLICATION_ATTEMPTS
        for attempt in range(1, max_attempts + 2):
            problem = problems[index]
            ideas = add_overlapping_ideas(problem.ideas) if slot.bank.distinct_kinds else problem.ideas
            signatures = (is_reference and ideas) or [build_question_signature(problem)]
            if slot.entry.is_fixed or seen_signatures.isdisjoint(signatures) or attempt > max_attempts:
                seen_signatures.update(signatures)
                break
            problems[index] = redraw(index, attempt)


def build_question_signature(problem: Problem) -> str:
    """Return text that is equal for two problems if one repeats the other, whether or not it was stored."""
    givens = msgspec.json.encode(problem.given).decode()
    return problem.question + problem.parts[-1].prompt + givens


def build_fixed_problem(slot: Slot, registry: KindRegistry) -> Problem:
    """Return the pinned or custom question of `slot`, labeled as problem 1."""
    (problem,) = _draw_reference_batch(registry, [SeededSlot(slot, "", 0)])
    label_parts(problem.parts, 1)
    return problem
