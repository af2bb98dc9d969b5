"""The loss models, draws and validation of the severity kinds. Amounts are in thousands of dollars."""

from collections.abc import Collection, Mapping
from typing import Any, Literal, get_args

from srmgen.kinds import Kind, Number, Random, Vector, given, number
from srmgen.kinds.core.number_text import format_number, format_numbers
from srmgen.kinds.core.part_specs import PartSpec
from srmgen.stats.distributions import normal_table
from srmgen.stats.exact import rounded, total, vector
from srmgen.stats.probability.loss_families import (
    Exponential,
    LossFamily,
    Pareto,
    SingleParameterPareto,
    Uniform,
)

type Coverage = Literal["property", "liability", "cargo", "medical", "cyber"]
type Mistakes = Mapping[str, Number | None]

MIN_AMOUNT = 0.1
MAX_AMOUNT = 10_000
MAX_SHAPE = 10
MAX_Z_SCORE = 3  # keeps a tail area on the printed normal table
MIN_PROBABILITY = 1e-4
MEAN_RANGE = (4, 40, 2)
SHAPE_RANGE = (3, 5)
LOSS_COUNT_RANGE = (120, 900, 20)
UNNEEDED_GIVEN_LEVEL = 2
TAIL_LEVELS = vector((0.8, 0.9, 0.95, 0.96, 0.975, 0.98, 0.99))


def declare_amount(description: str, default: object = 0) -> Any:
    """Declare an optional given that is an amount, or a list of amounts if `default` is ()."""
    return given(f"{description}, in thousands", default=default, minimum=MIN_AMOUNT, maximum=MAX_AMOUNT)


def declare_shape(description: str = "Shape of a Pareto loss") -> Any:
    """Declare an optional given that is a whole shape parameter."""
    return given(description, default=0, minimum=2, maximum=MAX_SHAPE, whole=True)


def declare_loss_count() -> Any:
    """Declare the optional given that a question prints although its answer does not need it."""
    return given("Losses expected in a year, which no answer needs", default=0, minimum=2, maximum=10**6)


def draw_coverage(rng: Random) -> Coverage:
    """Draw a line of insurance."""
    return rng.choice(get_args(Coverage.__value__))


def draw_context(rng: Random, level: int) -> dict[str, Any]:
    """Draw the givens `coverage` and `loss_count`, which is 0 unless `level` is UNNEEDED_GIVEN_LEVEL."""
    loss_count = int(rng.number(*LOSS_COUNT_RANGE)) if level == UNNEEDED_GIVEN_LEVEL else 0
    return {"coverage": draw_coverage(rng), "loss_count": loss_count}


def draw_parameters(rng: Random, family: str) -> tuple[int, Number]:
    """Draw alpha, which is 0 if `family` has no shape, and theta."""
    mean = rng.number(*MEAN_RANGE)
    alpha = rng.integer(*SHAPE_RANGE) if family.endswith("pareto") else 0
    return alpha, mean * {"pareto": alpha - 1, "uniform": 2}.get(family, 1)


def draw_multiple(rng: Random, base: Number, bounds: tuple[float, float, float]) -> Number:
    """Draw a positive whole amount near `base` times a factor within `bounds` (low, high, step)."""
    return max(rounded(base * rng.number(*bounds), 0), rounded(1, 0))


def select_givens(values: Mapping[str, object], names: Collection[str]) -> dict[str, Any]:
    """Return the entries of `values` for `names`."""
    return {name: values[name] for name in names}


def compute_normal_tails(scores: Mapping[str, Number]) -> dict[str, Number | None]:
    """Return the table's area above each of `scores`, or None for a score that is off the table."""
    return {name: 1 - normal_table(z) if abs(z) <= MAX_Z_SCORE else None for name, z in scores.items()}


def build_loss(family: str, alpha: Number, theta: Number) -> LossFamily:
    """Return the distribution `family` with shape `alpha` and scale, or upper end, `theta`."""
    families: dict[str, LossFamily] = {
        "exponential": Exponential(theta),
        "pareto": Pareto(alpha, theta),
        "single-pareto": SingleParameterPareto(alpha, theta),
        "uniform": Uniform(0, theta),
    }
    return families[family]


def require_givens_of(kind: Kind, selector: str, names_by_value: Mapping[str, Collection[str]]) -> None:
    """Require exactly those optional givens that `names_by_value` lists for the value of `selector`."""
    value = getattr(kind, selector)
    for name in dict.fromkeys(name for names in names_by_value.values() for name in names):
        is_needed = name in names_by_value[value]
        requirement = f"{'is required' if is_needed else 'must be omitted'} when '{selector}' is \"{value}\""
        kind.require_given(name, kind.is_given_set(name) == is_needed, requirement)


def require_family(kind: Kind, variant: str, family: str, families: Collection[str]) -> None:
    """Require the given `family` to be one of the `families` that `variant` supports."""
    requirement = f"must be {' or '.join(families)} when 'variant' is \"{variant}\"; got {family}"
    kind.require_given("family", family in families, requirement)


def require_interior(kind: Kind, name: str, survival: Number) -> None:
    """Require the probability `survival` of exceeding the given `name` to be clear of 0 and 1."""
    kind.require_given(
        name,
        MIN_PROBABILITY <= float(survival) <= 1 - MIN_PROBABILITY,
        f"must be exceeded with a probability from {MIN_PROBABILITY} to {1 - MIN_PROBABILITY}; "
        f"got {format_number(survival)}",
    )


def require_z_score(kind: Kind, name: str, z: Number) -> None:
    """Require the score `z` of the given `name` to be on the normal table."""
    requirement = f"must give a z-score from -{MAX_Z_SCORE} to {MAX_Z_SCORE}; got {format_number(z)}"
    kind.require_given(name, abs(z) <= MAX_Z_SCORE, requirement)


def require_unit_sum(kind: Kind, name: str, probabilities: Vector) -> None:
    """Require the `probabilities` of the given `name` to sum to 1."""
    kind.require_given(name, total(probabilities) == 1, f"must sum to 1; got {format_numbers(probabilities)}")


def ask_amount(part_id: str, value: Number, mistakes: Mistakes, **keywords: Any) -> PartSpec:
    """Return a part whose key `value` is in thousands of dollars."""
    return number(part_id, value, low=0, unit="thousand dollars", mistakes=mistakes, **keywords)


def ask_probability(part_id: str, value: Number, mistakes: Mistakes, **keywords: Any) -> PartSpec:
    """Return a part whose key `value` is a probability."""
    return number(part_id, value, low=0, high=1, unit="probability", mistakes=mistakes, **keywords)
