import errno
from itertools import count
from pathlib import Path

import pytest
from openpyxl import load_workbook

from srmgen.errors import SrmgenError
from srmgen.export.directory import write_set
from srmgen.storage.set_file import load_set
from tests.export.sample_papers import build_free_problem, build_sample_set, read_files


def read_rows(path):
    return [list(row) for row in load_workbook(path).active.values]


def write_cell(path, cell, text):
    workbook = load_workbook(path)
    workbook.active[cell] = text
    workbook.save(path)


def test_one_paper(tmp_path):
    written_paths = write_set(build_sample_set(), tmp_path, ["md"])
    assert sorted(read_files(tmp_path)) == [
        ".written.json",
        "instructor/key.md",
        "instructor/set.json",
        "instructor/solutions.md",
        "student/answers.txt",
        "student/problems.md",
    ]
    assert written_paths == [tmp_path / name for name in sorted(read_files(tmp_path))[1:]]
    assert (tmp_path / "student/answers.txt").read_text().split() == ["1a:", "1b:"]


def test_a_class_gets_per_paper_files_and_a_workbook_of_text_cells(tmp_path):
    problem_set = build_sample_set(["=1+1", "Bo"])
    problem_set.papers[0].student_id = "007"
    steps = []
    write_set(problem_set, tmp_path, ["md"], progress=lambda *step: steps.append(step))
    assert steps[-1] == (6, 6)
    assert (tmp_path / "student/answers-B.txt").read_text().startswith("Name: Bo\nPaper: B\n")
    assert "StemB" in (tmp_path / "instructor/solutions-B.md").read_text("utf-8")
    path = tmp_path / "instructor/answers.xlsx"
    assert read_rows(path) == [
        ["student", "id", "paper", "1a", "1b"],
        ["=1+1", "007", "A", None, None],
        ["Bo", None, "B", None, None],
    ]
    sheet = load_workbook(path).active
    assert sheet["A2"].data_type == "s"
    assert {cell.number_format for row in sheet for cell in row} == {"@"}


def test_the_same_set_again_changes_nothing_and_keeps_responses(tmp_path):
    write_set(build_sample_set(), tmp_path, ["md", "pdf"])
    (tmp_path / "student/answers.txt").write_text("1a: 5\n")
    before = read_files(tmp_path)
    write_set(build_sample_set(), tmp_path, ["pdf"])
    assert read_files(tmp_path) == before


@pytest.mark.parametrize(
    "other_set",
    [
        build_sample_set(["Ann", "Bo"], seed="2"),
        build_sample_set(["Ann"]),
        build_sample_set(["Ann", "Cy", "Bo"]),
    ],
    ids=["seed", "fewer", "reassigned"],
)
def test_a_different_set_is_rejected(tmp_path, other_set):
    write_set(build_sample_set(["Ann", "Bo"]), tmp_path, ["md"])
    before = read_files(tmp_path)
    with pytest.raises(SrmgenError, match="--force"):
        write_set(other_set, tmp_path, ["md"])
    assert read_files(tmp_path) == before


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("instructor/set.json", "{"),
        ("instructor/set.json", '{"format": 99}'),
        ("student/problems.md", "Mine"),
    ],
)
def test_invalid_newer_and_untracked_files_need_force(tmp_path, name, content):
    (tmp_path / name).parent.mkdir()
    (tmp_path / name).write_text(content)
    with pytest.raises(SrmgenError, match="--force"):
        write_set(build_sample_set(), tmp_path, ["md"])
    assert read_files(tmp_path) == {name: content.encode()}
    write_set(build_sample_set(), tmp_path, ["md"], force=True)
    assert load_set(tmp_path) == build_sample_set()


def test_a_late_student_joins_every_format_and_keeps_responses(tmp_path):
    write_set(build_sample_set(["Ann", "Bo"]), tmp_path, ["md", "tex"])
    paper = (tmp_path / "student/problems-A.tex").read_bytes()
    write_cell(tmp_path / "instructor/answers.xlsx", "C2", "1/2")
    (tmp_path / "student/answers-A.txt").write_text("1a: 5\n")
    write_set(build_sample_set(["Ann", "Bo", "Cy"]), tmp_path, ["md"])
    assert [row[:3] for row in read_rows(tmp_path / "instructor/answers.xlsx")[1:]] == [
        ["Ann", "A", "1/2"],
        ["Bo", "B", None],
        ["Cy", "C", None],
    ]
    assert (tmp_path / "student/answers-A.txt").read_text() == "1a: 5\n"
    assert (tmp_path / "student/problems-A.tex").read_bytes() == paper
    assert "StemC" in (tmp_path / "student/problems.tex").read_text("utf-8")


def test_a_workbook_with_formulas_is_not_modified(tmp_path, caplog):
    write_set(build_sample_set(["Ann", "Bo"]), tmp_path, ["md"])
    path = tmp_path / "instructor/answers.xlsx"
    write_cell(path, "C2", "=1/2")
    before = path.read_bytes()
    write_set(build_sample_set(["Ann", "Bo", "Cy"]), tmp_path, ["md"])
    assert path.read_bytes() == before
    assert "C (Cy)" in caplog.text


def test_force_clears_the_old_set_but_keeps_edited_files(tmp_path):
    output_directory, previous_set = (
        tmp_path / "set",
        build_sample_set(["Ann", "Bo"], problems=[build_free_problem(figures=True)]),
    )
    write_set(previous_set, output_directory, ["md", "tex"])
    write_cell(output_directory / "instructor/answers.xlsx", "C2", "1/2")
    (output_directory / "student/problems-notes.md").write_text("Mine")
    (output_directory / "instructor/grades").mkdir()
    (output_directory / "instructor/grades/marks.csv").write_text("Ann,1")
    write_set(build_sample_set(seed="2"), output_directory, ["md"], force=True)
    write_set(build_sample_set(seed="2"), tmp_path / "fresh", ["md"])
    backup_directory = "instructor/earlier-answers-1"
    extra_files = {
        "student/problems-notes.md",
        f"{backup_directory}/answers.xlsx",
        f"{backup_directory}/set.json",
    }
    extra_files.add(f"{backup_directory}/grades/marks.csv")
    assert set(read_files(output_directory)) == set(read_files(tmp_path / "fresh")) | extra_files
    assert read_rows(output_directory / backup_directory / "answers.xlsx")[1][2] == "1/2"
    assert load_set(output_directory / backup_directory) == previous_set


@pytest.mark.parametrize(
    ("method", "error"),
    [("write_bytes", OSError(errno.ENOSPC, "No space left")), ("replace", KeyboardInterrupt())],
)
def test_a_failure_at_any_step_leaves_the_previous_directory(tmp_path, monkeypatch, method, error):
    write_set(build_sample_set(), tmp_path, ["md"])
    before, original_method = read_files(tmp_path), getattr(Path, method)
    for step in count():
        calls = count()

        def fail_at_step(*arguments, calls=calls, step=step):
            result = original_method(*arguments)
            if next(calls) == step:
                raise error
            return result

        monkeypatch.setattr(Path, method, fail_at_step)
        try:
            write_set(build_sample_set(seed="2", title="Other"), tmp_path, ["md"], force=True)
        except type(error):
            assert read_files(tmp_path) == before
        else:
            break
    assert step >= 5


def test_a_paper_id_cannot_traverse_directories(tmp_path):
    problem_set = build_sample_set([None, None])
    problem_set.papers[1].id = "../../B"
    with pytest.raises(SrmgenError, match="damaged"):
        write_set(problem_set, tmp_path, ["md"])
