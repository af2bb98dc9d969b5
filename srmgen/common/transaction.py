"""Atomic changes to several files of a directory, which never delete a file that a user edited."""

import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec

from srmgen.common.journal import JOURNAL_FILE, NEW_FILES, STAGING_PREFIX, Journal, commit_journal
from srmgen.common.locking import lock_directory
from srmgen.common.manifest import MANIFEST_FILE, compute_checksum, read_manifest


class DirectoryTransaction:
    """Staged changes to `directory`. A `name` is a path relative to it, with forward slashes.

    Files placed under `staged_files` count as written. At `commit`, an old file that differs from what
    the manifest recorded is renamed `NAME.kept-N.SUFFIX`, not replaced or removed.
    """

    def __init__(self, directory: Path, staging_directory: Path) -> None:
        self.directory = directory
        self.staged_files = staging_directory / NEW_FILES
        self.manifest = read_manifest(directory)
        self._journal = Journal()
        self._user_files: set[str] = set()

    def is_unedited(self, name: str) -> bool:
        """Return whether the file `name` exists and is exactly as srmgen wrote it."""
        path = self.directory / name
        return path.is_file() and compute_checksum(path) == self.manifest.checksums.get(name)

    def list_staged_files(self) -> list[str]:
        """Return the sorted names of the files written so far."""
        return list_files(self.staged_files)

    def write(self, name: str, content: bytes) -> None:
        """Stage `content` as the generated file `name`."""
        (self.staged_files / name).parent.mkdir(parents=True, exist_ok=True)
        (self.staged_files / name).write_bytes(content)

    def write_user_file(self, name: str, content: bytes) -> None:
        """Stage `content` as `name`, untracked by the manifest. It must include any edits to the old file."""
        self.write(name, content)
        self._user_files.add(name)
        self.mark_unedited(name)

    def write_atomically(self, name: str, content: bytes) -> None:
        """Stage `content` to replace the file `name`, edited or not, in one step and in call order."""
        self.write(name, content)
        self._user_files.add(name)
        self._journal.atomic.append(name)

    def mark_unedited(self, name: str) -> None:
        """Allow the file `name`, as it is now, to be replaced or removed."""
        if (self.directory / name).is_file():
            self.manifest.checksums[name] = compute_checksum(self.directory / name)

    def mark_edited(self, name: str) -> None:
        """Treat the file `name` as edited, so that it is renamed instead of replaced or removed."""
        self.manifest.checksums.pop(name, None)

    def remove(self, name: str) -> None:
        """Remove the old file `name`, unless a new file with that name is staged."""
        self._journal.removed.append(name)

    def move(self, name: str, destination_name: str) -> None:
        """Rename the old file or directory `name` to `destination_name`, before any other change."""
        self._journal.moved[name] = destination_name

    def add_message(self, message: str) -> None:
        """Log `message` when the change is complete, whichever process completes it."""
        self._journal.messages.append(message)

    def commit(self) -> list[Path]:
        """Apply the changes, record them in the manifest, and return the paths written."""
        journal, names = self._journal, self.list_staged_files()
        journal.removed = sorted(set(journal.removed) - set(names))
        journal.disposable = self.manifest.checksums
        untracked_names = {*journal.removed, *journal.moved, *self._user_files}
        self.manifest.checksums = {
            name: checksum for name, checksum in journal.disposable.items() if name not in untracked_names
        } | {name: compute_checksum(self.staged_files / name) for name in set(names) - self._user_files}
        self.write_atomically(MANIFEST_FILE, msgspec.json.encode(self.manifest, order="sorted"))
        journal.written = list(dict.fromkeys([*journal.atomic, *names]))
        commit_journal(self.staged_files.parent, journal)
        return [self.directory / name for name in names]


@contextmanager
def begin_transaction(directory: Path) -> Iterator[DirectoryTransaction]:
    """Lock `directory` and stage changes to it. They are discarded unless `commit` is called."""
    with lock_directory(directory):
        # Not tempfile.mkdtemp: on Windows, files inherit its owner-only access list and keep it when moved.
        staging_directory = directory / f"{STAGING_PREFIX}{secrets.token_hex(4)}"
        try:
            (staging_directory / NEW_FILES).mkdir(parents=True)
            yield DirectoryTransaction(directory, staging_directory)
        finally:
            if not (staging_directory / JOURNAL_FILE).exists():
                shutil.rmtree(staging_directory, ignore_errors=True)


def list_files(directory: Path) -> list[str]:
    """Return the sorted relative paths of all files under `directory`."""
    return sorted(
        (parent / name).relative_to(directory).as_posix()
        for parent, _, names in directory.walk()
        for name in names
    )
