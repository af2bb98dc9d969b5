"""Finding the earlier revisions of a set, which `srmgen edit` keeps beside its set.json."""

import os
import re
from pathlib import Path

from srmgen.errors import SrmgenError
from srmgen.model.problems import ProblemSet
from srmgen.model.set_id import compute_set_id
from srmgen.storage.set_file import find_set_file, load_set

REVISION_DIRECTORY_PATTERN = re.compile("revision-[1-9][0-9]*")


def format_revision_name(revision: int) -> str:
    """Return the name of the directory, beside set.json, that holds the earlier `revision`."""
    return f"revision-{revision}"


def find_current_set_file(path: Path) -> Path:
    """Return the set.json of the latest revision of the set at `path`, which may be an earlier revision."""
    set_path = find_set_file(path)
    resolved_parent = set_path.parent.resolve()
    if REVISION_DIRECTORY_PATTERN.fullmatch(resolved_parent.name):
        is_named = set_path.parent.name == resolved_parent.name  # A relative path stays relative.
        current_path = (set_path.parent if is_named else resolved_parent).parent / "set.json"
        if current_path.is_file():
            return current_path
    return set_path


def find_revision_path(path: str | os.PathLike[str], revision: int) -> Path | None:
    """Return the directory that holds `revision` of the set at `path`, or None if there is none.

    `path` may be any revision of the set. The result is valid as the SET argument of a command.
    """
    current_path = find_current_set_file(Path(path))
    set_id = compute_set_id(load_set(path))
    for set_path in (current_path.parent / format_revision_name(revision) / "set.json", current_path):
        if set_path.is_file():
            stored_set = load_set(set_path)
            if stored_set.revision == revision and compute_set_id(stored_set) == set_id:
                parent = set_path.parent
                return parent.parent if parent.name == "instructor" else parent
    return None


def load_revision(path: str | os.PathLike[str], revision: int) -> ProblemSet:
    """Return `revision` of the set at `path`. Raise SrmgenError if the set has no such revision."""
    if revision_path := find_revision_path(path, revision):
        return load_set(revision_path)
    raise SrmgenError(f"The set at {path} has no revision {revision}.")
