import subprocess
import sys

import pytest

from srmgen.common.locking import LOCK_FILE, lock_directory
from srmgen.errors import SrmgenError

HOLD_LOCK_SCRIPT = "import filelock, sys\nwith filelock.FileLock(sys.argv[1]): input('locked\\n')"


def test_a_lock_timeout_is_an_error(tmp_path, monkeypatch):
    monkeypatch.setattr("srmgen.common.locking.LOCK_TIMEOUT_SECONDS", 0)
    command = [sys.executable, "-c", HOLD_LOCK_SCRIPT, tmp_path / LOCK_FILE]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        holder.stdout.readline()
        with pytest.raises(SrmgenError, match="Another srmgen command"), lock_directory(tmp_path):
            pass
        holder.communicate(b"\n")


def test_the_lock_is_reentrant_and_removes_an_unused_new_directory(tmp_path):
    directory = tmp_path / "parent" / "output"
    with lock_directory(directory):
        with lock_directory(directory):
            pass
        assert (directory / LOCK_FILE).exists()
    assert list(tmp_path.iterdir()) == []
