"""Whether two models can be compared by a likelihood ratio test, by AIC, or by neither."""

from typing import Literal, Self

from srmgen.kinds import Asks, Kind, Random, Setting, choice, given
from srmgen.kinds.core.validation.lists import require_members
from srmgen.stats.exact import rank, vector

type Family = Literal["normal", "log-response", "gamma-log", "gamma-inverse", "inverse-gaussian-log"]
GLM_FAMILIES: tuple[Family, ...] = ("gamma-log", "gamma-inverse", "inverse-gaussian-log")
Y_FAMILIES: tuple[Family, ...] = ("normal", *GLM_FAMILIES)  # those whose response is y itself
MAIN_TERMS = ("x1", "x2", "x3", "x4")
BASIS_TERMS = (*MAIN_TERMS, "x1^2", "x1:x2")
SUM_TERM = "x1+x2"
TERMS = (SUM_TERM, *BASIS_TERMS)
OPTIONS = ("a-null", "b-null", "aic-only", "neither", "deviance")
RESPONSE_RANGE = (10, 40)
SAMPLE_SIZE_RANGE = (200, 900, 10)
MISSING_COUNT_RANGE = (12, 60)
# What prevents a test. Level 1 varies the terms and the response, and level 2 also the family and the rows.
# At level 3 the data and the family match, so the answer also needs a check of the span of the terms.
OBSTACLES_BY_LEVEL = (
    ("none", "none", "terms", "response"),
    ("none", "none", "none", "terms", "family", "response", "rows"),
    ("none", "none", "terms"),
)
# At level 3, the terms in x1 and x2 of the smaller and the larger model. Both models use both variables.
SUM_DESIGNS_BY_OBSTACLE = frozendict(
    {
        "none": (((SUM_TERM,), ("x1", "x2")), (("x1", "x2"), (SUM_TERM, "x2"))),
        "terms": (((SUM_TERM,), ("x1", "x1:x2")), (("x1", "x2"), (SUM_TERM, "x1:x2"))),
    }
)


def _compute_rank(terms: tuple[str, ...]) -> int:
    """Return the dimension of the span of `terms`."""
    return rank(tuple(vector(int(basis in term.split("+")) for basis in BASIS_TERMS) for term in terms))


class ChooseComparison(Kind):
    """A test needs nested models, and both a test and AIC need the same response on the same rows."""

    setting: Setting
    n: int = given("Sample size", minimum=20)
    first_terms: tuple[str, ...] = given(f"Model A's terms, from {', '.join(TERMS)}", length=(1, 6))
    second_terms: tuple[str, ...] = given("Model B's terms", length=(1, 6))
    first_family: Family = given("Model A's distribution and link; log-response is a normal model of ln y")
    second_family: Family = given("Model B's distribution and link")
    missing_count: int = given(
        "Rows that the model with more terms omits for missing values", default=0, minimum=1
    )

    @classmethod
    def draw(cls, rng: Random, level: int) -> Self:
        obstacle = rng.choice(OBSTACLES_BY_LEVEL[level - 1])
        shared, spare = rng.shuffled(MAIN_TERMS[2:])
        extras = rng.sample(BASIS_TERMS[len(MAIN_TERMS) :], rng.integer(1, 2))
        if level == 3:
            small_terms, large_terms = rng.choice(SUM_DESIGNS_BY_OBSTACLE[obstacle])
            small, large = {*small_terms, shared}, {*large_terms, shared, spare, *extras}
        else:
            small = {"x1", "x2", shared}
            large = {"x1", "x2", spare, *([] if obstacle == "terms" else [shared]), *extras}
        small_family = large_family = rng.choice(Y_FAMILIES)
        if obstacle == "family":
            small_family, large_family = rng.sample(GLM_FAMILIES, 2)
        elif obstacle == "response":
            small_family, large_family = rng.shuffled([small_family, "log-response"])
        (first_terms, first_family), (second_terms, second_family) = rng.shuffled(
            (tuple(sorted(terms, key=TERMS.index)), family)
            for terms, family in ((small, small_family), (large, large_family))
        )
        return cls(
            setting=Setting.draw(rng, y=RESPONSE_RANGE),
            n=int(rng.number(*SAMPLE_SIZE_RANGE)),
            first_terms=first_terms,
            second_terms=second_terms,
            first_family=first_family,
            second_family=second_family,
            missing_count=rng.integer(*MISSING_COUNT_RANGE) if obstacle == "rows" else 0,
        )

    def validate_givens(self) -> None:
        for name, terms in (("first_terms", self.first_terms), ("second_terms", self.second_terms)):
            require_members(name, terms, TERMS)
            requirement = f"must be linearly independent; got {list(terms)}"
            self.require_given(name, _compute_rank(terms) == len(terms), requirement)
        size = len(self.first_terms)
        requirement = f"must differ in length from 'first_terms'; got {size} terms in both"
        self.require_given("second_terms", len(self.second_terms) != size, requirement)
        requirement = f"must be at most half of 'n' = {self.n}; got {self.missing_count}"
        self.require_given("missing_count", 2 * self.missing_count <= self.n, requirement)

    def solve(self) -> Asks:
        small, large = sorted((self.first_terms, self.second_terms), key=len)
        self.small_name, self.large_name = "AB" if small == self.first_terms else "BA"
        self.extra_count = len(large) - len(small)
        self.outside_terms = [term for term in small if _compute_rank((*large, term)) > len(large)]
        self.has_constraint = SUM_TERM in small and SUM_TERM not in large
        self.needs_subtraction = SUM_TERM in large and not set(small) <= set(large)
        families = {self.first_family, self.second_family}
        obstacles = {
            "response": len(families) == 2 and "log-response" in families,
            "rows": self.missing_count > 0,
            "family": len(families) == 2,
            "terms": bool(self.outside_terms),
        }
        self.obstacle = next((name for name, applies in obstacles.items() if applies), "none")
        small_null, large_null = (f"{name.lower()}-null" for name in (self.small_name, self.large_name))
        mistakes: dict[str, str]
        if self.obstacle == "none":
            key, mistakes = small_null, {"null-reversed": large_null, "missed-nesting": "aic-only"}
        elif self.obstacle in ("family", "terms"):
            key, mistakes = "aic-only", {"smaller-means-nested": small_null, "aic-needs-nesting": "neither"}
        else:
            key, mistakes = (
                "neither",
                {"aic-across-responses": "aic-only", "smaller-means-nested": small_null},
            )
        yield choice("method", key, OPTIONS, mistakes=mistakes | {"raw-deviance": "deviance"})
