"""Applying an `EditRequest` to a set, which gives the set's next revision."""

import itertools
from collections.abc import Sequence

from msgspec.structs import replace

from srmgen.catalog.banks import MAX_PROBLEMS_PER_PAPER
from srmgen.catalog.registry import KindRegistry
from srmgen.common.progress import ProgressCallback, ignore_progress
from srmgen.errors import UsageError
from srmgen.generation.composer import MAX_TOTAL_PROBLEMS
from srmgen.generation.editing.new_slots import find_prevailing_settings, plan_named_slots
from srmgen.generation.editing.request import Change, EditRequest
from srmgen.generation.editing.slot_filling import draw_for_papers
from srmgen.generation.editing.stored_plan import get_plan, record_slot, restore_slot
from srmgen.generation.option_order import shuffle_options
from srmgen.generation.planner import Slot
from srmgen.generation.problems import label_parts
from srmgen.generation.versions.dealing import copy_version_problems
from srmgen.model.problems import Paper, Problem, ProblemSet, SlotSettings
from srmgen.model.set_id import compute_set_id
from srmgen.model.slots import store_slot_ids
from srmgen.model.versions import list_distinct_papers
from srmgen.sampling.random import derive_stream_seed


def edit_set(
    previous_set: ProblemSet,
    request: EditRequest,
    registry: KindRegistry,
    progress: ProgressCallback = ignore_progress,
) -> tuple[ProblemSet, list[Change]]:
    """Return a copy of `previous_set` with `request` applied, and the changes to its problems.

    New problems are drawn with the kinds of `registry`. A change of title alone keeps the revision number.
    `progress` counts the papers, again for each new problem.
    """
    request.validate(len(previous_set.problems))
    papers = [
        replace(paper, problems=list(map(_copy_problem, paper.problems))) for paper in previous_set.papers
    ]
    problem_set = replace(previous_set, papers=papers, id=compute_set_id(previous_set))
    if request.title is not None and request.title != previous_set.title:
        problem_set.title = request.title
        problem_set.superseded_title = previous_set.superseded_title or previous_set.title
    if not request.changes_questions:
        return problem_set, []
    problem_set.revision += 1
    problem_set.plan = list(get_plan(problem_set))
    store_slot_ids(problem_set)
    return problem_set, _Editor(problem_set, registry, progress).apply_request(request)


def _copy_problem(problem: Problem) -> Problem:
    """Return a copy of `problem` whose slot id and part labels can be changed; the rest is shared."""
    return replace(problem, parts=[replace(part) for part in problem.parts])


class _Editor:
    """Changes the problems and the plan of `problem_set` in place, with the kinds of `registry`."""

    def __init__(self, problem_set: ProblemSet, registry: KindRegistry, progress: ProgressCallback) -> None:
        self._set, self._registry, self._progress = problem_set, registry, progress
        self._papers = list_distinct_papers(problem_set.papers)
        self._old_problems = dict(enumerate(problem_set.problems, 1))
        self._settings_by_id: dict[int | None, SlotSettings] = {item.id: item for item in problem_set.plan}
        self._unused_ids = itertools.count(max(settings.id for settings in problem_set.plan) + 1)
        self._seed = f"{problem_set.seed} revision {problem_set.revision}"

    def apply_request(self, request: EditRequest) -> list[Change]:
        """Apply `request`, and return the changes. Every name is resolved before any problem is drawn."""
        old = self._old_problems
        slots_by_number = {number: self._plan_redraw(number) for number in request.redraw}
        used_kinds = [problem.kind for problem in old.values()]
        for number, name in sorted(request.replace):
            slots_by_number[number] = self._plan_replacement(number, name, used_kinds)
            used_kinds.append(slots_by_number[number].kind)
        added_slots: list[Slot] = []
        for name in request.add:
            defaults = find_prevailing_settings(self._set.plan)
            slots = plan_named_slots(name, defaults, used_kinds, self._seed, self._registry)
            added_slots += slots
            used_kinds += [slot.kind for slot in slots]
        self._validate_size(len(old) - len(request.remove) + len(added_slots))

        changes = {number: self._remove_problem(old[number]) for number in request.remove}
        for number, slot in sorted(slots_by_number.items()):
            changes[number] = self._replace_problem(old[number], slot, is_redraw=number in request.redraw)
        changes |= {number: self._add_problem(slot) for number, slot in enumerate(added_slots, len(old) + 1)}
        for paper in self._papers:
            for number, problem in enumerate(paper.problems, 1):
                label_parts(problem.parts, number)
        copy_version_problems(self._set.papers, self._papers)
        return [changes[number] for number in sorted(changes)]

    def _plan_redraw(self, number: int) -> Slot:
        problem = self._old_problems[number]
        settings = self._settings_by_id[problem.slot_id]
        if problem.is_custom:
            raise UsageError(
                f"Problem {number} is a question of your own, so there is nothing to draw again. "
                f"Use --replace {number}=NAME, with a kind, a topic or a bank."
            )
        if settings.is_fixed:
            raise UsageError(
                f"Problem {number} has fixed numbers, so there is nothing to draw again. "
                f"For other numbers, use --replace {number}={problem.kind}."
            )
        if problem.kind not in self._registry.list_kind_ids():
            raise UsageError(
                f"Problem {number} is of the kind '{problem.kind}', which is not installed. "
                "Give its directory with --kinds."
            )
        return restore_slot(problem.kind, settings)

    def _plan_replacement(self, number: int, name: str, used_kinds: Sequence[str]) -> Slot:
        settings = self._settings_by_id[self._old_problems[number].slot_id]
        slots = plan_named_slots(name, settings, used_kinds, self._seed, self._registry)
        if len(slots) > 1:
            raise UsageError(
                f"{name} has {len(slots)} problems, and --replace takes one. Name one entry with a count "
                f"of 1, as in {number}={slots[0].source}:1, or use --remove {number} with --add."
            )
        return slots[0]

    def _validate_size(self, problem_count: int) -> None:
        max_count = min(MAX_PROBLEMS_PER_PAPER, MAX_TOTAL_PROBLEMS // len(self._set.papers))
        if problem_count > max_count:
            raise UsageError(
                f"A paper of this set holds at most {max_count:,} problems; got {problem_count:,}."
            )

    def _remove_problem(self, old: Problem) -> Change:
        for paper in self._papers:
            del paper.problems[_find_index(paper, old)]
        self._set.plan.remove(self._settings_by_id[old.slot_id])
        return Change("remove", old, None)

    def _replace_problem(self, old: Problem, slot: Slot, *, is_redraw: bool) -> Change:
        old_settings = self._settings_by_id[old.slot_id]
        settings = old_settings if is_redraw else self._record_new_slot(slot)
        problems = self._draw_problems(slot, settings.id, old)
        for paper, problem in zip(self._papers, problems, strict=True):
            paper.problems[_find_index(paper, old)] = problem
        self._set.plan[self._set.plan.index(old_settings)] = settings
        return Change("redraw" if is_redraw else "replace", old, problems[0])

    def _add_problem(self, slot: Slot) -> Change:
        settings = self._record_new_slot(slot)
        problems = self._draw_problems(slot, settings.id)
        for paper, problem in zip(self._papers, problems, strict=True):
            index = len(paper.problems)
            # The first paper defines the numbers of the next edit, so it gets the problem at its end.
            if self._set.layout.shuffle and paper is not self._papers[0]:
                index = derive_stream_seed(self._seed, "position", paper.id, settings.id) % (index + 1)
            paper.problems.insert(index, problem)
        self._set.plan.append(settings)
        return Change("add", None, problems[0])

    def _record_new_slot(self, slot: Slot) -> SlotSettings:
        return record_slot(slot, next(self._unused_ids), self._set.revision)

    def _draw_problems(self, slot: Slot, slot_id: int, outgoing: Problem | None = None) -> list[Problem]:
        problems = draw_for_papers(
            slot,
            self._papers,
            f"{self._seed} slot {slot_id}",
            self._registry,
            outgoing.slot_id if outgoing else None,
            self._progress,
        )
        for paper, problem in zip(self._papers, problems, strict=True):
            problem.slot_id = slot_id
            if problem.is_custom and len(self._papers) > 1:
                shuffle_options(problem, paper, self._set.seed)
        return problems


def _find_index(paper: Paper, problem: Problem) -> int:
    """Return the index on `paper` of the problem that has the slot of `problem`."""
    return [other.slot_id for other in paper.problems].index(problem.slot_id)
