"""Atomic replacement of a single file."""

import os
from pathlib import Path


def write_atomically(path: Path, content: bytes | str) -> None:
    """Write `content` to `path` by renaming a temporary file, creating missing parent directories."""
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary_path = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        temporary_path.write_bytes(content.encode() if isinstance(content, str) else content)
        temporary_path.replace(path)
    except OSError as error:  # Report `path`, not `temporary_path`.
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        temporary_path.unlink(missing_ok=True)
