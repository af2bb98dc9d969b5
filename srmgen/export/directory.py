"""Transactional writing of a set's directory, which preserves previous keys, edited files and responses."""

import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from msgspec.structs import replace

from srmgen.catalog.registry import BUNDLED_REGISTRY, KindRegistry
from srmgen.common.progress import ProgressCallback, ignore_progress
from srmgen.common.transaction import DirectoryTransaction, begin_transaction, list_files
from srmgen.errors import SrmgenError, UsageError
from srmgen.export import answer_sheets
from srmgen.export.answer_sheets import WORKBOOK_FILE
from srmgen.export.backups import AUDIENCE_DIRECTORIES, back_up_previous_set, back_up_revision
from srmgen.export.documents import write_documents
from srmgen.export.edit_guard import validate_unanswered
from srmgen.export.formats import (
    DOCUMENT_FORMATS,
    SINGLE_FILE_FORMATS,
    choose_extension,
    validate_format_name,
)
from srmgen.model.problems import ProblemSet
from srmgen.model.set_id import compute_set_id
from srmgen.storage.set_file import SET_FILE, load_set, lock_set_directory, serialize_set
from srmgen.storage.validation import PAPER_ID_PATTERN, find_paper_id_error
lazy from srmgen.generation.revisions import DifferentSetError, Revision, classify_revision

MAX_PDF_PROBLEMS = 2_000  # problems on a paper; each takes over 2 MB of memory to typeset
_FORMATS_BY_EXTENSION = frozendict(
    {choose_extension(name, DOCUMENT_FORMATS): name for name in DOCUMENT_FORMATS}
)
_GENERATED_NAME = re.compile(
    rf"""(?:student/problems|instructor/solutions|instructor/key)(?:-(?P<document>{PAPER_ID_PATTERN}))?
         \.(?:{"|".join(map(re.escape, _FORMATS_BY_EXTENSION))})
       | student/answers(?:-(?P<sheet>{PAPER_ID_PATTERN}))?\.txt
       | instructor/answers\.xlsx
       | {"|".join(re.escape(entry.path) for entry in SINGLE_FILE_FORMATS.values())}
       | \w+/figures/(?:(?:problems|solutions|key)-{PAPER_ID_PATTERN}-\d+|words-[0-9a-f]{{12}})
         \.(?:svg|pdf|png|jpg)""",
    re.VERBOSE,
)
_FORCE_ADVICE = "Choose another directory with --out, or replace it with --force."


def write_set(
    problem_set: ProblemSet,
    out: str | os.PathLike[str],
    formats: Iterable[str],
    *,
    library: KindRegistry = BUNDLED_REGISTRY,
    force: bool = False,
    progress: ProgressCallback | None = None,
) -> list[Path]:
    """Write `problem_set` to the directory `out` in each of `formats`, and return the paths written.

    The change is atomic. A different set in `out` is an error, unless `force` is true; it is then backed up.
    The next revision of the set in `out` replaces that set, whose key is kept.
    `library` is the kind registry that supplies the templates. `progress(done, total)` is called as documents
    are written, and counts again from the start for each combined Word file and for the formats bubble,
    moodle and canvas.
    """
    directory, formats = Path(out), list(formats)
    _validate_request(problem_set, formats)
    with lock_set_directory(directory), begin_transaction(directory) as transaction:
        previous_set = load_previous_set(directory, ignore_errors=force)
        old_files = _find_old_files(transaction, previous_set)
        revision = classify_revision(problem_set, previous_set) if previous_set else Revision.REPLACEMENT
        if revision is Revision.REPLACEMENT and not force:
            if previous_set:
                raise DifferentSetError("its problems, papers or seed are not these")
            if old_files:
                path = directory / old_files[0]
                raise SrmgenError(f"{path} is in the way, and is not part of this set. {_FORCE_ADVICE}")
        is_continued = revision is not Revision.REPLACEMENT
        if previous_set and is_continued and compute_set_id(problem_set) != compute_set_id(previous_set):
            problem_set = replace(
                problem_set, id=compute_set_id(previous_set)
            )  # Printed sheets have this id.
        if previous_set and revision is Revision.EDIT:
            validate_unanswered(previous_set, directory)
        if is_continued and revision is not Revision.NONE:  # Existing formats are now outdated.
            formats += _find_old_formats(directory, old_files)
            _validate_request(problem_set, formats)
        _write_formats(transaction, problem_set, list(dict.fromkeys(formats)), library, progress)
        keeps_sheets = revision not in (Revision.EDIT, Revision.REPLACEMENT)
        filled_sheets = [
            name
            for name in old_files
            if keeps_sheets and answer_sheets.is_sheet_name(name) and not transaction.is_unedited(name)
        ]
        _write_answer_sheets(transaction, problem_set, previous_set, filled_sheets)
        staged_files = set(transaction.list_staged_files())
        outdated_files = [
            name
            for name in old_files
            if name not in filled_sheets and (revision is not Revision.NONE or name in staged_files)
        ]
        if previous_set and revision is Revision.EDIT:
            backup_name = back_up_revision(transaction, outdated_files, previous_set)
        else:
            backup_name = back_up_previous_set(transaction, outdated_files, revision, force=force)
        transaction.write_atomically(SET_FILE, serialize_set(problem_set))
        return [path for path in transaction.commit() if not path.is_relative_to(directory / backup_name)]


def check_pdf_size(formats: Sequence[str], problem_count: int) -> None:
    """Raise UsageError if `formats` includes PDF and `problem_count` exceeds `MAX_PDF_PROBLEMS`."""
    if "pdf" in formats and problem_count > MAX_PDF_PROBLEMS:
        raise UsageError(
            f"A paper in PDF holds at most {MAX_PDF_PROBLEMS:,} problems. "
            "Use --versions, or another --format."
        )


def load_previous_set(directory: Path, *, ignore_errors: bool = False) -> ProblemSet | None:
    """Return the set in `directory`, or None if there is none.

    An invalid set.json raises SrmgenError, or gives None if `ignore_errors` is true.
    """
    if not (directory / SET_FILE).exists():
        return None
    try:
        return load_set(directory / SET_FILE)
    except SrmgenError as error:
        if ignore_errors:
            return None
        raise SrmgenError(f"{error} {_FORCE_ADVICE}") from error


def _validate_request(problem_set: ProblemSet, formats: Sequence[str]) -> None:
    for format_name in formats:
        validate_format_name(format_name)
    check_pdf_size(formats, max(len(paper.problems) for paper in problem_set.papers))
    if error := find_paper_id_error(problem_set):
        raise SrmgenError(f"The set is damaged: {error}.")


def _find_old_files(transaction: DirectoryTransaction, previous_set: ProblemSet | None) -> list[str]:
    """Return the files that have a generated file's name. Blank answer sheets are marked as unedited."""
    directory, names = transaction.directory, []
    papers = previous_set.papers if previous_set else []
    paper_ids = {None, *(paper.id for paper in papers), *(paper.version for paper in papers)}
    for audience in AUDIENCE_DIRECTORIES:
        for name in (f"{audience}/{relative_path}" for relative_path in list_files(directory / audience)):
            if match := _GENERATED_NAME.fullmatch(name):
                paper_id = match["document"] or match["sheet"]
                if paper_id in paper_ids or (
                    not previous_set and re.fullmatch("[A-Z]{1,3}[0-9]{0,4}", paper_id)
                ):
                    names.append(name)
    untracked_names = [name for name in names if name not in transaction.manifest.checksums]
    for name in (
        answer_sheets.find_blank_sheets(directory, untracked_names, previous_set) if previous_set else []
    ):
        transaction.mark_unedited(name)
    return names


def _find_old_formats(directory: Path, old_files: list[str]) -> list[str]:
    """Return the formats of `old_files`."""
    suffixes = {name.partition(".")[2] for name in old_files if "/figures/" not in name}
    formats = [format_name for format_name, entry in SINGLE_FILE_FORMATS.items() if entry.path in old_files]
    formats += [
        format_name for extension, format_name in _FORMATS_BY_EXTENSION.items() if extension in suffixes
    ]
    if "gfm" in formats:
        return formats
    # The two Markdown dialects share a suffix. Only GitHub's puts backticks inside its dollar signs.
    solutions_path = directory / "instructor/solutions.md"
    if solutions_path.is_file() and b"$`" in solutions_path.read_bytes():
        formats[formats.index("md")] = "gfm"
    return formats


def _write_formats(
    transaction: DirectoryTransaction,
    problem_set: ProblemSet,
    formats: Sequence[str],
    registry: KindRegistry,
    progress: ProgressCallback | None,
) -> None:
    document_formats = [format_name for format_name in formats if format_name in DOCUMENT_FORMATS]
    write_documents(problem_set, transaction.staged_files, document_formats, registry, progress)
    for format_name, entry in SINGLE_FILE_FORMATS.items():
        if format_name in formats:
            transaction.write(entry.path, entry.build_file(problem_set, progress or ignore_progress))


def _write_answer_sheets(
    transaction: DirectoryTransaction,
    problem_set: ProblemSet,
    previous_set: ProblemSet | None,
    filled_sheets: list[str],
) -> None:
    """Write each blank sheet, except where `filled_sheets` has one with responses in it."""
    for name, content in answer_sheets.build_text_sheets(problem_set).items():
        if name not in filled_sheets:
            transaction.write(name, content)
    if not (previous_set and WORKBOOK_FILE in filled_sheets):
        if answer_sheets.is_class_set(problem_set):
            transaction.write(WORKBOOK_FILE, answer_sheets.build_class_workbook(problem_set))
        return
    previous_ids = {paper.id for paper in previous_set.papers}
    if not (new_papers := [paper for paper in problem_set.papers if paper.id not in previous_ids]):
        return
    path = transaction.directory / WORKBOOK_FILE
    if extended_workbook := answer_sheets.append_paper_rows(path, problem_set, new_papers):
        transaction.write_user_file(WORKBOOK_FILE, extended_workbook)
    else:
        rows = ", ".join(
            f"{paper.id} ({paper.student})" if paper.student else paper.id for paper in new_papers
        )
        transaction.add_message(
            f"{path} has been filled in, and is left as it is. Add a row for each new paper: {rows}."
        )
