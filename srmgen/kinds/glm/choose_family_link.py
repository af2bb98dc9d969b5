"""A family and a link to suit a response, and which functions can be links at all."""

from collections.abc import Mapping
from typing import Literal, Self

from srmgen.kinds import Asks, Random, Vector, choice, choices, given
from srmgen.kinds.core.validation.lists import require_distinct
from srmgen.kinds.glm._scenario_kind import GlmScenarioKind
from srmgen.scenarios.glm import draw_glm_scenario_id
from srmgen.stats.exact import vector
from srmgen.stats.glm import VARIANCE_POWER, compute_unit_variance
from srmgen.stats.glm_links import CANONICAL_LINK_NAMES

# fmt: off
type Response = Literal[
    "", "reserve-change", "profit", "premium-change", "claims", "calls", "endorsements", "severity", "delay",
    "legal-cost", "renewal", "fraud", "lawsuit", "annual-loss", "pure-premium", "loss-ratio",
]
type Function = Literal[
    "log", "root", "square", "cube-root", "reciprocal", "inverse-square", "decay", "parabola", "sine",
    "plus-reciprocal", "distance",
]
# fmt: on
type Effect = Literal[
    "", "adds", "multiplies", "adds-to-reciprocal", "multiplies-odds", "shifts-normal-score"
]

RESPONSES: Mapping[str, list[Response]] = frozendict(
    {
        "normal": ["reserve-change", "profit", "premium-change"],
        "poisson": ["claims", "calls", "endorsements"],
        "gamma": ["severity", "delay", "legal-cost"],
        "bernoulli": ["renewal", "fraud", "lawsuit"],
        "tweedie": ["annual-loss", "pure-premium", "loss-ratio"],
    }
)
# The link that gives each required effect of a predictor, and the families that it is drawn with.
EFFECTS: Mapping[Effect, tuple[str, list[str]]] = frozendict(
    {
        "adds": ("identity", ["normal", "poisson"]),
        "multiplies": ("log", ["poisson", "gamma", "tweedie"]),
        "adds-to-reciprocal": ("inverse", ["gamma"]),
        "multiplies-odds": ("logit", ["bernoulli"]),
        "shifts-normal-score": ("probit", ["bernoulli"]),
    }
)
INCREASING_FUNCTIONS: list[Function] = ["log", "root", "square", "cube-root"]
DECREASING_FUNCTIONS: list[Function] = ["reciprocal", "inverse-square", "decay"]
NON_MONOTONE_FUNCTIONS: list[Function] = ["parabola", "sine", "plus-reciprocal", "distance"]
# The canonical link of the variance function mu^p, which is mu^(1 - p) or, if p is 1, the logarithm.
CANONICAL_LINK_BY_FAMILY: Mapping[str, str] = frozendict(
    {family: CANONICAL_LINK_NAMES.get(family, "inverse-root") for family in VARIANCE_POWER}
)
CLASS_MEANS = (1, 4, 9, 16, 25)  # perfect squares, so that the Tweedie variance is rational
CLASS_COUNT = 3
CLASS_SIZES = (10, 20, 50, 100)
DISPERSION_RANGE = (0.25, 2, 0.25)
FUNCTION_COUNT = 4
NON_MONOTONE_COUNT_RANGE = (1, 3)


class ChooseFamilyLink(GlmScenarioKind):
    """Variants: a described `response`, or the moments `means` and `variances` of several classes."""

    response: Response = given("The response that is described", default="")
    effect: Effect = given("The effect that a predictor must have on that response's mean", default="")
    means: Vector = given("Mean of each class, in place of 'response'", default=(), above=0, length=(2, 10))
    variances: Vector = given("Variance of each class", default=(), above=0)
    functions: tuple[Function, ...] = given("Candidate links, with 'means'", default=(), length=(2, 11))
    counts: Vector = given(
        "Number of risks in each class, to print the variance of its average and ask for the canonical link",
        default=(),
        minimum=1,
        whole=True,
    )

    @classmethod
    def draw(cls, rng: Random, level: int) -> Self:
        line = draw_glm_scenario_id(rng)
        if level == 1:
            return cls._draw_from_description(rng, line)
        if level == 2:
            return cls._draw_from_description_and_effect(rng, line)
        return cls._draw_from_moments(rng, line)

    @classmethod
    def _draw_from_description(cls, rng: Random, line: str) -> Self:
        return cls(line=line, response=rng.choice(RESPONSES[rng.choice(list(RESPONSES))]))

    @classmethod
    def _draw_from_description_and_effect(cls, rng: Random, line: str) -> Self:
        effect: Effect = rng.choice([*EFFECTS, "adds", "multiplies"])
        return cls(line=line, response=rng.choice(RESPONSES[rng.choice(EFFECTS[effect][1])]), effect=effect)

    @classmethod
    def _draw_from_moments(cls, rng: Random, line: str) -> Self:
        # Equal variances would identify the normal family with no calculation.
        family = rng.choice([name for name, power in VARIANCE_POWER.items() if power])
        dispersion = rng.number(*DISPERSION_RANGE)
        means = vector(sorted(rng.sample(CLASS_MEANS, CLASS_COUNT)))
        variances = tuple(dispersion * compute_unit_variance(family, mean) for mean in means)
        non_monotone = rng.sample(NON_MONOTONE_FUNCTIONS, rng.integer(*NON_MONOTONE_COUNT_RANGE))
        monotone = rng.sample(INCREASING_FUNCTIONS + DECREASING_FUNCTIONS, FUNCTION_COUNT - len(non_monotone))
        functions = tuple(rng.shuffled(non_monotone + monotone))
        counts = vector(rng.sample(CLASS_SIZES, CLASS_COUNT))
        return cls(line=line, means=means, variances=variances, functions=functions, counts=counts)

    def validate_givens(self) -> None:
        self.require_variant(
            ("response",),
            ("response", "effect"),
            ("means", "variances"),
            ("means", "variances", "functions"),
            ("means", "variances", "counts"),
            ("means", "variances", "functions", "counts"),
        )
        if self.counts:
            self.require_equal_lengths("means", "counts")
        self.require_equal_lengths("means", "variances")
        if self.effect and EFFECTS[self.effect][1] == ["bernoulli"]:
            requirement = f"needs a yes-or-no 'response' when it is {self.effect!r}; got {self.response!r}"
            self.require_given("effect", self.response in RESPONSES["bernoulli"], requirement)
        require_distinct("functions", self.functions)
        has_link = not self.functions or not set(self.functions) <= set(NON_MONOTONE_FUNCTIONS)
        self.require_given(
            "functions",
            has_link,
            f"must include one of {', '.join(INCREASING_FUNCTIONS + DECREASING_FUNCTIONS)}",
        )

    def solve(self) -> Asks:
        self.has_moments = len(self.means) > 0
        return self._solve_from_moments() if self.has_moments else self._solve_from_description()

    def _solve_from_description(self) -> Asks:
        families = [family for family, responses in RESPONSES.items() if self.response in responses]
        self.family = family = families[0]
        mistakes = {
            "gamma-with-zeros": "gamma" if family in ("tweedie", "poisson") else None,
            "gamma-with-negatives": "gamma" if family == "normal" else None,
            "normal-by-default": "normal",
            "poisson-for-any-response": "poisson",
            "tweedie-without-zeros": "tweedie" if family == "gamma" else None,
        }
        yield choice("family", family, RESPONSES, mistakes=mistakes)
        if self.effect:
            self.link = link = EFFECTS[self.effect][0]
            mistakes = {
                "link-must-be-canonical": CANONICAL_LINK_NAMES.get(family),
                "log-by-habit": "log",
                "probability-link-for-amount": "logit" if family != "bernoulli" else None,
                "no-link": "identity",
            }
            links = [name for name, _ in EFFECTS.values()]
            yield choice("link", link, links, mistakes=mistakes, standalone=True)

    def _solve_from_moments(self) -> Asks:
        pairs = list(zip(self.means, self.variances, strict=True))
        ratios = {
            name: [v / compute_unit_variance(name, mean) for mean, v in pairs] for name in VARIANCE_POWER
        }
        matching_families = [name for name, values in ratios.items() if len(set(values)) == 1]
        requirement = (
            f"must be proportional to exactly one family's variance function of 'means';"
            f" got {len(matching_families)}"
        )
        self.require_given("variances", len(matching_families) == 1, requirement)
        self.family, self.ratios = matching_families[0], ratios[matching_families[0]]
        family_by_double_power = {2 * power: name for name, power in VARIANCE_POWER.items()}
        mistakes = {
            "sd-for-variance": family_by_double_power.get(VARIANCE_POWER[self.family]),
            "normal-by-default": "normal",
            "rising-means-poisson": "poisson",
            "costs-must-be-gamma": "gamma",
        }
        yield choice(
            "pattern", self.family, VARIANCE_POWER, intermediate=bool(self.counts), mistakes=mistakes
        )
        if self.counts:
            yield from self._solve_canonical_link(mistakes["sd-for-variance"])
        if not self.functions:
            return
        self.valid_links = [name for name in self.functions if name not in NON_MONOTONE_FUNCTIONS]
        link_mistakes = {
            "non-monotone-link": [name for name in self.functions if name != "distance"],
            "link-must-increase": [name for name in self.valid_links if name in INCREASING_FUNCTIONS],
        }
        yield choices(
            "valid",
            self.valid_links,
            self.functions,
            mistakes=link_mistakes,
            standalone=True,
            intermediate=bool(self.counts),
        )

    def _solve_canonical_link(self, sd_family: str | None) -> Asks:
        """Ask for the canonical link. `sd_family` is the family that the standard deviations would match."""
        self.average_variances = [v / count for v, count in zip(self.variances, self.counts, strict=True)]
        self.canonical_link = CANONICAL_LINK_BY_FAMILY[self.family]
        mistakes = {
            "log-is-always-canonical": "log",
            "reciprocal-of-variance": {"poisson": "inverse", "gamma": "inverse-square"}.get(self.family),
            "sd-for-variance": CANONICAL_LINK_BY_FAMILY[sd_family] if sd_family else None,
            "costs-must-be-gamma": "inverse",
            "normal-by-default": "identity",
        }
        yield choice("canonical", self.canonical_link, CANONICAL_LINK_BY_FAMILY.values(), mistakes=mistakes)
