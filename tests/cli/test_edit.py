"""`srmgen edit` changes the named questions on every paper, and loses no key."""

import shutil
from pathlib import Path

import pytest
from msgspec.structs import replace
from openpyxl import load_workbook

from srmgen.catalog.registry import BUNDLED_REGISTRY
from srmgen.generation.composer import compose_set
from srmgen.generation.editing.editor import edit_set
from srmgen.generation.editing.request import EditRequest
from srmgen.model.set_id import compute_set_id
from srmgen.model.slots import group_problems_by_slot
from srmgen.storage.set_file import load_set, serialize_set
from tests.cli.helpers import run_cli, run_command

SAMPLES = Path(__file__).parents[1] / "formats"
BANK = """
title = "Midterm"
level = 1
[paper]
shuffle = true
[[entry]]
kind = "slr.rescale"
points = 6
[[entry]]
kind = "slr.rescale"
points = 12
[[entry]]
kind = "slr.statements"
[[entry]]
question = "How many?"
answer = 3
"""
EXTRA = """
title = "Extra"
[[entry]]
question = "Which is a link?"
options = ["logit", "lasso", "ridge", "tree"]
answer = "A"
[[entry]]
question = "How far?"
answer = 8
points = 2
"""
ROSTER = "name,id\nAna Peña,1\nBo Li,2\nCy Young,3\n"
GENERATE = "generate bank.toml --roster roster.csv --format md --title Original --out exam"


@pytest.fixture(scope="module")
def source_directory(tmp_path_factory):
    directory = tmp_path_factory.mktemp("source")
    for name, text in {"bank.toml": BANK, "extra.toml": EXTRA, "roster.csv": ROSTER}.items():
        (directory / name).write_text(text, encoding="utf-8")
    with pytest.MonkeyPatch.context() as monkeypatch:
        monkeypatch.chdir(directory)
        assert run_command(f"{GENERATE} --seed 4").exit_code == 0
    return directory


@pytest.fixture(autouse=True)
def original(source_directory, tmp_path, monkeypatch):
    shutil.copytree(source_directory, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    return load_set("exam")


def find_number(problem_set, slot_id):
    return [problem.slot_id for problem in problem_set.problems].index(slot_id) + 1


def read_slots(problem_set):
    """Return the problems by slot id and paper id, without their labels."""
    return {
        slot_id: {
            paper_id: replace(
                problem, slot_id=None, parts=[replace(part, label="") for part in problem.parts]
            )
            for paper_id, problem in problems.items()
        }
        for slot_id, problems in group_problems_by_slot(problem_set).items()
    }


def read_files():
    return {path: path.read_bytes() for path in Path("exam").rglob("*") if path.is_file()}


def run_edit(options):
    result = run_command(f"edit exam {options}")
    assert result.exit_code == 0, result.output
    return load_set("exam")


def test_a_redraw_changes_one_slot_on_every_shuffled_paper_without_the_bank(original):
    Path("bank.toml").unlink()
    old, new = read_slots(original), read_slots(run_edit(f"--redraw {find_number(original, 2)}"))
    assert [new[slot_id] == old[slot_id] for slot_id in (1, 2, 3, 4)] == [True, False, True, True]
    for paper_id, problem in new[2].items():
        assert problem.given != old[2][paper_id].given
        assert (problem.kind, problem.level, problem.total_points) == ("slr.rescale", 1, 12)
    assert len({tuple(part.id for part in problem.parts) for problem in new[2].values()}) == 1


def test_numbers_refer_to_the_paper_before_the_command(original):
    removed, replaced = find_number(original, 4), find_number(original, 1)
    edited = run_edit(f"--remove {removed} --replace {replaced}=polynomial.fit --add extra.toml")
    old, new = read_slots(original), read_slots(edited)
    assert (sorted(new), new[2], new[3]) == ([2, 3, 5, 6, 7], old[2], old[3])
    assert {(item.kind, item.level, item.total_points) for item in new[5].values()} == {
        ("polynomial.fit", 1, 6)
    }
    for problem in new[6].values():
        (part,) = problem.parts
        assert [option.text for option in part.options if option.letter == part.exact] == ["logit"]
    for paper in edited.papers:
        assert [problem.parts[0].label[0] for problem in paper.problems] == list("12345")


def test_an_added_statement_question_repeats_no_idea():
    for paper in run_edit("--add slr.statements --add slr.statements").papers:
        ideas = [idea for problem in paper.problems for idea in problem.ideas]
        assert len(set(ideas)) == len(ideas) == 9


def test_a_code_adds_that_problem_to_every_paper(original):
    code = "polynomial.fit:1F-7K3M9"
    assert {problem.code for problem in read_slots(run_edit(f"--add {code}"))[5].values()} == {code}
    assert "fixed numbers" in run_command("edit exam --redraw 5").output
    assert "already on the paper" in run_command(f"edit exam --add {code}").output


def test_every_revision_is_kept_and_named(original):
    first_key = Path("exam/instructor/key.md").read_bytes()
    second = run_edit("--remove 1")
    third = run_edit("--add extra.toml:2")
    assert [load_set(f"exam/instructor/revision-{number}") for number in (1, 2)] == [original, second]
    assert Path("exam/instructor/revision-1/key.md").read_bytes() == first_key
    assert (third.revision, compute_set_id(third)) == (3, compute_set_id(original))
    for name in ("student/problems-B.md", "instructor/key.md", "instructor/solutions.md"):
        assert "aper B, revision 3" in Path("exam", name).read_text(encoding="utf-8")
    assert "Revision: 3\n" in Path("exam/student/answers-B.txt").read_text(encoding="utf-8")
    header, *rows = load_workbook("exam/instructor/answers.xlsx").active.values
    assert [row[header.index("revision")] for row in rows] == ["3"] * 3
    assert "is an earlier revision" in run_command("edit exam/instructor/revision-1 --remove 1").output

    assert run_command(f"{GENERATE} --force").exit_code == 0
    backup = Path("exam/instructor/earlier-answers-1")
    assert [load_set(backup / name) for name in ("revision-1", "revision-2", ".")] == [
        original,
        second,
        third,
    ]
    assert not list(Path("exam/instructor").glob("revision-*"))


def test_a_hand_edited_paper_leaves_the_student_directory():
    Path("exam/student/problems.md").write_text("My changes")
    run_edit("--remove 1")
    assert Path("exam/instructor/revision-1/problems.md").read_text() == "My changes"


def test_the_original_command_keeps_the_edits_and_gives_them_to_a_late_student(original):
    numbers = [find_number(original, slot_id) for slot_id in (1, 4)]
    edited = run_edit(f"--redraw {numbers[0]} --remove {numbers[1]} --add extra.toml:1 --add mlr --title New")
    Path("extra.toml").unlink()
    Path("roster.csv").write_text(ROSTER + "Di Late,4\n", encoding="utf-8")
    assert run_command(GENERATE).exit_code == 0
    continued = load_set("exam")
    assert replace(continued, papers=continued.papers[:3]) == edited
    for problems in group_problems_by_slot(continued).values():
        first, late = problems["A"], problems["D"]
        assert (late.kind, late.total_points, late.ideas and set(late.ideas)) == (
            first.kind,
            first.total_points,
            first.ideas and set(first.ideas),
        )
        assert [part.id for part in late.parts] == [part.id for part in first.parts]


def test_a_late_student_gets_a_correct_key_when_no_drawn_problem_remains(original):
    removals = " ".join(f"--remove {find_number(original, slot_id)}" for slot_id in (1, 2, 3))
    run_edit(f"{removals} --add extra.toml:1")
    Path("roster.csv").write_text(ROSTER + "Di Late,4\n", encoding="utf-8")
    Path("bank.toml").write_text(BANK.replace("answer = 3", "answer = 4"))
    assert run_command(GENERATE).exit_code == 0
    slots = read_slots(load_set("exam"))
    assert [problem.parts[0].exact for problem in slots[4].values()] == ["4"] * 4
    (part,) = slots[5]["D"].parts
    assert [option.text for option in part.options if option.letter == part.exact] == ["logit"]


def test_a_title_alone_makes_no_revision(original):
    edited = run_edit("--title Final")
    assert (edited.title, edited.revision, edited.papers) == ("Final", 1, original.papers)
    assert "Final" in Path("exam/student/problems.md").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("options", "expected_message"),
    [
        ("", "Give at least one"),
        ("--redraw 5", "There is no problem 5"),
        ("--remove 0", "There is no problem 0"),
        ("--redraw 2b", "2b is a part"),
        ("--redraw 1 --remove 1", "more than once"),
        ("--remove 1 --remove 2 --remove 3 --remove 4", "leave no problem"),
        ("--replace slr", "N=NAME"),
        ("--replace 1=extra.toml", "has 2 problems"),
        ("--add extra.toml:3", "no entry 3"),
        ("--remove 1 --add polynomail", "polynomial"),
        ("--add nothing.here:2F-1", "nothing.here"),
        ("--add bank.toml:4", "already on the paper"),
        ("--redraw {custom}", "question of your own"),
    ],
)
def test_a_bad_request_changes_nothing(original, options, expected_message):
    files = read_files()
    result = run_command(f"edit exam {options.format(custom=find_number(original, 4))}")
    assert (result.exit_code, expected_message in result.output) == (2, True), result.output
    assert read_files() == files


@pytest.mark.parametrize("options", [[], ["--out", "elsewhere"]])
def test_a_set_with_marks_is_refused(original, options):
    Path("class.csv").write_text(
        f"name,{original.problems[0].parts[0].label}\nAna Peña,3\n", encoding="utf-8"
    )
    run_cli("grade", "exam", "class.csv", "--no-feedback", *options)
    result = run_command("edit exam --remove 1")
    assert (result.exit_code, load_set("exam")) == (1, original)
    assert "has marks" in result.output and "overrides.csv" in result.output


def test_a_typed_sheet_is_refused_but_a_saved_blank_one_is_not():
    path = "exam/instructor/answers.xlsx"
    workbook = load_workbook(path)
    workbook.active["D2"] = "7"
    workbook.save(path)
    assert "has been typed in" in run_command("edit exam --remove 1").output
    workbook.active["D2"] = None
    workbook.active.column_dimensions["A"].width = 50
    workbook.save(path)
    run_edit("--remove 1")
    assert "revision" in next(load_workbook(path).active.values)


def test_a_format_1_set_is_edited_and_then_continued():
    shutil.rmtree("exam")
    Path("exam/instructor").mkdir(parents=True)
    shutil.copy(SAMPLES / "roster-set-1.json", "exam/instructor/set.json")
    shutil.copy(SAMPLES / "roster-bank-1.toml", "bank.toml")
    stored = load_set("exam")
    edited = run_edit("--remove 1 --add slr.rescale --title New")
    old, new = read_slots(stored), read_slots(edited)
    assert list(new.values())[:-1] == list(old.values())[1:]
    assert compute_set_id(edited) == compute_set_id(stored)
    Path("roster.csv").write_text("name,id\nPupil One,0017\nPupil Two,0042\nPupil Three,3\n")
    result = run_command("generate bank.toml --roster roster.csv --format md --out exam")
    continued = load_set("exam")
    assert (continued.title, continued.papers[:2]) == ("New", edited.papers), result.output
    assert [len(problems) for problems in group_problems_by_slot(continued).values()] == [3] * len(old)


def test_the_summary_gives_old_and_new_numbers():
    run_command("generate slr.rescale --count 4 --style choice --seed 1 --format moodle --out quiz")
    lines = run_command("edit quiz --remove 1 --redraw 4").stdout.splitlines()
    assert lines[:4] == [
        "Problem 1: removed slr.rescale.",
        "Problem 4: redrew slr.rescale. It is now problem 3.",
        "Renumbered: 2-3 to 1-2.",
        "This is revision 2, with 3 problems and 3 points (it had 4 points).",
    ]
    moodle_path = Path("quiz/instructor/moodle.xml")
    assert str(moodle_path) in lines and ", revision 2/" in moodle_path.read_text(encoding="utf-8")


def test_a_layout_that_omits_the_revision_is_refused():
    Path("custom/layouts").mkdir(parents=True)
    Path("custom/layouts/problems.md.j2").write_text("Paper << paper.id >>")
    files = read_files()
    assert "does not print the revision" in run_command("edit exam --remove 1 --templates custom").output
    assert read_files() == files


def test_editing_leaves_the_previous_set_unchanged_and_reports_each_paper():
    previous_set, steps = compose_set(["polynomial.rank"], count=2, seed="1", versions=3), []
    expected = serialize_set(previous_set)
    request = EditRequest(redraw=(2,), replace=(), remove=(1,), add=(), title="Final")
    edited_set, _ = edit_set(previous_set, request, BUNDLED_REGISTRY, lambda *step: steps.append(step))
    assert serialize_set(previous_set) == expected
    assert [paper.problems[0].parts[0].label[0] for paper in edited_set.papers] == ["1"] * 3
    assert steps == [(2, 3), (3, 3)]
