"""The stored sample of a scan keeps its readings and corrections."""

import shutil
from pathlib import Path

from srmgen.scanning.batch import scan_pages
from tests.scanning.samples import PARTS, ROSTER, build_set, read_rows, save_set


def test_format_1_gives_the_class_sheet_again_without_the_images(tmp_path):
    for name in ("scanned-1.csv", "scanned-1-pages.json"):
        shutil.copy(Path(__file__).with_name(name), tmp_path)
    result = scan_pages(save_set(build_set(PARTS, ROSTER), tmp_path), [], tmp_path / "scanned-1.csv")
    columns = ("id", "paper", "1", "2", "4", "6 marker score")
    assert [[row[column] for column in columns] for row in read_rows(result.sheet_path)] == [
        ["007", "A", "B", "A,C", " -25/2", "6.5"],
        ["12", "B", "B", "", " 3/5", ""],  # Two bubbles were filled for part 1, and it was corrected.
    ]
