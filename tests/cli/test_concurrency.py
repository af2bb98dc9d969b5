"""Real processes that are killed at each step of a write, or that share a directory."""

import os
import shutil
import subprocess
import sys
from itertools import count
from pathlib import Path

import pytest

from srmgen import load_set, write_set
from srmgen.common.locking import lock_directory
from tests.cli.helpers import run_command
from tests.export.sample_papers import build_free_problem, build_sample_set, read_files

# Runs the command line, and kills its own process before the Nth rename, deletion or file write.
KILLED_COMMAND = """
import os, sys
from srmgen.cli import run

remaining_steps = int(sys.argv.pop(1))

def kill_at_step(event, arguments):
    global remaining_steps
    is_write = event == "open" and "w" in (arguments[1] or "")
    if (is_write or event in ("os.rename", "os.remove")) and "exam" in str(arguments[0]):
        remaining_steps -= 1
        if remaining_steps < 0:
            os.kill(os.getpid(), 9)

sys.addaudithook(kill_at_step)
run()
"""
KILL_STEP_INTERVAL = int(os.environ.get("SRMGEN_TEST_KILL_INTERVAL", "4"))  # 1 tries every step


@pytest.fixture(autouse=True)
def create_sets(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_set(build_sample_set(problems=[build_free_problem(stem="OLD.")]), "original", ["md"])
    write_set(build_sample_set(seed="2", problems=[build_free_problem(stem="NEW.")]), "replacement", ["md"])
    Path("class.csv").write_text("student,1a,1b\nAnn,86421,2/3\n")


def start_process(line):
    command = [sys.executable, "-m", "srmgen", *line.split()]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def iterate_killed_runs(line):
    """Yield once for each step, after `line` was killed there in a fresh copy of the original set."""
    for step in count(0, KILL_STEP_INTERVAL):
        shutil.rmtree("exam", ignore_errors=True)
        shutil.copytree("original", "exam")
        result = subprocess.run([sys.executable, "-c", KILLED_COMMAND, str(step), *line.split()])
        if result.returncode == 0:
            assert step > 12
            return
        assert abs(result.returncode) == 9
        yield


def test_after_a_kill_the_directory_has_one_complete_set_and_the_previous_key():
    Path("original/student/answers.txt").write_text("1a: 5\n")
    original_key = Path("original/instructor/set.json").read_bytes()
    questions = set()
    for _ in iterate_killed_runs("render replacement --format md --out exam --force"):
        assert original_key in read_files(Path("exam/instructor")).values()
        assert run_command("render exam --format tex").exit_code == 0
        files, question = read_files(Path("exam")), load_set("exam").problems[0].question
        questions.add(question)
        assert question.encode() in files["student/problems.md"]
        assert question.encode() in files["instructor/solutions.md"]
        assert original_key in files.values() and b"1a: 5" in b"".join(files.values())
        assert not list(Path("exam").rglob(".srmgen*")) and not list(Path("exam").rglob("*.kept-*"))
    assert questions == {"OLD.", "NEW."}


def test_after_a_kill_grading_again_keeps_an_edited_gradebook_once():
    run_command("grade original class.csv --feedback html")
    Path("original/instructor/grades/gradebook.csv").write_text("My edits")
    for _ in iterate_killed_runs("grade exam class.csv --feedback html"):
        assert run_command("grade exam class.csv --feedback html").exit_code == 0
        files = read_files(Path("exam/instructor/grades"))
        assert {name: files[name] for name in files if "kept" in name} == {
            "gradebook.kept-1.csv": b"My edits"
        }
        assert b"Ann,,A,2.5" in files["gradebook.csv"] and not list(Path("exam").rglob(".srmgen*"))


@pytest.mark.parametrize(
    "lines",
    [
        ["render original --format md --out exam", "render replacement --format md --out exam"],
        ["grade original class.csv --out exam", "grade replacement other.csv --out exam"],
    ],
    ids=["sets", "grades"],
)
def test_of_two_commands_on_one_directory_the_second_waits_and_is_rejected(lines):
    Path("other.csv").write_text("student,1a,1b\nBo,1,1\n")
    with lock_directory(Path("exam")):
        processes = [start_process(line) for line in lines]
        for process in processes:
            assert "Waiting for another srmgen command" in process.stderr.readline()
    messages = [process.communicate(timeout=60)[1] for process in processes]
    statuses = [process.returncode for process in processes]
    assert sorted(statuses) == [0, 1], messages
    assert "--force" in messages[statuses.index(1)]
    expected = (b"OLD.", b"Ann") if statuses == [0, 1] else (b"NEW.", b"Bo")
    files = read_files(Path("exam"))
    assert expected[0] in files.get("instructor/set.json", b"") or expected[1] in files["gradebook.csv"]
