"""An exclusive lock on an output directory, shared between processes."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from srmgen.common.journal import recover_directory
from srmgen.errors import SrmgenError

LOCK_FILE = ".srmgen.lock"
LOCK_TIMEOUT_SECONDS = 600


@contextmanager
def lock_directory(directory: Path) -> Iterator[None]:
    """Hold the lock on `directory`, and first recover from any command that was killed there.

    The lock is reentrant, and the operating system releases it when a process dies. A missing
    `directory` is created, and removed again if nothing was written to it.
    """
    missing_directories = [path for path in (directory, *directory.parents) if not path.exists()]
    lock = FileLock(directory.resolve() / LOCK_FILE, is_singleton=True)
    if lock.is_locked:
        yield
        return
    while not lock.is_locked:
        directory.mkdir(parents=True, exist_ok=True)
        _acquire_lock(lock, directory)
    try:
        recover_directory(directory)
        yield
    finally:
        # A waiting process notices that its file was unlinked, and opens a new one.
        with suppress(OSError):
            (directory / LOCK_FILE).unlink()
        lock.release()
        with suppress(OSError):
            for path in missing_directories:
                path.rmdir()


def _acquire_lock(lock: BaseFileLock, directory: Path) -> None:
    try:
        with suppress(Timeout):
            lock.acquire(blocking=False)
            return
        logging.getLogger("srmgen").warning("Waiting for another srmgen command that is using %s.", directory)
        lock.acquire(timeout=LOCK_TIMEOUT_SECONDS)
    except Timeout as error:
        raise SrmgenError(
            f"Another srmgen command has been using {directory} for {LOCK_TIMEOUT_SECONDS} seconds. "
            "Run this one again when it has finished."
        ) from error
    except FileNotFoundError:
        pass  # The previous holder wrote nothing, and removed the directory that it had created.
    except OSError as error:  # Name the user's directory, not the lock file.
        raise OSError(error.errno, error.strerror, str(directory)) from error
