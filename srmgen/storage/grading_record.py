"""The record, beside set.json, of the directories to which `srmgen grade --out` wrote a set's marks."""

import os
from pathlib import Path

import msgspec

from srmgen.common.atomic_files import write_atomically
from srmgen.model.problems import ProblemSet
from srmgen.model.set_id import compute_set_id

RECORD_FILE = ".graded.json"


class _GradesLocation(msgspec.Struct, frozen=True):
    """One entry of `RECORD_FILE`. The field names are a stored format."""

    set_id: str
    revision: int
    directory: str  # absolute


def record_grades_directory(set_path: Path, problem_set: ProblemSet, grades_directory: Path) -> None:
    """Record that `grades_directory` holds marks for `problem_set`, whose set.json is `set_path`.

    A set in a read-only directory cannot be edited, so it needs no record.
    """
    directory = str(grades_directory.resolve()).encode(errors="replace").decode()
    location = _GradesLocation(compute_set_id(problem_set), problem_set.revision, directory)
    locations = _read_locations(set_path)
    if location not in locations and os.access(set_path.parent, os.W_OK):
        write_atomically(set_path.with_name(RECORD_FILE), msgspec.json.encode([*locations, location]))


def list_grades_directories(set_path: Path, problem_set: ProblemSet) -> list[Path]:
    """Return the directories that may hold marks for `problem_set`, whose set.json is `set_path`."""
    revision_key = compute_set_id(problem_set), problem_set.revision
    return [
        set_path.with_name("grades"),
        *(
            Path(location.directory)
            for location in _read_locations(set_path)
            if (location.set_id, location.revision) == revision_key
        ),
    ]


def _read_locations(set_path: Path) -> list[_GradesLocation]:
    try:
        return msgspec.json.decode(set_path.with_name(RECORD_FILE).read_bytes(), type=list[_GradesLocation])
    except FileNotFoundError, msgspec.DecodeError, UnicodeDecodeError:
        return []
