"""Migrating a set from format 1, which stored each solution as one string, to the current format."""

from contextlib import suppress

import msgspec

from srmgen.errors import UsageError
from srmgen.model.part import PartSolution
from srmgen.model.problem_spec import ProblemSpec, parse_entry_code
from srmgen.model.problems import FORMAT_VERSION, Problem, ProblemSet
from srmgen.model.solutions import (
    PARAGRAPH_SEPARATOR,
    compose_solution,
    format_answer_label,
    format_working_label,
    list_part_letters,
    list_solution_sections,
)


class _Format1Problem(msgspec.Struct):
    """The one field of a format 1 problem that `Problem` does not have."""

    solution: str


class _Format1Paper(msgspec.Struct):
    problems: list[_Format1Problem]


class _Format1Set(msgspec.Struct):
    papers: list[_Format1Paper]


def migrate_format_1(content: bytes | str) -> ProblemSet:
    """Return the set whose format 1 JSON is `content`. Each `Problem.solution` equals the stored string."""
    problem_set = msgspec.json.decode(content, type=ProblemSet)
    stored_papers = msgspec.json.decode(content, type=_Format1Set).papers
    for paper, stored_paper in zip(problem_set.papers, stored_papers, strict=True):
        for problem, stored_problem in zip(paper.problems, stored_paper.problems, strict=True):
            _migrate_solution(problem, stored_problem.solution)
            _migrate_code(problem)
    problem_set.format = FORMAT_VERSION
    return problem_set


def _migrate_code(problem: Problem) -> None:
    """Set the fields of `problem` that format 1 recorded only in its code."""
    if not problem.code:
        return
    if entry := parse_entry_code(problem.code):
        problem.entry_number = entry.number
        return
    with suppress(UsageError):  # An edited code is still printed.
        spec = ProblemSpec.parse(problem.code)
        problem.style, problem.exam = spec.style, spec.exam


def _migrate_solution(problem: Problem, markdown: str) -> None:
    """Distribute `markdown` over the parts of `problem`, or make all of it the opening if that is lossy."""
    opening, solutions = _split_solution(markdown, len(problem.parts))
    is_lossless = compose_solution(opening, list_solution_sections(solutions)) == markdown
    if not is_lossless or len(solutions) != len(problem.parts):
        opening, solutions = markdown, [PartSolution()] * len(problem.parts)
    problem.method = opening
    for part, solution in zip(problem.parts, solutions, strict=True):
        part.solution = solution


def _split_solution(markdown: str, part_count: int) -> tuple[str, list[PartSolution]]:
    """Return the opening and the parts' solutions, scanning `markdown` from its end.

    An instructor's text may contain the labels. A part's answer therefore starts at the last occurrence of
    its label, and its working at the first label after the previous answer. A single part has no working
    label, so the opening remains in its working.
    """
    letters = list_part_letters(part_count)
    remaining = PARAGRAPH_SEPARATOR + markdown
    solutions: list[PartSolution] = []
    for index, letter in reversed(list(enumerate(letters))):
        remaining, _, answer = remaining.rpartition(PARAGRAPH_SEPARATOR + format_answer_label(letter))
        label = PARAGRAPH_SEPARATOR + format_working_label(letter)
        if not letter:
            start = 0
        elif index == 0:
            start = remaining.rfind(label)
        else:
            previous_label = PARAGRAPH_SEPARATOR + format_answer_label(letters[index - 1])
            start = remaining.find(label, remaining.rfind(previous_label, 0, remaining.rfind(label)))
        remaining, working = remaining[:start], remaining[start:].removeprefix(label)
        if letter:
            working = working.removeprefix(" " if working.startswith(" ") else PARAGRAPH_SEPARATOR)
        solutions.insert(0, PartSolution(working, answer))
    return remaining.removeprefix(PARAGRAPH_SEPARATOR), solutions
