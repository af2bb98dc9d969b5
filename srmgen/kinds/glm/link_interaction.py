"""Whether two factors interact depends on the link."""

from collections.abc import Mapping
from typing import Self

from srmgen.kinds import Asks, Number, Random, Vector, choice, given, number, require
from srmgen.kinds.core.rounding_error import compute_rounding_error
from srmgen.kinds.core.validation.families import require_linear_predictors
from srmgen.kinds.glm._scenario_kind import GlmScenarioKind
from srmgen.scenarios.glm import draw_glm_scenario_id, get_factor
from srmgen.stats.exact import exact, has_decimals, vector
from srmgen.stats.glm import LINKS, LinkName
from srmgen.stats.glm_links import compute_additive_predictor, compute_interaction

# Means that are short numbers on the scale of each link.
MEANS: Mapping[LinkName, Vector] = frozendict(
    {
        "identity": vector((4, 5, 6, 8, 9, 10, 12, 15)),
        "log": vector((4, 5, 6, 8, 9, 10, 12, 15)),
        "inverse": vector((3, 4, 4.8, 6, 7.5, 8, 10, 12)),
        "root": vector((2.25, 4, 6.25, 9, 12.25, 16)),
    }
)
LINK_WEIGHTS = (1, 1, 2, 1)  # in the order of MEANS; most reciprocal tables are rejected
NO_LINK_PROBABILITY = 0.2
FOURTH_MEAN_FACTORS = vector((0.8, 1.2))
MIN_MEAN, MAX_MEAN = 1.5, 40
MEAN_DECIMALS = 2
MIN_INTERACTION = 0.01  # in absolute value, unless it is zero
WALD_MAGNITUDE_RANGE = (0.6, 2.4)
ZERO_TOLERANCE = 1e-12  # nested square roots do not cancel symbolically


class LinkInteraction(GlmScenarioKind):
    """Variants: four `means`, with or without a `link`; or three, completed under `additive_link`."""

    means: Vector = given(
        "Mean claim size of the base cell, with the first factor changed, with the second changed and,"
        " unless 'additive_link' is given, with both changed",
        above=0,
        length=(3, 4),
    )
    link: LinkName | None = given(
        "Link under which the interaction is asked; omit it to ask which link has none", default=None
    )
    additive_link: LinkName | None = given(
        "Link under which the means have no interaction, with three 'means'", default=None
    )
    standard_error: Number | None = given(
        "Standard error of the interaction under 'link', with 'additive_link'; adds its Wald statistic",
        default=None,
        above=0,
    )

    @classmethod
    def draw(cls, rng: Random, level: int) -> Self:
        line, additive_link = draw_glm_scenario_id(rng), rng.weighted(list(MEANS), LINK_WEIGHTS)
        means = cls._draw_three_means(rng, line, additive_link)
        eta = compute_additive_predictor(additive_link, means)
        require(eta > 0)
        fourth = LINKS[additive_link].inverse(eta)
        if level == 2 and rng.chance(NO_LINK_PROBABILITY):
            fourth *= rng.choice(FOURTH_MEAN_FACTORS)
            require(all((fourth - means[i]) * (means[3 - i] - means[0]) > 0 for i in (1, 2)))
        require(MIN_MEAN <= fourth <= MAX_MEAN and has_decimals([fourth], MEAN_DECIMALS))
        if level == 2:
            return cls(line=line, means=(*means, fourth))
        link = rng.choice([name for name in MEANS if name != additive_link])
        if level == 1:
            return cls(line=line, means=(*means, fourth), link=link)
        magnitude = abs(float(compute_interaction(link, (*means, fourth))))
        require(magnitude >= MIN_INTERACTION)
        standard_error = exact(float(f"{magnitude / rng.uniform(*WALD_MAGNITUDE_RANGE):.2g}"))
        return cls(
            line=line, means=means, link=link, additive_link=additive_link, standard_error=standard_error
        )

    @staticmethod
    def _draw_three_means(rng: Random, line: str, link: LinkName) -> Vector:
        """Draw the base cell's mean, then one for each factor on the side that the scenario implies."""
        signs = [get_factor(line, index).draw_level_sign(rng, 1) for index in (0, 1)]
        values = sorted(rng.sample(MEANS[link], 3))
        base = values.pop(signs.count(-1))
        return (base, *(rng.shuffled(values) if signs[0] == signs[1] else values[:: -signs[0]]))

    def validate_givens(self) -> None:
        self.require_variant(
            (), ("link",), ("link", "additive_link"), ("link", "additive_link", "standard_error")
        )
        expected = 3 if self.additive_link else 4
        requirement = f"must have 3 entries with 'additive_link' and otherwise 4; got {len(self.means)}"
        self.require_given("means", len(self.means) == expected, requirement)

    def solve(self) -> Asks:
        self.cells = self.means
        if self.additive_link:
            yield from self._solve_fourth_cell(self.additive_link)
        self.interactions = {name: compute_interaction(name, self.cells) for name in LINKS}
        self.additive_links = [
            name for name, value in self.interactions.items() if abs(float(value)) < ZERO_TOLERANCE
        ]
        self.prefer(
            all(
                name in self.additive_links or abs(float(value)) >= MIN_INTERACTION
                for name, value in self.interactions.items()
            )
        )
        yield from self._solve_interaction(self.link) if self.link else self._solve_link()

    def _solve_fourth_cell(self, link: LinkName) -> Asks:
        base, first, second = self.means
        self.eta = compute_additive_predictor(link, self.means)
        require_linear_predictors(self, "means", link, [self.eta])
        fourth = LINKS[link].inverse(self.eta)
        self.require_given("means", fourth > 0, "must give a fourth mean above 0")
        self.cells = (*self.means, fourth)
        mistakes = {
            "added-differences": first + second - base,
            "multiplied-relativities": first * second / base,
            "averaged-neighbors": (first + second) / 2,
        }
        yield number("cell", fourth, unit="thousand dollars", low=0, intermediate=True, mistakes=mistakes)

    def _solve_interaction(self, link: LinkName) -> Asks:
        base, _, second, both = self.cells
        self.interaction = 0 if link in self.additive_links else self.interactions[link]
        forward = LINKS[link].forward
        mistakes = {
            "same-under-every-link": 0 if self.additive_link else None,
            "differenced-raw-means": self.interactions["identity"],
            "wrong-diagonal": -self.interaction,
            "kept-main-effects": forward(both) - forward(base),
            "kept-one-main-effect": forward(both) - forward(second),
        }
        tolerance = compute_rounding_error(*map(forward, self.cells))
        yield number(
            "interaction",
            self.interaction,
            rounded=True,
            within=tolerance,
            intermediate=self.standard_error is not None,
            mistakes=mistakes,
        )
        if (standard_error := self.standard_error) is not None:
            self.wald = self.interaction / standard_error
            yield number(
                "wald",
                self.wald,
                rounded=True,
                within=tolerance / standard_error,
                follows=lambda interaction: interaction / standard_error,
                mistakes={
                    name: value / standard_error for name, value in mistakes.items() if value is not None
                },
            )

    def _solve_link(self) -> Asks:
        requirement = f"must have no interaction under at most one link; got {', '.join(self.additive_links)}"
        self.require_given("means", len(self.additive_links) <= 1, requirement)
        mistakes = {"same-under-every-link": "none", "log-by-habit": "log", "identity-by-habit": "identity"}
        key = self.additive_links[0] if self.additive_links else "none"
        yield choice("link", key, [*LINKS, "none"], ordered=True, mistakes=mistakes)
