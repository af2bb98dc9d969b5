"""The text that `srmgen edit` prints about its changes."""

from collections.abc import Sequence
from fractions import Fraction
from textwrap import shorten

from srmgen.common.text import format_count
from srmgen.generation.editing.request import Change
from srmgen.model.problems import Problem, ProblemSet
from srmgen.model.slots import get_slot_ids
from srmgen.render.markdown.problems import format_points

MAX_EXCERPT_LENGTH = 50


def describe_changes(
    previous_set: ProblemSet, problem_set: ProblemSet, changes: Sequence[Change]
) -> list[str]:
    """Return a line for each of `changes`, which made `problem_set` from `previous_set`, and its effects."""
    first_id = problem_set.papers[0].id
    old_numbers, new_numbers = (
        {slot_id: number for number, slot_id in enumerate(get_slot_ids(each_set)[first_id], 1)}
        for each_set in (previous_set, problem_set)
    )
    lines = []
    for change in changes:
        old, new = change.old, change.new
        old_number = old_numbers[old.slot_id or 0] if old else None
        new_number = new_numbers[new.slot_id or 0] if new else None
        line = f"Problem {old_number or new_number}: " + _describe_change(change)
        lines.append(
            line + (f" It is now problem {new_number}." if old and new and old_number != new_number else "")
        )
    changed_ids = {change.new.slot_id for change in changes if change.new}
    renumbered = [
        (old_numbers[slot_id], number)
        for slot_id, number in new_numbers.items()
        if slot_id not in changed_ids and old_numbers[slot_id] != number
    ]
    if renumbered:
        lines.append(f"Renumbered: {_format_renumbering(renumbered)}.")
    if changes and any(ids != list(new_numbers) for ids in get_slot_ids(problem_set).values()):
        lines.append(f"The numbers are those of paper {first_id}; the other papers have their own order.")
    if changes:
        old_points, new_points = _sum_points(previous_set), _sum_points(problem_set)
        points_text = format_points(new_points) + (
            f" (it had {format_points(old_points)})" if old_points != new_points else ""
        )
        lines.append(
            f"This is revision {problem_set.revision}, with "
            f"{format_count(len(problem_set.problems), 'problem')} and {points_text}."
        )
    if problem_set.title != previous_set.title:
        lines.append(f"The title is now: {problem_set.title}")
    return lines


def _describe_change(change: Change) -> str:
    old_name, new_name = (_name_problem(problem) if problem else "" for problem in (change.old, change.new))
    return {
        "redraw": f"redrew {old_name}.",
        "replace": f"replaced {old_name} with {new_name}.",
        "remove": f"removed {old_name}.",
        "add": f"added {new_name}.",
    }[change.action]


def _name_problem(problem: Problem) -> str:
    if problem.is_custom:
        return f'"{shorten(problem.question, MAX_EXCERPT_LENGTH, placeholder=" …")}"'
    return problem.kind


def _sum_points(problem_set: ProblemSet) -> Fraction:
    return sum((problem.total_points for problem in problem_set.problems), Fraction())


def _format_renumbering(pairs: Sequence[tuple[int, int]]) -> str:
    """Return `pairs` of old and new numbers, with consecutive ones joined: "4-6 to 3-5"."""
    runs: list[list[tuple[int, int]]] = []
    for old, new in pairs:
        if runs and runs[-1][-1] == (old - 1, new - 1):
            runs[-1].append((old, new))
        else:
            runs.append([(old, new)])
    return ", ".join(
        " to ".join(
            str(first) if first == last else f"{first}-{last}"
            for first, last in zip(run[0], run[-1], strict=True)
        )
        for run in runs
    )
