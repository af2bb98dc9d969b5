"""Realistic responses. Every case was labeled by a model from the rules in docs/grading.md."""

import json
from pathlib import Path

import pytest

from srmgen.answers.scoring.judge import judge

DATA_DIRECTORY = Path(__file__).parent / "data"
# Labeled without access to the grader, so its cases give a credit instead of a status.
INDEPENDENT_PATH = DATA_DIRECTORY / "independently_labeled.jsonl"
CREDIT_BY_STATUS = frozendict(correct="full", imprecise="half")


def load_cases(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


CASES = [
    case
    for path in sorted(DATA_DIRECTORY.glob("*.jsonl"))
    if path != INDEPENDENT_PATH
    for case in load_cases(path)
]


@pytest.mark.parametrize(
    ("answer_type", "expected_status"), sorted({(case["type"], case["expected_status"]) for case in CASES})
)
def test_each_response_has_the_expected_status(answer_type, expected_status):
    verdicts = [
        judge(case["response"], case["key"], answer_type, case["unit"], **case.get("context", {}))
        for case in CASES
        if (case["type"], case["expected_status"]) == (answer_type, expected_status)
    ]
    assert [verdict for verdict in verdicts if verdict.status != expected_status] == []


def test_independently_labeled_responses_have_the_expected_credit():
    for case in load_cases(INDEPENDENT_PATH):
        context = {"prompt": case["prompt"], "options": case.get("options", ())}
        status = judge(case["response"], case["key"], case["type"], case.get("unit"), **context).status
        assert CREDIT_BY_STATUS.get(status, "none") == case["expected_credit"], case
