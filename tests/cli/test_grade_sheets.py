"""Several sheets in one gradebook."""

import json
import os
from pathlib import Path

import pytest
from msgspec.structs import replace

from tests.cli.grading_helpers import GRADES, get_totals, grade_files, store_set
from tests.cli.helpers import run_cli
from tests.export.sample_papers import read_files
from tests.grading.samples import ARITHMETIC, build_paper, build_set

HEADER = "student,id,1,2\n"  # The keys are 7 and 12.
CLASS = f"{HEADER}Ann Ames,1,7,12\nBo Bell,2,7,0\nCy Cole,3,0,1\n"
CLASS_TOTALS = [("Ann Ames", 2), ("Bo Bell", 1), ("Cy Cole", 0)]
LATE, LATE_TOTALS = f"{HEADER}Di Dean,4,1,12\n", [("Di Dean", 1)]
RESIT = f"{HEADER}Bo Bell,2,,11\n"
EXAM = build_set(build_paper("A", ARITHMETIC))


@pytest.fixture(autouse=True)
def store_exam(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    store_set(EXAM)


def list_sheet_names(result):
    return [sheet["name"] for sheet in json.loads(result.stdout)["sheets"]]


@pytest.mark.parametrize("name", ["late.csv", "class.csv"])
def test_a_late_sheet_adds_its_students_after_the_first_is_deleted(name):
    grade_files({"class.csv": CLASS})
    Path("class.csv").unlink()
    (GRADES / "overrides.csv").write_text("student,part,points\nCy Cole,1,1\n")
    expected = [*CLASS_TOTALS[:2], ("Cy Cole", 1), *LATE_TOTALS]
    for texts in ({name: LATE}, {name: LATE}, {}):
        result = grade_files(texts)
        assert (result.exit_code, get_totals(result)) == (0, expected)


@pytest.mark.parametrize("name", ["class.csv", "class (1).csv"])
@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("Cy Cole,3,0,1\n", "Cy Cole,3,0,1\nDi Dean,4,1,12\n", CLASS_TOTALS + LATE_TOTALS),
        ("3,0,1", "3,0,12", [*CLASS_TOTALS[:2], ("Cy Cole", 1)]),
        ("Cy Cole,3", "Cyrus Cole,30", [*CLASS_TOTALS[:2], ("Cyrus Cole", 0)]),
        ("Cy Cole,3,0,1\n", "", CLASS_TOTALS[:2]),
    ],
)
def test_a_later_copy_replaces_its_sheet(name, old, new, expected):
    grade_files({"class.csv": CLASS})
    result = grade_files({name: CLASS.replace(old, new)})
    assert (result.exit_code, get_totals(result), list_sheet_names(result)) == (0, expected, [name])


def test_a_removed_row_is_kept_as_a_sheet_that_can_be_graded():
    grade_files({"class.csv": CLASS})
    grade_files({"class.csv": CLASS.replace("Bo Bell,2,7,0\n", "")})
    assert sorted(get_totals(grade_files({}, str(GRADES / "replaced/answers-1.xlsx")))) == CLASS_TOTALS


def test_an_older_download_removes_nobody():
    Path("old.csv").write_text(CLASS)
    os.utime("old.csv", (1e9, 1e9))
    grade_files({"new.csv": CLASS + LATE.removeprefix(HEADER)})
    assert get_totals(grade_files({}, "old.csv")) == CLASS_TOTALS + LATE_TOTALS


def test_a_resit_counts_only_with_force_and_loses_nothing():
    grade_files({"class.csv": CLASS})
    result = grade_files({"resit.csv": RESIT})
    assert (result.exit_code, get_totals(result)) == (1, CLASS_TOTALS)
    assert "class.csv and resit.csv have different answers for Bo Bell (2)" in result.stderr
    resit_totals = [CLASS_TOTALS[0], ("Bo Bell", 0), CLASS_TOTALS[2]]  # The first attempt's 7 is not reused.
    for result in (grade_files({}, "resit.csv", "--force"), grade_files({}, "class.csv")):
        assert (result.exit_code, get_totals(result)) == (0, resit_totals)
    assert get_totals(grade_files({}, "class.csv", "--force")) == CLASS_TOTALS
    assert list_sheet_names(grade_files({}, "--remove", "resit.csv")) == ["class.csv"]


def test_a_forced_third_attempt_settles_an_earlier_conflict():
    grade_files({"class.csv": CLASS, "resit.csv": RESIT})
    result = grade_files({"third.txt": "Name: Bo Bell\nID: 2\n1: 7\n2: 12\n"}, "--add", "--force")
    assert (result.exit_code, get_totals(result)[1]) == (0, ("Bo Bell", 2))


@pytest.mark.parametrize("second_name", ["typed.csv", "scan.csv"])
def test_disjoint_parts_are_merged(second_name):
    assert grade_files({"scan.csv": "id,1\n001,7\n002,7\n"}).exit_code == 1  # Problem 2 has no column yet.
    result = grade_files({second_name: "student,id,2\nAnn Ames,1,12\nBo Bell,2,0\n"})
    assert (result.exit_code, get_totals(result)) == (0, CLASS_TOTALS[:2])


@pytest.mark.parametrize(
    ("first", "second", "exit_code", "message"),
    [
        ("Ann,,7,12", "Ann,,7,0", 1, "Give namesakes different ids"),
        ("Ann,1,7,12", "Ann,2,7,0", 0, "marked as different students"),
        ("Ann,1,7,12", "Bo,1,7,0", 0, "marked as different students"),
    ],
)
def test_students_of_different_sections_keep_their_own_rows(first, second, exit_code, message):
    result = grade_files({"one.csv": HEADER + first, "two.csv": HEADER + second})
    assert (result.exit_code, [score for _, score in get_totals(result)]) == (exit_code, [2, 1])
    assert message in result.stderr


def test_merging_by_name_alone_is_noted():
    result = grade_files({"one.csv": f"{HEADER}Ann,,7,", "two.csv": f"{HEADER}Ann,,,12"})
    assert get_totals(result) == [("Ann", 2)] and "only a name" in result.stderr


def test_a_text_sheet_is_added_only_on_request():
    grade_files({"class.csv": CLASS})
    before = read_files(GRADES)
    assert "--add" in grade_files({"answers.txt": "Name: Di Dean\n1: 7\n"}).stderr
    assert read_files(GRADES) == before
    grade_files({}, "answers.txt", "--add")
    result = grade_files({"answers.txt": "Name: Ed Egan\n1: 7\n"}, "--add")
    assert get_totals(result) == [*CLASS_TOTALS, ("Di Dean", 1), ("Ed Egan", 1)]


def test_an_invalid_file_does_not_stop_the_others():
    result = grade_files({"class.csv": CLASS, "empty.txt": "", "di.txt": "Name: Di Dean\n2: 12\n"})
    assert (result.exit_code, get_totals(result)) == (1, CLASS_TOTALS + LATE_TOTALS)
    assert "empty.txt is empty" in result.stderr


def test_the_summary_lists_the_sheets_and_notes_a_changed_file():
    grade_files({"class.csv": CLASS})
    Path("class.csv").write_text(CLASS.replace("0,1", "7,1"))
    Path("late.csv").write_text(LATE)
    result = run_cli("grade", "exam", "late.csv", "--no-feedback")
    assert "class.csv: 3 students, from an earlier run\n  late.csv: 1 student, added" in result.stdout
    assert "class.csv has changed since it was read" in result.stderr


def test_a_stored_row_follows_a_name_correction_and_fills_in_an_absence():
    papers = [build_paper("A", ARITHMETIC, "An Ames", "1"), build_paper("B", ARITHMETIC, "Bo Bell", "2")]
    store_set(replace(build_set(*papers), id="SAAAAAAAA"))
    grade_files({"class.csv": f"{HEADER}An Ames,1,7,12\nBo Bell,2,,\n"})
    store_set(replace(build_set(replace(papers[0], student="Ann Ames"), papers[1]), id="SAAAAAAAA"))
    result = grade_files({"late.csv": f"{HEADER},2,7,0\n"})
    assert (result.exit_code, get_totals(result)) == (0, CLASS_TOTALS[:2])


def test_a_directory_with_no_stored_submissions_reads_its_sheet_again():
    grade_files({"class.csv": CLASS})
    (GRADES / "submissions.json").unlink()
    assert get_totals(grade_files({"late.csv": LATE})) == CLASS_TOTALS + LATE_TOTALS


@pytest.mark.parametrize("deleted_names", [["submissions.json"], ["submissions.json", ".written.json"]])
def test_a_directory_with_no_stored_submissions_never_loses_its_students(deleted_names):
    grade_files({"class.csv": CLASS})
    for name in deleted_names:
        (GRADES / name).unlink()
    Path("class.csv").rename("moved.csv")
    before = read_files(GRADES)
    result = grade_files({"late.csv": LATE}, "--force")
    assert result.exit_code == 1 and "Give that sheet too" in result.stderr and read_files(GRADES) == before
    assert get_totals(grade_files({}, "moved.csv", "late.csv")) == CLASS_TOTALS + LATE_TOTALS


def test_the_results_of_another_set_are_moved_aside_only_with_force():
    grade_files({"class.csv": CLASS})
    (GRADES / "overrides.csv").write_text("student,part,points\n*,1,full\n")
    before = read_files(GRADES)
    store_set(build_set(build_paper("A", ARITHMETIC[::-1])))
    assert "results of another set" in grade_files({"late.csv": LATE}).stderr
    assert get_totals(grade_files({}, "late.csv", "--force")) == [("Di Dean", 0)]
    moved_files = read_files(GRADES / "replaced/results-1")
    assert all(moved_files[name] == before[name] for name in ("submissions.json", "overrides.csv"))


def test_grading_again_needs_stored_answers():
    result = grade_files({})
    assert result.exit_code == 2 and "ANSWERS" in result.stderr and not GRADES.exists()
