"""Refusing to edit a set whose papers have been answered or graded."""

from pathlib import Path

from srmgen.common.manifest import compute_checksum, read_manifest
from srmgen.errors import SrmgenError, UsageError
from srmgen.export.answer_sheets import WORKBOOK_FILE, build_text_sheets, find_blank_sheets
from srmgen.model.problems import ProblemSet
from srmgen.storage.grading_record import list_grades_directories
from srmgen.storage.revision_files import find_current_set_file
from srmgen.storage.set_file import SET_FILE, find_set_directory, find_set_file

_DROP_ADVICE = (
    "To take a question out of the marks, add a row to overrides.csv in the grades directory, with "
    "student *, the problem's number as its part and drop as its points, and grade again."
)


def find_editable_directory(path: Path) -> Path:
    """Return the top directory of the set at `path`. Raise UsageError for a backup or a lone set.json."""
    set_path, directory = find_set_file(path), find_set_directory(path)
    current_path = find_current_set_file(directory / "set.json")
    if current_path.parent != directory:
        raise UsageError(
            f"{path} is an earlier revision, which is kept unchanged. "
            f"Edit {find_set_directory(current_path)} instead."
        )
    if set_path.is_file() and set_path.resolve() != (directory / SET_FILE).resolve():
        raise UsageError(
            f"{set_path} is not in a set's directory. "
            f"Run `srmgen render {path} --out DIRECTORY`, and edit that directory."
        )
    return directory


def validate_unanswered(problem_set: ProblemSet, directory: Path) -> None:
    """Raise SrmgenError if `problem_set`, which is in `directory`, has marks or a sheet with responses."""
    for grades_directory in list_grades_directories(directory / SET_FILE, problem_set):
        if any(grades_directory.glob("gradebook.*")):
            raise SrmgenError(
                f"The set has marks in {grades_directory}, so its questions cannot be changed. "
                f"{_DROP_ADVICE} If those marks are only a trial, move that directory away first."
            )
    checksums = read_manifest(directory).checksums
    changed_sheets = [
        name
        for name in (WORKBOOK_FILE, *build_text_sheets(problem_set))
        if (directory / name).is_file() and compute_checksum(directory / name) != checksums.get(name)
    ]
    blank_sheets = find_blank_sheets(directory, changed_sheets, problem_set)
    for name in changed_sheets:
        if name not in blank_sheets:
            raise SrmgenError(
                f"{directory / name} has been typed in, so the set's questions cannot be changed. "
                f"{_DROP_ADVICE} If those responses are only a trial, move that file away first."
            )
