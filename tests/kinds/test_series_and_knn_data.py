"""Invariants of the data that the time series and nearest-neighbor kinds draw."""

import numpy as np
import pytest

from srmgen.catalog.registry import BUNDLED_REGISTRY
from srmgen.kinds.core.kind import load_kind
from srmgen.sampling.random import Random, SampleRejectedError
from srmgen.scenarios.scenario import CATEGORICAL_SCENARIOS

ATTEMPT_COUNT = 60
MIN_SAMPLE_COUNT = 10


def draw_samples(kind_id, level):
    kind_class, rng, samples = load_kind(kind_id, BUNDLED_REGISTRY), Random(level), []
    for _ in range(ATTEMPT_COUNT):
        try:
            samples.append(kind_class.draw(rng, level))
        except SampleRejectedError:
            continue
    assert len(samples) >= MIN_SAMPLE_COUNT
    return samples


def assert_within_scenario(sample, *values):
    assert sample.setting.y.low <= min(values) and max(values) <= sample.setting.y.high


def test_garch_variance_exceeds_that_of_a_history_of_zero_shocks():
    for sample in draw_samples("timeseries.garch", 2):
        assert not sample.garch or sample.variance > sample.constant / (1 - sample.garch)


@pytest.mark.parametrize("level", [2, 3])
def test_last_ar1_residual_is_within_two_standard_deviations(level):
    for sample in draw_samples("timeseries.ar1-forecast", level):
        if sample.variance:
            (intercept, slope), (previous, last) = sample.coefficients, sample.recent
            assert (last - intercept - slope * previous) ** 2 <= 4 * sample.variance


@pytest.mark.parametrize("level", [1, 2])
def test_random_walk_is_unlikely_to_leave_its_scenario(level):
    for sample in draw_samples("timeseries.random-walk-moments", level):
        origin, value = sample.seen or (0, sample.start)
        mean, variance = (float((sample.time - origin) * moment) for moment in sample.step)
        margin = 1.99 * variance**0.5
        assert_within_scenario(sample, value + mean - margin, value + mean + margin)


@pytest.mark.parametrize("level", [1, 3])
def test_random_walk_forecast_is_within_its_scenario(level):
    for sample in draw_samples("timeseries.random-walk-interval", level):
        drift = (
            sample.step[0] if sample.step else (sum(sample.quoted[1:]) / 2 - sample.y[0]) / sample.quoted[0]
        )
        assert_within_scenario(sample, sample.y[0] + sample.horizon * drift)


def test_smoothed_trend_line_is_within_its_scenario_from_the_start():
    for sample in draw_samples("timeseries.double-smoothing", 1):
        (weight,), (single, double) = sample.weights, sample.state
        level, slope = 2 * single - double, (single - double) * (1 - weight) / weight
        assert_within_scenario(sample, level - sample.time * slope, level + sample.horizon * slope)


@pytest.mark.parametrize("level", [1, 2])
def test_bayes_error_uses_no_rare_event(level):
    for sample in draw_samples("knn.bayes-error", level):
        assert sample.scenario in ("quote", "inspection")
        assert np.array(sample.weights, float) @ np.array(sample.chances, float)[:, 0] < 0.501


@pytest.mark.parametrize("level", [1, 2])
def test_classes_follow_the_direction_of_the_first_predictor(level):
    for sample in draw_samples("knn.classify", level):
        covariance = np.cov(np.array(sample.points, float)[:, 0], np.array(sample.events, float))[0, 1]
        sign = {"rises": 1, "falls": -1, "either": 0}[CATEGORICAL_SCENARIOS.get(sample.scenario).x.direction]
        assert sign * covariance > -1e-9


@pytest.mark.parametrize("level", [1, 2, 3])
def test_regression_response_rises_with_each_predictor(level):
    for sample in draw_samples("knn.regress", level):
        y = np.array(sample.y, float)
        assert all((y - y.mean()) @ np.array(sample.points, float) > 0)
