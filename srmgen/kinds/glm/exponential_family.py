"""Reading the natural parameter and cumulant function from a density, and telling members from others."""

from collections.abc import Mapping
from typing import Literal, Self

from srmgen.kinds import Asks, Number, Random, Vector, choice, choices, given, number, require
from srmgen.kinds.core.number_text import format_number
from srmgen.kinds.core.validation.lists import require_distinct
from srmgen.kinds.glm._scenario_kind import GlmScenarioKind
from srmgen.scenarios.glm import MAX_CLAIM_RATE, draw_glm_scenario_id
from srmgen.stats.exact import exp, ln, sqrt, vector

type Distribution = Literal["poisson", "binomial", "gamma", "negative-binomial", "inverse-gaussian"]
# fmt: off
type Density = Literal[
    "exponential", "geometric", "bernoulli", "normal", "shape-two", "uniform", "shifted-exponential",
    "pareto-threshold", "cauchy", "laplace",
]
# fmt: on

FAMILIES_BY_LEVEL: Mapping[int, list[Distribution]] = frozendict(
    {
        1: ["poisson", "binomial", "gamma"],
        2: ["poisson", "binomial", "gamma", "negative-binomial", "inverse-gaussian"],
        3: ["binomial", "gamma", "negative-binomial", "inverse-gaussian"],
    }
)
MEMBERS: list[Density] = ["exponential", "geometric", "bernoulli", "normal", "shape-two"]
PARAMETER_DEPENDENT_SUPPORT: list[Density] = ["uniform", "shifted-exponential", "pareto-threshold"]
NON_FACTORIZABLE: list[Density] = ["cauchy", "laplace"]
PARAMETER_RANGES: Mapping[Distribution, tuple[float, float, float]] = frozendict(
    {
        "poisson": (0.04, MAX_CLAIM_RATE, 0.02),
        "binomial": (0.05, 0.4, 0.05),
        "negative-binomial": (0.4, 0.85, 0.05),
        "gamma": (2, 10, 0.5),
        "inverse-gaussian": (2, 10, 0.5),
    }
)
# Natural parameters that give a plausible mean.
THETA_VALUES: Mapping[Distribution, Vector] = frozendict(
    {
        "binomial": vector((-1.6, -1.4, -1.2, -0.8, -0.6, -0.4)),
        "negative-binomial": vector((-1.6, -1.4, -1.2, -0.9, -0.8)),
        "gamma": vector((-0.4, -0.25, -0.2, -0.125, -0.1)),
        "inverse-gaussian": vector((-0.125, -0.08, -0.03125, -0.02)),
    }
)
KNOWN_PARAMETER_RANGE = (2, 6)
OTHER_FORM_COUNT = 2
DENSITY_COUNT = 4
NON_MEMBER_COUNT_RANGE = (1, 3)


class ExponentialFamily(GlmScenarioKind):
    """The natural parameter of `family`, then optionally its cumulant function, its variance at
    `theta_value` and which `densities` are members.
    """

    family: Distribution = given("Distribution to put in exponential-family form")
    known: int = given("Its exposure, number of trials or shape", minimum=1)
    parameter: Number = given("Its rate, probability or mean", above=0)
    forms: tuple[Distribution, ...] = given(
        "Other distributions, whose cumulant functions are distractors", default=()
    )
    densities: tuple[Density, ...] = given(
        "Densities to classify as members or not", default=(), length=(2, 10)
    )
    theta_value: Number | None = given(
        "Natural parameter at which the variance is asked, with 'forms'",
        default=None,
        minimum=-10,
        maximum=10,
    )

    @classmethod
    def draw(cls, rng: Random, level: int) -> Self:
        family = rng.choice(FAMILIES_BY_LEVEL[level])
        parameter = rng.number(*PARAMETER_RANGES[family])
        require(2 * parameter != 1)
        other_families = [other for other in FAMILIES_BY_LEVEL[2] if other != family]
        forms = rng.sample(other_families, OTHER_FORM_COUNT) if level > 1 else []
        non_members = rng.sample(
            PARAMETER_DEPENDENT_SUPPORT + NON_FACTORIZABLE, rng.integer(*NON_MEMBER_COUNT_RANGE)
        )
        member_count = DENSITY_COUNT - len(non_members)
        densities = rng.shuffled(non_members + rng.sample(MEMBERS, member_count)) if level == 3 else []
        return cls(
            line=draw_glm_scenario_id(rng),
            family=family,
            known=rng.integer(*KNOWN_PARAMETER_RANGE),
            parameter=parameter,
            forms=tuple(forms),
            densities=tuple(densities),
            theta_value=rng.choice(THETA_VALUES[family]) if level == 3 else None,
        )

    def validate_givens(self) -> None:
        if "binomial" in self.family:
            requirement = f"must be below 1 in the {self.family} family; got {format_number(self.parameter)}"
            self.require_given("parameter", self.parameter < 1, requirement)
        require_distinct("forms", self.forms)
        self.require_given(
            "forms", self.family not in self.forms, f"must not include 'family', {self.family}"
        )
        if self.theta_value is not None:
            self.require_given("theta_value", self.forms, "must be omitted unless 'forms' is given")
            self.require_given(
                "theta_value",
                self.theta_value < 0 or self.family in ("poisson", "binomial"),
                f"must be below 0 in the {self.family} family; got {format_number(self.theta_value)}",
            )
        require_distinct("densities", self.densities)
        has_member = not self.densities or set(self.densities) & set(MEMBERS)
        self.require_given("densities", has_member, f"must include one of {', '.join(MEMBERS)}")

    def solve(self) -> Asks:
        k, a = self.known, self.parameter
        # The natural parameter, the mean, and the coefficient of y if a factor that contains y is omitted.
        self.theta, mean, partial_theta = {
            "poisson": lambda: (ln(a), k * a, ln(k * a)),
            "binomial": lambda: (ln(a / (1 - a)), k * a, ln(a)),
            "negative-binomial": lambda: (ln(1 - a), k * (1 - a) / a, ln(a)),
            "gamma": lambda: (-1 / a, a, -k / a),
            "inverse-gaussian": lambda: (-1 / (2 * a**2), a, -k / (2 * a**2)),
        }[self.family]()
        mistakes = {
            "mean-as-natural-parameter": mean,
            "natural-parameter-sign": -self.theta,
            "wrong-multiplier-of-y": partial_theta,
            "log-of-mean": ln(mean) if self.family != "poisson" else None,
            "canonical-link-of-gamma": -1 / mean,
        }
        # Dobson's form has no dispersion, so its natural parameter is theta / phi.
        rivals = [partial_theta] if self.family in ("gamma", "inverse-gaussian") else []
        yield number("natural", self.theta, intermediate=bool(self.forms), rivals=rivals, mistakes=mistakes)
        if self.forms:
            options = [self.family, f"minus-{self.family}", f"minus-{self.forms[0]}", *self.forms]
            cumulant_mistakes = {"cumulant-sign": options[1], "other-family": self.forms[0]}
            yield choice(
                "cumulant",
                self.family,
                options,
                intermediate=self.theta_value is not None,
                mistakes=cumulant_mistakes,
            )
        if self.theta_value is not None:
            yield from self._solve_variance(self.theta_value)
        if self.densities:
            self.members = [name for name in self.densities if name in MEMBERS]
            member_mistakes = {
                "support-depends-on-parameter": [
                    name for name in self.densities if name not in NON_FACTORIZABLE
                ],
                "fixed-support-is-enough": [
                    name for name in self.densities if name not in PARAMETER_DEPENDENT_SUPPORT
                ],
            }
            yield choices(
                "members",
                self.members,
                self.densities,
                mistakes=member_mistakes,
                standalone=True,
                intermediate=bool(self.forms),
            )

    def _solve_variance(self, theta: Number) -> Asks:
        """Ask for the variance, the dispersion times b''(`theta`)."""
        k = self.known
        self.first_derivative, self.second_derivative = mean, curvature = {
            "poisson": lambda: (k * exp(theta), k * exp(theta)),
            "binomial": lambda: (k * exp(theta) / (1 + exp(theta)), k * exp(theta) / (1 + exp(theta)) ** 2),
            "negative-binomial": lambda: (
                k * exp(theta) / (1 - exp(theta)),
                k * exp(theta) / (1 - exp(theta)) ** 2,
            ),
            "gamma": lambda: (-1 / theta, 1 / theta**2),
            "inverse-gaussian": lambda: (1 / sqrt(-2 * theta), 1 / sqrt(-2 * theta) ** 3),
        }[self.family]()
        has_dispersion = self.family in ("gamma", "inverse-gaussian")
        self.variance = curvature / k if has_dispersion else curvature
        mistakes = {
            "dropped-dispersion": curvature if has_dispersion else None,
            "differentiated-once": mean / k if has_dispersion else mean,
            "dropped-multiplier": None if has_dispersion else curvature / k,
            "second-moment": self.variance + mean**2,
            "standard-deviation": sqrt(self.variance),
        }
        yield number("variance", self.variance, low=0, rounded=True, mistakes=mistakes)
