"""`srmgen review`, the quiz's selection options, flags, and `grade --record`."""

import json
import re
from pathlib import Path

import pytest

from srmgen.catalog.registry import BUNDLED_REGISTRY
from srmgen.errors import UsageError
from srmgen.study.quiz_request import QuizRequest, resolve_names
from tests.study.helpers import execute_sql, get_history_file, read_progress, run_cli, write_bank

PINNED_BANK = """title = "T"
[[entry]]
kind = "polynomial.predict"
level = 1
given = { coefficients = [12, 3, -0.5], x0 = 4, setting = "claims-expense/score" }
"""  # the key is 12 + 3 * 4 - 0.5 * 16 = 16


def read_review(options=""):
    return json.loads(run_cli(f"review --json {options}").stdout)


def test_a_question_left_after_one_right_part_is_not_correct():
    Path("parts.toml").write_text(
        "title = 'T'\n[[entry]]\nquestion = 'Q'\n[[entry.part]]\nanswer = 1\n[[entry.part]]\nanswer = 2\n"
    )
    run_cli("quiz parts.toml", "1", "quit")
    run_cli("quiz parts.toml", "1", "2")
    assert [entry["outcome"] for entry in read_review()] == ["correct", "skipped"]


def test_review_shows_a_question_whose_bank_is_gone():
    run_cli(f"quiz {write_bank()}", "flag *slope* unclear", "12", "11/3", "c")
    Path("three.toml").unlink()
    assert [entry["outcome"] for entry in read_review()] == ["correct", "missed"]
    assert read_review("--missed") == read_review("--flagged") == read_review("--id 1")
    output = run_cli("review --missed").stdout
    for text in ("intercept 3", "*slope* unclear", "12 (incorrect)", "Working for four.", "three.toml:1"):
        assert text in output
    assert "latest 1 of 2" in run_cli("review --list --count 1").stdout
    assert "Score: 2 out of 2" in run_cli("quiz --missed", "11", "11/3").stdout
    assert "no missed question" in run_cli("quiz --missed").stderr
    run_cli("review --id 1 --unflag")
    assert read_review("--flagged") == []


def test_a_mistake_is_found_and_retried_with_new_numbers():
    Path("pin.toml").write_text(PINNED_BANK)
    for response in ("22", "123", "16", "22"):
        run_cli("quiz pin.toml", response)
    assert [entry["id"] for entry in read_review("--mistake x-in-square-column")] == [4, 1]
    assert read_review("polynomial --mistake") == read_review("--mistake x-in-square-column")
    assert read_review("unsupervised") == []
    for line in ("review --id 1 --retry", "quiz --missed"):
        assert "Question 1 of 1 (level 1)" in run_cli(line, "skip").stdout
    questions = {entry["question"] for entry in read_review()}
    assert len(questions) == 3


def test_a_displayed_code_asks_the_same_problem():
    output = run_cli("quiz polynomial.predict --count 1").stdout
    assert (
        run_cli(f"quiz {re.search(r'Code: (.*)', output)[1]}").stdout.split("Code:")[1]
        == output.split("Code:")[1]
    )


def test_a_mock_withholds_codes_until_submission_and_its_blanks_are_weak_spots():
    output = run_cli("quiz polynomial.predict --exam --count 1 --style choice", "flag no key?", "quit").stdout
    assert "polynomial.predict" not in output
    assert read_review() == []
    output = run_cli("quiz --resume", "finish").stdout
    (entry,) = read_review("--flagged --missed --mock 1")
    assert f"Your note on question 1: no key?\nCode: {entry['code']}" in output
    assert execute_sql('SELECT name, "right", tries FROM skills') == [("polynomial.predict", 0, 1)]
    assert re.search(r"polynomial\.predict +unanswered", run_cli("progress").stdout)


@pytest.mark.parametrize(
    ("names", "topics"),
    [
        (["Time Series"], {"timeseries"}),
        (["time", "series"], {"timeseries"}),
        (["decision-trees"], {"trees", "ensembles"}),
        (["unsupervised", "knn"], {"pca", "clustering", "knn"}),
        (["nearest neighbors"], {"knn"}),
        (["trees"], {"trees"}),
    ],
)
def test_names_and_forms_select_kinds(names, topics):
    kinds = resolve_names(QuizRequest(names, forms=["statements"])).names
    assert {kind.partition(".")[0] for kind in kinds} == topics
    assert {f"{topic}.statements" for topic in topics} < set(kinds)  # Scenario statements are included.
    assert all(kind.endswith("statements") for kind in kinds)


def test_a_kind_named_beside_an_area_comes_first_on_a_paper():
    assert (
        resolve_names(QuizRequest(["time series", "polynomial.fit"], seed="3")).names[0] == "polynomial.fit"
    )


def test_a_form_limits_the_syllabus():
    kinds = resolve_names(QuizRequest(forms=["figure"])).names
    assert {BUNDLED_REGISTRY.get_kind_info(kind).form for kind in kinds} == {"figure"}
    with pytest.raises(UsageError, match="no area 'cooking'"):
        resolve_names(QuizRequest(areas=["cooking"]))


@pytest.mark.parametrize(
    "line",
    [
        "quiz slr.statements --form figure",
        "quiz srm-trees --form figure",
        "quiz srm-trees --missed",
        "quiz slr.statements:9X",
        "quiz polynomial.fit:2F-7K3M9QXA1 --exam",
        "quiz --resume --missed",
        "review --id 7",
        "review --unflag",
        "review --json --retry",
        "review polynomal",
    ],
)
def test_invalid_usage(line):
    result = run_cli(line)
    assert (result.exit_code, result.stdout) == (2, "")


@pytest.mark.parametrize("mode", ["", "--exam"])
def test_the_calculators_result_is_submitted(mode):
    output = run_cli(f"quiz {write_bank()} {mode}", "calc 11/3", "ans = 11", "ANS", "c", "no").stdout
    assert "Read as 11/3 (about 3.6667)." in output
    assert "Score: 4 out of 4" in output


def grade_text(text, options="--record"):
    Path("mine.txt").write_text(text)
    return run_cli(f"grade problem-set mine.txt {options}")


def test_a_recorded_paper_counts_once_and_can_be_corrected():
    Path("pin.toml").write_text(PINNED_BANK + '[[entry]]\nkind = "trees.statements"')
    run_cli("generate pin.toml --format md")
    assert grade_text("1: 22", options="").exit_code == 0
    assert "Nothing was added" in grade_text("1: 22\n9: 4").stderr
    Path("class.csv").write_text("name,1,2\nAna,16,A\n")
    assert run_cli("grade problem-set class.csv --record").exit_code == 2
    assert not get_history_file().exists()

    assert re.search(r"Polynomial regression\W+0 of 1", grade_text("1: 22").stdout)
    assert "counts once" in grade_text("1: 22").stderr
    assert execute_sql("SELECT tries FROM skills WHERE name NOT LIKE '%/%'") == [(1,), (1,)]
    assert "replace the earlier" in grade_text("1: 16").stderr
    assert grade_text("1:\n2:").exit_code == 1
    report = read_progress()
    assert (report["answers"], [(mock["score"], mock["out_of"]) for mock in report["mocks"]]) == (1, [(1, 2)])
    assert [entry["outcome"] for entry in read_review("--mock 1")] == ["correct", "missed"]
