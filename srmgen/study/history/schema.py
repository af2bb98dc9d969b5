"""The tables of the history, and the migration of each released schema to the next.

A new history is created as schema 1 and then migrated, so new and migrated files have equal tables.
"""

import sqlite3
from collections.abc import Iterator
from itertools import groupby

SCHEMA_VERSION = 2
APPLICATION_ID = int.from_bytes(b"srmg")
_SCHEMA_1 = f"""
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE answers (
    id INTEGER PRIMARY KEY, at REAL, kind TEXT, level INTEGER, code TEXT, part TEXT, typed TEXT, status TEXT,
    credit REAL, counted INTEGER, hinted INTEGER, mistake TEXT, feedback TEXT, seconds REAL, mock INTEGER);
CREATE TABLE skills (
    name TEXT PRIMARY KEY, "right" REAL, tries REAL, reviewed REAL, due REAL,
    state INTEGER, step INTEGER, stability REAL, difficulty REAL);
CREATE TABLE mocks (
    id INTEGER PRIMARY KEY, title TEXT, started REAL, allowed REAL, place INTEGER DEFAULT 0,
    finished REAL, score REAL, out_of REAL);
CREATE TABLE papers (mock INTEGER PRIMARY KEY, problem_set TEXT);
CREATE TABLE boxes (
    mock INTEGER, place INTEGER, typed TEXT DEFAULT '', flagged INTEGER DEFAULT 0, seconds REAL DEFAULT 0,
    PRIMARY KEY (mock, place));
PRAGMA application_id = {APPLICATION_ID}
"""
# Problems have their own table, so that a scan of `questions` reads none of their pages.
_SCHEMA_2_TABLES = """
CREATE TABLE questions (
    id INTEGER PRIMARY KEY, timestamp REAL, kind TEXT, level INTEGER, code TEXT, title TEXT DEFAULT '',
    number INTEGER, mock_id INTEGER, is_open INTEGER DEFAULT 0, outcome TEXT,
    is_flagged INTEGER DEFAULT 0, note TEXT DEFAULT '');
CREATE TABLE problems (question_id INTEGER PRIMARY KEY, content BLOB);
CREATE TABLE missed_skills (name TEXT PRIMARY KEY, question_id INTEGER);
CREATE TABLE sessions (id INTEGER PRIMARY KEY, is_active INTEGER, state BLOB, fixed_problems BLOB);
ALTER TABLE answers ADD COLUMN question_id INTEGER;
ALTER TABLE mocks ADD COLUMN running_since REAL;
ALTER TABLE mocks ADD COLUMN paper_digest TEXT;
ALTER TABLE boxes ADD COLUMN struck_letters TEXT DEFAULT '';
ALTER TABLE boxes ADD COLUMN note TEXT DEFAULT ''
"""
_SCHEMA_2_INDEXES = """
CREATE INDEX answers_by_question ON answers (question_id);
CREATE INDEX answers_by_mistake ON answers (kind, mistake, question_id) WHERE mistake IS NOT NULL;
CREATE INDEX counted_answers_by_kind ON answers (kind, credit, counted) WHERE counted;
CREATE INDEX questions_by_kind ON questions (kind);
CREATE INDEX questions_by_mock ON questions (mock_id) WHERE mock_id IS NOT NULL;
CREATE UNIQUE INDEX mocks_by_paper ON mocks (paper_digest)
"""
# Derives `questions.outcome` from the answers. A blank loses credit in a mock, and is a skip in practice.
UPDATE_OUTCOMES = """
UPDATE questions SET outcome = (
    SELECT CASE
        WHEN max(credit < 1 AND (counted OR mock IS NOT NULL AND status != 'pending')) THEN 'missed'
        WHEN max(counted) THEN 'correct'
        WHEN max(status = 'pending') THEN 'unscored'
        ELSE 'skipped' END
    FROM answers WHERE question_id = questions.id)
"""
_FIND_MISSED_SKILLS = """
INSERT INTO missed_skills SELECT kind, id FROM questions WHERE outcome = 'missed' AND id IN (
    SELECT max(id) FROM questions WHERE outcome IN ('missed', 'correct') AND kind != 'own' GROUP BY kind)
"""


def create_schema(database: sqlite3.Connection) -> None:
    """Create the current tables in the empty `database`, within the caller's transaction."""
    _execute_statements(database, _SCHEMA_1)
    migrate_schema_1(database)


def migrate_schema_1(database: sqlite3.Connection) -> None:
    """Migrate `database` from schema 1 to schema 2, within the caller's transaction.

    Schema 1 stored no problems, so each of its questions gets a row with only a kind, level and code.
    """
    _execute_statements(database, _SCHEMA_2_TABLES)
    for answer_ids in _group_answers_by_question(database):
        question_id = database.execute(
            "INSERT INTO questions (timestamp, kind, level, code, mock_id)"
            " SELECT at, kind, level, code, mock FROM answers WHERE id = ?",
            answer_ids[:1],
        ).lastrowid
        database.execute(
            "UPDATE answers SET question_id = ? WHERE id BETWEEN ? AND ?",
            (question_id, answer_ids[0], answer_ids[-1]),
        )
    _execute_statements(database, f"{_SCHEMA_2_INDEXES};{UPDATE_OUTCOMES};{_FIND_MISSED_SKILLS}")
    database.execute("PRAGMA user_version = 2")


def _group_answers_by_question(database: sqlite3.Connection) -> Iterator[list[int]]:
    """Yield the answer ids of each question: a run of one problem in which no part is counted twice."""
    rows = database.execute("SELECT id, part, counted, kind, code, mock FROM answers ORDER BY id").fetchall()
    for _, run in groupby(rows, key=lambda row: row[3:]):
        answer_ids: list[int] = []
        counted_part_ids: set[str] = set()
        for answer_id, part_id, is_counted, *_ in run:
            if is_counted and part_id in counted_part_ids:
                yield answer_ids
                answer_ids, counted_part_ids = [], set()
            answer_ids.append(answer_id)
            if is_counted:
                counted_part_ids.add(part_id)
        yield answer_ids


def _execute_statements(database: sqlite3.Connection, script: str) -> None:
    for statement in script.split(";"):  # executescript would commit the open transaction
        database.execute(statement)
