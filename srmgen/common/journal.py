"""Applying a staged change to a directory, in steps that another process can resume after a kill.

The journal is the commit point. A staging directory without one holds only unfinished output, and is
deleted. With one, every new file is complete, and recovery moves the remaining ones to their destinations.
"""

import errno
import logging
import os
import shutil
from contextlib import suppress
from itertools import count
from pathlib import Path

import msgspec

from srmgen.common.manifest import RelativePath, compute_checksum
from srmgen.errors import SrmgenError

STAGING_PREFIX = ".srmgen-staging-"
JOURNAL_FILE = "journal.json"
NEW_FILES, OLD_FILES = "new", "old"  # subdirectories of a staging directory
MAX_LISTED_FILES = 10

_logger = logging.getLogger("srmgen")


class Journal(msgspec.Struct):
    """One change to a directory. Paths are relative to that directory."""

    written: list[RelativePath] = []  # staged files, in the order of installation
    # Those of `written` that must never be absent. They replace their predecessors before any other
    # new file appears, and after every other old file is gone, so two sets are never mixed.
    atomic: list[RelativePath] = []
    removed: list[RelativePath] = []
    moved: dict[RelativePath, RelativePath] = {}  # source -> destination
    disposable: dict[RelativePath, int] = {}  # an old file is deleted only if it has this checksum
    messages: list[str] = []  # logged once the change is complete


def _write_journal(staging_directory: Path, journal: Journal) -> None:
    """Commit `journal`: from here on, the change is completed even if this process is killed."""
    temporary_path = staging_directory / f"{JOURNAL_FILE}.part"
    temporary_path.write_bytes(msgspec.json.encode(journal))
    for path in (temporary_path, *(staging_directory / NEW_FILES / name for name in journal.atomic)):
        with path.open("rb+") as file:
            os.fsync(file.fileno())
    temporary_path.replace(staging_directory / JOURNAL_FILE)


def commit_journal(staging_directory: Path, journal: Journal) -> None:
    """Write `journal` to `staging_directory` and apply it to the parent. An error reverts every change."""
    application = _JournalApplication(staging_directory, journal)
    try:
        _write_journal(staging_directory, journal)
        application.apply_changes()
    except BaseException:
        # If reverting fails too, the journal remains and the next command completes it.
        application.revert_changes()
        (staging_directory / JOURNAL_FILE).unlink(missing_ok=True)
        raise
    application.finalize_changes()


def has_pending_journal(directory: Path) -> bool:
    """Return whether a change to `directory` is committed but not complete."""
    return any(directory.glob(f"{STAGING_PREFIX}*/{JOURNAL_FILE}"))


def recover_directory(directory: Path) -> None:
    """Complete or discard whatever a killed process staged in `directory`. The caller holds the lock."""
    for staging_directory in directory.glob(f"{STAGING_PREFIX}*/"):
        if (journal_path := staging_directory / JOURNAL_FILE).exists():
            try:
                journal = msgspec.json.decode(journal_path.read_bytes(), type=Journal)
            except (msgspec.DecodeError, UnicodeDecodeError) as error:
                raise SrmgenError(
                    f"{journal_path} is damaged ({error}). Copy any files that you need out of "
                    f"{staging_directory}, then delete it."
                ) from error
            _logger.warning("Completing an interrupted change to %s.", directory)
            application = _JournalApplication(staging_directory, journal)
            application.apply_changes()
            application.finalize_changes()
        shutil.rmtree(staging_directory, ignore_errors=True)


def _remove_empty_parents(path: Path, root: Path) -> None:
    """Remove the empty directories between `path` and `root`, both excluded."""
    with suppress(OSError):
        for parent in path.relative_to(root).parents[:-1]:
            (root / parent).rmdir()


class _JournalApplication:
    """One attempt to apply a journal. Each step is idempotent, because it tests the state on disk."""

    def __init__(self, staging_directory: Path, journal: Journal) -> None:
        self._directory = staging_directory.parent
        self._new_files = staging_directory / NEW_FILES
        self._old_files = staging_directory / OLD_FILES
        self._journal = journal
        self._moves: list[tuple[Path, Path]] = []
        self._renamed_files: list[tuple[Path, Path]] = []

    def apply_changes(self) -> None:
        """Perform the journal's moves and removals, then install the staged files."""
        directory, journal = self._directory, self._journal
        pending_names = [name for name in journal.written if (self._new_files / name).exists()]
        for source, destination in journal.moved.items():
            if (directory / source).exists() and not (directory / destination).exists():
                self._move(directory / source, directory / destination)
        for name in [*journal.removed, *pending_names]:
            if (directory / name).is_dir():
                raise IsADirectoryError(errno.EISDIR, "A directory is in the way", str(directory / name))
            if name not in journal.atomic and (directory / name).exists():
                self._remove_or_rename_file(name)
        for name in pending_names:
            if (directory / name).exists():
                self._copy_to_old_files(name)
            self._move(self._new_files / name, directory / name)

    def _remove_or_rename_file(self, name: str) -> None:
        """Delete the old file `name`, or rename it if the user has edited it."""
        path, staged_path = self._directory / name, self._new_files / name
        checksum = compute_checksum(path)
        if checksum == self._journal.disposable.get(name) or (
            staged_path.exists() and checksum == compute_checksum(staged_path)
        ):
            self._move(path, self._old_files / name)
            return
        candidates = (path.with_stem(f"{path.stem}.kept-{number}") for number in count(1))
        renamed_path = next(candidate for candidate in candidates if not candidate.exists())
        self._move(path, renamed_path)
        self._renamed_files.append((path, renamed_path))

    def _copy_to_old_files(self, name: str) -> None:
        (self._old_files / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(self._directory / name, self._old_files / name)
        self._moves.append((self._directory / name, self._old_files / name))

    def _move(self, source: Path, destination: Path) -> None:
        destination.parent.mkdir(parents=True, exist_ok=True)
        self._moves.append((source, destination))
        try:
            source.replace(destination)
        except OSError as error:  # Name the user's file, not the staged one.
            path = destination if source.is_relative_to(self._new_files) else source
            raise OSError(error.errno, error.strerror, str(path)) from error

    def revert_changes(self) -> None:
        """Undo the moves of this attempt, in reverse order."""
        for source, destination in reversed(self._moves):
            if destination.exists() and not source.exists():
                source.parent.mkdir(parents=True, exist_ok=True)
                destination.replace(source)
            _remove_empty_parents(destination, self._directory)

    def finalize_changes(self) -> None:
        """Delete the journal and emptied directories, and log the renamed files and the messages."""
        (self._new_files.parent / JOURNAL_FILE).unlink()
        for name in [*self._journal.removed, *self._journal.moved]:
            _remove_empty_parents(self._directory / name, self._directory)
        for path, renamed_path in self._renamed_files[:MAX_LISTED_FILES]:
            _logger.warning("%s may hold work of yours, and is now %s.", path, renamed_path.name)
        if (unlisted_count := len(self._renamed_files) - MAX_LISTED_FILES) > 0:
            _logger.warning("%d more edited files were renamed in the same way.", unlisted_count)
        for message in self._journal.messages:
            _logger.warning("%s", message)
