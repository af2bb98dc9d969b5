"""The variables of a scenario, and the direction of a predictor's effect on the response."""

import re
from collections.abc import Sequence
from typing import Literal, Self

from msgspec import Struct
from msgspec.structs import replace

from srmgen.sampling.random import Random, require
from srmgen.stats.exact import Number, Vector, exact

# What the response does as a predictor increases.
type Direction = Literal["rises", "falls", "either"]

DIRECTION_SIGNS: frozendict[Direction, int] = frozendict({"rises": 1, "falls": -1, "either": 0})
_UNIT_ABBREVIATIONS = frozendict({"thousand dollars": "$000", "million dollars": "$m", "dollars": "$"})


def is_slope_allowed(direction: Direction, slope: Number) -> bool:
    """Return whether the sign of `slope` agrees with `direction`. A zero slope always does."""
    return bool(DIRECTION_SIGNS[direction] * slope >= 0)


def draw_sign(rng: Random, direction: Direction) -> int:
    """Return the sign of `direction`, or a random sign if it is "either"."""
    return DIRECTION_SIGNS[direction] or rng.sign()


class Variable(Struct, frozen=True, forbid_unknown_fields=True):
    """A response or predictor: a number from `low` to `high`, or one of `levels`, coded from 0."""

    name: str
    unit: str | None = None
    low: int = 0
    high: int = 100
    column: str = "x"  # the name in software output
    direction: Direction = "either"
    description: str = ""  # explains a one-word `name`
    step: int = 1  # a tree's cutpoints are multiples of this
    levels: tuple[str, ...] = ()

    @property
    def unit_suffix(self) -> str:
        """The text that follows the variable's name or symbol, such as " (in years)"."""
        if self.unit is None:
            return " (0 is average)" if self.low < 0 else ""
        return f" ({self.prompt_suffix.removeprefix(', ')})"

    @property
    def prompt_suffix(self) -> str:
        """The text that ends a prompt, such as ", in thousands of dollars"."""
        return ", in " + re.sub(r"^(hundred|thousand|million) ", r"\1s of ", self.unit) if self.unit else ""

    @property
    def axis_label(self) -> str:
        """The capitalized name with the abbreviated unit, such as "Claim size ($000)"."""
        suffix = f" ({_UNIT_ABBREVIATIONS.get(self.unit, self.unit)})" if self.unit else ""
        return self.name[0].upper() + self.name[1:] + suffix

    def decode_value(self, value: Number) -> Number | str:
        """Return the level that `value` encodes, or `value` itself if the variable is numeric."""
        return self.levels[int(value)] if self.levels else value


class Factor(Struct, frozen=True, forbid_unknown_fields=True):
    """A categorical variable's `name` and the names of its `levels`.

    `ascending_levels` lists `levels` from the lowest mean response to the highest. It is empty if any order
    is plausible.
    """

    name: str
    levels: tuple[str, ...]
    ascending_levels: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if self.ascending_levels and sorted(self.ascending_levels) != sorted(self.levels):
            raise ValueError(
                f"ascending_levels must be a permutation of {self.levels}; got {self.ascending_levels}"
            )

    def arrange_by_level(self, values: Sequence[Number]) -> Vector:
        """Return `values`, one for each leading level, permuted to increase along `ascending_levels`."""
        if not self.ascending_levels:
            return tuple(values)
        levels = self.levels[: len(values)]
        value_by_level = dict(
            zip(sorted(levels, key=self.ascending_levels.index), sorted(values), strict=True)
        )
        return tuple(value_by_level[level] for level in levels)

    def draw_level_sign(self, rng: Random, index: int) -> int:
        """Return the sign of the effect of level `index` against level 0; random if there is no order."""
        if not self.ascending_levels:
            return rng.sign()
        rank, base_rank = (self.ascending_levels.index(self.levels[i]) for i in (index, 0))
        return 1 if rank > base_rank else -1

    def draw_effects(self, rng: Random, level_count: int, low: float, high: float, step: float) -> Vector:
        """Draw distinct effects of the first `level_count` levels, in the order of `ascending_levels`.

        The effect of level 0 is 0. The others are multiples of `step`, of magnitude `low` to `high`.
        """
        effects = [
            self.draw_level_sign(rng, index) * rng.number(low, high, step) for index in range(1, level_count)
        ]
        require(len(set(effects)) == len(effects))
        return self.arrange_by_level((exact(0), *effects))

    def extend_levels(self, level_count: int) -> Self:
        """Return this factor, with numbered levels instead if it has fewer than `level_count`."""
        if level_count <= len(self.levels):
            return self
        levels = tuple(f"Level {number}" for number in range(1, level_count + 1))
        return replace(self, levels=levels, ascending_levels=())
