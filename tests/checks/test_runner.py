"""The order and timing of reports."""

from srmgen.checks import runner
from srmgen.checks.results import CheckReport, Rate

# 12 of 12 against a limit of 0.5 gives 12 ln 2 = 8.3, which exceeds ln(1000 n) for up to 4 tests.
BORDERLINE = Rate("varies.answer", "one answer", 12, 12, 0.5)
UNREMARKABLE = Rate("varies.answer", "one answer", 6, 12, 0.5)
KIND_IDS = ["polynomial.fit", "polynomial.rank", "polynomial.predict"]


def list_events(monkeypatch, rate_lists):
    events, rates_by_name = [], dict(zip(KIND_IDS, rate_lists, strict=True))

    def check_kind(name, *_):
        events.append("checked")
        return CheckReport(name, rates=rates_by_name[name])

    monkeypatch.setattr(runner, "check_kind", check_kind)
    for report in runner.run_checks(KIND_IDS, 1):
        events.append((KIND_IDS.index(report.name), bool(report.failures)))
    return events


def test_a_report_waits_only_until_enough_tests_make_its_rate_insignificant(monkeypatch):
    events = list_events(monkeypatch, [[BORDERLINE], [UNREMARKABLE] * 4, []])
    assert events == ["checked", "checked", (0, False), (1, False), "checked", (2, False)]


def test_a_rate_fails_only_once_every_test_is_counted(monkeypatch):
    events = list_events(monkeypatch, [[], [BORDERLINE], [UNREMARKABLE] * 3])
    assert events == ["checked", (0, False), "checked", "checked", (1, True), (2, False)]


def test_a_single_kind_reports_progress_for_each_draw():
    steps = []
    list(runner.run_checks(["polynomial.rank"], 1, progress=lambda *step: steps.append(step)))
    assert steps == [(1, 3), (2, 3), (3, 3)]
