"""`srmgen scan`, from page images to the class sheet, its corrections and its grades."""

import json

import pytest
from click.testing import CliRunner
from PIL import Image

from srmgen.cli import main
from tests.scanning.samples import PARTS, ROSTER, build_set, fill_sheet, read_rows, save_set, write_rows

PENDING = "(check the scan)"
ROSTER_SET = build_set(PARTS, ROSTER)
# The parts 1 to 11 are on the first page, and part 12 is on the second.
TWO_PAGE_SET = build_set([("number", "1", "1")] * 12)
CORRECT_ENTRIES = {"1": "B", "2": "A,C", "3": "Y", "4": "-25/2", "5 lower end": "1", "5 upper end": "5/2"}


class Exam:
    def __init__(self, directory, problem_set):
        self.directory, self.problem_set, self.file_count = save_set(problem_set, directory), problem_set, 0
        self.sheet_path = directory / "instructor/scanned.csv"

    def save_pages(self, *pages):
        """Return the path of a TIFF file of `pages`, each a page index and its entries, and a blank page."""
        first, *others = (fill_sheet(self.problem_set, entries, index).render() for index, entries in pages)
        self.file_count += 1
        path = self.directory / f"scan-{self.file_count}.tif"
        first.save(path, save_all=True, append_images=[*others, Image.new("L", (850, 1100), 250)])
        return path

    def run_command(self, name, *arguments):
        return CliRunner().invoke(
            main, [name, str(self.directory), *map(str, arguments)], catch_exceptions=False
        )

    def scan_files(self, *paths):
        result = self.run_command("scan", *paths)
        assert result.exit_code == 0, result.output
        return read_rows(self.sheet_path)

    def get_scores(self):
        result = self.run_command("grade", self.sheet_path, "--json", "--no-feedback")
        return [student["score"] for student in json.loads(result.stdout)["students"]], result.stderr

    def read_review(self):
        return (self.directory / "instructor/scanned-review.html").read_text(encoding="utf-8")


def test_roster_exam_is_scanned_corrected_extended_and_graded(tmp_path):
    exam = Exam(tmp_path, ROSTER_SET)
    first_batch = exam.save_pages((1, {"1": "A,B", "4": "3/5"}), (0, {**CORRECT_ENTRIES, "6": "6,½"}))
    ana, bo = exam.scan_files(first_batch)
    assert list(ana.values())[:-1] == [
        *("Ana Peña", "007", "A", "SAAAAAAAA", "1"),
        *("B", "A,C", "yes", " -25/2", "(1, 5/2)", "", "6.5"),
    ]
    assert (bo["student"], bo["1"]) == ("'=Bo <b>", PENDING)
    review = exam.read_review()
    for text in ("Cell F3", "=Bo &lt;b&gt;", "data:image/jpeg", "Cy Diaz (13)", "scan-1.tif, page 1"):
        assert text in review

    # A spreadsheet reorders the rows, drops leading zeros, makes a date and uses another separator.
    edited_rows = [bo | {"1": "B", "4": "05-Mar", "6 marker score": "2"}, ana | {"id": "7"}]
    write_rows(exam.sheet_path, edited_rows, ";")
    exam.sheet_path.write_bytes(exam.sheet_path.read_bytes().replace(b"6 marker", "6\xa0Marker".encode()))
    exam.scan_files(exam.save_pages((2, {"6": "0"})))
    ana, bo, cy = exam.scan_files(first_batch)
    assert (ana["id"], bo["1"], bo["4"], cy["student"]) == ("007", "B", " 3/5", "Cy Diaz")
    assert "Nothing needs checking" in exam.read_review()
    scores, messages = exam.get_scores()
    assert scores == [11.5, 3, 0]
    assert "not used" not in messages


def test_photocopied_pages_are_joined_by_id(tmp_path):
    exam = Exam(tmp_path, TWO_PAGE_SET)
    pages = [(1, {"id": "22", "12": "4"}), (0, {"id": "11", "1": "1"}), (0, {"id": "22", "1": "3"})]
    first, second, unassigned = exam.scan_files(exam.save_pages(*pages, (1, {"12": "2"})))
    assert [(row["id"], row["1"], row["12"]) for row in (first, second, unassigned)] == [
        ("11", "1", PENDING),
        ("22", "3", "4"),
        (PENDING, PENDING, "2"),
    ]
    assert "has no page 2" in exam.read_review()
    scores, messages = exam.get_scores()
    assert len(scores) == 2
    assert "column B (id): the student of this page is unclear" in messages

    write_rows(exam.sheet_path, [first, second, unassigned | {"id": "11", "student": "Di"}])
    assert [(row["student"], row["1"], row["12"]) for row in exam.scan_files()] == [
        ("Di", "1", "2"),
        ("", "3", "4"),
    ]


def test_differing_pages_with_one_id_are_assigned_to_nobody(tmp_path):
    exam = Exam(tmp_path, build_set(PARTS[:1]))
    first, second = exam.scan_files(exam.save_pages((0, {"id": "5", "1": "A"}), (0, {"id": "5", "1": "B"})))
    assert first["id"] == second["id"] == PENDING
    write_rows(exam.sheet_path, [second])
    assert [(row["id"], row["1"]) for row in exam.scan_files()] == [("5", "B")]
    assert first["scan"] in exam.read_review()


def test_blank_answers_on_a_black_and_white_scan_are_reported(tmp_path):
    exam = Exam(tmp_path, build_set(PARTS[:1] + PARTS[3:4]))
    image = fill_sheet(exam.problem_set, {"id": "512", "1": "A"}).render()
    image.convert("1", dither=Image.Dither.NONE).save(tmp_path / "scan.pdf")
    assert (
        "1 blank answer scanned in black and white" in exam.run_command("scan", tmp_path / "scan.pdf").output
    )


def test_repeated_page_is_merged_and_listed(tmp_path):
    exam = Exam(tmp_path, build_set(PARTS[:1]))
    (row,) = exam.scan_files(exam.save_pages(*[(0, {"id": "5", "1": "A"})] * 2))
    assert row["1"] == "A"
    assert "Page 1 is repeated" in exam.read_review()


def test_borrowed_sheet_is_not_credited_to_its_owner(tmp_path):
    exam = Exam(tmp_path, ROSTER_SET)
    (row,) = exam.scan_files(exam.save_pages((0, {"borrowed": "!", "1": "B"})))
    assert row["student"] == PENDING
    write_rows(exam.sheet_path, [row | {"student": "cy diaz"}])
    (row,) = exam.scan_files()
    assert (row["student"], row["paper"]) == ("Cy Diaz (spare)", "A")
    assert exam.get_scores()[0] == [1]


@pytest.mark.parametrize(("name", "expected_error"), [("typed.csv", "exists"), ("typed.xlsx", ".csv file")])
def test_other_file_is_never_overwritten(tmp_path, name, expected_error):
    (tmp_path / name).write_text("student,1\nAna,B\n")
    result = Exam(tmp_path, ROSTER_SET).run_command("scan", tmp_path, "--out", tmp_path / name)
    assert result.exit_code
    assert expected_error in result.output
    assert (tmp_path / name).read_text() == "student,1\nAna,B\n"


def test_scan_with_the_wrong_set_fails_and_can_be_repeated(tmp_path):
    exam, out = Exam(tmp_path / "right", build_set(PARTS[:1])), tmp_path / "class.csv"
    path = exam.save_pages((0, {"id": "5", "1": "A"}))
    other_exam = Exam(tmp_path / "other", build_set(id="SBBBBBBBB"))
    result = other_exam.run_command("scan", path, "--out", out)
    assert (result.exit_code, "belongs to another set" in result.output) == (1, True)
    assert exam.run_command("scan", path, "--out", out).exit_code == 0
    assert "scans of another set" in other_exam.run_command("scan", path, "--out", out).output
    assert [row["id"] for row in read_rows(out)] == ["5"]
