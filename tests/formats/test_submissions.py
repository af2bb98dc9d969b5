"""The stored sample of submissions.json keeps its scores."""

from pathlib import Path

from msgspec.structs import replace

from srmgen.grading.model import GradingLog
from srmgen.grading.pipeline import grade_sheets
from srmgen.grading.readers.key_check import GradingKey
from srmgen.grading.sheets.store import load_sheets
from srmgen.model.part import Part
from tests.grading.samples import ARITHMETIC, build_paper, build_problem, build_set, get_scores


def test_format_1_keeps_marker_scores_unread_cells_and_a_forced_resit():
    proof = build_problem("own", Part(id="proof", type="manual", exact="", points="8"))
    problem_set = replace(build_set(build_paper("A", [ARITHMETIC[0], proof])), id="SAAAAAAAA")
    sheets = load_sheets(Path(__file__).with_name("submissions-1.json"), GradingKey(problem_set))
    grades, _ = grade_sheets(problem_set, sheets, GradingLog())
    assert (get_scores(grades), grades.log.errors) == ([("Ann", 6.5), ("Bo", 1)], [])
    assert [[grade.part.label for grade in result.pending_grades] for result in grades.results] == [
        ["1"],
        ["2"],
    ]
