"""Communicating classes, recurrence and period, from the positive entries of a transition matrix."""

from collections.abc import Sequence
from typing import Self

from sympy import Integer

from srmgen.kinds import Asks, Random, choice, given, require
from srmgen.kinds.markov._chain import MAX_DIAGRAM_STATE_COUNT, ChainKind, draw_scenario, draw_tenths
from srmgen.stats.probability.markov import (
    Successors,
    compute_period,
    find_accessible_states,
    find_classes,
    list_return_times,
    list_successors,
)

VARIANTS = (
    "classes",
    "recurrent",
    "transient",
    "origins",
    "period",
    "change",
    "ergodic",
    "reachable",
    "ergodic-change",
)
# The variant, the state count, and the range of keys for which two mistakes give other options.
DESIGNS_BY_LEVEL = frozendict(
    {
        1: (
            ("classes", 5, (2, 4)),
            ("origins", 5, (2, 5)),
            ("transient", 4, (1, 2)),
            ("recurrent", 4, (3, 4)),
        ),
        2: (
            ("classes", 6, (2, 5)),
            ("recurrent", 6, (2, 5)),
            ("transient", 6, (1, 5)),
            ("period", 6, (1, 5)),
            ("ergodic", 6, (1, 4)),
            ("change", 6, (1, 4)),
        ),
        3: (("reachable", 6, (1, 4)), ("ergodic-change", 6, (1, 4))),
    }
)
OPTION_COUNT = 5
MAX_GRAPH_ATTEMPTS = 300
CLASS_BOUNDARY_PROBABILITY = 0.45
EXIT_PROBABILITY = 0.65
CHORD_PROBABILITY = 0.3


def _draw_graph(rng: Random, size: int) -> Successors:
    """Draw the successors of `size` states. Each class is a cycle, and exits lead only to earlier classes."""
    groups: list[list[int]] = []
    for state in rng.shuffled(range(size)):
        if not groups or rng.chance(CLASS_BOUNDARY_PROBABILITY):
            groups.append([])
        groups[-1].append(state)
    successors = {}
    for group_index, group in enumerate(groups):
        for index, state in enumerate(group):
            successors[state] = {group[index - 1], *(rng.sample(group, 1) * rng.chance(CHORD_PROBABILITY))}
        if group_index and rng.chance(EXIT_PROBABILITY):
            successors[rng.choice(group)].add(rng.choice(rng.choice(groups[:group_index])))
    return [frozenset(successors[state]) for state in range(size)]


def _add_transition(successors: Successors, source: int, target: int) -> Successors:
    return [targets | {target} if state == source else targets for state, targets in enumerate(successors)]


def _count_recurrent_states(successors: Successors) -> int:
    return sum(len(members) for members, is_recurrent in find_classes(successors).items() if is_recurrent)


def _list_ergodic_states(successors: Successors) -> list[int]:
    """Return the states of the graph `successors` that are recurrent and have period 1."""
    closed_classes = (members for members, is_recurrent in find_classes(successors).items() if is_recurrent)
    return [
        state for members in closed_classes for state in members if compute_period(successors, state) == 1
    ]


def _list_class_periods(successors: Successors) -> list[tuple[int, Sequence[int], int]]:
    """Return the first state, its return times and its period, for each recurrent class of `successors`."""
    states = [min(members) for members, is_recurrent in find_classes(successors).items() if is_recurrent]
    return [
        (state, list_return_times(successors, state), compute_period(successors, state)) for state in states
    ]


def _compute_key(variant: str, successors: Successors, start: int, target: int) -> int:
    """Return the answer to `variant` for the graph `successors` and zero-based `start` and `target`."""
    match variant:
        case "classes":
            return len(find_classes(successors))
        case "recurrent":
            return _count_recurrent_states(successors)
        case "transient":
            return len(successors) - _count_recurrent_states(successors)
        case "origins":
            return sum(target in targets for targets in find_accessible_states(successors))
        case "period":
            return compute_period(successors, target)
        case "ergodic":
            return len(_list_ergodic_states(successors))
        case "reachable":
            accessible = find_accessible_states(successors)[start]
            return sum(state in accessible for state in _list_ergodic_states(successors))
        case "ergodic-change":
            changed = _add_transition(successors, start, target)
            return abs(len(_list_ergodic_states(changed)) - len(_list_ergodic_states(successors)))
        case _:
            changed = _add_transition(successors, start, target)
            return abs(_count_recurrent_states(changed) - _count_recurrent_states(successors))


def _list_mistakes(variant: str, successors: Successors, start: int, target: int) -> dict[str, int]:
    """Return the answer that each mistake gives, for the arguments of `_compute_key`."""
    key, classes = _compute_key(variant, successors, start, target), find_classes(successors)
    size, recurrent_count = len(successors), _count_recurrent_states(successors)
    closed_sizes = [len(members) for members, is_recurrent in classes.items() if is_recurrent]
    class_size = next(len(members) for members in classes if target in members)
    predecessors = [
        frozenset(source for source, targets in enumerate(successors) if state in targets)
        for state in range(size)
    ]
    match variant:
        case "classes":
            undirected = [a | b for a, b in zip(successors, predecessors, strict=True)]
            mutual = [a & b for a, b in zip(successors, predecessors, strict=True)]
            return {
                "direct-links-only": len(find_classes(mutual)),
                "one-way-access-as-class": len(find_classes(undirected)),
                "closed-classes-only": len(closed_sizes),
                "dropped-single-states": sum(len(members) > 1 for members in classes),
                "transient-states-merged": len(closed_sizes) + (recurrent_count < size),
            }
        case "recurrent":
            return {
                "classes-for-states": len(closed_sizes),
                "absorbing-not-recurrent": key - closed_sizes.count(1),
                "opposite-type": size - key,
                "only-absorbing-recurrent": closed_sizes.count(1),
            }
        case "transient":
            return {
                "classes-for-states": len(classes) - len(closed_sizes),
                "absorbing-not-recurrent": key + closed_sizes.count(1),
                "opposite-type": size - key,
                "only-absorbing-recurrent": size - closed_sizes.count(1),
            }
        case "origins":
            return {
                "followed-arrows-forward": len(find_accessible_states(successors)[target]),
                "own-class-only": class_size,
                "omitted-own-state": key - 1,
                "one-step-only": len(predecessors[target] | {target}),
            }
        case "period":
            shortest = list_return_times(successors, target)[0]
            return {
                "shortest-return": shortest,
                "class-size": class_size,
                "assumed-aperiodic": 1,
                "counted-both-ends": shortest + 1,
                "counted-intermediate-states": shortest - 1,
            }
        case "ergodic":
            return {
                "period-ignored": recurrent_count,
                "recurrence-ignored": sum(compute_period(successors, state) == 1 for state in range(size)),
                "self-loops-only": sum(
                    state in successors[state] for state in _list_ergodic_states(successors)
                ),
                "periodic-for-aperiodic": recurrent_count - key,
                "absorbing-not-recurrent": key - closed_sizes.count(1),
            }
        case "reachable":
            accessible = find_accessible_states(successors)[start]
            ergodic_states = _list_ergodic_states(successors)
            return {
                "access-ignored": len(ergodic_states),
                "period-ignored": sum(
                    len(members) for members in classes if classes[members] and min(members) in accessible
                ),
                "recurrence-ignored": sum(compute_period(successors, state) == 1 for state in accessible),
                "self-loops-only": sum(
                    state in successors[state] for state in ergodic_states if state in accessible
                ),
            }
        case "ergodic-change":
            return {
                "period-ignored": _compute_key("change", successors, start, target),
                "count-before": len(_list_ergodic_states(successors)),
                "count-after": len(_list_ergodic_states(_add_transition(successors, start, target))),
            }
        case _:
            return {
                "count-before": recurrent_count,
                "count-after": _count_recurrent_states(_add_transition(successors, start, target)),
            }


def _is_suitable(variant: str, successors: Successors, start: int, target: int, key: int) -> bool:
    """Return whether the graph `successors` has the answer `key`, and two mistaken options."""
    if _compute_key(variant, successors, start, target) != key:
        return False
    if variant == "reachable" and any(
        start in members for members, is_recurrent in find_classes(successors).items() if is_recurrent
    ):
        return False  # a recurrent `start` reaches only its own class
    mistaken_values = set(_list_mistakes(variant, successors, start, target).values()) - {key}
    return len(mistaken_values.intersection(range(1, OPTION_COUNT + 1))) >= 2


class Classify(ChainKind):
    """Variants: a count of `classes`, `origins` or states of one type, a `period`, and a `change`.

    `reachable` and `ergodic-change` count recurrent aperiodic states: from `start`, or across a new move.
    """

    target: int = given("The state for 'origins' and 'period', and the new move's end", default=2, minimum=1)

    @classmethod
    def draw(cls, rng: Random, level: int) -> Self:
        variant, size, key_range = rng.choice(DESIGNS_BY_LEVEL[level])
        # The key is drawn first, so that no option is much likelier than the others.
        key = rng.integer(*key_range)
        start, target = rng.sample(range(size), 2)
        graphs = (_draw_graph(rng, size) for _ in range(MAX_GRAPH_ATTEMPTS))
        successors = next((graph for graph in graphs if _is_suitable(variant, graph, start, target, key)), [])
        require(successors)
        rows = [dict(zip(sorted(row), draw_tenths(rng, len(row)), strict=True)) for row in successors]
        return cls(
            transitions=tuple(tuple(row.get(state, Integer(0)) for state in range(size)) for row in rows),
            variant=variant,
            start=start + 1,
            target=target + 1,
            scenario=draw_scenario(rng),
            diagram=size <= MAX_DIAGRAM_STATE_COUNT,
        )

    def validate_givens(self) -> None:
        self.validate_chain(VARIANTS)

    def solve(self) -> Asks:
        self.store_chain()
        start, target = self.start_index, self.target_index
        self.successors = list_successors(self.transitions)
        self.classes = find_classes(self.successors)
        self.accessible = find_accessible_states(self.successors)
        self.return_times = list_return_times(self.successors, target)
        changed = _add_transition(self.successors, start, target)
        self.class_periods, self.changed_periods = map(_list_class_periods, (self.successors, changed))
        self.ergodic_counts = [len(_list_ergodic_states(graph)) for graph in (self.successors, changed)]
        self.changed_classes = find_classes(changed)
        self.recurrent_count = _count_recurrent_states(self.successors)
        self.changed_count = _count_recurrent_states(changed)
        if self.variant == "period":
            self.require_given("target", self.return_times, f"must allow a return; got {self.target}")
        if self.variant in ("change", "ergodic-change"):
            requirement = f"must have probability 0 from 'start'; got {self.target}"
            self.require_given("target", target not in self.successors[start], requirement)
        self.key = _compute_key(self.variant, self.successors, start, target)
        first_option = min(self.key, max(1, self.key - OPTION_COUNT + 1))
        options = range(first_option, first_option + OPTION_COUNT)
        candidates = _list_mistakes(self.variant, self.successors, start, target)
        mistakes = {name: value for name, value in candidates.items() if value in options}
        yield choice(self.variant, self.key, options, ordered=True, mistakes=mistakes)
