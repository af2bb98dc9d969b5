import json
from pathlib import Path

import pytest

from tests.cli.helpers import run_command


@pytest.fixture(autouse=True)
def use_temporary_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def read_stored_set():
    return json.loads(Path("problem-set/instructor/set.json").read_bytes())


def test_generate_is_idempotent_and_writes_the_documented_files():
    assert run_command("generate polynomial.fit --count 2").exit_code == 0
    first = read_stored_set()
    assert run_command("generate polynomial.fit --count 2").exit_code == 0
    assert read_stored_set() == first
    assert sorted(path.as_posix() for path in Path("problem-set").glob("*/*")) == [
        f"problem-set/{name}"
        for name in (
            *("instructor/key.pdf", "instructor/set.json", "instructor/solutions.pdf"),
            *("student/answers.txt", "student/problems.pdf"),
        )
    ]
    problem = first["papers"][0]["problems"][0]
    assert set(problem["given"]) == {"x", "y", "degree"}
    assert [(part["id"], part["label"]) for part in problem["parts"]] == [
        ("coefficients", "1a"),
        ("rss", "1b"),
    ]


def test_a_different_set_needs_force():
    run_command("generate polynomial.fit --seed 1 --format md")
    result = run_command("generate polynomial.fit --seed 2 --format md")
    assert (result.exit_code, read_stored_set()["seed"]) == (1, "1") and "--force" in result.stderr
    assert run_command("generate polynomial.fit --seed 2 --format md --force").exit_code == 0
    assert read_stored_set()["seed"] == "2"


def test_a_late_student_is_added_but_none_is_removed():
    def generate_with_roster(*names):
        Path("roster.csv").write_text("\n".join(["name", *names]))
        return run_command("generate polynomial.fit --count 1 --roster roster.csv --format md").exit_code

    assert generate_with_roster("Student B", "Student C") == 0
    before = read_stored_set()["papers"]
    assert generate_with_roster("Student A", "Student C", "Student B") == 0
    assert read_stored_set()["papers"][:2] == before
    assert generate_with_roster("Student A", "Student B") == 1
    assert len(read_stored_set()["papers"]) == 3


def test_render_adds_a_format_to_the_set():
    run_command("generate polynomial.fit --count 1 --format md")
    assert run_command("render problem-set/instructor/set.json --format tex").exit_code == 0
    assert r"\begin{document}" in Path("problem-set/student/problems.tex").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("content", "message"), [('{"format": 99}', "newer"), ('{"format": 1, "pap', "damaged")]
)
def test_an_unreadable_set_is_reported_and_preserved(content, message):
    run_command("generate polynomial.fit --count 1 --format md")
    Path("problem-set/instructor/set.json").write_text(content)
    assert message in run_command("render problem-set").stderr
    assert run_command("generate polynomial.fit --count 1 --format md").exit_code == 1
    assert Path("problem-set/instructor/set.json").read_text() == content


def test_show_hides_the_solution_until_asked():
    assert "Answer" not in run_command("show polynomial.fit --seed 1").stdout
    assert "Answer (b)" in run_command("show polynomial.fit --seed 1 --solution").stdout
    assert (
        run_command("show polynomial.fit:nonsense").exit_code == run_command("show nonsense").exit_code == 2
    )


def test_a_pdf_too_long_to_typeset_is_rejected():
    result = run_command("generate polynomial.fit --count 2001")
    assert result.exit_code == 2 and "2,000" in result.stderr and not Path("problem-set").exists()
