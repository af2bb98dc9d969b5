"""The size, Type II error probability and power of a stated rejection rule."""

from typing import Literal, NamedTuple, Self

from srmgen.kinds import Asks, Kind, Number, Random, given, number, require
from srmgen.kinds.core.rounding_error import compute_rounding_error
from srmgen.kinds.testing import _givens
from srmgen.kinds.testing._givens import MAX_AMOUNT, MEAN_RANGE, POWERS, InsuranceLine
from srmgen.stats.counts import compute_binomial_tail
from srmgen.stats.distributions import normal_cdf, normal_quantile, normal_table, z_table
from srmgen.stats.exact import rounded, sqrt
from srmgen.stats.inference.hypothesis_tests import StandardScore

type Variant = Literal["size", "type-two", "power", "detectable", "gap"]
type Model = Literal["normal", "binomial", "proportion", "uniform"]

VARIANTS_BY_LEVEL: tuple[tuple[Variant, ...], ...] = (
    ("size",),
    ("type-two", "type-two", "type-two", "power", "power", "detectable"),
    ("gap",),
)
GIVENS_BY_VARIANT = frozendict(
    {
        "size": ("alternative",),
        "type-two": ("alternative",),
        "power": ("alternative",),
        "detectable": ("target_power",),
        "gap": ("alternative", "second_cutoff"),
    }
)
MODELS: tuple[Model, ...] = ("normal", "binomial", "proportion", "uniform")
# A binomial or uniform `gap` is only one formula at two cutoffs, which is too short for level 3.
MODELS_BY_VARIANT: frozendict[Variant, tuple[Model, ...]] = frozendict(
    {"detectable": ("normal",), "gap": ("normal", "proportion")}
)
ROOT_N_RANGE, STANDARD_ERROR_RANGE, MIN_SD, MAX_SD = (3, 8), (1, 4), 6, 24
CUTOFF_Z_RANGE, ALTERNATIVE_Z_RANGE, INCREASE_Z_RANGE = (1, 2, 0.1), (1.5, 3.5, 0.5), (0.3, 0.8, 0.1)
SMALL_N_RANGE, MAX_EXACT_N = (4, 6), 8
NULL_PROBABILITY_RANGE, ALTERNATIVE_PROBABILITY_RANGE = (0.2, 0.4, 0.1), (0.5, 0.8, 0.1)
UNIFORM_NULL_RANGE, UNIFORM_CUTOFF_RANGE = (100, 200, 20), (0.92, 0.97, 0.01)
UNIFORM_RATIO_RANGE, UNIFORM_INCREASE_RANGE = (1.1, 1.4, 0.05), (0.02, 0.06, 0.01)
NULL_PROPORTION_RANGE, PROPORTION_INCREASE_RANGE = (0.2, 0.6, 0.05), (0.01, 0.02, 0.01)
LARGE_SAMPLE_SIZES = (100, 200, 300, 400)
MAX_TABLE_Z = 3.4


class Tail(NamedTuple):
    """The `probability` that the statistic of `n` observations reaches `cutoff` under `parameter`."""

    parameter: Number
    cutoff: Number
    n: int
    probability: Number
    unrounded: Number
    score: StandardScore | None = None


class ErrorRates(Kind):
    """Variants: an error rate or the power, the mean that has a given power, or two cutoffs compared."""

    scenario: InsuranceLine = given("Line of insurance")
    variant: Variant = given("The quantity that is asked")
    model: Model = given(
        "The statistic is a normal mean, a binomial count, a large-sample proportion or a uniform maximum"
    )
    n: int = given("Sample size", minimum=2, maximum=1000)
    null: Number = given("The parameter under the null hypothesis", above=0, maximum=MAX_AMOUNT)
    cutoff: Number = given("The least value of the statistic that rejects", above=0, maximum=MAX_AMOUNT)
    alternative: Number = given("The parameter under the alternative", default=0, above=0, maximum=MAX_AMOUNT)
    sd: Number = given("Known standard deviation of the normal model", default=0, above=0, maximum=MAX_AMOUNT)
    second_cutoff: Number = given("A higher cutoff to compare", default=0, above=0, maximum=MAX_AMOUNT)
    target_power: Number = given("The power at the mean that is asked", default=0, above=0, below=1)

    @classmethod
    def draw(cls, rng: Random, level: int) -> Self:
        variant = rng.choice(VARIANTS_BY_LEVEL[level - 1])
        model = rng.choice(MODELS_BY_VARIANT.get(variant, MODELS))
        draw_rule = {
            "normal": cls._draw_normal,
            "binomial": cls._draw_binomial,
            "proportion": cls._draw_proportion,
            "uniform": cls._draw_uniform,
        }
        n, null, alternative, cutoff, increase, sd = draw_rule[model](rng)
        return cls(
            scenario=_givens.draw_insurance_line(rng),
            variant=variant,
            model=model,
            n=n,
            null=null,
            cutoff=cutoff,
            sd=sd,
            alternative=0 if variant == "detectable" else alternative,
            second_cutoff=cutoff + increase if variant == "gap" else 0,
            target_power=rng.choice(POWERS) if variant == "detectable" else 0,
        )

    @staticmethod
    def _draw_normal(rng: Random) -> tuple[int, Number, Number, Number, Number, Number]:
        root_n, error, null = (
            rng.integer(*ROOT_N_RANGE),
            rng.number(*STANDARD_ERROR_RANGE),
            rng.number(*MEAN_RANGE),
        )
        require(MIN_SD <= root_n * error <= MAX_SD)
        alternative = null + error * rng.number(*ALTERNATIVE_Z_RANGE)
        cutoff = null + error * rng.number(*CUTOFF_Z_RANGE)
        require(cutoff != alternative)
        return root_n**2, null, alternative, cutoff, error * rng.number(*INCREASE_Z_RANGE), root_n * error

    @staticmethod
    def _draw_binomial(rng: Random) -> tuple[int, Number, Number, Number, Number, Number]:
        n, null = rng.integer(*SMALL_N_RANGE), rng.number(*NULL_PROBABILITY_RANGE)
        return n, null, rng.number(*ALTERNATIVE_PROBABILITY_RANGE), rng.number(max(3, n - 2), n - 1), 1, 0

    @staticmethod
    def _draw_proportion(rng: Random) -> tuple[int, Number, Number, Number, Number, Number]:
        n, null = rng.choice(LARGE_SAMPLE_SIZES), rng.number(*NULL_PROPORTION_RANGE)
        error = sqrt(null * (1 - null) / n)
        alternative = rounded(null + error * rng.number(*ALTERNATIVE_Z_RANGE), 2)
        cutoff = rounded(null + error * rng.number(*CUTOFF_Z_RANGE), 2)
        require(cutoff != alternative)
        return n, null, alternative, cutoff, rng.number(*PROPORTION_INCREASE_RANGE), 0

    @staticmethod
    def _draw_uniform(rng: Random) -> tuple[int, Number, Number, Number, Number, Number]:
        n, null = rng.integer(*SMALL_N_RANGE), rng.number(*UNIFORM_NULL_RANGE)
        alternative, cutoff = (
            null * rng.number(*UNIFORM_RATIO_RANGE),
            null * rng.number(*UNIFORM_CUTOFF_RANGE),
        )
        return n, null, alternative, cutoff, null * rng.number(*UNIFORM_INCREASE_RANGE), 0

    @property
    def uses_normal_table(self) -> bool:
        """Whether the statistic of `model` is normal, exactly or by approximation."""
        return self.model in ("normal", "proportion")

    def validate_givens(self) -> None:
        _givens.require_variant_givens(self, self.variant, GIVENS_BY_VARIANT)
        is_normal = self.model == "normal"
        self.require_given("sd", bool(self.sd) == is_normal, "must be set exactly when 'model' is 'normal'")
        self.require_given(
            "n",
            self.uses_normal_table or self.n <= MAX_EXACT_N,
            f"must be at most {MAX_EXACT_N}; got {self.n}",
        )
        if self.variant == "detectable":
            self.require_given("model", is_normal, "must be 'normal' when 'variant' is 'detectable'")
            _givens.require_tabulated(self, "target_power", self.target_power, POWERS)
        else:
            self.require_given("alternative", self.alternative > self.null, "must exceed 'null'")
        if self.variant == "gap":
            self.require_given("second_cutoff", self.second_cutoff > self.cutoff, "must exceed 'cutoff'")
        if self.model in ("binomial", "proportion"):
            self.require_given("alternative", self.alternative < 1, "must be a probability below 1")
        if self.model == "binomial":
            for name in ("cutoff", "second_cutoff"):
                self.require_given(
                    name, getattr(self, name) in range(self.n + 1), "must be a count up to 'n'"
                )

    def _compute_tail(self, parameter: Number, cutoff: Number, n: int) -> Tail:
        if self.uses_normal_table:
            variance = self.sd**2 if self.model == "normal" else parameter * (1 - parameter)
            score = StandardScore(cutoff, parameter, variance, (n,))
            self.require_given(
                "cutoff", abs(score.value) <= MAX_TABLE_Z, "must give a z inside the normal table"
            )
            return Tail(parameter, cutoff, n, 1 - normal_table(score.value), normal_cdf(-score.value), score)
        if self.model == "binomial":
            probability = compute_binomial_tail(n, parameter, int(cutoff))
        else:
            self.require_given("cutoff", cutoff < parameter, "and 'second_cutoff' must be below 'null'")
            probability = 1 - (cutoff / parameter) ** n
        return Tail(parameter, cutoff, n, probability, probability)

    def _compute_mistaken_tail(self, tail: Tail) -> Tail:
        """Return `tail` without its boundary for a count, and otherwise for a single observation."""
        if self.model == "binomial":
            return self._compute_tail(tail.parameter, tail.cutoff + 1, self.n)
        return self._compute_tail(tail.parameter, tail.cutoff, 1)

    def solve(self) -> Asks:
        if self.variant == "detectable":
            yield from self._solve_detectable()
            return
        self.null_tail = self._compute_tail(self.null, self.cutoff, self.n)
        self.alternative_tail = self._compute_tail(self.alternative, self.cutoff, self.n)
        self.tail = self.null_tail if self.variant == "size" else self.alternative_tail
        self.mistaken_tail = self._compute_mistaken_tail(self.tail)
        model_mistake = {
            "normal": "sd-not-over-root-n",
            "binomial": "boundary-left-out",
            "proportion": "sd-not-over-root-n",
            "uniform": "one-observation",
        }
        yield from self._solve_gap() if self.variant == "gap" else self._solve_rate(model_mistake[self.model])

    def _solve_rate(self, model_mistake: str) -> Asks:
        size, power = self.null_tail.probability, self.alternative_tail.probability
        key, unrounded, mistaken = self.tail.probability, self.tail.unrounded, self.mistaken_tail.probability
        if self.variant == "type-two":
            key, unrounded, mistaken = 1 - key, 1 - unrounded, 1 - mistaken
        other_rates = {
            "size": {"gave-type-two": 1 - power, "gave-power": power},
            "type-two": {"gave-power": power, "gave-size": size},
            "power": {"gave-type-two": 1 - power, "gave-size": size, "gave-retention": 1 - size},
        }[self.variant]
        mistakes = {model_mistake: mistaken if self.model != "binomial" or self.cutoff < self.n else None}
        if self.variant == "size":
            other_rates["halved-size"] = size / 2
        yield number(
            self.variant,
            key,
            unit="probability",
            low=0,
            high=1,
            mistakes=mistakes | other_rates,
            also=[unrounded] if self.uses_normal_table else [],
        )

    def _solve_gap(self) -> Asks:
        self.second_tail = second = self._compute_tail(self.alternative, self.second_cutoff, self.n)
        self.second_null_tail = self._compute_tail(self.null, self.second_cutoff, self.n)
        mistakes = {
            "change-in-size": self.null_tail.probability - self.second_null_tail.probability,
            "new-power": second.probability,
            "new-type-two": 1 - second.probability,
            "relative-change": 1 - second.probability / self.tail.probability,
        }
        yield number(
            "gap",
            self.tail.probability - second.probability,
            unit="probability",
            low=0,
            high=1,
            mistakes=mistakes,
            within=compute_rounding_error(self.tail.probability, second.probability),
            also=[self.tail.unrounded - second.unrounded] if self.uses_normal_table else [],
        )

    def _solve_detectable(self) -> Asks:
        self.z, self.error = z, error = z_table(self.target_power), self.sd / sqrt(self.n)
        distance = self.cutoff - self.null
        self.require_given("cutoff", distance > 0, "must exceed 'null'")
        mistakes = {
            "started-from-null": z * error,
            "subtracted-margin": distance - z * error,
            "margin-in-sds": distance + z * self.sd,
        }
        unrounded = distance + normal_quantile(self.target_power) * error
        yield number("detectable", distance + z * error, mistakes=mistakes, also=[unrounded])
