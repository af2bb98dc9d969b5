"""Seeded edits of a drawn problem's stored givens, like those that an instructor makes in a bank."""

from copy import deepcopy
from fractions import Fraction

NUMBER_EDITS = [
    lambda value: Fraction(0),
    lambda value: Fraction(1),
    lambda value: -value,
    lambda value: value + 1,
    lambda value: value - 1,
    lambda value: value + 3,
    lambda value: value + Fraction(1, 2),
    lambda value: value * 2,
    lambda value: value / 2,
    lambda value: value * Fraction(11, 10),
    lambda value: value * 100,
    lambda value: value * 10**6,
]


def edit_value(value, rng):
    """Return `value` with one number, flag, word or list changed."""
    if isinstance(value, list):
        return edit_list(value, rng)
    if isinstance(value, dict):
        name = rng.choice(list(value))
        return value | {name: edit_value(value[name], rng)}
    if value in ("True", "False"):
        return str(value == "False")
    try:
        return str(rng.choice(NUMBER_EDITS)(Fraction(value or 0)))
    except ValueError:
        return rng.choice(["unknown", "", value.upper()])


def edit_list(entries, rng):
    if not entries:
        return ["1", "2"]
    index = rng.randrange(len(entries))
    replacement = rng.choice([rng.choice(entries), *[edit_value(entries[index], rng)] * 3])
    if rng.random() < 0.6:
        return [*entries[:index], replacement, *entries[index + 1 :]]
    return rng.choice(
        [[], entries[:1], entries[:-1], [*entries, replacement], entries[::-1], [entries[0]] * len(entries)]
    )


def resize_lists(value, old_length, new_length, rng):
    """Return `value` with every list of `old_length` entries, at any depth, cut or extended."""
    if not isinstance(value, list):
        return value
    entries = [resize_lists(entry, old_length, new_length, rng) for entry in value]
    if len(entries) != old_length:
        return entries
    added = [rng.choice(entries) for _ in range(new_length - old_length)]
    added = [entry if isinstance(entry, list) else edit_value(entry, rng) for entry in added]
    return (entries + added)[:new_length]


def collect_lengths(value):
    if not isinstance(value, list) or not value:
        return []
    return [len(value), *collect_lengths(value[0])]


def perturb_givens(givens, other_givens, rng):
    """Return a copy of `givens` with one random edit. `other_givens` is another draw of the same kind."""
    givens = deepcopy(givens)
    name = rng.choice(list(givens))
    populated = [name for name, value in givens.items() if value not in (None, [], "0")] or [name]
    lengths = [length for value in givens.values() for length in collect_lengths(value)]
    match rng.choices(["edit", "edit any", "omit", "mix", "resize"], [5, 1, 1, 2, 3 if lengths else 0])[0]:
        case "edit":
            name = rng.choice(populated)
            givens[name] = edit_value(givens[name], rng)
        case "edit any":
            givens[name] = edit_value(givens[name], rng)
        case "omit":
            del givens[rng.choice(populated)]
        case "mix":
            givens[name] = other_givens[name]
        case "resize":
            old_length = rng.choice(lengths)
            new_length = old_length + rng.choice([-2, -1, 1, 1, 2, 5])
            givens = {n: resize_lists(v, old_length, max(new_length, 0), rng) for n, v in givens.items()}
    return {name: value for name, value in givens.items() if value is not None}
