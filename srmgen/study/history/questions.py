"""The questions that were presented: their problems, flags and notes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from srmgen.errors import UsageError
from srmgen.model.problems import CUSTOM_KIND_ID, Problem
from srmgen.study.history.records import Answer, QuestionRecord, Result
from srmgen.study.history.schema import UPDATE_OUTCOMES
from srmgen.study.history.tables import MAX_ROW_ID, TableStore, compress_json, decompress_json

MAX_NOTE_LENGTH = 1000


@dataclass(frozen=True)
class QuestionFilter:
    """Limits past questions to those that meet every condition that is set."""

    is_missed: bool = False  # a first attempt lost credit, or a mock's part was left blank
    is_flagged: bool = False
    mistake_id: str | None = None  # a named mistake; ids are unique only within a kind
    has_mistake: bool = False  # any named mistake
    kinds: Sequence[str] = ()
    mock_id: int | None = None
    ids: Sequence[int] = ()
    includes_unanswered: bool = False  # also those with neither an answer nor a flag


def normalize_note(note: str) -> str:
    """Return `note` without outer whitespace. Raise `UsageError` if it exceeds `MAX_NOTE_LENGTH`."""
    if len(note := note.strip()) > MAX_NOTE_LENGTH:
        raise UsageError(f"A note can have at most {MAX_NOTE_LENGTH:,} characters; got {len(note):,}.")
    return note


def _build_where_clause(question_filter: QuestionFilter) -> tuple[str, list[object]]:
    conditions = ["1" if question_filter.includes_unanswered else "(outcome IS NOT NULL OR is_flagged)"]
    values: list[object] = []
    if question_filter.is_missed:
        conditions.append("outcome = 'missed'")
    if question_filter.is_flagged:
        conditions.append("is_flagged")
    if question_filter.has_mistake:
        conditions.append("id IN (SELECT question_id FROM answers WHERE mistake IS NOT NULL)")
    if question_filter.mistake_id:
        conditions.append("id IN (SELECT question_id FROM answers WHERE mistake = ?)")
        values.append(question_filter.mistake_id)
    for column, allowed_values in (("kind", question_filter.kinds), ("id", question_filter.ids)):
        if allowed_values:
            conditions.append(f"{column} IN ({', '.join('?' * len(allowed_values))})")
            values += allowed_values
    if question_filter.mock_id is not None:
        conditions.append("mock_id = ?")
        values.append(min(abs(question_filter.mock_id), MAX_ROW_ID))
    return f"WHERE {' AND '.join(conditions)}", values


class QuestionStore(TableStore):
    """The stored questions, available as `History.questions`. Views read them through `study.review`."""

    def add_question(self, problem: Problem, number: int, now: float, *, mock_id: int | None = None) -> int:
        """Store `problem`, presented as question `number` at `now`, and return its id.

        A question with no `mock_id` is open until `close_question`.
        """
        with self.begin_transaction():
            [(question_id,)] = self._execute_query(
                "INSERT INTO questions (timestamp, kind, level, code, title, number, mock_id, is_open)"
                " VALUES (?, ?, ?, ?, ?, ?, ?, ?) RETURNING id",
                *(
                    now,
                    problem.kind,
                    problem.level,
                    problem.code,
                    problem.title,
                    number,
                    mock_id,
                    not mock_id,
                ),
            )
            self.save_problem(question_id, problem)
        return question_id

    def save_problem(self, question_id: int, problem: Problem) -> None:
        """Store `problem` as that of `question_id`."""
        self._execute_query(
            "INSERT OR REPLACE INTO problems VALUES (?, ?)", question_id, compress_json(problem)
        )

    def delete_mock_answers(self, mock_id: int) -> None:
        """Delete the answers of the mock `mock_id`, which the same transaction records again."""
        self._execute_query(
            "DELETE FROM answers WHERE question_id IN (SELECT id FROM questions WHERE mock_id = ?)", mock_id
        )

    def close_question(self, question_id: int, *, is_complete: bool = True) -> None:
        """Record that `question_id` takes no more responses. Unless `is_complete`, it was not correct."""
        self._execute_query(
            "UPDATE questions SET is_open = 0,"
            " outcome = CASE WHEN outcome = 'correct' AND NOT ? THEN 'skipped' ELSE outcome END WHERE id = ?",
            is_complete,
            question_id,
        )

    def update_outcome(self, question_id: int, results: Mapping[str, Result]) -> None:
        """Update the outcome of `question_id` from its answers, and the missed skills from `results`."""
        self._execute_query(f"{UPDATE_OUTCOMES} WHERE id = ?", question_id)
        for name, result in results.items():
            if result == "missed":
                self._execute_query("INSERT OR REPLACE INTO missed_skills VALUES (?, ?)", name, question_id)
            elif result == "correct":
                self._execute_query("DELETE FROM missed_skills WHERE name = ?", name)

    def set_flag(self, question_id: int, is_flagged: bool, note: str | None = None) -> None:
        """Set the flag of `question_id`, and its `note` unless that is None. This is idempotent."""
        self._execute_query(
            "UPDATE questions SET is_flagged = ?, note = coalesce(?, note) WHERE id = ?",
            *(is_flagged, note and normalize_note(note), min(question_id, MAX_ROW_ID)),
        )

    def find_record(self, question_id: int) -> QuestionRecord | None:
        """Return the record of `question_id`, or None if there is none."""
        return self._find_row(QuestionRecord, question_id)

    def load_problem(self, question_id: int) -> Problem | None:
        """Return the problem of `question_id` as it was presented, or None if it was not stored."""
        rows = self._execute_query("SELECT content FROM problems WHERE question_id = ?", question_id)
        return decompress_json(rows[0][0], Problem) if rows else None

    def load_answers(self, question_id: int) -> list[Answer]:
        """Return the attempts at `question_id`, in order."""
        return self._select_rows(Answer, "WHERE question_id = ? ORDER BY id", question_id)

    def count_records(self, question_filter: QuestionFilter) -> int:
        """Return the number of answered or flagged questions that match `question_filter`."""
        clause, values = _build_where_clause(question_filter)
        return self._execute_query(f"SELECT count(*) FROM questions {clause}", *values)[0][0]

    def load_records(
        self, question_filter: QuestionFilter, limit: int = MAX_ROW_ID, offset: int = 0
    ) -> list[QuestionRecord]:
        """Return at most `limit` of the matches of `question_filter`, latest first, after `offset`."""
        clause, values = _build_where_clause(question_filter)
        bounds = min(limit, MAX_ROW_ID), min(offset, MAX_ROW_ID)
        return self._select_rows(
            QuestionRecord, f"{clause} ORDER BY id DESC LIMIT ? OFFSET ?", *values, *bounds
        )

    def load_unresolved_misses(self) -> list[QuestionRecord]:
        """Return, latest first, the last miss of each skill or custom question not solved since."""
        return self._select_rows(
            QuestionRecord,
            "WHERE id IN (SELECT question_id FROM missed_skills) OR outcome = 'missed' AND id IN ("
            " SELECT max(id) FROM questions WHERE kind = ? AND outcome IN ('missed', 'correct')"
            " GROUP BY code) ORDER BY id DESC",
            CUSTOM_KIND_ID,
        )

    def load_missed_ideas(self, kind: str) -> dict[str, int]:
        """Return the id of the question that last missed each unresolved idea of the statements `kind`."""
        rows = self._execute_query(
            "SELECT name, question_id FROM missed_skills WHERE name GLOB ?", f"{kind}/*"
        )
        return {name.partition("/")[2]: question_id for name, question_id in rows}
