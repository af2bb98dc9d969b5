"""Manually graded parts as separate Moodle questions, because a cloze question has no essay field."""

from msgspec.structs import replace

from srmgen.model.part import AnswerType, PartSolution
from srmgen.model.problems import Problem
from srmgen.model.solutions import compose_solution
from srmgen.render.markdown.problems import format_part_markdown, get_part_letter, join_paragraphs


def split_essays(problem: Problem) -> list[Problem]:
    """Return the Moodle questions for `problem`: its parts with keys, if any, then each other part alone."""
    manual_indexes = [index for index, part in enumerate(problem.parts) if part.type == AnswerType.MANUAL]
    if not manual_indexes or len(problem.parts) == 1:
        return [problem]
    keyed_indexes = [index for index in range(len(problem.parts)) if index not in manual_indexes]
    index_groups = [keyed_indexes, *([index] for index in manual_indexes)]
    return [_select_parts(problem, indexes) for indexes in index_groups if indexes]


def separate_essays(questions: list[list[Problem]]) -> list[list[Problem]]:
    """Apply `split_essays` to the versions of each of `questions`.

    The additional questions come last, so that every other question keeps its number on the paper.
    """
    splits = [list(map(list, zip(*map(split_essays, versions), strict=True))) for versions in questions]
    return [split[0] for split in splits] + [versions for split in splits for versions in split[1:]]


def _select_parts(problem: Problem, indexes: list[int]) -> Problem:
    """Return `problem` with the parts at `indexes`. Its stem quotes the previous parts that it omits."""
    omitted_parts = [part for index, part in enumerate(problem.parts[: indexes[-1]]) if index not in indexes]
    letters = ", ".join(f"({get_part_letter(problem.parts[index])})" for index in indexes)
    question = join_paragraphs(
        problem.question,
        *map(format_part_markdown, omitted_parts),
        f"*Answer only {letters} here. The other parts are in a separate question.*",
    )
    return replace(
        problem,
        question=question,
        # The solution is composed here, because the selected parts alone would be lettered from (a).
        method=compose_solution(problem.method, [problem.solution_sections[index] for index in indexes]),
        parts=[replace(problem.parts[index], solution=PartSolution()) for index in indexes],
    )
