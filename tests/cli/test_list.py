import json

import pytest

from tests.cli.helpers import run_cli

KIND_SOURCE = """
from typing import Literal
from srmgen.kinds import Kind, Number, Setting, Vector, given

class Example(Kind):
    setting: Setting
    undeclared: tuple[int, str]
    claims: Vector = given("Claim counts", length=(2, 10), whole=True, minimum=0, maximum=5000)
    rate: Number | None = given("Expense ratio", default=None, above=0, below=1)
    method: Literal["mean", "median"] = given("The estimator", default="mean")
"""


def run_list(*arguments):
    result = run_cli("list", *arguments)
    assert result.exit_code == 0, result.output
    return result.stdout


@pytest.fixture
def kinds_directory(tmp_path):
    (tmp_path / "demo").mkdir()
    (tmp_path / "demo" / "example.py").write_text(KIND_SOURCE)
    (tmp_path / "demo" / "example.md.j2").write_text('+++\ntitle = "Example"\nexams = ["SRM"]\n+++\n')
    return str(tmp_path)


def test_kind_lists_its_givens(kinds_directory):
    assert run_list("demo.example", "--kinds", kinds_directory).splitlines()[-9:] == [
        "      setting; optional",
        "  undeclared",
        "      [integer, text]; required",
        "  claims: Claim counts",
        "      list of number; length 2 to 10; whole; at least 0; at most 5,000; required",
        "  rate: Expense ratio",
        "      number; above 0; below 1; optional",
        "  method: The estimator",
        '      choice ("mean", "median"); default "mean"',
    ]


def test_json_holds_the_givens(kinds_directory):
    [row] = json.loads(run_list("demo.example", "--json", "--kinds", kinds_directory))
    assert row["givens"][2]["bounds"] == {"length": [2, 10], "whole": True, "minimum": 0, "maximum": 5000}
    assert row["givens"][-1] == {
        "name": "method",
        "description": "The estimator",
        "type": "choice",
        "choices": ["mean", "median"],
        "bounds": {},
        "required": False,
        "default": "mean",
    }


@pytest.mark.parametrize("name", ["polynomial", "worked-examples", "slr.statements"])
def test_topics_banks_and_statements_list_no_givens(name):
    assert "Givens" not in run_list(name)


def test_every_bundled_given_is_described():
    for row in json.loads(run_list("--json")):
        if row["type"] == "kind":
            [described] = json.loads(run_list(row["id"], "--json"))
            assert all(given["description"] for given in described["givens"]), row["id"]


def test_list_gives_kinds_and_banks():
    rows = {row["id"]: row for row in json.loads(run_list("--json"))}
    assert rows["polynomial.pointwise-band"]["exams"] == ["MAS-I"] and rows["srm-mock"]["title"]
