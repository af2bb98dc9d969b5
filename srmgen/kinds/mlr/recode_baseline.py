"""A factor's coefficients under another baseline, or under sum-to-zero coding."""

from typing import Self

from srmgen.kinds import Asks, Kind, Random, Setting, Vector, given, numbers
from srmgen.kinds.core.pinning import MAX_LIST_LENGTH
from srmgen.kinds.mlr._factor import validate_factor
from srmgen.scenarios.regression import GROUP_COUNT, draw_group_lines
from srmgen.stats.coding import (
    decode_baseline_coefficients,
    encode_baseline_coefficients,
    encode_sum_to_zero_coefficients,
)


class RecodeBaseline(Kind):
    """Variants: recode against `new_base`, or to sum-to-zero coding if that is omitted."""

    setting: Setting
    levels: tuple[str, ...] = given("Names of the factor's levels", length=(2, MAX_LIST_LENGTH))
    base: int = given("Index of the baseline in levels, from 0", minimum=0)
    intercepts: Vector = given("The intercept, then the indicators' coefficients")
    slopes: Vector = given("The coefficient of x, then the interactions' coefficients", default=())
    new_base: int | None = given(
        "Index of the new baseline; omit it for sum-to-zero coding", default=None, minimum=0
    )
    factor: str = given("Name of the factor", default="class")

    @classmethod
    def draw(cls, rng: Random, level: int) -> Self:
        base, new_base = rng.sample(range(GROUP_COUNT), 2)
        setting, intercepts, slopes = draw_group_lines(rng, base)
        factor = setting.factors[1]
        return cls(
            setting=setting,
            levels=factor.levels,
            base=base,
            intercepts=intercepts,
            slopes=slopes if level > 1 else (),
            new_base=new_base if level < 3 else None,
            factor=factor.name,
        )

    def validate_givens(self) -> None:
        validate_factor(self, self.factor, self.levels, base=self.base, new_base=self.new_base)
        self.require_given(
            "new_base", self.new_base != self.base, f"must differ from 'base'; got {self.base}"
        )
        self.require_equal_lengths("levels", "intercepts")
        if self.slopes:
            self.require_equal_lengths("levels", "slopes")

    def solve(self) -> Asks:
        self.has_slopes = bool(self.slopes)
        omitted_index = len(self.levels) - 1 if self.new_base is None else self.new_base
        self.coded_indexes = [j for j in range(len(self.levels)) if j != omitted_index]
        self.by_level: dict[str, Vector] = {}
        self.recoded: dict[str, Vector] = {}
        yield from self._ask_recoded("intercepts", self.intercepts, "kept-intercept")
        if self.has_slopes:
            yield from self._ask_recoded("slopes", self.slopes, "ignored-interaction")

    def _ask_recoded(self, part_id: str, coefficients: Vector, unchanged_mistake_id: str) -> Asks:
        self.by_level[part_id] = values = decode_baseline_coefficients(coefficients, self.base)
        if self.new_base is None:
            key, coding_mistakes = self._recode_to_sum_to_zero(values)
        else:
            key, coding_mistakes = self._recode_to_baseline(values, self.new_base)
        self.recoded[part_id] = key
        mistakes = {
            unchanged_mistake_id: (coefficients[0], *key[1:]),
            "values-for-differences": (key[0], *(values[j] for j in self.coded_indexes)),
            "subtracted-backward": (key[0], *(-difference for difference in key[1:])),
        }
        yield numbers(part_id, key, standalone=True, mistakes=mistakes | coding_mistakes)

    def _recode_to_sum_to_zero(self, values: Vector) -> tuple[Vector, dict[str, Vector]]:
        """Return the coefficients for the levels' `values`, and the mistakes specific to this coding."""
        key = encode_sum_to_zero_coefficients(values)
        differences = [values[j] - values[self.base] for j in self.coded_indexes]
        return key, {"kept-old-differences": (key[0], *differences)}

    def _recode_to_baseline(self, values: Vector, new_base: int) -> tuple[Vector, dict[str, Vector]]:
        """Return the coefficients for `values` against `new_base`, and this coding's mistakes."""
        key = encode_baseline_coefficients(values, new_base)
        differences = [
            values[j] - values[new_base if j == self.base else self.base] for j in self.coded_indexes
        ]
        return key, {
            "only-flipped-signs": (values[self.base], *differences),
            "kept-old-differences": (key[0], *differences),
        }
