import numpy as np
import pytest
from msgspec.structs import replace

from srmgen.grading.item_analysis import analyze_grades
from srmgen.grading.reports.class_report import render_report_page
from srmgen.model.part import Mistake, Option, Part
from tests.grading.samples import (
    ARITHMETIC,
    CORRECT_CELLS,
    HEADER,
    VERSIONS,
    build_paper,
    build_problem,
    build_question,
    build_set,
    grade_text,
)

GRAM = "[4 3; 3 30]"


def test_questions_are_pooled_over_shuffled_papers(tmp_path):
    sheet = f"""student,paper,1,1a,1b,1c,2,2a,2b,2c,3
Ann,A,,,10,5,{GRAM},,,,A
Bo,A,,,4,,,,,,B
Cy,B,A,,,,,,14,,{GRAM}
Di,B,A,,,,,,4,,
Absent,B,,,,,,,,,
"""
    analysis = analyze_grades(grade_text(tmp_path, sheet, VERSIONS))
    points = np.array([[3, 1, 1], [0, 0, 0], [1, 1, 1], [0, 0, 1]])  # fit, gram, pick
    rss = next(question for question in analysis.questions if question.reference_part.id == "rss")
    assert (len(analysis.questions), rss.labels, rss.difficulty) == (5, {"1b", "2b"}, 0.5)
    assert rss.discrimination == pytest.approx(np.corrcoef([1, 0, 1, 0], points[:, 1:].sum(1))[0, 1])
    covariance = np.cov(points.T)
    assert analysis.reliability == pytest.approx(1.5 * (1 - covariance.trace() / covariance.sum()))
    assert [(mistake.id, len(mistake.students)) for mistake in analysis.mistakes] == [("unsquared", 2)]
    assert analysis.summary_statistics["mean"] == pytest.approx(100 * 9 / 24)


def test_equal_scores_have_no_correlations(tmp_path):
    analysis = analyze_grades(
        grade_text(tmp_path, f"{HEADER}Ann,{CORRECT_CELLS}Bo,{CORRECT_CELLS}Cy,{CORRECT_CELLS}")
    )
    assert analysis.reliability is None
    assert {question.discrimination for question in analysis.questions} == {None}


def test_shuffled_custom_questions_are_distinguished(tmp_path):
    easy, hard = (
        replace(build_problem("own", Part(id="part_a", type="number", exact=key)), question=text)
        for text, key in (("Easy?", "1"), ("Hard?", "2"))
    )
    shuffled = build_set(build_paper("A", [easy, hard]), build_paper("B", [hard, easy]))
    grades = grade_text(tmp_path, "student,paper,1,2\nAnn,A,1,9\nBo,B,9,1\n", shuffled)
    assert {question.name: question.difficulty for question in analyze_grades(grades).questions} == {
        "Easy?": 1,
        "Hard?": 0,
    }


def test_options_are_followed_through_shuffling_and_a_wrong_key_is_suspected(tmp_path):
    def build_choice(texts):
        options = [Option(letter, text) for letter, text in zip("ABC", texts.split(), strict=True)]
        key = "ABC"[texts.split().index("mean")]
        return build_problem("pick", Part(id="answer", type="choice", exact=key, options=options))

    problem_set = build_set(
        build_paper("A", [ARITHMETIC[0], build_choice("mean median mode")]),
        build_paper("B", [build_choice("mode mean median"), ARITHMETIC[0]]),
    )
    sheet = "student,paper,1,2\nAnn,A,7,B\nBo,B,C,7\nCy,B,C,7\nDi,B,B,0\nEd,B,A,0\n"
    grades = grade_text(tmp_path, sheet, problem_set)
    analysis = analyze_grades(grades)
    question = analysis.questions[1]
    (options,) = question.option_counts.values()
    assert (question.number, options.counts, options.suspected_key) == ("2", {"A": 1, "B": 3, "C": 1}, "B")
    assert "is B right?" in render_report_page(grades, analysis)


def test_reliability_excludes_dropped_and_pending_parts(tmp_path):
    proof = build_problem("proof", Part(id="proof", type="manual", exact=""))
    problem_set = build_set(build_paper("A", [*ARITHMETIC, build_question("What is 1?", "1"), proof]))
    (tmp_path / "overrides.csv").write_text("student,part,points\n*,3,drop\nAnn,4,1\nAnn,total,-1\n")
    sheet = "student,1,2,3,4\nAnn,7,12,0,\nBo,7,0,1,\nCy,0,0,1,\nDi,7,12,0,\nEd,(check the scan),12,0,\n"
    analysis = analyze_grades(grade_text(tmp_path, sheet, problem_set))
    covariance = np.cov([[1, 1, 0, 1], [1, 0, 0, 1]])
    assert analysis.reliability == pytest.approx(2 * (1 - covariance.trace() / covariance.sum()))
    assert [question.difficulty for question in analysis.questions] == [0.75, 0.6, None, 1]


@pytest.mark.parametrize(
    ("title", "feedback", "expected"),
    [
        (
            "Variance used for the sum of squares",
            "Multiply by $n - 1$.",
            "Variance used for the sum of squares",
        ),
        ("", "That is $s^2$, not a sum. Multiply it.", "That is s², not a sum"),
        ("", "", "A known wrong answer"),
    ],
)
def test_a_mistake_is_never_named_by_its_id(tmp_path, title, feedback, expected):
    part = Part(
        id="sxx", type="number", exact="8", mistakes=[Mistake("variance-for-sxx", "2", feedback, title=title)]
    )
    grades = grade_text(
        tmp_path, "student,1\nAnn,2\n", build_set(build_paper("A", [build_problem("slr", part)]))
    )
    assert [mistake.name for mistake in analyze_grades(grades).mistakes] == [expected]
