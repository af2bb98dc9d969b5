"""`--roster` with `--versions` deals a few versions over a class."""

from pathlib import Path

import pytest

from srmgen.storage.set_file import load_set
from tests.cli.helpers import run_command

NAMES = ["Ana", "Bo", "Cy", "Di", "Ed"]
GENERATE = "generate slr.rescale --count 2 --roster roster.csv --format md --format moodle --out exam"


def write_roster(names):
    Path("roster.csv").write_text("\n".join(["name", *names]))


@pytest.fixture(autouse=True)
def papers(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_roster(NAMES)
    assert run_command(f"{GENERATE} --versions 3 --seed 1").exit_code == 0
    return load_set("exam").papers


def test_versions_are_dealt_in_turn_and_printed_once(papers):
    assert [(paper.id, paper.version) for paper in papers] == [
        ("A1", "A"), ("B1", "B"), ("C1", "C"), ("A2", "A"), ("B2", "B"),
    ]  # fmt: skip
    assert papers[0].problems == papers[3].problems != papers[1].problems
    key = Path("exam/instructor/key.md").read_text(encoding="utf-8")
    assert key.count("Key to version") == 3 and "Given to Ana (A1); Di (A2)." in key
    assert {path.stem[-2:] for path in Path("exam/instructor").glob("solutions-*")} == {"-A", "-B", "-C"}
    assert "Di" in Path("exam/student/problems-A2.md").read_text(encoding="utf-8")
    assert Path("exam/instructor/moodle.xml").read_text(encoding="utf-8").count('type="cloze"') == 6


def test_late_students_get_the_least_used_version_of_the_edited_set():
    assert run_command("edit exam --redraw 1").exit_code == 0
    edited_papers = load_set("exam").papers
    assert edited_papers[0].problems == edited_papers[3].problems
    write_roster(["Flo", "Ana", "Bo", "Cy", "Gus", "Di", "Ed"])
    assert run_command(f"{GENERATE} --versions 3").exit_code == 0
    *kept, flo, gus = load_set("exam").papers
    assert (kept, flo.id, gus.id) == (edited_papers, "C2", "B3")
    assert (flo.problems, gus.problems) == (kept[2].problems, kept[1].problems)
    assert not list(Path("exam").rglob("*.kept-*"))


@pytest.mark.parametrize("options", ["", "--versions 2", "--versions 4"])
def test_another_version_count_is_refused(papers, options):
    result = run_command(f"{GENERATE} {options}")
    assert "it was made with --versions 3" in result.output
    assert load_set("exam").papers == papers
