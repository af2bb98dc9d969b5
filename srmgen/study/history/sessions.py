"""The stored state of practice sessions."""

from collections.abc import Sequence

from msgspec import Struct

from srmgen.model.problems import Problem
from srmgen.study.history.tables import MAX_ROW_ID, TableStore, compress_json, decompress_json

_KEY_PREFIX = "session/"  # of the name of a setting whose value is a session id


class SessionStore(TableStore):
    """The practice sessions, available as `History.sessions`. Only `PracticeSession` writes them."""

    def add_session(self, state: Struct, fixed_problems: Sequence[Problem]) -> int:
        """Store an active session with `state` and the `fixed_problems` it will ask, and return its id."""
        return self._execute_query(
            "INSERT INTO sessions VALUES (NULL, 1, ?, ?) RETURNING id",
            *(compress_json(state), compress_json(fixed_problems)),
        )[0][0]

    def save_state(self, session_id: int, state: Struct, *, is_active: bool) -> None:
        """Replace the `state` of `session_id`. Its fixed problems are deleted unless it `is_active`."""
        self._execute_query(
            "UPDATE sessions SET state = ?1, is_active = ?2, fixed_problems = iif(?2, fixed_problems, NULL)"
            " WHERE id = ?3",
            *(compress_json(state), is_active, session_id),
        )

    def find_state[State: Struct](self, session_id: int, state_type: type[State]) -> State | None:
        """Return the state of `session_id` as a `state_type`, or None if there is no such session."""
        row_id = min(max(0, session_id), MAX_ROW_ID)
        rows = self._execute_query("SELECT state FROM sessions WHERE id = ?", row_id)
        return decompress_json(rows[0][0], state_type) if rows else None

    def load_fixed_problems(self, session_id: int) -> list[Problem]:
        """Return the fixed problems of the active session `session_id`."""
        [(content,)] = self._execute_query("SELECT fixed_problems FROM sessions WHERE id = ?", session_id)
        return decompress_json(content, list[Problem])

    def find_resumable_id(self) -> int | None:
        """Return the id of the latest session without a key if it is unfinished, and otherwise None."""
        rows = self._execute_query(
            "SELECT id, is_active FROM sessions WHERE id NOT IN"
            " (SELECT CAST(value AS INTEGER) FROM settings WHERE name GLOB ?) ORDER BY id DESC LIMIT 1",
            f"{_KEY_PREFIX}*",
        )
        return rows[0][0] if rows and rows[0][1] else None

    def set_key(self, session_id: int, key: str) -> None:
        """Store the unique `key` of `session_id`, such as the address of a lesson's exercise."""
        self._execute_query("INSERT INTO settings VALUES (?, ?)", _KEY_PREFIX + key, session_id)

    def find_id_by_key(self, key: str) -> int | None:
        """Return the id of the session with `key`, or None if there is none."""
        rows = self._execute_query("SELECT value FROM settings WHERE name = ?", _KEY_PREFIX + key)
        return int(rows[0][0]) if rows else None
