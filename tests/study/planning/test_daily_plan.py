"""The exam date, the daily target, the projected coverage, mastery and the forecast."""

import subprocess
import sys
from datetime import date, datetime, timedelta

import pytest

from srmgen.catalog.registry import BUNDLED_REGISTRY
from srmgen.study.history.records import Answer
from srmgen.study.planning.daily_plan import build_daily_plan, choose_session_length, forecast_reviews
from srmgen.study.planning.exam_date import save_exam_date
from srmgen.study.planning.mastery import assess_mastery
from srmgen.study.scheduler import review_skill
from srmgen.study.selection import SECONDS_PER_DAY, list_idea_ids
from tests.study.helpers import get_history_file, read_progress, run_cli
from tools.study_simulation import simulate_daily_targets

TODAY = date(2027, 3, 20)
NOW = datetime(2027, 3, 20, 12).timestamp()
KINDS = [f"topic.kind-{index}" for index in range(150)]


def record_questions(history, kinds_by_days_ago):
    """Record a correct two-part question for each kind."""
    entries = [(days_ago, kind) for days_ago, kinds in kinds_by_days_ago.items() for kind in kinds]
    fields = {"response": "1", "status": "correct", "credit": 1, "is_counted": True}
    history.record_reviews(
        (
            Answer(
                timestamp=NOW - days_ago * SECONDS_PER_DAY,
                kind=kind,
                part_id=part_id,
                question_id=question_id,
                **fields,
            ),
            {},
        )
        for question_id, (days_ago, kind) in enumerate(entries, 1)
        for part_id in "ab"
    )


def test_the_exam_date_is_stored_and_cleared():
    exam_date = date.today() + timedelta(days=42)
    assert "in 42 days" in " ".join(run_cli(f"progress --exam-date {exam_date}").stdout.split())
    plan = read_progress()["plan"]
    assert (plan["exam_date"], plan["days_left"], plan["status"]) == (str(exam_date), 42, "no-pace")
    assert run_cli("progress --exam-date 2020-01-01").exit_code == 2
    assert read_progress()["plan"] == plan
    assert run_cli("progress --exam-date None").exit_code == 0
    assert read_progress()["plan"]["exam_date"] is None


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("2020-05-07", "in the past"),
        ("05/07/2099", "YYYY-MM-DD"),
        ("", "YYYY-MM-DD"),
        ("2099-02-30", "does not exist"),
        ("9999-12-31", "Check its year"),
    ],
)
def test_an_invalid_exam_date_is_rejected_without_creating_a_history(text, message):
    result = run_cli(f"progress --exam-date={text}")
    assert (result.exit_code, message in result.stderr) == (2, True)
    assert not get_history_file().exists()


@pytest.mark.parametrize(
    ("days_left", "status"), [(41, "on-track"), (40, "behind"), (0, "exam-day"), (-1, "date-passed")]
)
def test_coverage_is_projected_at_the_recent_pace(history, days_left, status):
    # 10 questions and 3 new kinds a day for 10 days leave 120 kinds, which take 40 days.
    record_questions(history, {10 - day: KINDS[3 * day : 3 * day + 3] + KINDS[:1] * 7 for day in range(10)})
    save_exam_date(history, TODAY + timedelta(days=days_left))
    plan = build_daily_plan(history, KINDS, NOW)
    assert (plan["recent_pace"], plan["coverage_date"], plan["status"]) == (10, "2027-04-29", status)


def test_practice_with_no_new_kinds_never_covers_the_syllabus(history):
    record_questions(history, {30: KINDS[:20]} | dict.fromkeys(range(14, 0, -1), KINDS[:20]))
    save_exam_date(history, TODAY + timedelta(days=300))
    plan = build_daily_plan(history, KINDS, NOW)
    assert (plan["recent_pace"], plan["coverage_date"], plan["status"]) == (20, None, "behind")
    assert build_daily_plan(history, KINDS[:20], NOW)["status"] == "covered"


def test_the_target_is_constant_during_the_day(history):
    save_exam_date(history, TODAY + timedelta(days=25))  # 150 kinds / 0.3 / 20 study days = 25
    assert build_daily_plan(history, KINDS, NOW)["daily_target"] == 25
    record_questions(history, {0: KINDS[:12]})
    plan = build_daily_plan(history, KINDS, NOW)
    assert (plan["daily_target"], plan["answered_today"]) == (25, 12)


@pytest.mark.parametrize(
    ("target", "answered", "expected"), [(15, 6, 9), (45, 0, 15), (21, 0, 11), (15, 15, 10)]
)
def test_a_large_target_is_split_into_equal_sessions(target, answered, expected):
    assert choose_session_length({"daily_target": target, "answered_today": answered}) == expected


def test_the_report_does_not_import_sympy():
    command = [sys.executable, "-X", "importtime", "-m", "srmgen", "progress"]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "srmgen.catalog.ideas" in imports
    assert "sympy" not in imports


def test_an_unreachable_syllabus_is_reported(history):
    save_exam_date(history, TODAY + timedelta(days=2))
    assert "Even 60 questions a day may not reach" in build_daily_plan(history, KINDS, NOW)["summary"]


def test_a_weak_student_who_meets_each_target_covers_the_syllabus():
    assert simulate_daily_targets(2, accuracy=0.4, days_left=21)[1] == 0


def test_the_forecast_counts_overdue_kinds_today():
    skills = {kind: review_skill(kind, None, "correct", NOW) for kind in KINDS[:5]}
    for skill, days in zip(skills.values(), (-9, 0.1, 2, 2, 14), strict=True):
        skill.due_time = NOW + days * SECONDS_PER_DAY
    assert [day["due"] for day in forecast_reviews(skills, KINDS, NOW)] == [2, 0, 2] + [0] * 11


def test_mastery_needs_repeated_success_and_half_of_the_ideas():
    results_by_kind = {
        "slr.intervals": ["correct"] * 2,
        "glm.lrt": ["correct"],
        "pca.loadings": ["correct", "missed", "missed"],
        "trees.statements": ["correct"] * 5,
        "mlr.partial-f": [],
    }
    skills = {}
    for kind, results in results_by_kind.items():
        BUNDLED_REGISTRY.get_kind_info(kind)
        for result in results:
            skills[kind] = review_skill(kind, skills.get(kind), result, NOW)
    levels = [mastery.level for mastery in assess_mastery(skills, list(results_by_kind), "SRM").values()]
    assert levels == ["strong", "learning", "weak", "learning", "untried"]
    names = [f"trees.statements/{idea}" for idea in [*list_idea_ids("trees.statements", "SRM"), "removed"]]
    skills |= {name: review_skill(name, None, "correct", NOW) for name in names}
    mastery = assess_mastery(skills, ["trees.statements"], "SRM")["trees.statements"]
    assert (mastery.level, mastery.met_idea_count) == ("strong", len(names) - 1)
