"""An interrupted command exits promptly, and leaves no files or worker processes."""

import os
import signal
import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")

# Prints a line when the first batch is drawn, so that the signals arrive while workers are running.
PROGRESS_SCRIPT = (
    "from srmgen.cli import options, run;"
    "options.create_progress_reporter = lambda action: lambda *_: print(action, flush=True);"
    "run()"
)


@pytest.mark.parametrize("signals", [[signal.SIGINT] * 3, [signal.SIGTERM]], ids=["ctrl-c", "terminate"])
def test_a_signal_stops_generation_without_leftover_files(tmp_path, signals):
    command = [
        sys.executable,
        "-c",
        PROGRESS_SCRIPT,
        "generate",
        "polynomial.fit",
        "--count=20000",
        "--format=md",
    ]
    child = subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
    child.stdout.readline()
    for signal_number in signals:
        os.kill(child.pid, signal_number)
    # The pipes close only when the workers have exited too.
    _, stderr = child.communicate(timeout=60)
    assert child.returncode != 0 and b"Traceback" not in stderr
    assert list(tmp_path.iterdir()) == []


def test_a_title_survives_an_ascii_locale(tmp_path):
    environment = {**os.environ, "LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    arguments = ["generate", "slr", "--count", "1", "--format", "md", "--title", "Révision", "--out", "é o"]
    subprocess.run([sys.executable, "-m", "srmgen", *arguments], cwd=tmp_path, env=environment, check=True)
    assert "Révision" in (tmp_path / "é o/student/problems.md").read_text(encoding="utf-8")
