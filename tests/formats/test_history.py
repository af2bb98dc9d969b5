"""Every release opens these histories. Never regenerate a sample.

srmgen 0.1.0 wrote history-1.sqlite: three practice questions, a finished mock of three, and a paused mock of
four whose keys are C, B, A and D, with the first answered and the second flagged.
"""

import json
import shutil
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from threading import Barrier

import pytest

from srmgen.study.history.database import open_database
from srmgen.study.history.store import open_history
from srmgen.study.mock_results import load_mock_results
from tests.study.helpers import execute_sql, read_progress, run_cli

SAMPLE_PATH = Path(__file__).with_name("history-1.sqlite")
# Exits with no cleanup when the migration is about to commit, after its pages have spilled to the file.
KILL_SCRIPT = """
import os
from srmgen.study.history import database

def migrate_and_exit(connection, migrate=database.migrate_schema_1):
    connection.execute("PRAGMA cache_size = 1")
    migrate(connection)
    os._exit(9)

database.migrate_schema_1 = migrate_and_exit
database.open_database(database.get_history_path())
"""


@pytest.fixture
def history_path(tmp_path, monkeypatch):
    monkeypatch.setenv("SRMGEN_HOME", str(tmp_path))
    return Path(shutil.copy(SAMPLE_PATH, tmp_path / "history.sqlite"))


def dump_database(path):
    with closing(sqlite3.connect(path)) as database:
        return list(database.iterdump())


def assert_migrated_once(history_path):
    (backup_path,) = history_path.parent.glob("*backup*")
    assert backup_path.read_bytes() == SAMPLE_PATH.read_bytes()
    assert execute_sql("SELECT count(*), count(DISTINCT question_id) FROM answers") == [(6, 6)]
    assert execute_sql("SELECT count(*) FROM questions") == [(6,)]


def test_schema_1_is_migrated_and_its_paused_mock_is_resumed_and_graded(history_path):
    assert (read_progress()["answers"], read_progress()["accuracy"]) == (4, 0.25)  # as 0.1.0 reports
    assert_migrated_once(history_path)
    output = run_cli("quiz --resume", "b", "a", "e").stdout
    assert "1 answer so far, 24:00 left" in output
    assert "Score: 3 out of 4" in output
    (flagged,) = json.loads(run_cli("review --flagged --json").stdout)
    assert (flagged["kind"], flagged["parts"][0]["key"][0]) == ("trees.statements", "B")


def test_a_schema_1_question_has_its_code_and_responses_and_can_be_retried(history_path):
    entries = json.loads(run_cli("review --json").stdout)[::-1]
    outcomes = ["missed", "missed", "skipped", "correct", "missed", "missed"]
    assert [entry["outcome"] for entry in entries] == outcomes
    assert (entries[0]["code"], entries[0]["question"]) == ("polynomial.predict:2F-Q5Z05BC3E", None)
    assert "kept only its code" in run_cli("review --id 1").stdout
    assert "Code: polynomial.predict:2F-" in run_cli("quiz polynomial.predict --missed").stdout
    with open_history() as history:
        assert "did not keep its questions" in load_mock_results(1, history).warnings[0]


def test_no_record_migrates_only_a_copy(history_path):
    assert "Question 1 of 4" in run_cli("quiz --missed --no-record").stdout
    assert list(history_path.parent.iterdir()) == [history_path]
    assert history_path.read_bytes() == SAMPLE_PATH.read_bytes()


def test_a_kill_during_the_migration_leaves_schema_1(history_path):
    assert subprocess.run([sys.executable, "-c", KILL_SCRIPT], check=False).returncode == 9
    assert history_path.read_bytes() != SAMPLE_PATH.read_bytes()
    assert dump_database(history_path) == dump_database(
        shutil.copy(SAMPLE_PATH, history_path.parent / "copy")
    )
    open_database(history_path).close()
    assert_migrated_once(history_path)


def test_concurrent_connections_migrate_once(history_path):
    barrier = Barrier(4)

    def open_after_barrier(_):
        barrier.wait()
        open_database(history_path).close()

    with ThreadPoolExecutor(4) as executor:
        list(executor.map(open_after_barrier, range(4)))
    assert_migrated_once(history_path)


def test_an_earlier_backup_is_not_replaced(history_path):
    history_path.with_name("history-backup-1.sqlite").write_text("earlier")
    read_progress()
    assert history_path.with_name("history-backup-1.sqlite").read_text() == "earlier"
    assert history_path.with_name("history-backup-2.sqlite").read_bytes() == SAMPLE_PATH.read_bytes()


def test_schema_2_keeps_its_problems_and_notes(history_path):
    history_path.unlink()
    with closing(sqlite3.connect(history_path)) as database:
        database.executescript(SAMPLE_PATH.with_name("history-2.sql").read_text(encoding="utf-8"))
    (entry,) = json.loads(run_cli("review --flagged --json").stdout)
    assert (entry["note"], entry["attempts"][0]["response"]) == ("check the slope", "12")
    assert "Working for four." in entry["solution"]
