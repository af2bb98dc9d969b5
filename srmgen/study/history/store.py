"""Reading and writing the study history. Every write is one transaction."""

import logging
import sqlite3
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from datetime import date
from pathlib import Path

import msgspec
from msgspec import Struct

from srmgen.errors import SrmgenError
from srmgen.model.problems import Exam, ProblemSet
from srmgen.storage.set_file import deserialize_set, serialize_set
from srmgen.study.history.database import (
    copy_database_to_memory,
    get_history_path,
    open_database,
    translate_database_errors,
)
from srmgen.study.history.questions import QuestionStore
from srmgen.study.history.records import (
    Answer,
    AttemptTotals,
    MistakeTotals,
    Mock,
    MockResponse,
    Result,
    Skill,
)
from srmgen.study.history.sessions import SessionStore
from srmgen.study.history.statistics import StatisticsStore
from srmgen.study.history.tables import TableStore
from srmgen.study.scheduler import review_skill

type Review = tuple[Answer, Mapping[str, Result]]  # an answer, and its results by skill


class History(TableStore):
    """The study history in `connection`. `path` is its file, or None if it is held in memory."""

    def __init__(self, connection: sqlite3.Connection, path: Path | None) -> None:
        super().__init__(connection)
        self.questions, self.sessions = QuestionStore(connection), SessionStore(connection)
        self.statistics = StatisticsStore(connection)
        self.path = path  # None when nothing is recorded

    @property
    def is_persistent(self) -> bool:
        """Whether changes are written to a file."""
        return self.path is not None

    def get_setting(self, name: str) -> str | None:
        """Return the value of the setting `name`, or None if it is not set."""
        rows = self._execute_query("SELECT value FROM settings WHERE name = ?", name)
        return rows[0][0] if rows else None

    def set_setting(self, name: str, value: str | None) -> None:
        """Store `value` as the setting `name`. None removes the setting."""
        if value is None:
            self._execute_query("DELETE FROM settings WHERE name = ?", name)
        else:
            self._execute_query("INSERT OR REPLACE INTO settings VALUES (?, ?)", name, value)

    @property
    def exam(self) -> Exam:
        """The exam that the student studies for."""
        return msgspec.convert(self.get_setting("exam") or "SRM", Exam)

    @exam.setter
    def exam(self, exam: Exam) -> None:
        self.set_setting("exam", exam)

    def load_skills(self) -> dict[str, Skill]:
        """Return every skill, by name."""
        return {skill.name: skill for skill in self._select_rows(Skill)}

    def load_table[Row: Struct](self, row_type: type[Row]) -> list[Row]:
        """Return every record of `row_type`, in insertion order."""
        return self._select_rows(row_type, "ORDER BY rowid")

    def sum_attempts_by_kind(self) -> dict[str, AttemptTotals]:
        """Return the totals of the counted attempts for each kind."""
        rows = self._execute_query(
            "SELECT kind, count(*), total(credit) FROM answers WHERE counted GROUP BY kind"
        )
        return {kind: AttemptTotals(count, credit) for kind, count, credit in rows}

    def sum_attempts_by_day(self) -> dict[date, AttemptTotals]:
        """Return the totals of the counted attempts for each local date, in ascending order."""
        rows = self._execute_query(
            # 'localtime' is slow, so it is applied once for each quarter of an hour, which has one date.
            "SELECT date(first_at, 'unixepoch', 'localtime'), sum(attempt_count), total(credit) FROM ("
            " SELECT min(at) AS first_at, count(*) AS attempt_count, total(credit) AS credit FROM answers"
            " WHERE +counted GROUP BY CAST(at AS INTEGER) / 900"
            ") GROUP BY 1 ORDER BY 1"
        )
        return {date.fromisoformat(day): AttemptTotals(count, credit) for day, count, credit in rows}

    def find_frequent_mistakes(self, limit: int) -> list[MistakeTotals]:
        """Return at most `limit` mistakes, by descending count and then by recency."""
        rows = self._execute_query(  # the subquery reads only an index
            "SELECT kind, mistake, total, feedback, question_id FROM answers JOIN ("
            " SELECT count(*) AS total, max(id) AS latest_id FROM answers WHERE mistake IS NOT NULL"
            " GROUP BY kind, mistake ORDER BY 1 DESC, 2 DESC LIMIT ?"
            ") ON id = latest_id ORDER BY total DESC, id DESC",
            limit,
        )
        return [MistakeTotals(*row) for row in rows]

    def record_reviews(self, reviews: Iterable[Review]) -> None:
        """Store the answers of `reviews`, and reschedule the skills that their results name."""
        with self.begin_transaction():
            for answer, results in reviews:
                self._upsert_row(answer)
                if answer.question_id:
                    self.questions.update_outcome(answer.question_id, results)
                for name, result in results.items():
                    previous = next(iter(self._select_rows(Skill, "WHERE name = ?", name)), None)
                    self._upsert_row(review_skill(name, previous, result, answer.timestamp))

    def add_mock(self, paper: ProblemSet, time_limit_seconds: float, now: float) -> Mock:
        """Store `paper` as a mock with `time_limit_seconds`, started at `now`, with every part blank."""
        with self.begin_transaction():
            mock_id = self._connection.execute(
                "INSERT INTO mocks (title, started, allowed) VALUES (?, ?, ?)",
                (paper.title, now, time_limit_seconds),
            ).lastrowid
            self._execute_query("INSERT INTO papers VALUES (?, ?)", mock_id, serialize_set(paper).decode())
            for part_index in range(sum(len(problem.parts) for problem in paper.problems)):
                self._execute_query("INSERT INTO boxes (mock, place) VALUES (?, ?)", mock_id, part_index)
        return self._select_rows(Mock, "WHERE id = ?", mock_id)[0]

    def find_mock(self, mock_id: int) -> Mock | None:
        """Return the mock `mock_id`, finished or not, or None if there is none."""
        return self._find_row(Mock, mock_id)

    def find_paper_mock(self, paper_digest: str) -> Mock | None:
        """Return the mock that records the printed paper `paper_digest`, or None if there is none."""
        return next(iter(self._select_rows(Mock, "WHERE paper_digest = ?", paper_digest)), None)

    def load_unfinished_mocks(self) -> list[Mock]:
        """Return the mocks that have not been submitted, oldest first."""
        return self._select_rows(Mock, "WHERE finished IS NULL ORDER BY id")

    def load_finished_mocks(self) -> list[Mock]:
        """Return the submitted mocks, in order of submission."""
        return self._select_rows(Mock, "WHERE finished ORDER BY finished")

    def has_mock_since(self, timestamp: float) -> bool:
        """Return whether any mock was started after `timestamp`."""
        return bool(self._execute_query("SELECT 1 FROM mocks WHERE started > ?", timestamp))

    def load_paper(self, mock: Mock) -> ProblemSet:
        """Return the paper of `mock`, which is stored only until submission."""
        rows = self._execute_query("SELECT problem_set FROM papers WHERE mock = ?", mock.id)
        return deserialize_set(rows[0][0] if rows else "")

    def load_mock_responses(self, mock: Mock) -> list[MockResponse]:
        """Return one record for each part of `mock`, in paper order."""
        return self._select_rows(MockResponse, "WHERE mock = ? ORDER BY place", mock.id)

    def save_mock(self, mock: Mock, responses: Sequence[MockResponse] = ()) -> None:
        """Store `mock` and `responses`, loaded in the same transaction. Finishing deletes its paper."""
        with self.begin_transaction():
            for row in (mock, *responses):
                self._upsert_row(row)
            if mock.finish_time is not None:
                self._execute_query("DELETE FROM papers WHERE mock = ?", mock.id)


@contextmanager
def open_history(
    *, record: bool = True, create: bool = True, syllabus: Exam | None = None, check_integrity: bool = True
) -> Iterator[History]:
    """Open the user's history, and set its exam to `syllabus` if that is given.

    Changes are kept in memory if `record` is False, or if `create` is False and the file does not exist.
    `check_integrity` scans the file for corruption; a server sets it only at start-up.
    """
    path = get_history_path()
    is_persistent = record and (create or path.exists())
    with (
        translate_database_errors(path),
        closing(
            open_database(path, check_integrity=check_integrity)
            if is_persistent
            else _open_in_memory_database(path)
        ) as connection,
    ):
        history = History(connection, path if is_persistent else None)
        if syllabus:
            history.exam = syllabus
        yield history


def _open_in_memory_database(path: Path) -> sqlite3.Connection:
    try:
        with translate_database_errors(path):
            return copy_database_to_memory(path)
    except (SrmgenError, OSError) as error:
        logging.getLogger("srmgen").warning("%s\nGoing on without your history.", error)
        return copy_database_to_memory(None)
