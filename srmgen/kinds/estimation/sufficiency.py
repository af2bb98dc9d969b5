"""Sufficient statistics by the factorization theorem."""

from math import prod
from typing import Literal, Self

from srmgen.kinds import Asks, Kind, Number, Random, Vector, choice, choices, given, number
from srmgen.kinds.core.validation.lists import require_distinct
from srmgen.kinds.estimation import _samples as samples
from srmgen.kinds.estimation._samples import Coverage
from srmgen.stats.exact import mean, sqrt, sum_of_squares, total, vector
from srmgen.stats.probability.calculation import Calculation, as_calculation

type Variant = Literal["statistic", "claims", "match", "unbiased"]
type Family = Literal["gamma", "weibull", "pareto", "inverse", "bounded", "shifted", "threshold"]
type Claim = Literal["mean", "transformed", "ordered", "median", "mle", "moments", "extreme"]

STATISTIC_BY_FAMILY: frozendict[Family, str] = frozendict(
    {
        "gamma": "sum",
        "weibull": "squares",
        "pareto": "product",
        "inverse": "reciprocals",
        "bounded": "maximum",
        "shifted": "minimum",
        "threshold": "minimum",
    }
)
FIXED_SUPPORT_FAMILIES: tuple[Family, ...] = ("gamma", "weibull", "pareto", "inverse")
VARYING_SUPPORT_FAMILIES: tuple[Family, ...] = ("bounded", "shifted", "threshold")
FAMILIES_BY_VARIANT = frozendict(match=FIXED_SUPPORT_FAMILIES, unbiased=VARYING_SUPPORT_FAMILIES)
GIVENS_BY_VARIANT = frozendict(claims=("claims",), match=("losses", "other_losses"), unbiased=("losses",))
VARIANTS_BY_LEVEL: tuple[tuple[Variant, ...], ...] = (
    ("statistic",),
    ("statistic", "match"),
    ("claims", "unbiased"),
)
STATISTICS = ("sum", "squares", "product", "reciprocals", "maximum", "minimum")
CLAIMS: tuple[Claim, ...] = ("mean", "transformed", "ordered", "median", "mle", "moments", "extreme")
CLAIM_COUNT = 3
CONSTANT_RANGE = (2, 9)
UNBIASED_CONSTANT_RANGE = (3, 5)  # keeps the bias correction above 5%
UNBIASED_LOSS_VALUES = range(12, 25)
MAX_LOSS = 24
SAMPLE_SIZE = 3


class Sufficiency(Kind):
    """Variants: name the statistic, judge claims, match it in a second sample, or correct its bias."""

    coverage: Coverage = given(samples.COVERAGE_DESCRIPTION)
    variant: Variant = given("What is asked")
    family: Family = given("The density")
    constant: int = given("The density's known constant", minimum=2, maximum=20)
    claims: tuple[Claim, ...] = given("The claims to judge", default=(), length=CLAIM_COUNT)
    losses: Vector = given("The first sample", default=(), minimum=1, maximum=1000, length=SAMPLE_SIZE)
    other_losses: Vector = given(
        "The second sample, without its last loss",
        default=(),
        minimum=1,
        maximum=1000,
        length=SAMPLE_SIZE - 1,
    )

    @classmethod
    def draw(cls, rng: Random, level: int) -> Self:
        coverage, variant = samples.draw_coverage(rng), rng.choice(VARIANTS_BY_LEVEL[level - 1])
        constant = rng.integer(*(UNBIASED_CONSTANT_RANGE if variant == "unbiased" else CONSTANT_RANGE))
        families = FAMILIES_BY_VARIANT.get(variant, tuple(STATISTIC_BY_FAMILY))
        family = rng.choice(FIXED_SUPPORT_FAMILIES if level == 1 else families)
        kind = cls(coverage=coverage, variant=variant, family=family, constant=constant)
        if variant == "claims":
            kind.claims = tuple(rng.sample(CLAIMS, CLAIM_COUNT))
        elif variant == "unbiased":
            kind.losses = vector(rng.sample(UNBIASED_LOSS_VALUES, SAMPLE_SIZE))
        elif variant == "match":
            # The second sample's known losses lie between the first's extremes, so that a solution is likely.
            values = vector(sorted(rng.sample(range(constant + 1, constant + MAX_LOSS), 2 * SAMPLE_SIZE - 1)))
            kind.losses, kind.other_losses = values[::2], values[1::2]
        return kind

    def validate_givens(self) -> None:
        self.require_variant(GIVENS_BY_VARIANT.get(self.variant, ()))
        require_distinct("claims", self.claims)
        families = FAMILIES_BY_VARIANT.get(self.variant, tuple(STATISTIC_BY_FAMILY))
        requirement = f"must be one of {', '.join(families)} for {self.variant!r}; got {self.family}"
        self.require_given("family", self.family in families, requirement)

    def solve(self) -> Asks:
        self.statistic = STATISTIC_BY_FAMILY[self.family]
        self.has_fixed_support = self.family in FIXED_SUPPORT_FAMILIES
        yield from {
            "statistic": self._solve_statistic,
            "claims": self._solve_claims,
            "match": self._solve_match,
            "unbiased": self._solve_unbiased,
        }[self.variant]()

    def _solve_statistic(self) -> Asks:
        omitted = "minimum" if self.has_fixed_support else "reciprocals"
        mistakes = {
            "always-the-sum": "sum",
            "ignored-support": "product" if self.family in ("bounded", "threshold") else None,
            "used-parameter-free-factor": "product"
            if self.family in ("gamma", "weibull", "inverse")
            else None,
            "extreme-with-fixed-support": "maximum" if self.has_fixed_support else None,
            "wrong-extreme": {"maximum": "minimum", "minimum": "maximum"}.get(self.statistic),
        }
        mistakes = {name: option for name, option in mistakes.items() if option not in (None, self.statistic)}
        yield choice(
            "statistic", self.statistic, [name for name in STATISTICS if name != omitted], mistakes=mistakes
        )

    def _solve_claims(self) -> Asks:
        is_sum = self.statistic == "sum"
        self.truths = truths = {
            "mean": is_sum,
            "transformed": True,
            "ordered": True,
            "median": False,
            "mle": True,
            "moments": is_sum,
            "extreme": self.statistic == "minimum",
        }
        selected = [claim for claim in self.claims if truths[claim]]
        self.require_given("claims", selected, "must include a true claim")
        self.require_given(
            "claims",
            self.family != "inverse" or "moments" not in self.claims,
            "cannot include 'moments' for a density with no mean",
        )
        overrides = {
            "always-the-sum": {"mean": True, "moments": True, "extreme": False},
            "moment-estimator-as-mle": {"moments": True},
            "only-one-sufficient-statistic": {"transformed": False, "ordered": False},
        }
        mistakes = {
            name: [claim for claim in self.claims if (truths | changes)[claim]] or None
            for name, changes in overrides.items()
        }
        yield choices("claims", selected, self.claims, mistakes=mistakes)

    def _solve_unbiased(self) -> Asks:
        self.extreme = max(self.losses) if self.statistic == "maximum" else min(self.losses)
        self.key = self._correct_bias(self.extreme, SAMPLE_SIZE)
        self.require_given(
            "losses", self.key.value > 0, f"must give a positive estimate; got {self.key.value}"
        )
        self.errors = {
            "single-loss-correction": self._correct_bias(self.extreme, 1),
            "corrected-the-mean": self._correct_bias(mean(self.losses), 1),
        }
        mistakes = {name: error.value for name, error in self.errors.items() if error.value > 0}
        # The support puts theta on one side of the extreme, so no option lies on the other.
        low, high = (self.extreme, None) if self.statistic == "maximum" else (0, self.extreme)
        yield number(
            "unbiased",
            self.key.value,
            low=low,
            high=high,
            mistakes={"bias-uncorrected": self.extreme} | mistakes,
        )

    def _correct_bias(self, value: Number, size: int) -> Calculation:
        """Return the theta for which the sufficient extreme of `size` losses has the mean `value`."""
        observed = as_calculation(value)
        if self.family == "shifted":
            return observed - (as_calculation(self.constant) / size if size > 1 else self.constant)
        if self.family == "bounded":
            shape = size * (self.constant + 1)
            return observed * (shape + 1) / shape
        shape = size * self.constant
        return observed * (shape - 1) / shape

    def _solve_match(self) -> Asks:
        losses, others = self.losses, self.other_losses
        square, reciprocal = (
            sum_of_squares(losses) - sum_of_squares(others),
            total(1 / x for x in losses) - total(1 / x for x in others),
        )
        solutions: dict[str, Number] = {
            "sum": total(losses) - total(others),
            "squares": sqrt(square) if square > 0 else 0,
            "product": prod(losses) / prod(others),
            "reciprocals": 1 / reciprocal if reciprocal > 0 else 0,
        }
        self.answer = solutions.pop(self.statistic)
        lower_bound = self.constant if self.family == "pareto" else 0
        self.require_given(
            "losses",
            min(self.answer, *losses, *others) > lower_bound,
            f"must, with 'other_losses' and the missing loss, exceed {lower_bound}",
        )
        mistakes = {f"matched-{name}": value for name, value in solutions.items() if value > 0}
        yield number("match", self.answer, low=0, mistakes=mistakes)
