"""Composing a set: one paper for each version or student, all from the same plan."""

import itertools
import logging
import secrets
from collections.abc import Callable, Sequence
from functools import partial
from operator import attrgetter
from typing import get_args

from msgspec.structs import replace

from srmgen.catalog.banks import Bank
from srmgen.catalog.registry import BUNDLED_REGISTRY, KindRegistry
from srmgen.common.progress import ProgressCallback
from srmgen.errors import UsageError
from srmgen.generation.editing.stored_plan import record_slot
from srmgen.generation.fingerprints import compute_fingerprint
from srmgen.generation.paper_drawing import build_fixed_problem, draw_papers
from srmgen.generation.planner import RequestDefaults, Slot, plan_slots
from srmgen.model.problems import Layout, Paper, ProblemSet, Style, Wording
from srmgen.model.set_id import SEED_BYTES, compute_set_id, is_guessable_seed
from srmgen.model.versions import list_distinct_papers
lazy from srmgen.catalog.rosters.reader import Student
lazy from srmgen.generation import continuation
lazy from srmgen.generation.editing import late_papers
lazy from srmgen.generation.option_order import shuffle_options
lazy from srmgen.generation.revisions import DifferentSetError
lazy from srmgen.generation.versions import dealing

MAX_PAPERS = 2_000
MAX_TOTAL_PROBLEMS = 200_000

_logger = logging.getLogger("srmgen")


def compose_set(
    names: Sequence[str],
    *,
    count: int | None = None,
    seed: int | str | None = None,
    level: int | None = None,
    style: Style | None = None,
    wording: Wording | None = None,
    title: str | None = None,
    versions: int | None = None,
    roster: Sequence[Student] | None = None,
    registry: KindRegistry = BUNDLED_REGISTRY,
    previous_set: ProblemSet | None = None,
    original_set: ProblemSet | None = None,
    validate_problem_count: Callable[[int], None] | None = None,
    progress: ProgressCallback | None = None,
) -> ProblemSet:
    """Return a set with a paper for each of `versions`, or for each student of `roster`.

    With both, `versions` papers are drawn and dealt over `roster`. `original_set` is the first revision of an
    edited `previous_set` that has no fingerprint.

    `names`, `count` and `registry` are as in `plan_slots`, and `level`, `style` and `wording` as in
    `RequestDefaults`. `seed` defaults to a random one, and `title` to the bank's. `previous_set` is the set
    already in the output directory: its papers are reused, and a request for other questions raises
    `DifferentSetError`. `validate_problem_count` receives a paper's problem count before any is drawn, and
    `progress` the drawn and total counts.
    """
    if level not in (None, 1, 2, 3):
        raise UsageError(f"level must be 1, 2 or 3; got {level!r}")
    if style not in (None, *get_args(Style.__value__)):
        raise UsageError(f"style must be 'free', 'choice' or 'range'; got {style!r}")
    if wording not in (None, *get_args(Wording.__value__)):
        raise UsageError(f"wording must be 'guided' or 'exam'; got {wording!r}")
    is_guessable = seed is not None and is_guessable_seed(str(seed))
    if previous_set and seed is not None and str(seed) != previous_set.seed:
        raise DifferentSetError("it was made with another seed")
    seed = previous_set.seed if previous_set else secrets.token_hex(SEED_BYTES) if seed is None else str(seed)
    slots = plan_slots(names, count, seed, registry, RequestDefaults(level, style, wording))
    paper_count = len(roster) if roster else 1 if versions is None else versions
    if (
        not 1 <= paper_count <= MAX_PAPERS
        or (versions or 1) > MAX_PAPERS
        or paper_count * len(slots) > MAX_TOTAL_PROBLEMS
    ):
        raise UsageError(
            f"A set holds 1 to {MAX_PAPERS:,} papers, and at most {MAX_TOTAL_PROBLEMS:,} problems in all."
        )
    if validate_problem_count:
        validate_problem_count(len(slots))
    if is_guessable and (roster or paper_count > 1):
        _logger.warning(
            "Warning: a student who guesses this seed can generate the key to every paper. "
            "For an exam, leave the seed out, and srmgen chooses one that cannot be guessed."
        )
    bank = next((slot.bank for slot in slots if slot.source), slots[0].bank)
    fingerprint = replace(compute_fingerprint(slots), default_title=bank.title)
    build_problem = partial(build_fixed_problem, registry=registry)
    title, layout = _choose_title_and_layout(title, bank, slots, previous_set)
    requested_papers = [
        _create_paper(index, roster[index] if roster else None) for index in range(paper_count)
    ]
    version_names = list(map(_format_paper_id, range(versions))) if roster and versions else []
    reused_papers: list[Paper] = []
    new_papers = requested_papers
    if previous_set:
        continuation.validate_same_request(
            previous_set, original_set or previous_set, fingerprint, slots, build_problem
        )
        reused_papers, new_papers = continuation.merge_papers(previous_set, requested_papers)
        dealing.validate_same_dealing(reused_papers, version_names)
        if layout.shuffle != previous_set.layout.shuffle:
            _logger.warning("The stored papers keep their order; 'shuffle' applies only to new ones.")
    if version_names:
        dealing.deal_versions(requested_papers, reused_papers, version_names)
    else:
        _assign_unused_ids(new_papers, reused_papers)
    papers = reused_papers + new_papers
    distinct_papers = list_distinct_papers(papers)
    empty_papers = [paper for paper in distinct_papers if not paper.problems]
    if not previous_set or late_papers.has_requested_plan(previous_set, slots):
        draw_papers(
            empty_papers,
            slots,
            seed,
            registry,
            shuffle=layout.shuffle,
            progress=progress,
            stored_problems=previous_set.problems if previous_set else (),
        )
        if len(distinct_papers) > 1:
            for paper in empty_papers:
                for problem in filter(attrgetter("is_custom"), paper.problems):
                    shuffle_options(problem, paper, seed)
    elif empty_papers:
        late_papers.draw_late_papers(empty_papers, previous_set, slots, registry, shuffle=layout.shuffle)
    if version_names:
        dealing.copy_version_problems(new_papers, distinct_papers)
    problem_set = ProblemSet(title=title, seed=seed, layout=layout, papers=papers, fingerprint=fingerprint)
    if previous_set:
        continuation.update_custom_questions(papers, previous_set, fingerprint, slots, build_problem)
        problem_set.revision, problem_set.plan = previous_set.revision, previous_set.plan
        problem_set.superseded_title = previous_set.superseded_title if title == previous_set.title else None
    else:
        problem_set.plan = [record_slot(slot, slot_id) for slot_id, slot in enumerate(slots, 1)]
    problem_set.id = compute_set_id(previous_set or problem_set)
    return problem_set


def _choose_title_and_layout(
    title: str | None, bank: Bank, slots: Sequence[Slot], previous_set: ProblemSet | None
) -> tuple[str, Layout]:
    """Return the title and layout from the request's `title` and `bank`, or else from `previous_set`."""
    if not previous_set:
        return title or bank.title, bank.paper
    has_bank = any(slot.source for slot in slots)
    fingerprint = previous_set.fingerprint
    # A previous --title applies until the bank's title changes.
    has_new_bank_title = has_bank and not (fingerprint and fingerprint.default_title == bank.title)
    requested_title = title or (bank.title if has_new_bank_title else None)
    if not requested_title or requested_title == previous_set.superseded_title:
        requested_title = previous_set.title
    return requested_title, bank.paper if has_bank else previous_set.layout


def _assign_unused_ids(new_papers: Sequence[Paper], reused_papers: Sequence[Paper]) -> None:
    """Give each of `new_papers` the next id that `reused_papers` do not have, regardless of roster order."""
    used_ids = {paper.id.upper() for paper in reused_papers}
    unused_ids = (
        paper_id for paper_id in map(_format_paper_id, itertools.count()) if paper_id not in used_ids
    )
    for paper in new_papers:
        paper.id = next(unused_ids)


def _format_paper_id(index: int) -> str:
    """Return the id for the 0-based `index`: A to Z, then AA, AB and so on."""
    letters = ""
    while index >= 0:
        index, remainder = divmod(index, 26)
        letters, index = chr(ord("A") + remainder) + letters, index - 1
    return letters


def _create_paper(index: int, student: Student | None) -> Paper:
    paper = Paper(id=_format_paper_id(index), problems=[])
    if student:
        paper.student, paper.student_id = student.name, student.id
        paper.email, paper.lms_ids = student.email, dict(student.lms_ids)
    return paper
