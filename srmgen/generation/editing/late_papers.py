"""Drawing further papers from a stored set's own plan, where the request's plan is not that plan."""

import dataclasses
from collections.abc import Sequence
from copy import deepcopy

from msgspec.structs import replace

from srmgen.catalog.registry import KindRegistry
from srmgen.generation.editing.stored_plan import get_plan, record_slot, restore_slot
from srmgen.generation.paper_drawing import draw_papers
from srmgen.generation.planner import Slot
from srmgen.generation.problems import label_parts
from srmgen.model.problems import Paper, ProblemSet, SlotSettings
from srmgen.model.slots import group_problems_by_slot
from srmgen.sampling.random import derive_stream_seed


def has_requested_plan(problem_set: ProblemSet, slots: Sequence[Slot]) -> bool:
    """Return whether `problem_set` was drawn from `slots`. An edit or another release changes the plan."""
    kinds = {problem.slot_id: problem.kind for problem in problem_set.problems}
    return (
        kinds == {slot_id: slot.kind for slot_id, slot in enumerate(slots, 1)}
        and problem_set.plan == [record_slot(slot, slot_id) for slot_id, slot in enumerate(slots, 1)]
        and problem_set.revision == 1
    )


def draw_late_papers(
    papers: Sequence[Paper],
    stored_set: ProblemSet,
    requested_slots: Sequence[Slot],
    registry: KindRegistry,
    *,
    shuffle: bool,
) -> None:
    """Fill `papers` with the questions of `stored_set`, using the kinds of `registry`.

    `requested_slots` supply the bank's settings, if the set stores none. `shuffle` randomizes the order.
    """
    plan, first_id = get_plan(stored_set), stored_set.papers[0].id
    stored = {slot_id: problems[first_id] for slot_id, problems in group_problems_by_slot(stored_set).items()}
    drawn_plan = [settings for settings in plan if not settings.is_fixed]
    slots = []
    for settings in drawn_plan:
        kind = stored[settings.id].kind
        slots.append(
            restore_slot(
                kind, settings if stored_set.plan else _apply_bank_settings(settings, kind, requested_slots)
            )
        )
    # `draw_papers` numbers the slots by position.
    references = [
        replace(stored[settings.id], slot_id=number) for number, settings in enumerate(drawn_plan, 1)
    ]
    draw_papers(
        papers, slots, stored_set.seed, registry, shuffle=False, progress=None, stored_problems=references
    )
    for paper in papers:
        for problem, settings in zip(paper.problems, drawn_plan, strict=True):
            problem.slot_id = settings.id
        paper.problems += [
            replace(deepcopy(stored[settings.id]), slot_id=settings.id)
            for settings in plan
            if settings.is_fixed
        ]
    positions: dict[int | None, int] = {settings.id: index for index, settings in enumerate(plan)}
    for paper in papers:
        paper.problems.sort(
            key=lambda problem: (
                derive_stream_seed(stored_set.seed, "order", paper.id, problem.slot_id)
                if shuffle
                else positions[problem.slot_id]
            )
        )
        for number, problem in enumerate(paper.problems, 1):
            label_parts(problem.parts, number)


def _apply_bank_settings(settings: SlotSettings, kind: str, slots: Sequence[Slot]) -> SlotSettings:
    """Return `settings` with the top-level keys of the bank in `slots` that requested `kind`."""
    slot = next((slot for slot in slots if slot.kind == kind), slots[-1])
    recorded = record_slot(dataclasses.replace(slot, kind=kind), settings.id)
    return replace(settings, exam=recorded.exam, exact=recorded.exact, ideas=recorded.ideas)
