"""Independent keys for the Markov chain kinds: enumeration, eigenvectors, graph search and iteration."""

from itertools import count, product

import numpy as np
from numpy.linalg import matrix_power
from numpy.polynomial import Polynomial
from scipy.linalg import null_space
from scipy.sparse.csgraph import connected_components, shortest_path

LONG_HORIZON = 2**20
TOLERANCE = 1e-10


def compute_path_probability(transitions, states):
    return transitions[states[:-1], states[1:]].prod()


def compute_expectation(transitions, start, step_count, payoff):
    """Return the mean of `payoff` over all paths of `step_count` steps from the one-based `start`."""
    paths = product(range(len(transitions)), repeat=step_count)
    return sum(compute_path_probability(transitions, [start - 1, *path]) * payoff(path) for path in paths)


def n_step(transitions, variant, start, target, steps, other, path, costs, observed):
    if variant == "path":
        return {"path": compute_path_probability(transitions, [start - 1, *(path.astype(int) - 1)])}
    payoffs = {"cost": lambda states: costs[list(states)].sum(), "visit": lambda states: target - 1 in states}
    payoff = payoffs.get(variant, lambda states: states[-1] == target - 1)
    first = compute_expectation(transitions, start, steps, payoff)
    if variant not in ("gap", "mix"):
        return {variant: first}
    second = compute_expectation(transitions, other, steps, payoff)
    if variant == "gap":
        return {"gap": first - second}
    return {"mix": np.linalg.solve([[first, second], [1, 1]], [observed, 1])[0]}


def find_stationary(transitions):
    vector = null_space(transitions.T - np.eye(len(transitions)), rcond=TOLERANCE)[:, 0]
    return vector / vector.sum()


def compute_return_time(transitions, state):
    """Solve the first-step equations, which do not use the stationary distribution."""
    avoiding = transitions.copy()
    avoiding[:, state] = 0
    return np.linalg.solve(np.eye(len(avoiding)) - avoiding, np.ones(len(avoiding)))[state]


def long_run(transitions, variant, start, target, costs, block_sizes):
    if variant == "lumped":
        blocks = np.repeat(range(len(transitions)), block_sizes.astype(int))
        expanded = transitions[np.ix_(blocks, blocks)] / block_sizes[blocks]
        return {"lumped": compute_return_time(expanded, list(blocks).index(target - 1))}
    if variant == "cost":
        return {"cost": find_stationary(transitions) @ costs}
    if variant == "cycle":
        # First-step analysis, in which a move into `target` ends the accumulation of costs.
        continuing = transitions * (np.arange(len(transitions)) != target - 1)
        return {"cycle": np.linalg.solve(np.eye(len(transitions)) - continuing, costs)[target - 1]}
    return_time = compute_return_time(transitions, target - 1)
    return {
        "share": find_stationary(transitions)[target - 1],
        "recurrence": return_time,
        "ratio": compute_return_time(transitions, start - 1) / return_time,
        "entry": transitions[start - 1, target - 1],
    }


def transient_time(transitions, start, target, first_cost, total_cost):
    # The upper right block of this matrix's power is the series I + Q + Q^2 + ...
    series = np.block([[transitions[:2, :2], np.eye(2)], [np.zeros((2, 2)), np.eye(2)]])
    visits = matrix_power(series, LONG_HORIZON)[:2, 2:]
    row = visits[start - 1]
    stopped = transitions.copy()
    stopped[target - 1] = np.eye(len(transitions))[target - 1]
    return {
        "fundamental": visits,
        "visits": row[target - 1],
        "time": row.sum(),
        "gap": row.sum() - visits[target - 1].sum(),
        "reach": matrix_power(stopped, LONG_HORIZON)[start - 1, target - 1],
        "absorption": matrix_power(transitions, LONG_HORIZON)[start - 1, 2],
        "cost": ((total_cost or 0) - row[0] * (first_cost or 0)) / row[1],
    }


def reversible(transitions, start, target):
    limit = matrix_power((transitions + np.eye(len(transitions))) / 2, 2**14)[0]
    pairs = limit[:, None] * transitions
    triples = pairs[:, :, None] * transitions
    previous = pairs[target - 1, start - 1] / pairs[:, start - 1].sum()
    forward = transitions[start - 1, target - 1]
    return {
        "reversible": np.allclose(pairs, pairs.T),
        "reversible:checked-one-pair": np.isclose(pairs[0, 1], pairs[1, 0]),
        "previous": previous,
        "earlier": triples[target - 1, :, start - 1].sum() / triples[:, :, start - 1].sum(),
        "entry": forward,
        "ratio": previous / forward if forward else None,
    }


def solve_random_walk(win, goal, step=1):
    """Return the success probability from each balance, by a high power of the transition matrix."""
    transitions = win * np.eye(goal + 1, k=step) + (1 - win) * np.eye(goal + 1, k=-step)
    transitions[[0, goal]] = np.eye(goal + 1)[[0, goal]]
    return matrix_power(transitions, LONG_HORIZON)[:, goal]


def gamblers_ruin(win, goal, stake, bet, wins, losses, required):
    success, current = solve_random_walk(win, goal), stake + wins - losses
    return {
        "success": success[current],
        "ruin": solve_random_walk(1 - win, goal)[goal - current],
        "gap": abs(solve_random_walk(win, goal, 2)[stake] - success[stake]),
        "split": max(success[i] * success[stake - i] for i in range(stake + 1)),
        "least": bet * np.argmax(success >= (required or 0) - TOLERANCE),
    }


def branching(variant, offspring, founders, generation, limit):
    generating_function = Polynomial(offspring)
    if variant in ("size", "variance"):
        composed = Polynomial([0, 1])
        for _ in range(generation):
            composed = generating_function(composed)
        probabilities = (composed**founders).coef
        sizes = np.arange(len(probabilities))
        mean = probabilities @ sizes
        growth = int(np.sign(round(mean - founders, 9)))
        return {
            "regime": ["subcritical", "critical", "supercritical"][growth + 1],
            "size": mean,
            "variance": probabilities @ (sizes - mean) ** 2,
        }
    root = min((generating_function - Polynomial([0, 1])).roots())
    return {
        "root": root,
        "extinction": root**founders,
        "gap": root**founders * (1 - root**founders),
        "least": next(size for size in count(1) if root**size <= (limit or 1) + TOLERANCE),
    }


def build(variant, rates, start, steps):
    def find_row(history):
        if variant == "streak":
            return [*reversed(history[-3:]), 1].index(1)
        return [(0, 0), (0, 1), (1, 0), (1, 1)].index(tuple(history[-2:]))

    def enumerate_rows(first_row):
        """Return the probability of each row after `steps` - 1 years, from whole event histories."""
        past = next(history for history in product((0, 1), repeat=3) if find_row(history) == first_row)
        probabilities = np.zeros(4)
        for future in product((0, 1), repeat=steps - 1):
            yearly_rates = np.array([rates[find_row(past + future[:year])] for year in range(steps - 1)])
            probabilities[find_row(past + future)] += np.where(future, yearly_rates, 1 - yearly_rates).prod()
        return probabilities

    distribution = enumerate_rows(start - 1)
    return {
        "distribution": distribution,
        "memory": distribution @ rates,
        "streak": distribution @ rates,
        "gap": (distribution - enumerate_rows(0)) @ rates,
        "unknown": rates[3 if start in (2, 4) else 1],
    }


def find_recurrent_states(transitions):
    """Return whether each state is revisited in the limit of the lazy chain."""
    lazy_chain = transitions / transitions.sum(axis=1, keepdims=True) / 2 + np.eye(len(transitions)) / 2
    return np.diag(matrix_power(lazy_chain, LONG_HORIZON)) > TOLERANCE


def compute_period(transitions, members):
    """Return the number of the class's eigenvalues of greatest modulus, or 0 if no return is possible."""
    moduli = abs(np.linalg.eigvals(transitions[np.ix_(members, members)]))
    return np.isclose(moduli, moduli.max(), rtol=1e-9, atol=0).sum() if moduli.any() else 0


def classify(transitions, start, target):
    size, state = len(transitions), target - 1
    class_count, classes = connected_components(transitions, connection="strong")
    is_recurrent = find_recurrent_states(transitions)
    recurrent_count, closed_count = is_recurrent.sum(), len(set(classes[is_recurrent]))
    absorbing_count = (np.diag(transitions) == 1).sum()
    distances = shortest_path(transitions, unweighted=True)
    members = classes == classes[state]
    periods = np.array([compute_period(transitions, classes == label) for label in classes])
    is_ergodic = is_recurrent & (periods == 1)
    shortest_return = 1 + int(distances[transitions[state] > 0, state].min(initial=size))
    changed = transitions.copy()
    changed[start - 1, state] += 1
    is_changed_recurrent = find_recurrent_states(changed)
    changed_count = is_changed_recurrent.sum()
    changed_classes = connected_components(changed, connection="strong")[1]
    changed_periods = np.array(
        [compute_period(changed, changed_classes == label) for label in changed_classes]
    )
    changed_ergodic_count = (is_changed_recurrent & (changed_periods == 1)).sum()
    is_accessible = np.isfinite(distances[start - 1])
    return {
        "reachable": (is_ergodic & is_accessible).sum(),
        "reachable:access-ignored": is_ergodic.sum(),
        "reachable:period-ignored": (is_recurrent & is_accessible).sum(),
        "reachable:recurrence-ignored": (periods[is_accessible] == 1).sum(),
        "reachable:self-loops-only": np.count_nonzero(np.diag(transitions)[is_ergodic & is_accessible]),
        "ergodic-change": abs(changed_ergodic_count - is_ergodic.sum()),
        "ergodic-change:period-ignored": abs(changed_count - recurrent_count),
        "ergodic-change:count-before": is_ergodic.sum(),
        "ergodic-change:count-after": changed_ergodic_count,
        "classes": class_count,
        "classes:one-way-access-as-class": connected_components(transitions, connection="weak")[0],
        "classes:direct-links-only": connected_components(transitions * transitions.T)[0],
        "classes:dropped-single-states": (np.bincount(classes) > 1).sum(),
        "classes:transient-states-merged": len(set(np.where(is_recurrent, classes, -1))),
        "classes:closed-classes-only": closed_count,
        "recurrent": recurrent_count,
        "recurrent:classes-for-states": closed_count,
        "recurrent:absorbing-not-recurrent": recurrent_count - absorbing_count,
        "recurrent:opposite-type": size - recurrent_count,
        "recurrent:only-absorbing-recurrent": absorbing_count,
        "transient:only-absorbing-recurrent": size - absorbing_count,
        "transient": size - recurrent_count,
        "transient:classes-for-states": class_count - closed_count,
        "transient:absorbing-not-recurrent": size - recurrent_count + absorbing_count,
        "transient:opposite-type": recurrent_count,
        "origins": np.isfinite(distances[:, state]).sum(),
        "origins:followed-arrows-forward": np.isfinite(distances[state]).sum(),
        "origins:own-class-only": members.sum(),
        "origins:omitted-own-state": np.isfinite(np.delete(distances[:, state], state)).sum(),
        "origins:one-step-only": (distances[:, state] <= 1).sum(),
        "ergodic": is_ergodic.sum(),
        "ergodic:period-ignored": recurrent_count,
        "ergodic:recurrence-ignored": (periods == 1).sum(),
        "ergodic:self-loops-only": np.count_nonzero(np.diag(transitions)[is_ergodic]),
        "ergodic:periodic-for-aperiodic": (periods[is_recurrent] > 1).sum(),
        "ergodic:absorbing-not-recurrent": is_ergodic.sum() - absorbing_count,
        "period": periods[state],
        "period:shortest-return": shortest_return,
        "period:assumed-aperiodic": 1,
        "period:counted-both-ends": shortest_return + 1,
        "period:counted-intermediate-states": shortest_return - 1,
        "period:class-size": members.sum(),
        "change": abs(changed_count - recurrent_count),
        "change:count-before": recurrent_count,
        "change:count-after": changed_count,
    }
