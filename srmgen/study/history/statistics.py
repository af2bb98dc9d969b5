"""The aggregate queries of the study plan."""

from typing import NamedTuple

from srmgen.study.history.tables import TableStore


class QuestionResult(NamedTuple):
    """The result of one question of `kind`, last answered at `timestamp`."""

    kind: str
    level: int
    code: str | None
    timestamp: float
    mock_id: int | None
    credit: float  # the mean over its parts of the credit at the first attempt, with 0 for a hinted part
    is_answered: bool  # False if every part was skipped or left blank
    is_first_of_kind: bool


class StatisticsStore(TableStore):
    """Read-only aggregates of the answers, available as `History.statistics`."""

    def load_recent_results(self, limit: int) -> list[QuestionResult]:
        """Return the results of the latest `limit` scored or skipped questions, oldest first."""
        rows = self._execute_query(
            "SELECT recent.kind, recent.level, recent.code, max(at), mock_id,"
            " total(credit * (counted AND NOT hinted)) / count(DISTINCT part), max(counted),"
            " NOT EXISTS (SELECT 1 FROM questions AS earlier"
            "  WHERE earlier.kind = recent.kind AND earlier.id < recent.id AND earlier.outcome IS NOT NULL)"
            " FROM (SELECT * FROM questions WHERE outcome != 'unscored' ORDER BY id DESC LIMIT ?) AS recent"
            " JOIN answers ON question_id = recent.id AND status != 'pending'"
            " GROUP BY recent.id ORDER BY recent.id",
            limit,
        )
        return [QuestionResult(*row) for row in rows]

    def load_question_times(self, since: float) -> list[float]:
        """Return one timestamp for each question that has a counted attempt at or after `since`."""
        rows = self._execute_query(  # the unary plus selects a table scan, which is faster than either index
            "SELECT min(at) FROM answers WHERE at >= ? AND +counted GROUP BY +question_id", since
        )
        return [timestamp for (timestamp,) in rows]

    def load_first_attempt_times(self) -> dict[str, float]:
        """Return the timestamp of the first counted attempt at each kind."""
        return dict(
            self._execute_query(
                "SELECT kind, at FROM answers"
                " WHERE id IN (SELECT min(id) FROM answers WHERE counted GROUP BY kind)"
            )
        )
