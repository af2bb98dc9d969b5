import pytest
from scipy.stats import binom

from srmgen.checks.results import FAMILYWISE_ERROR_RATE, CheckReport, Rate
from srmgen.checks.rules.guessing import compute_overall_rates


@pytest.mark.parametrize("trial_count", [1, 5, 30, 200, 6000])
@pytest.mark.parametrize("test_count", [1, 5000])
def test_a_rate_at_its_limit_rarely_fails(trial_count, test_count):
    failing = [
        hits
        for hits in range(trial_count + 1)
        if Rate("r", "", hits, trial_count, 0.35).is_significantly_high(test_count)
    ]
    assert binom.pmf(failing, trial_count, 0.35).sum() <= FAMILYWISE_ERROR_RATE / test_count


def test_a_long_run_detects_a_small_excess():
    assert Rate("r", "", 0.40 * 6000, 6000, 0.35).is_significantly_high(5000)


def test_a_rule_within_each_kinds_limit_can_fail_over_all_kinds():
    reports = [
        CheckReport(f"k{n}", guessing_counts={("choice style", "letter C"): (32, 100)}) for n in range(20)
    ]
    (rate,) = compute_overall_rates(reports)
    assert rate.is_significantly_high(100)
    assert not compute_overall_rates(reports[:3])
