"""Converting between the history's rows and its records."""

import sqlite3
import zlib
from collections.abc import Mapping
from contextlib import AbstractContextManager
from functools import cache
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import astuple

from srmgen.study.history.database import begin_write_transaction
from srmgen.study.history.records import Answer, Mock, MockResponse, QuestionRecord, Skill

MAX_ROW_ID = 2**63 - 1  # SQLite cannot bind a larger integer
_TABLE_NAMES: Mapping[type[Struct], str] = frozendict(
    {Answer: "answers", Skill: "skills", Mock: "mocks", MockResponse: "boxes", QuestionRecord: "questions"}
)


def compress_json(value: object) -> bytes:
    """Return `value` as compressed JSON."""
    return zlib.compress(msgspec.json.encode(value))


def decompress_json[Value](content: bytes, value_type: type[Value]) -> Value:
    """Return the `value_type` that `compress_json` encoded as `content`."""
    return msgspec.json.decode(zlib.decompress(content), type=value_type)


@cache
def _format_column_list(row_type: type[Struct]) -> str:
    return ", ".join(f"[{name}]" for name in row_type.__struct_encode_fields__)


class TableStore:
    """The base of the classes that read and write the tables in `connection`."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection

    def begin_transaction(self) -> AbstractContextManager[None]:
        """Return a context whose reads and writes are one transaction. A nested context joins it."""
        return begin_write_transaction(self._connection)

    def _execute_query(self, sql: str, *values: object) -> list[Any]:
        return self._connection.execute(sql, values).fetchall()

    def _select_rows[Row: Struct](self, row_type: type[Row], clause: str = "", *values: object) -> list[Row]:
        rows = self._execute_query(
            f"SELECT {_format_column_list(row_type)} FROM {_TABLE_NAMES[row_type]} {clause}", *values
        )
        records = [dict(zip(row_type.__struct_encode_fields__, cells, strict=True)) for cells in rows]
        return [msgspec.convert(fields, row_type, strict=False) for fields in records]

    def _find_row[Row: Struct](self, row_type: type[Row], row_id: int) -> Row | None:
        rows = self._select_rows(row_type, "WHERE id = ?", row_id) if 0 < row_id <= MAX_ROW_ID else []
        return rows[0] if rows else None

    def _upsert_row(self, row: Struct) -> None:
        cells = astuple(row)
        columns, placeholders = _format_column_list(type(row)), ", ".join("?" * len(cells))
        self._execute_query(  # REPLACE would change the rowid, which orders an export
            f"INSERT INTO {_TABLE_NAMES[type(row)]} ({columns}) VALUES ({placeholders})"
            f" ON CONFLICT DO UPDATE SET ({columns}) = ({placeholders})",
            *cells * 2,
        )
