import msgspec
import numpy as np
import pytest

from srmgen.catalog.registry import BANKS_DIRECTORY, BUNDLED_REGISTRY
from srmgen.kinds import Setting
from srmgen.kinds.core.kind import load_kind
from srmgen.sampling.random import Random, SampleRejectedError
from srmgen.scenarios.scenario import GLM_SCENARIOS, Scenario, ScenarioFile, compute_trend, resolve_scenario
from srmgen.scenarios.variables import Factor, Variable

OPPOSITE_DIRECTIONS = {1: "falls", -1: "rises"}


def test_downtime_can_raise_breach_cost_but_never_lowers_it():
    def draw_columns(slope):
        return {
            Scenario.draw(Random(stream_seed), slopes=[slope], y=[20, 40], x=[1, 9]).x.column
            for stream_seed in range(300)
        }

    assert "downtime" in draw_columns(1) - draw_columns(-1)


@pytest.mark.parametrize("signs", [(1, 1), (1, -1), (-1, 1), (-1, -1)])
def test_the_second_predictor_matches_its_values_and_slope(signs):
    for stream_seed in range(50):
        first, second = Scenario.draw(Random(stream_seed), x=[1, 9], x2=[2, 15], slopes=signs).predictors[:2]
        assert first.direction != OPPOSITE_DIRECTIONS[signs[0]]
        assert second.direction != OPPOSITE_DIRECTIONS[signs[1]]
        assert first != second
        assert 0 <= second.low <= 2
        assert second.high >= 15


def test_trend_has_the_sign_of_the_least_squares_slope():
    for x, y in np.random.default_rng(1).normal(5, 2, (50, 2, 6)):
        assert np.sign(compute_trend(x, y)) == np.sign(np.polyfit(x, y, 1)[0])


@pytest.mark.parametrize("name", ["polynomial.fit", "splines.fit", "splines.local-regression"])
def test_data_trend_agrees_with_the_predictor_direction(name):
    signs = set()
    for stream_seed in range(60):
        try:
            kind = load_kind(name, BUNDLED_REGISTRY).draw(Random(stream_seed), 2)
        except SampleRejectedError:
            continue
        slope = round(np.polyfit(np.array(kind.x, float), np.array(kind.y, float), 1)[0], 9)
        assert kind.setting.x.direction != OPPOSITE_DIRECTIONS.get(np.sign(slope))
        signs.add(np.sign(slope))
    assert signs >= {1, -1}


def test_custom_scenario_direction_defaults_to_either():
    assert msgspec.convert({"predictors": [{"name": "a rating"}]}, Scenario).x.direction == "either"


def test_resolved_scenario_keeps_its_directions():
    assert resolve_scenario("fleet-loss/truckage").x.direction == "rises"


def test_setting_is_the_public_name_of_scenario():
    assert Setting is Scenario


@pytest.mark.parametrize("stem", sorted(path.stem for path in (BANKS_DIRECTORY / "settings").glob("*.toml")))
def test_every_file_loads_as_scenarios_with_unique_ids(stem):
    scenario_file = ScenarioFile(stem, "setting")
    assert {type(scenario) for scenario in scenario_file.scenarios} == {Scenario}
    assert tuple(map(scenario_file.get, scenario_file.ids)) == scenario_file.scenarios


def test_unknown_id_error_names_the_given_and_the_value():
    with pytest.raises(SampleRejectedError, match=r"the given 'line' must be one of fleet, .*; got 'boats'"):
        GLM_SCENARIOS.get("boats")


def test_bank_table_keys_map_to_scenario_fields():
    table = {
        "who": "A bank",
        "row": "branch",
        "rows": "branches",
        "y": {"name": "profit", "unit": "dollars"},
        "predictors": [{"name": "age", "low": 1, "high": 9, "column": "age", "direction": "falls"}],
        "factors": [{"name": "region", "levels": ["East", "West"]}],
    }
    assert msgspec.convert(table, Scenario) == Scenario(
        organization="A bank",
        observation_noun="branch",
        observation_plural="branches",
        y=Variable("profit", "dollars"),
        predictors=(Variable("age", low=1, high=9, column="age", direction="falls"),),
        factors=(Factor("region", ("East", "West")),),
    )
