"""The base class of the kinds that use a GLM scenario."""

from msgspec.structs import replace

from srmgen.kinds import Kind, given
from srmgen.scenarios.scenario import GLM_SCENARIOS


class GlmScenarioKind(Kind):
    """A kind whose given `line` is a scenario id. `scenario` holds that scenario."""

    line: str = given("Line of business: the id of a scenario in settings/glm.toml")

    def __post_init__(self) -> None:
        self.scenario = GLM_SCENARIOS.get(self.line)

    def extend_levels(self, first_count: int, second_count: int = 0) -> None:
        """Give the two factors of `scenario` at least `first_count` and `second_count` level names."""
        first, second = self.scenario.factors
        self.scenario = replace(
            self.scenario, factors=(first.extend_levels(first_count), second.extend_levels(second_count))
        )
