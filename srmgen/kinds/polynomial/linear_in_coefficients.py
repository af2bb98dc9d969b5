"""Which mean functions ordinary least squares can fit as they are written."""

from typing import Self

from srmgen.kinds import Asks, Kind, Random, Setting, choices, given
from srmgen.kinds.core.pinned_parts import MAX_ROMAN_ITEM_COUNT
from srmgen.kinds.core.validation.lists import require_distinct, require_members

# Each group of forms is keyed by the lowest level that draws them.
type FormsByLevel = frozendict[int, tuple[str, ...]]
LINEAR_FORMS: FormsByLevel = frozendict(
    {
        1: ("line", "quadratic", "cubic-gap", "cubic"),
        2: ("log-x", "root-x", "reciprocal-x", "exp-x"),
        3: ("shifted-square", "sine-x", "x-log-x"),
    }
)
EXPONENT_FORMS: FormsByLevel = frozendict(
    {1: ("exp-coefficient",), 2: ("power-coefficient", "decay"), 3: ("logistic",)}
)
HIGHER_POWER_FORMS: FormsByLevel = frozendict(
    {1: ("squared-coefficient",), 2: ("ratio",), 3: ("tied-square", "unknown-shift-cube")}
)
# For each property that a statement can claim, whether each of its forms has it.
FORMS_BY_PROPERTY = frozendict(
    written={"known-base": True, "known-ratio": True, "unknown-base": False, "unknown-log-shift": False},
    logarithm={
        "power-law": True,
        "power-decay": True,
        "growth": True,
        "offset-power": False,
        "offset-growth": False,
    },
    reciprocal={"saturation": True, "inverse-quadratic": True, "offset-hyperbola": False, "sigmoid": False},
    unique={"log-square": True, "two-rates": True, "log-of-square": False, "shifted-exponential": False},
)
PROPERTY_BY_FORM = frozendict({form: name for name, forms in FORMS_BY_PROPERTY.items() for form in forms})
MISTAKE_BY_PROPERTY = frozendict(
    written="misread-coefficient-position",
    logarithm="misapplied-logarithm",
    reciprocal="misapplied-reciprocal",
    unique="misjudged-dependence",
)
POLYNOMIAL_FORMS = (*LINEAR_FORMS[1], "shifted-square")
FORM_COUNT_BY_LEVEL = frozendict({1: 4, 2: 4, 3: 5})
PREDICTOR_RANGE = (1, 10)  # positive, for ln x and 1/x


def _list_forms(group: FormsByLevel, level: int = 3) -> list[str]:
    return [form for min_level, forms in group.items() if min_level <= level for form in forms]


class LinearInCoefficients(Kind):
    """Select those of `forms` in which each coefficient multiplies a known function of x.

    `claims` adds a part on transformations and on the uniqueness of the estimates.
    """

    setting: Setting
    forms: tuple[str, ...] = given("Names of the mean functions offered, such as quadratic or decay")
    claims: tuple[str, ...] = given(
        "Names of further functions, such as power-law or saturation, each with a statement on fitting it",
        default=(),
        length=(2, MAX_ROMAN_ITEM_COUNT),
    )

    @classmethod
    def draw(cls, rng: Random, level: int) -> Self:
        form_count = FORM_COUNT_BY_LEVEL[level]
        candidates = _list_forms(EXPONENT_FORMS, level) + _list_forms(HIGHER_POWER_FORMS, level)
        nonlinear = rng.sample(candidates, rng.integer(1, min(form_count - 1, len(candidates))))
        linear = rng.sample(_list_forms(LINEAR_FORMS, level), form_count - len(nonlinear))
        forms = tuple(rng.shuffled(nonlinear + linear))
        claims = tuple(rng.choice(list(group)) for group in FORMS_BY_PROPERTY.values()) if level == 3 else ()
        return cls(setting=Setting.draw(rng, x=PREDICTOR_RANGE), forms=forms, claims=claims)

    def validate_givens(self) -> None:
        linear = _list_forms(LINEAR_FORMS)
        require_members(
            "forms", self.forms, linear + _list_forms(EXPONENT_FORMS) + _list_forms(HIGHER_POWER_FORMS)
        )
        require_distinct("forms", self.forms)
        requirement = f"must include a linear form, one of {', '.join(linear)}"
        self.require_given("forms", set(self.forms) & set(linear), requirement)
        require_members("claims", self.claims, PROPERTY_BY_FORM)
        require_distinct("claims", self.claims)

    def solve(self) -> Asks:
        yield from self._ask_linear_forms()
        if self.claims:
            yield from self._ask_claims()

    def _ask_claims(self) -> Asks:
        self.properties = properties = {form: PROPERTY_BY_FORM[form] for form in self.claims}
        self.true_claims = [form for form in self.claims if FORMS_BY_PROPERTY[properties[form]][form]]
        self.require_given("claims", self.true_claims, "must include a true statement")
        mistakes = {
            mistake: [
                form for form in self.claims if (form in self.true_claims) != (properties[form] == name)
            ]
            for name, mistake in MISTAKE_BY_PROPERTY.items()
        }
        yield choices("fitting", self.true_claims, self.claims, standalone=True, mistakes=mistakes)

    def _ask_linear_forms(self) -> Asks:
        linear, in_exponent, in_higher_power = (
            [form for form in self.forms if form in _list_forms(group)]
            for group in (LINEAR_FORMS, EXPONENT_FORMS, HIGHER_POWER_FORMS)
        )
        self.linear_forms = linear
        yield choices(
            "linear",
            linear,
            self.forms,
            intermediate=bool(self.claims),
            free_only=len(self.forms) > MAX_ROMAN_ITEM_COUNT,
            mistakes={
                "curved-means-nonlinear": [form for form in linear if form == "line"],
                "only-powers-count": [form for form in linear if form in POLYNOMIAL_FORMS],
                "missed-coefficient-in-exponent": linear + in_exponent,
                "missed-squared-coefficient": linear + in_higher_power,
            },
        )
