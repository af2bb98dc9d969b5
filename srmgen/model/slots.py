"""Finding the same question on every paper of a set, whatever the order of each paper."""

from collections import Counter

from srmgen.model.problems import Paper, Problem, ProblemSet

type _Signature = tuple[str, int, str]  # a kind id, a level, and a style or a fixed question's text


def is_fixed_problem(problem: Problem) -> bool:
    """Return whether `problem` is a custom question or has pinned givens, so that it was not drawn."""
    return not problem.style and not problem.ideas


def get_slot_ids(problem_set: ProblemSet) -> dict[str, list[int]]:
    """Return the slot id of each problem of `problem_set`, in printed order, by paper id.

    Problems with equal slot ids are the same question. A set that stores no slot ids gets derived ones:
    1, 2, ... in the order of the first paper.
    """
    papers = problem_set.papers
    if all(problem.slot_id is not None for paper in papers for problem in paper.problems):
        return {paper.id: [problem.slot_id or 0 for problem in paper.problems] for paper in papers}
    slot_ids: dict[tuple[_Signature, int], int] = {}
    return {
        paper.id: [
            slot_ids.setdefault(key, len(slot_ids) + 1)
            for key in _list_slot_keys(paper, is_shuffled=problem_set.layout.shuffle)
        ]
        for paper in papers
    }


def group_problems_by_slot(problem_set: ProblemSet) -> dict[int, dict[str, Problem]]:
    """Return the problems of `problem_set` by slot id, in the first paper's order, and then by paper id."""
    slot_ids = get_slot_ids(problem_set)
    groups: dict[int, dict[str, Problem]] = {}
    for paper in problem_set.papers:
        for slot_id, problem in zip(slot_ids[paper.id], paper.problems, strict=True):
            groups.setdefault(slot_id, {})[paper.id] = problem
    return groups


def store_slot_ids(problem_set: ProblemSet) -> None:
    """Set `Problem.slot_id` throughout `problem_set` to the values of `get_slot_ids`."""
    for slot_id, problems in group_problems_by_slot(problem_set).items():
        for problem in problems.values():
            problem.slot_id = slot_id


def _list_slot_keys(paper: Paper, *, is_shuffled: bool) -> list[tuple[_Signature, int]]:
    """Return each problem's signature, and its rank among the problems of `paper` with that signature.

    The rank follows the printed order. If `is_shuffled`, that order is random, so it follows the points.
    """
    indexes = list(range(len(paper.problems)))
    if is_shuffled:
        indexes.sort(key=lambda index: paper.problems[index].total_points)
    counts: Counter[_Signature] = Counter()
    keys = {}
    for index in indexes:
        signature = _build_signature(paper.problems[index])
        counts[signature] += 1
        keys[index] = signature, counts[signature]
    return [keys[index] for index in range(len(keys))]


def _build_signature(problem: Problem) -> _Signature:
    if problem.is_custom:
        return problem.kind, 0, f"{problem.entry_number} {problem.question}"
    return (
        problem.kind,
        problem.level,
        repr(problem.given) if is_fixed_problem(problem) else problem.style or "",
    )
