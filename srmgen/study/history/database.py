"""Opening and migrating the history file, and rejecting one that is corrupt, foreign or too new."""

import os
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import count
from pathlib import Path

import msgspec
from platformdirs import user_data_path

from srmgen.common.atomic_files import write_atomically
from srmgen.errors import SrmgenError
from srmgen.study.history.schema import APPLICATION_ID, SCHEMA_VERSION, create_schema, migrate_schema_1

LOCK_TIMEOUT_SECONDS = 30  # how long to wait for another process's write lock
_ACCESS_ERROR_NAMES = ("BUSY", "LOCKED", "READONLY", "IOERR", "FULL", "CANTOPEN", "PERM")


def get_history_path() -> Path:
    """Return the history file's path, in `SRMGEN_HOME` or else the user's data directory."""
    configured_directory = os.environ.get("SRMGEN_HOME")
    directory = (
        Path(configured_directory).expanduser()
        if configured_directory
        else user_data_path("srmgen", appauthor=False)
    )
    return directory / "history.sqlite"


@contextmanager
def translate_database_errors(path: Path) -> Iterator[None]:
    """Convert database and decoding errors to a `SrmgenError` that names `path` and a remedy."""
    try:
        yield
    except (sqlite3.DatabaseError, msgspec.DecodeError, UnicodeDecodeError, zlib.error) as error:
        if any(name in getattr(error, "sqlite_errorname", "") for name in _ACCESS_ERROR_NAMES):
            raise SrmgenError(
                f"The history in {path} cannot be used: {error}. What it already holds is safe. "
                "`srmgen quiz --no-record` works without it."
            ) from error
        raise SrmgenError(
            f"{path} is damaged, or is not a study history ({error}). It has been left as it is. "
            "Restore a backup, or move it away to start afresh."
        ) from error


@contextmanager
def begin_write_transaction(database: sqlite3.Connection) -> Iterator[None]:
    """Run one transaction on `database`, locking before any read so that no concurrent update is lost.

    A nested call joins the open transaction.
    """
    if database.in_transaction:
        yield
        return
    with database:
        database.execute("BEGIN IMMEDIATE")
        yield


def open_database(path: Path, *, check_integrity: bool = True) -> sqlite3.Connection:
    """Open the history at `path`, creating it if it is missing or empty, and migrating an older schema.

    `check_integrity` scans the tables for corruption, which a migration always does.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    database = _connect_to_file(path)
    try:
        if _read_schema_version(database) < SCHEMA_VERSION:
            with begin_write_transaction(database):
                _upgrade_schema(database, path)
        _validate_database(database, path, check_integrity=check_integrity)
    except BaseException:
        database.close()
        raise
    return database


def copy_database_to_memory(path: Path | None) -> sqlite3.Connection:
    """Return an in-memory copy of the history at `path`, or an empty history if there is none.

    Only the copy is migrated.
    """
    memory_database = sqlite3.connect(":memory:", isolation_level=None)
    if path and path.exists() and path.stat().st_size:
        with closing(_connect_to_file(path)) as database:
            _validate_database(database, path, check_integrity=True)
            database.backup(memory_database)
        if _read_schema_version(memory_database) < SCHEMA_VERSION:
            migrate_schema_1(memory_database)
    else:
        create_schema(memory_database)
    return memory_database


def _connect_to_file(path: Path) -> sqlite3.Connection:
    return sqlite3.connect(path, timeout=LOCK_TIMEOUT_SECONDS, isolation_level=None)


def _upgrade_schema(database: sqlite3.Connection, path: Path) -> None:
    """Create or migrate the locked `database` at `path`, unless another process did so before the lock."""
    if not path.stat().st_size:
        create_schema(database)
    elif _read_schema_version(database) < SCHEMA_VERSION:
        _validate_database(database, path, check_integrity=True)
        _write_backup(database.serialize(), path)
        migrate_schema_1(database)


def _write_backup(content: bytes, path: Path) -> None:
    """Write `content` beside the history at `path`, replacing no earlier backup."""
    for number in count(1):
        backup_path = path.with_stem(f"{path.stem}-backup-{number}")
        if not backup_path.exists():
            return write_atomically(backup_path, content)
        if backup_path.read_bytes() == content:  # written before an interrupted migration
            return


def _read_schema_version(database: sqlite3.Connection) -> int:
    return database.execute("PRAGMA user_version").fetchone()[0]


def _validate_database(database: sqlite3.Connection, path: Path, *, check_integrity: bool) -> None:
    if (version := _read_schema_version(database)) > SCHEMA_VERSION:
        raise SrmgenError(
            f"{path} has version {version}, from a newer srmgen, and has been left as it is. "
            "Upgrade srmgen to open it."
        )
    if database.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
        raise sqlite3.DatabaseError("srmgen did not write it")
    if check_integrity:
        # `problems` is most of the file, and zlib verifies the checksum of each row that is read.
        statuses = database.execute(
            "SELECT quick_check FROM sqlite_schema, pragma_quick_check(name)"
            " WHERE type = 'table' AND name != 'problems'"
        ).fetchall()
        if set(statuses) != {("ok",)}:
            raise sqlite3.DatabaseError("it fails SQLite's integrity check")
