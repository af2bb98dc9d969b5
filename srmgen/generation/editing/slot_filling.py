"""Drawing one slot's problems for papers that already have other problems, none of which it may repeat."""

from collections.abc import Iterable, Sequence
from itertools import chain

from srmgen.catalog.registry import KindRegistry
from srmgen.common.progress import ProgressCallback, ignore_progress
from srmgen.errors import UsageError
from srmgen.generation.paper_drawing import MAX_DEDUPLICATION_ATTEMPTS, build_question_signature
from srmgen.generation.planner import Slot
from srmgen.generation.slot_drawing import VersionDrawer, draw_slot_problem
from srmgen.model.problems import Paper, Problem
from srmgen.sampling.random import derive_stream_seed

MAX_VERSION_ATTEMPTS = 20  # for one paper, before it gets an independent draw
MAX_COMPUTED_CANDIDATES = 10  # for a reference that has no statements, which is slower to draw


class _Exclusions:
    """What a new problem of `slot` on `paper` must not repeat. It replaces any problem with `slot_id`."""

    def __init__(self, paper: Paper, slot: Slot, slot_id: int | None) -> None:
        outgoing = [problem for problem in paper.problems if problem.slot_id == slot_id]
        kept = [problem for problem in paper.problems if problem.slot_id != slot_id]
        # A fixed question may replace itself, which corrects its key.
        self._questions = set(map(build_question_signature, kept if slot.entry.is_fixed else paper.problems))
        self._ideas = {idea for problem in kept for idea in problem.ideas}
        self._outgoing_ideas = {idea for problem in outgoing for idea in problem.ideas}
        self._outgoing_keys = list(map(_list_computed_keys, outgoing))

    def is_repeat(self, problem: Problem) -> bool:
        """Return whether `problem` repeats a question of the paper, or an idea of a problem that stays."""
        return build_question_signature(problem) in self._questions or not self._ideas.isdisjoint(
            problem.ideas
        )

    def measure_similarity(self, problem: Problem) -> int:
        """Return how many ideas `problem` shares with the outgoing problem, or 1 if their keys are equal."""
        if problem.ideas:
            return len(self._outgoing_ideas.intersection(problem.ideas))
        return int(_list_computed_keys(problem) in self._outgoing_keys)


def draw_for_papers(
    slot: Slot,
    papers: Sequence[Paper],
    seed: str,
    registry: KindRegistry,
    outgoing_slot_id: int | None,
    progress: ProgressCallback = ignore_progress,
) -> list[Problem]:
    """Return a problem of `slot` for each of `papers`, drawn from `seed` with the kinds of `registry`.

    The problems ask the same question with other numbers. They are to replace those with `outgoing_slot_id`,
    if it is not None. Raises UsageError if a paper cannot get one without a repeat. `progress` counts papers.
    """
    exclusions = [_Exclusions(paper, slot, outgoing_slot_id) for paper in papers]

    def derive_seeds(name: str, count: int) -> Iterable[int]:
        attempt_count = 1 if slot.entry.is_fixed else count
        return (derive_stream_seed(seed, name, attempt) for attempt in range(attempt_count))

    def draw_independently(paper: Paper) -> Iterable[Problem]:
        stream_seeds = derive_seeds(f"paper {paper.id}", MAX_DEDUPLICATION_ATTEMPTS)
        return (draw_slot_problem(slot, stream_seed, registry) for stream_seed in stream_seeds)

    problems = [_select_reference(draw_independently(papers[0]), exclusions)]
    if problems[0]:
        drawer = VersionDrawer(slot, problems[0], registry)
        for paper, excluded in zip(papers[1:], exclusions[1:], strict=True):
            # The papers of an older set test different ideas, so a version may be impossible on some.
            versions = map(drawer.draw, derive_seeds(f"version {paper.id}", MAX_VERSION_ATTEMPTS))
            candidates = chain(versions, draw_independently(paper))
            problems.append(
                next((problem for problem in candidates if not excluded.is_repeat(problem)), None)
            )
            progress(len(problems), len(papers))
    if all(problems):
        return list(filter(None, problems))
    if slot.entry.is_fixed:
        name = slot.entry.code or f"{slot.source}:{slot.entry_number}"
        raise UsageError(f"{name} repeats a question or a statement's idea that is already on the paper.")
    raise UsageError(
        f"No problem of {slot.kind} was found that repeats no question or statement's idea on the paper. "
        "Choose another kind."
    )


def _select_reference(candidates: Iterable[Problem], exclusions: Sequence[_Exclusions]) -> Problem | None:
    """Return the first paper's problem: the candidate that suits most papers and least resembles the old."""
    ranked = []
    for problem in candidates:
        if exclusions[0].is_repeat(problem):
            continue
        repeat_count = sum(excluded.is_repeat(problem) for excluded in exclusions)
        rank = repeat_count, exclusions[0].measure_similarity(problem)
        ranked.append((rank, problem))
        if not any(rank) or (not problem.ideas and len(ranked) == MAX_COMPUTED_CANDIDATES):
            break
    return min(ranked, key=lambda pair: pair[0])[1] if ranked else None


def _list_computed_keys(problem: Problem) -> list[object]:
    """Return the key of each part of `problem`. The key of a choice is its option's text, not its letter."""
    return [
        next((option.text for option in part.options if option.letter == part.exact), part.exact)
        for part in problem.parts
    ]
