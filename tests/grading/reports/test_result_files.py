import csv
import json
import os
from collections import defaultdict

import pytest
from msgspec.structs import replace
from pypdf import PdfReader

from srmgen.errors import SrmgenError
from srmgen.grading.item_analysis import analyze_grades
from srmgen.grading.reports.summary import format_class_summary
from srmgen.model.part import Part
from srmgen.storage.set_file import serialize_set
from tests.cli.helpers import run_cli
from tests.grading.samples import (
    ARITHMETIC,
    build_fit_problem,
    build_paper,
    build_problem,
    build_set,
    grade_text,
)

PROOF = build_problem("own", Part(id="proof", type="manual", exact="", points="2"))
PROBLEMS = [build_fit_problem(10), ARITHMETIC[0], PROOF]
UNPRINTABLE_NAME = "Bo \U000f0001"  # a private-use character
ROSTER = build_set(
    build_paper(
        "A",
        PROBLEMS,
        "Ana Peña",
        "007",
        email="ana@uni.edu",
        lms_ids={"moodle_participant": "Participant 91"},
    ),
    build_paper(
        "B",
        PROBLEMS,
        UNPRINTABLE_NAME,
        "012",
        email="bo@uni.edu",
        lms_ids={"moodle_participant": "Participant 92"},
    ),
    build_paper("C", PROBLEMS, "Cy Young", "013", email="cy@uni.edu"),
    build_paper("D", PROBLEMS, "Di Ross", "014", email="di@uni.edu"),
)
MARKUP = '#panic("x") $ ] \\ `<b>`'
QUOTED_MARKUP = MARKUP.replace('"', '""')
HEADER = "id,1a,1b,1c,2,3\n"
SHEET = f'{HEADER}007,"(3, 2, 1/2)",4,2,8,\n012,"{QUOTED_MARKUP}",10,5,7,\n013,,,,,\n'
OVERRIDES = """student,part,points,accept,comment
*,1c,drop,,Misprinted
*,2,,8,Either reading
Ana Peña,3,1.5,,Nearly there
Ana Peña,total,-1,,One day late
"""
ANA_PDF = "feedback-pdf/Participant_91_assignfeedback_file_a-ana-pena-007.pdf"


def grade_class(directory, *options, problem_set=ROSTER, overrides=OVERRIDES):
    (directory / "grades").mkdir(exist_ok=True)
    (directory / "set.json").write_bytes(serialize_set(problem_set))
    (directory / "class.csv").write_text(SHEET, encoding="utf-8")
    (directory / "grades" / "overrides.csv").write_text(overrides, encoding="utf-8")
    result = run_cli("grade", directory, directory / "class.csv", *options)
    assert result.exit_code == 0, result.stderr
    return result


def read_records(path):
    return list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))


def read_pdf_text(path):
    return " ".join(" ".join(page.extract_text() for page in PdfReader(path).pages).split())


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    directory = tmp_path_factory.mktemp("set")
    return directory / "grades", grade_class(directory)


def test_the_page_and_the_pdf_follow_every_override(graded):
    directory, _ = graded
    page = (directory / "feedback" / "a-ana-pena-007.html").read_text("utf-8")
    for text in (page, read_pdf_text(directory / ANA_PDF)):
        for expected in (
            *(
                "Ana Peña (007)",
                "2.5 out of 5 (50%)",
                "Penalty -1: One day late",
                "1c: dropped",
                "Misprinted",
            ),
            *("Either reading", "Nearly there", "Square the residuals first.", "The working for fit."),
        ):
            assert expected in text
        assert not any(other in text for other in ("012", "panic", "Cy Young", "Di Ross"))


def test_a_pdf_prints_markup_as_text_and_survives_a_missing_glyph(graded):
    directory, result = graded
    text = read_pdf_text(directory / "feedback-pdf" / "b-bo-012.pdf")
    assert MARKUP in text and "incomplete, 2 out of 5 so far" in text and "3: pending" in text
    assert "Ana" not in text and "U+F0001" in result.stderr


def test_only_a_final_score_is_in_the_gradebook_and_the_mail_merge(graded):
    directory, _ = graded
    ana, bo, cy, di = read_records(directory / "gradebook.csv")
    assert (ana["score"], ana["1c"], ana["3"], ana["adjustment"]) == ("2.5", "dropped", "1.5", "-1")
    assert (bo["score"], bo["1b"], bo["3"], bo["note"]) == ("", "1", "", "incomplete: 3 not marked yet")
    assert [(row["score"], row["1b"], row["note"]) for row in (cy, di)] == [
        ("", "", "no answers; incomplete: 3 not marked yet"),
        ("", "", "absent"),
    ]
    records = read_records(directory / "mail-merge.csv")
    assert [(row["email"], row["score"]) for row in records] == [("ana@uni.edu", "2.5"), ("", ""), ("", "")]
    assert records[0]["file"] == ANA_PDF


def test_the_summary_and_the_report_list_absences_and_changes(graded):
    directory, result = graded
    for text in (result.stdout, (directory / "report.html").read_text("utf-8")):
        for expected in (
            "Cy Young (013)",
            "Di Ross (014)",
            "Dropped: 1c.",
            "Incomplete",
            "bonus for 1 student",
        ):
            assert expected in text
        assert "unsquared" not in text.lower()


def test_json_lists_absences_and_final_scores(tmp_path):
    document = json.loads(grade_class(tmp_path, "--json", "--no-feedback").stdout)
    assert [student["student"] for student in document["absent"]] == ["Cy Young", "Di Ross"]
    assert [student["final_score"] for student in document["students"]] == [2.5, None, None]
    assert [(question["number"], question["difficulty"]) for question in document["questions"]] == [
        *(("1a", 0.5), ("1b", 0.5), ("1c", None), ("2", 1), ("3", 0.75))
    ]
    assert not list((tmp_path / "grades").glob("feedback*"))


def test_nobody_with_a_row_is_absent_from_an_unmarked_exam_of_proofs(tmp_path):
    grades = grade_text(tmp_path, "student,1\nAnn,\n", build_set(build_paper("A", [PROOF])))
    summary = format_class_summary(grades, analyze_grades(grades))
    assert "incomplete, 0 out of 2 so far" in summary and "Absent" not in summary


def test_no_outdated_upload_file_remains(tmp_path):
    directory = tmp_path / "grades"
    grade_class(tmp_path, "--feedback", "pdf")
    assert (directory / ANA_PDF).exists() and not (directory / "feedback").exists()
    (directory / "moodle.csv").write_text("edited")
    (tmp_path / "late.csv").write_text(f"{HEADER}014,,,,,\n")
    run_cli("grade", tmp_path, tmp_path / "late.csv", "--remove", "class.csv", "--no-feedback")
    assert not any((directory / name).exists() for name in ("moodle.csv", "mail-merge.csv", ANA_PDF))
    assert (directory / "moodle.kept-1.csv").read_text() == "edited"


def test_regrading_rewrites_only_the_feedback_that_changed(tmp_path):
    def regrade(**changes):
        for path in directory.glob("feedback*/*"):
            os.utime(path, (0, 0))
        result = grade_class(tmp_path, **changes)
        assert "U+F0001" in result.stderr and "Removed" not in result.stderr
        return {path.name for path in directory.glob("feedback*/*") if path.stat().st_mtime}

    directory = tmp_path / "grades"
    grade_class(tmp_path)
    mail_merge = (directory / "mail-merge.csv").read_bytes()
    assert regrade() == {"b-bo-012.pdf"}  # It has a missing glyph.
    assert (directory / "mail-merge.csv").read_bytes() == mail_merge
    (directory / "feedback" / "b-bo-012.html").unlink()
    (directory / "feedback-pdf" / "c-cy-young-013.pdf").write_text("edited")
    assert regrade(overrides=OVERRIDES.replace("Nearly there", "See me")) == {
        *("a-ana-pena-007.html", ANA_PDF.removeprefix("feedback-pdf/")),
        *("b-bo-012.html", "b-bo-012.pdf", "c-cy-young-013.pdf"),
    }
    assert "See me" in read_pdf_text(directory / ANA_PDF)
    assert (directory / "feedback-pdf" / "c-cy-young-013.kept-1.pdf").read_text() == "edited"


CORRECTED_PROBLEMS = [replace(problem, method="A corrected method.") for problem in ROSTER.papers[0].problems]
CORRECTED_PAPERS = [replace(paper, problems=CORRECTED_PROBLEMS) for paper in ROSTER.papers]


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({"overrides": OVERRIDES.replace("One day", "Two days")}, "Two days"),
        ({"overrides": OVERRIDES.replace("Misprinted", "Withdrawn")}, "Withdrawn"),
        ({"problem_set": replace(ROSTER, title="Resit")}, "Resit"),
        ({"problem_set": replace(ROSTER, papers=CORRECTED_PAPERS)}, "A corrected method."),
    ],
)
def test_a_page_follows_a_change_that_a_run_without_feedback_saw_first(tmp_path, changes, expected):
    grade_class(tmp_path, "--feedback", "html")
    grade_class(tmp_path, "--no-feedback", **changes)
    grade_class(tmp_path, "--feedback", "html", **changes)
    assert expected in (tmp_path / "grades" / "feedback" / "a-ana-pena-007.html").read_text("utf-8")


def test_each_long_stage_reports_its_progress(tmp_path, monkeypatch):
    reports = defaultdict(list)
    monkeypatch.setattr(
        "srmgen.cli.options.create_progress_reporter",
        lambda label: lambda *counts: reports[label].append(counts),
    )
    grade_class(tmp_path, "--feedback", "html")
    assert {label: (counts[0], counts[-1]) for label, counts in reports.items()} == {
        "Marking": ((1, 3), (3, 3)),
        "Computing statistics": ((1, 2), (2, 2)),  # One row is blank.
        "Writing feedback": ((1, 3), (3, 3)),
        "Writing the gradebook": ((1, 4), (4, 4)),  # One student is absent.
    }


def test_scores_are_written_if_a_pdf_cannot_be_typeset(tmp_path, monkeypatch):
    def raise_typesetting_error(*_):
        raise SrmgenError("The PDF could not be typeset.")

    monkeypatch.setattr("srmgen.render.writers.typst.compile_pdf", raise_typesetting_error)
    assert "no feedback PDF for Ana Peña (007)" in grade_class(tmp_path).stderr
    assert read_records(tmp_path / "grades" / "mail-merge.csv")[0]["file"] == "feedback/a-ana-pena-007.html"
