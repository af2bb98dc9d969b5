"""The history file: compatibility, corruption, export and the progress report."""

import csv
import json
import sqlite3
import time
from contextlib import closing
from datetime import UTC, date, datetime
from pathlib import Path

import pytest

from srmgen.catalog.registry import BUNDLED_REGISTRY
from srmgen.study.history.records import Answer
from srmgen.study.history.store import open_history
from srmgen.study.progress import build_progress_report
from tests.study.helpers import execute_sql, get_history_file, read_progress, run_cli, write_bank


def install_version_1():
    """Every later release must open this history. Never regenerate it."""
    get_history_file().parent.mkdir()
    with closing(sqlite3.connect(get_history_file())) as database:
        database.executescript(Path(__file__).with_name("history-1.sql").read_text(encoding="utf-8"))


def test_version_1_opens_though_it_names_a_kind_and_an_idea_that_were_removed():
    install_version_1()
    report = read_progress()
    assert (report["exam"], report["answers"], report["accuracy"]) == ("MAS-I", 4, 0.5)
    assert [area["answers"] for area in report["areas"]] == [0, 0, 4]
    assert [(mock["score"], mock["out_of"], mock["seconds"]) for mock in report["mocks"]] == [(1, 2, 90)]
    assert {mistake["kind"] for mistake in report["mistakes"]} == {"polynomial.predict", "polynomial.retired"}
    assert "polynomial.retired" in run_cli("progress").stdout
    assert "Question 1 of 10 (level 1, due for review)\nPredict" in run_cli("quiz").stdout
    assert "due for review" not in run_cli("quiz slr.statements").stdout
    assert run_cli("generate --weakest --format md").exit_code == 0
    assert "Score: 2 out of 2" in run_cli("quiz --resume", "B").stdout


def overwrite_bytes(offset, content):
    with get_history_file().open("r+b") as file:
        file.seek(offset)
        file.write(content)


def replace_with_unrelated_database():
    get_history_file().unlink()
    execute_sql("CREATE TABLE recipes (name)")


@pytest.mark.parametrize(
    ("corrupt_file", "message"),
    [
        (lambda: get_history_file().write_text("my notes\n" * 50), "damaged"),
        (lambda: get_history_file().write_text("x"), "damaged"),
        (lambda: get_history_file().write_bytes(get_history_file().read_bytes()[:9000]), "damaged"),
        (lambda: overwrite_bytes(3 * 4096, b"\xff" * 600), "damaged"),
        (replace_with_unrelated_database, "not a study history"),
        (lambda: execute_sql("PRAGMA user_version = 3"), "newer srmgen"),
    ],
)
def test_an_invalid_file_is_named_and_never_changed(corrupt_file, message):
    install_version_1()
    corrupt_file()
    before = get_history_file().read_bytes()
    for line in ("quiz", "quiz --exam", "quiz --resume", "progress --syllabus srm", "generate --weakest"):
        result = run_cli(line, "a")
        assert result.exit_code == 1
        assert message in result.stderr
        assert str(get_history_file()) in result.stderr
    assert "Score: 1 out of 1" in run_cli(f"quiz {write_bank()} --no-record", "11").stdout
    assert get_history_file().read_bytes() == before


def test_feedback_is_not_displayed_for_an_answer_that_could_not_be_stored():
    run_cli("quiz")
    execute_sql("CREATE TRIGGER refuse BEFORE INSERT ON answers BEGIN SELECT RAISE(FAIL, 'no room'); END")
    result = run_cli(f"quiz {write_bank()}", "11")
    assert result.exit_code == 1
    assert "Correct" not in result.stdout


def test_a_locked_history_is_not_reported_as_corrupt(monkeypatch):
    run_cli("quiz")
    monkeypatch.setattr("srmgen.study.history.database.LOCK_TIMEOUT_SECONDS", 0)
    with closing(sqlite3.connect(get_history_file())) as other:
        other.execute("BEGIN EXCLUSIVE")
        assert "cannot be used: database is locked" in run_cli("quiz").stderr


def test_export_keeps_responses_as_text_and_replaces_no_file():
    run_cli(f"quiz {write_bank()}", "=1+1", "11/3")
    run_cli(f"quiz {write_bank()} --exam", "12")
    for name in ("out.csv", "out.json"):
        assert run_cli(f"progress --export {name}").exit_code == 0
        assert "already exists" in run_cli(f"progress --export {name}").stderr
    rows = csv.DictReader(Path("out.csv").read_text(encoding="utf-8-sig").splitlines())
    assert [row["typed"] for row in rows] == ["'=1+1", "'11/3"]
    text = Path("out.json").read_text()
    assert [answer["typed"] for answer in json.loads(text)["answers"]] == ["=1+1", "11/3"]
    assert json.loads(text)["mock_answers"][0]["typed"] == "12"
    assert "Logit" not in text
    assert run_cli("progress --export out.txt").exit_code == 2


def test_export_keys_are_the_schema_1_column_names():
    install_version_1()
    tables = {"answers": "answers", "skills": "skills", "mocks": "mocks", "mock_answers": "boxes"}
    columns = {
        key: [name for _, name, *_ in execute_sql(f"PRAGMA table_info({table})")]
        for key, table in tables.items()
    }
    columns["answers"].remove("id")
    columns["mock_answers"].append("note")
    run_cli("progress --export out.json")
    exported = json.loads(Path("out.json").read_text())
    assert exported["version"] == 1
    assert {key: list(exported[key][0]) for key in tables} == columns


def test_areas_and_trend():
    def get_noon_timestamp(day):
        return datetime(2026, 6, day, 12, tzinfo=UTC).timestamp()

    results = [
        (2, "trees.statements", 0),
        (4, "slr.statements", 1),
        (17, "slr.statements", 0.5),
        (18, "polynomial.fit", 1),
    ]
    with open_history() as history:
        history.record_reviews(
            (
                Answer(
                    timestamp=get_noon_timestamp(day),
                    kind=kind,
                    part_id="p",
                    response="",
                    status="correct",
                    credit=credit,
                    is_counted=True,
                ),
                {},
            )
            for day, kind, credit in results
        )
        report = build_progress_report(history, BUNDLED_REGISTRY, get_noon_timestamp(19))
    assert [
        (area["weight"], area["answers"], area["accuracy"], area["kinds_tried"]) for area in report["areas"]
    ] == [
        ([5, 10], 0, None, 0),
        ([40, 50], 3, 0.8333, 2),
        ([10, 15], 0, None, 0),
        ([20, 25], 1, 0, 1),
        ([10, 15], 0, None, 0),
    ]
    assert [(week["from"], week["accuracy"]) for week in report["trend"]] == [
        ("2026-06-01", 0.5),
        ("2026-06-15", 0.75),
    ]


@pytest.mark.skipif(not hasattr(time, "tzset"), reason="The time zone cannot be changed on Windows.")
def test_daily_totals_split_at_local_midnight_in_a_zone_with_a_quarter_hour_offset(monkeypatch):
    midnight = datetime(2027, 1, 1, 18, 15, tzinfo=UTC).timestamp()  # in Nepal, at UTC+5:45
    fields = {"kind": "slr.fit", "part_id": "a", "response": "1", "status": "correct", "is_counted": True}
    answers = [
        Answer(timestamp=midnight + offset, credit=credit, **fields)
        for offset, credit in ((-2000, 1), (-2, 0.5), (-1, 0), (0, 1), (1, 1))
    ]
    try:
        with monkeypatch.context() as patch, open_history() as history:
            patch.setenv("TZ", "NPT-5:45")
            time.tzset()
            history.record_reviews((answer, {}) for answer in answers)
            totals = history.sum_attempts_by_day()
    finally:
        time.tzset()
    assert totals == {date(2027, 1, 1): (3, 1.5), date(2027, 1, 2): (2, 2)}
