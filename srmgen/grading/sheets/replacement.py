"""Adding sheets to a gradebook. A corrected copy or a later download replaces the sheet that it repeats."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from srmgen.common.text import format_count, format_truncated_list
from srmgen.errors import UsageError
from srmgen.grading.model import NO_NAME_WARNING, Sheet, Submission
from srmgen.grading.sheets.students import Relation, SubmissionIndex, have_similar_names

# A file with another name is the same sheet only if it lacks one of its rows, or this fraction, at most.
MAX_REMOVED_FRACTION = 0.1
# This many equal rows show that two files are one sheet, however many rows were added.
CONCLUSIVE_ROW_COUNT = 10
MAX_LISTED_NAMES = 5


@dataclass
class _Comparison:
    """What became of the answered rows of an earlier sheet in a later one."""

    preserved: list[Submission] = field(default_factory=list)  # every answer is still there
    changed: list[Submission] = field(default_factory=list)
    removed: list[Submission] = field(default_factory=list)
    added: list[Submission] = field(default_factory=list)  # the answered rows that only the later sheet has
    completed: list[Submission] = field(default_factory=list)  # the `preserved` rows that gained answers
    renamed: list[Submission] = field(default_factory=list)  # the `preserved` rows with another identity


def _list_answered_rows(sheet: Sheet) -> list[Submission]:
    return [submission for submission in sheet.submissions if submission.answers or submission.unread_labels]


def _is_preserved(old: Submission, new: Submission) -> bool:
    has_all_parts = old.covered_labels <= new.covered_labels
    return old.paper is new.paper and has_all_parts and old.answers.items() <= new.answers.items()


def _compare_sheets(old_sheet: Sheet, new_sheet: Sheet) -> _Comparison:
    old_rows, new_rows = _list_answered_rows(old_sheet), _list_answered_rows(new_sheet)
    index = SubmissionIndex[Submission]()
    for new in new_rows:
        index.add_value(new, new)
    unpaired = {id(new): new for new in new_rows}
    comparison, unmatched_rows = _Comparison(), []

    def record_pair(old: Submission, new: Submission) -> None:
        del unpaired[id(new)]
        if _is_preserved(old, new):
            comparison.preserved.append(old)
            comparison.completed += [old] * (old.answers != new.answers)
        else:
            comparison.changed.append(old)

    for old in old_rows:
        # A row that has none of the earlier row's columns is another part of the exam, not a correction.
        candidates = [
            new
            for relation, new in index.find_values(old)
            if relation is not Relation.CONTRADICTORY
            and id(new) in unpaired
            and new.covered_labels & ({label for label, _ in old.answers} or old.unread_labels)
        ]
        if candidates:
            record_pair(old, max(candidates, key=lambda new: _is_preserved(old, new)))
        else:
            unmatched_rows.append(old)
    # Equal answers alone do not show that a student was renamed, since two students may both be correct.
    is_same_file = _is_same_file(old_sheet, new_sheet)
    has_same_rows = old_sheet.checksum == new_sheet.checksum or (
        len(old_rows) >= CONCLUSIVE_ROW_COUNT
        and [row.answers for row in old_rows] == [row.answers for row in new_rows]
        and any(row.answers != old_rows[0].answers for row in old_rows)
    )
    rows_by_answers: dict[object, list[Submission]] = {}
    for new in unpaired.values():
        rows_by_answers.setdefault((new.paper.id, frozendict(new.answers)), []).append(new)
    for old in unmatched_rows:
        is_anonymous = is_same_file and old.warning == NO_NAME_WARNING
        for new in rows_by_answers.get((old.paper.id, frozendict(old.answers)), ()):
            is_similar = (is_same_file or comparison.preserved) and have_similar_names(
                old.student, new.student
            )
            if id(new) in unpaired and (has_same_rows or is_anonymous or is_similar):
                record_pair(old, new)
                comparison.renamed.append(old)
                break
        else:
            comparison.removed.append(old)
    comparison.added = list(unpaired.values())
    return comparison


def _is_same_file(old_sheet: Sheet, new_sheet: Sheet) -> bool:
    """Return whether the two sheets have one path, or the file was moved to another directory."""
    old_path, new_path = Path(old_sheet.path), Path(new_sheet.path)
    return old_path == new_path or (old_path.name == new_path.name and not old_path.exists())


def _is_corrected_file(old_sheet: Sheet, new_sheet: Sheet, comparison: _Comparison) -> bool:
    """Return whether `new_sheet` is the file of `old_sheet`, and not another group's under the same name."""
    retained_count = len(comparison.preserved) + len(comparison.changed)
    return _is_same_file(old_sheet, new_sheet) and (
        old_sheet.checksum == new_sheet.checksum or retained_count >= len(comparison.removed)
    )


def _is_later_copy(old_sheet: Sheet, new_sheet: Sheet, comparison: _Comparison, *, is_known: bool) -> bool:
    """Return whether `new_sheet` repeats `old_sheet` under another name.

    If it `is_known` as the file of another stored sheet, or is the older file, it must lose no answer.
    """
    preserved_count = len(comparison.preserved)
    lost_count = len(comparison.changed) + len(comparison.removed)
    if not lost_count:
        return any(row.answers for row in comparison.preserved)
    row_count = preserved_count + lost_count
    new_row_count = preserved_count + len(comparison.changed) + len(comparison.added)
    return (
        not is_known
        and new_sheet.modified_time >= old_sheet.modified_time
        and preserved_count >= lost_count + bool(comparison.removed)
        and len(comparison.removed) <= max(1, MAX_REMOVED_FRACTION * row_count)
        and preserved_count >= min(CONCLUSIVE_ROW_COUNT, new_row_count / 2)
    )


def add_sheets(sheets: list[Sheet], new_sheets: list[Sheet], *, force: bool) -> list[Submission]:
    """Add `new_sheets` to `sheets`, and return the earlier rows that were changed, renamed or removed.

    Each new sheet replaces the stored ones that it repeats. With `force`, it also takes precedence over
    the other sheets, for a student who has different answers in both.
    """
    stored_sheets = list(sheets)
    lost_rows: list[Submission] = []
    for new_sheet in new_sheets:
        replaced = _find_replaced_sheets(stored_sheets, new_sheet)
        replaced_names = [old_sheet.name for old_sheet, _ in replaced]
        position = min(
            (index for index, old in enumerate(sheets) if old.name in replaced_names), default=None
        )
        stored_sheets = [old for old in stored_sheets if old.name not in replaced_names]
        sheets[:] = [old for old in sheets if old.name not in replaced_names]
        new_sheet.name = _choose_name(new_sheet, replaced, {old.name for old in sheets})
        new_sheet.change = _describe_replacement(new_sheet, replaced) if replaced else "added"
        new_sheet.superseded_names = [
            old.name
            for old in sheets
            if force or any(old.name in old_sheet.superseded_names for old_sheet, _ in replaced)
        ]
        for old in sheets:
            names = [new_sheet.name if name in replaced_names else name for name in old.superseded_names]
            is_yielding = old.name in new_sheet.superseded_names
            old.superseded_names = [name for name in names if not (is_yielding and name == new_sheet.name)]
        sheets.insert(len(sheets) if position is None else position, new_sheet)
        lost_rows += (
            row for _, result in replaced for row in (*result.changed, *result.renamed, *result.removed)
        )
    return lost_rows


def _find_replaced_sheets(stored_sheets: list[Sheet], new_sheet: Sheet) -> list[tuple[Sheet, _Comparison]]:
    comparisons = [(old_sheet, _compare_sheets(old_sheet, new_sheet)) for old_sheet in stored_sheets]
    corrected_names = {old.name for old, result in comparisons if _is_corrected_file(old, new_sheet, result)}
    return [
        (old, result)
        for old, result in comparisons
        if old.name in corrected_names
        or _is_later_copy(old, new_sheet, result, is_known=bool(corrected_names))
    ]


def _choose_name(new_sheet: Sheet, replaced: list[tuple[Sheet, _Comparison]], used_names: set[str]) -> str:
    for old_sheet, _ in replaced:
        if old_sheet.path == new_sheet.path:
            return old_sheet.name
    numbered_names = (f"{new_sheet.name}#{number}" for number in count(2))
    if new_sheet.name not in used_names:
        return new_sheet.name
    return next(name for name in numbered_names if name not in used_names)


def _describe_replacement(new_sheet: Sheet, replaced: list[tuple[Sheet, _Comparison]]) -> str:
    def format_rows(rows: list[Submission], verb: str) -> str:
        names = format_truncated_list([row.student.name for row in rows], MAX_LISTED_NAMES)
        return f"{len(rows):,} {verb} ({names})" if rows else ""

    results = [result for _, result in replaced]
    added_ids = set.intersection(*({id(row) for row in result.added} for result in results))
    details = [
        format_rows([row for row in new_sheet.submissions if id(row) in added_ids], "added"),
        format_rows([row for result in results for row in result.changed], "changed"),
        format_rows([row for result in results for row in result.completed], "completed"),
        format_rows([row for result in results for row in result.renamed], "renamed"),
        format_rows([row for result in results for row in result.removed], "removed"),
    ]
    detail_text = ", ".join(filter(None, details))
    old_names = [old_sheet.name for old_sheet, _ in replaced]
    if old_names == [new_sheet.name]:
        return f"read again: {detail_text or 'no change'}"
    return f"replaces {', '.join(old_names)}: {detail_text or 'no change'}"


def remove_sheets(sheets: list[Sheet], names: Sequence[str]) -> list[Submission]:
    """Remove from `sheets` those that have one of `names`, or that path, and return their answered rows."""
    lost_rows = []
    for name in dict.fromkeys(names):
        matches = [sheet for sheet in sheets if sheet.name == name] or [
            sheet for sheet in sheets if sheet.path == str(Path(name).resolve())
        ]
        if len(matches) != 1:
            raise UsageError(
                f"--remove {name!r} matches {format_count(len(matches), 'sheet')}; it must match 1. "
                f"The gradebook has: {', '.join(sheet.name for sheet in sheets) or 'none'}."
            )
        sheets[:] = [sheet for sheet in sheets if sheet is not matches[0]]
        for sheet in sheets:
            sheet.superseded_names = [other for other in sheet.superseded_names if other != matches[0].name]
        lost_rows += _list_answered_rows(matches[0])
    return lost_rows
