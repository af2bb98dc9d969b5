"""Keeping the keys and edited files that writing a set would otherwise replace."""

from itertools import count
from pathlib import Path

from srmgen.common.text import join_with_conjunction
from srmgen.common.transaction import DirectoryTransaction
from srmgen.errors import SrmgenError
from srmgen.model.problems import ProblemSet
from srmgen.storage.revision_files import REVISION_DIRECTORY_PATTERN, format_revision_name
from srmgen.storage.set_file import GRADES_DIRECTORY, SET_FILE
lazy from srmgen.generation.revisions import Revision

AUDIENCE_DIRECTORIES = ("student", "instructor")


def back_up_revision(
    transaction: DirectoryTransaction, outdated_files: list[str], previous_set: ProblemSet
) -> str:
    """Keep `previous_set`, its key and any edited `outdated_files`, and return the backup's name."""
    directory = transaction.directory
    backup_name = f"instructor/{format_revision_name(previous_set.revision)}"
    if (directory / backup_name).exists():
        raise SrmgenError(
            f"{directory / backup_name} already exists, although the set is still at revision "
            f"{previous_set.revision}. It may be the only key to a printed paper, so move it elsewhere."
        )
    backup_sources = []
    for name in outdated_files:
        if name.startswith(("instructor/key", "instructor/figures/")) or not transaction.is_unedited(name):
            backup_sources.append(name)
        else:
            transaction.remove(name)
    _move_files(transaction, backup_sources + _list_edited_copies(directory), backup_name)
    _copy_set_file(transaction, backup_name)
    transaction.add_message(f"Kept the key to revision {previous_set.revision} in {directory / backup_name}.")
    return backup_name


def back_up_previous_set(
    transaction: DirectoryTransaction, outdated_files: list[str], revision: Revision, *, force: bool
) -> str:
    """Remove `outdated_files`, backing up any that cannot be regenerated. Return the backup's name."""
    directory, is_replaced = transaction.directory, revision is Revision.REPLACEMENT
    candidates = (f"instructor/earlier-answers-{number}" for number in count(1))
    backup_name = next(name for name in candidates if not (directory / name).exists())
    backup_sources = []
    for name in outdated_files:
        staged_path = transaction.staged_files / name
        # A file that the manifest does not list may or may not have been edited.
        is_untracked = name not in transaction.manifest.checksums and not (
            staged_path.is_file() and staged_path.read_bytes() == (directory / name).read_bytes()
        )
        if not transaction.is_unedited(name) and (is_replaced or is_untracked):
            backup_sources.append(name)
        else:
            transaction.remove(name)
    has_grades = (directory / GRADES_DIRECTORY).is_dir()
    if is_replaced and has_grades and (directory / SET_FILE).exists():
        backup_sources.append(GRADES_DIRECTORY)
    revision_names = []
    if is_replaced:
        backup_sources += _list_edited_copies(directory)
        revision_names = [
            f"instructor/{path.name}"
            for path in sorted((directory / "instructor").glob("*/"))
            if REVISION_DIRECTORY_PATTERN.fullmatch(path.name)
        ]
    _move_files(transaction, backup_sources + revision_names, backup_name)
    backup_contents = ["files that may hold your work"] if backup_sources else []
    backup_contents += ["revisions"] if revision_names else []
    if (directory / SET_FILE).exists() and (
        backup_contents or force or revision in (Revision.NAMES, Revision.KEYS)
    ):
        _copy_set_file(transaction, backup_name)
        backup_contents.insert(0, "set.json")
    if backup_contents:
        transaction.add_message(
            f"Kept the earlier {join_with_conjunction(backup_contents)} in {directory / backup_name}."
        )
    if revision is Revision.KEYS:
        advice = " Run `srmgen grade` again to update the marks." if has_grades else ""
        transaction.add_message(f"The key now has your corrections; no question has changed.{advice}")
    return backup_name


def _list_edited_copies(directory: Path) -> list[str]:
    """Return the renamed copies of edited documents, which must not be distributed with other questions."""
    paths = (path for name in AUDIENCE_DIRECTORIES for path in (directory / name).glob("*.kept-[0-9]*.*"))
    return [path.relative_to(directory).as_posix() for path in sorted(paths)]


def _move_files(transaction: DirectoryTransaction, names: list[str], backup_name: str) -> None:
    """Move `names` to the directory `backup_name`, without their audience directory unless two collide."""
    destinations: set[str] = set()
    for name in names:
        short_name = name.partition("/")[2]
        transaction.move(name, f"{backup_name}/{name if short_name in destinations else short_name}")
        destinations.add(short_name)


def _copy_set_file(transaction: DirectoryTransaction, backup_name: str) -> None:
    transaction.write_atomically(f"{backup_name}/set.json", (transaction.directory / SET_FILE).read_bytes())
