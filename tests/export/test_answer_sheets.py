import pytest

from srmgen.export.answer_sheets import (
    WORKBOOK_FILE,
    append_paper_rows,
    build_class_workbook,
    find_blank_sheets,
)
from tests.export.sample_papers import build_sample_set


@pytest.mark.parametrize(
    "corrupt",
    [
        lambda content: b"",
        lambda content: content[:-200],
        lambda content: content.replace(b"workbook.xml", b"workbook.old"),
    ],
    ids=["empty", "truncated", "missing-member"],
)
def test_a_corrupt_workbook_is_neither_blank_nor_extended(tmp_path, corrupt):
    problem_set, path = build_sample_set(["Ann", "Bo"]), tmp_path / WORKBOOK_FILE
    path.parent.mkdir()
    path.write_bytes(build_class_workbook(problem_set))
    assert find_blank_sheets(tmp_path, [WORKBOOK_FILE], problem_set) == [WORKBOOK_FILE]
    path.write_bytes(corrupt(path.read_bytes()))
    assert find_blank_sheets(tmp_path, [WORKBOOK_FILE], problem_set) == []
    assert append_paper_rows(path, problem_set, problem_set.papers[1:]) is None
