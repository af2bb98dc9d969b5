"""Corrupt each mistake's value in turn, and report the share that `srmgen check` or an oracle detects.

Usage: python -m tools.planted_mistakes [KIND_OR_TOPIC...]
"""

import sys
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from unittest.mock import patch

from sympy import Rational

from srmgen.catalog.registry import BUNDLED_REGISTRY
from srmgen.checks.problem import find_problem_violations
from srmgen.checks.results import CheckReport
from srmgen.errors import SrmgenError
from srmgen.generation.problems import draw_problem
from srmgen.kinds.core.kind import Kind, load_kind
from srmgen.kinds.core.part_specs import PartSpec
from srmgen.model.part import AnswerType
from srmgen.model.problem_spec import ProblemSpec
from srmgen.model.problems import Problem
from tests.kinds.oracle_comparison import KINDS, assert_matches_oracle

DRAWS_PER_LEVEL = 20  # the default of `srmgen check`
type Corruption = Callable[[PartSpec, object], object]


def _change_last_entry(value: object, change: Callable[[Rational], object]) -> object:
    if isinstance(value, Sequence):
        return [*value[:-1], _change_last_entry(value[-1], change)]
    return change(value)


def _perturb_value(part: PartSpec, value: object) -> object:
    """Return a nearby value: another option, one more for a count, or a tenth more plus a little."""
    if part.type == AnswerType.CHOICES:
        return [option for option in part.options if (option in value) != (option == part.options[0])]
    if part.type == AnswerType.CHOICE:
        return next((option for option in part.options if option not in (value, part.value)), value)
    if part.type == AnswerType.COUNT:
        return value + 1
    return _change_last_entry(value, lambda entry: entry * Rational(11, 10) + Rational(1, 100))


def _copy_value(part: PartSpec, value: object) -> object:
    """Return the value of another mistake of `part`, as if its line had been copied."""
    return next((other for other in part.mistakes.values() if other is not None and other != value), value)


CORRUPTIONS: frozendict[str, Corruption] = frozendict(perturbed=_perturb_value, copied=_copy_value)


def _list_mistakes(problem: Problem) -> dict[tuple[str, str], object]:
    """Return the value of each mistake by part id and mistake id. A yes-or-no part has one possible value."""
    return {
        (part.id, mistake.id): mistake.exact
        for part in problem.parts
        if part.type != AnswerType.BOOLEAN
        for mistake in part.mistakes
    }


def _is_error_detected(problem: Problem) -> bool:
    violations = find_problem_violations(problem, CheckReport(problem.kind))
    if any(violation.rule.startswith("arithmetic") for violation in violations):
        return True
    try:
        if any(part.options for part in problem.parts):
            assert_matches_oracle(problem, problem.code, include_mistakes=True)
    except AssertionError:
        return True
    return False


def _plant_error(
    kind_id: str, location: tuple[str, str], corrupt: Corruption, specs: dict[ProblemSpec, object]
) -> bool | None:
    """Return whether corrupting the mistake at `location` is detected, or None if it changes no problem.

    `specs` maps each draw that has the mistake to its true value.
    """
    kind_class, (part_id, mistake_id) = load_kind(kind_id, BUNDLED_REGISTRY), location
    solve = kind_class.solve

    def solve_with_error(kind: Kind) -> Iterator[PartSpec]:
        for part in solve(kind):
            value = part.mistakes.get(mistake_id) if part.id == part_id else None
            changes = {} if value is None else {mistake_id: corrupt(part, value)}
            # The corrupted mistake comes first, so that it is the one kept when two have equal values.
            yield replace(part, mistakes=changes | dict(part.mistakes) | changes)

    outcome = None
    with patch.object(kind_class, "solve", solve_with_error):
        for spec, true_value in specs.items():
            try:
                problem = draw_problem(spec)
            except SrmgenError:
                return True
            if _list_mistakes(problem).get(location, true_value) != true_value:
                if _is_error_detected(problem):
                    return True
                outcome = False
    return outcome


def main(names: list[str]) -> None:
    """Print each undetected error in the kinds and topics `names`, or in every kind, and then the totals."""
    counts: Counter[tuple[str, bool]] = Counter()
    for kind_id in (kind for kind in KINDS if not names or {kind, kind.partition(".")[0]} & set(names)):
        specs_by_location: dict[tuple[str, str], dict[ProblemSpec, object]] = {}
        for stream_seed in range(3 * DRAWS_PER_LEVEL):
            spec = ProblemSpec(kind_id, 1 + stream_seed % 3, "free", stream_seed)
            for location, value in _list_mistakes(draw_problem(spec)).items():
                specs_by_location.setdefault(location, {})[spec] = value
        for location, specs in specs_by_location.items():
            for name, corrupt in CORRUPTIONS.items():
                if (is_detected := _plant_error(kind_id, location, corrupt, specs)) is not None:
                    counts[name, is_detected] += 1
                    if not is_detected:
                        print(f"undetected: {kind_id} {' '.join(location)} ({name})")
    for name in CORRUPTIONS:
        print(f"{name}: {counts[name, True]} of {counts[name, True] + counts[name, False]} detected")


if __name__ == "__main__":
    main(sys.argv[1:])
