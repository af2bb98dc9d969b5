"""Merging the rows that one student has in several sheets into one submission."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from srmgen.catalog.rosters.reader import Student, casefold_name
from srmgen.common.text import format_truncated_list
from srmgen.grading.model import GradingLog, Sheet, Submission, get_parts_by_label
from srmgen.grading.readers.scanned_sheet import UNREAD_CELL
from srmgen.grading.sheets.students import Relation, SubmissionIndex, is_on_roster

MERGED_NOTE = "{first} and {second} both have answers of {names}, which were merged."
NAME_ONLY_NOTE = (
    "{first} and {second} both have {names}. With only a name to go by, each was taken as one student and "
    "merged; give namesakes different ids."
)
CONTRADICTORY_NOTE = (
    "{first} and {second} have the same name with different ids or emails, or the same id with different "
    "names. These were marked as different students: {names}."
)
SUPERSEDED_NOTE = "{second} counts in place of {first} for {names}, because it was graded with --force."
CONFLICT_ERROR = (
    "{first} and {second} have different answers for {names}. Those in {first} are marked. "
    "Grade the sheet that should count with --force, or take a sheet out with --remove."
)
REPEATED_ERROR = (
    "{first} and {second} both have {names}, with different answers. Each row was marked. "
    "Give namesakes different ids; for one student, grade the sheet that should count with --force."
)


class _Row(NamedTuple):
    sheet: Sheet
    submission: Submission


@dataclass
class _StudentRows:
    """The `rows` that count for one student, which do not conflict."""

    rows: list[_Row]
    sheet_names: set[str] = field(default_factory=set)  # of every row, including those that do not count
    rejected_rows: list[tuple[_Row, _Row]] = field(default_factory=list)  # each after the row it contradicts
    warning: str = ""
    has_superseded_row: bool = False


def merge_sheets(sheets: list[Sheet], log: GradingLog) -> list[Submission]:
    """Return a submission for each student in `sheets`, and record each overlap in `log`.

    The submissions are copies, so grading them does not change `sheets`.
    """
    merger = _Merger()
    for sheet in sheets:
        for submission in sheet.submissions:
            merger.add_row(_Row(sheet, submission))
    for (template, first, second), names in merger.names_by_message.items():
        messages = log.errors if template in (CONFLICT_ERROR, REPEATED_ERROR) else log.notes
        if names:
            messages.append(template.format(first=first, second=second, names=format_truncated_list(names)))
    submissions = [_combine_rows(group, has_several_sheets=len(sheets) > 1) for group in merger.groups]
    name_counts = Counter(casefold_name(submission.student.name) for submission in submissions)
    for submission in submissions:  # The gradebook and overrides distinguish equal names by id.
        student = submission.student
        if not student.id and name_counts[casefold_name(student.name)] > 1 and not is_on_roster(submission):
            submission.student = replace(student, id=student.email)
    return submissions


class _Merger:
    def __init__(self) -> None:
        self.groups: list[_StudentRows] = []
        self.names_by_message: defaultdict[tuple[str, str, str], list[str]] = defaultdict(list)
        self._index = SubmissionIndex[_StudentRows]()

    def add_row(self, row: _Row) -> None:
        """Add `row` to the group of its student, or to a new one."""
        matches = [
            (relation, group)
            for relation, group in self._index.find_values(row.submission)
            if row.sheet.name not in group.sheet_names  # The reader reports repeats within a sheet.
        ]
        is_certain = any(relation is Relation.SAME_STUDENT for relation, _ in matches)
        expected_relation = Relation.SAME_STUDENT if is_certain else Relation.SAME_NAME
        groups = list(
            {id(group): group for relation, group in matches if relation is expected_relation}.values()
        )
        if len(groups) > 1:
            equal_groups = [
                group for group in groups if group.rows[0].submission.answers == row.submission.answers
            ]
            groups = equal_groups[:1] or groups
        if len(groups) == 1 and self._try_join_group(row, groups[0], is_certain=is_certain):
            group = groups[0]
        else:
            group = _StudentRows([row])
            self.groups.append(group)
            for other in groups:
                self._record_message(REPEATED_ERROR, other.rows[0], row)
                other.warning = f"repeated: also in {row.sheet.name}"
                group.warning = f"repeated: also in {other.rows[0].sheet.name}"
            if matches and not groups:
                self._record_message(CONTRADICTORY_NOTE, matches[0][1].rows[0], row)
        group.sheet_names.add(row.sheet.name)
        self._index.add_value(row.submission, group)

    def _try_join_group(self, row: _Row, group: _StudentRows, *, is_certain: bool) -> bool:
        """Add `row` to `group`. Return False if their answers conflict and it may be another student's."""
        conflicts = [other for other in group.rows if _have_conflict(other.submission, row.submission)]
        winner = next((other for other in conflicts if row.sheet.name in other.sheet.superseded_names), None)
        if not conflicts:
            answered_rows = [other for other in group.rows if other.submission.answers]
            if not is_certain:
                self._record_message(NAME_ONLY_NOTE, group.rows[0], row)
            elif answered_rows and row.submission.answers:
                self._record_message(MERGED_NOTE, answered_rows[0], row)
            group.rows.append(row)
        elif all(other.sheet.name in row.sheet.superseded_names for other in conflicts):
            self._record_message(SUPERSEDED_NOTE, conflicts[0], row)
            group.has_superseded_row = True
            remainders = [
                _remove_covered_parts(other, row) if other.sheet.name in row.sheet.superseded_names else other
                for other in group.rows
            ]
            group.rows = [row, *remainders]
            self._withdraw_conflicts(row, group)
        elif winner:
            self._record_message(SUPERSEDED_NOTE, row, winner)
            group.has_superseded_row = True
            remainder = _remove_covered_parts(row, winner)
            return not remainder.submission.answers or self._try_join_group(
                remainder, group, is_certain=is_certain
            )
        elif is_certain:
            self._record_message(CONFLICT_ERROR, conflicts[0], row)
            group.warning = f"repeated: different answers in {row.sheet.name}"
            group.rejected_rows.append((conflicts[0], row))
        else:
            return False
        return True

    def _withdraw_conflicts(self, winner: _Row, group: _StudentRows) -> None:
        """Withdraw the errors about earlier rows of `group` whose conflict `winner` settles."""
        for first, second in list(group.rejected_rows):
            if not _remove_covered_parts(second, winner).submission.answers:
                key = CONFLICT_ERROR, first.sheet.name, second.sheet.name
                self.names_by_message[key].remove(str(second.submission.student))
                group.rejected_rows.remove((first, second))
        group.warning = group.warning if group.rejected_rows else ""

    def _record_message(self, template: str, first: _Row, second: _Row) -> None:
        self.names_by_message[template, first.sheet.name, second.sheet.name].append(
            str(second.submission.student)
        )


def _have_conflict(submission: Submission, other: Submission) -> bool:
    answers, other_answers = submission.answers, other.answers
    if submission.paper is not other.paper:
        return bool(answers and other_answers)
    return any(other_answers.get(key, text) != text for key, text in answers.items())


def _remove_covered_parts(row: _Row, winner: _Row) -> _Row:
    """Return `row` without the parts for which `winner` has a cell, so that two attempts are never mixed."""
    submission, covered_labels = row.submission, winner.submission.covered_labels
    labels = (
        submission.covered_labels - covered_labels if submission.paper is winner.submission.paper else set()
    )
    remainder = replace(
        submission,
        responses={label: text for label, text in submission.responses.items() if label in labels},
        marker_scores={label: text for label, text in submission.marker_scores.items() if label in labels},
        warning=submission.warning if labels else "",
    )
    return _Row(row.sheet, remainder)


def _combine_rows(group: _StudentRows, *, has_several_sheets: bool) -> Submission:
    rows = sorted(group.rows, key=lambda row: not row.submission.answers)
    first_sheet, first = rows[0]
    merged = Submission(
        _combine_students([row.submission.student for row in rows]),
        first.paper,
        row_number=first.row_number,
        sheet_name=first_sheet.name,
        is_later_attempt=group.has_superseded_row,
        warning=group.warning or next(filter(None, (row.submission.warning for row in rows)), ""),
        has_duplicate_name=first.has_duplicate_name,
    )
    if has_several_sheets:
        merged.sheet_names = dict.fromkeys(get_parts_by_label(first.paper), first_sheet.name)
    for sheet, submission in (row for row in rows if row.submission.paper is first.paper):
        for cells, merged_cells in (
            (submission.marker_scores, merged.marker_scores),
            (submission.responses, merged.responses),
        ):
            for label, text in cells.items():
                if label in merged_cells and _rank_cell(text) <= _rank_cell(merged_cells[label]):
                    continue
                merged_cells[label] = text
                if submission is first or text:
                    merged.locations[label] = submission.locations.get(label, "")
                if submission is not first and text:
                    merged.sheet_names[label], merged.row_numbers[label] = sheet.name, submission.row_number
        merged.conflicting_labels |= submission.conflicting_labels & submission.responses.keys()
        merged.unread_labels |= submission.unread_labels
    merged.unread_labels = {
        label for label in merged.unread_labels if merged.responses.get(label) == UNREAD_CELL
    }
    return merged


def _rank_cell(text: str) -> int:
    """Return 0 if `text` is empty, 1 if the scanner could not read it, and otherwise 2."""
    return bool(text) + (text not in ("", UNREAD_CELL))


def _combine_students(students: list[Student]) -> Student:
    """Return the first name and identifiers of `students`. A scanned row may have only an id."""
    if len(students) == 1:
        return students[0]
    return Student(
        next((each.name for each in students if each.name not in (each.id, each.email)), students[0].name),
        next(filter(None, (each.id for each in students)), None),
        next(filter(None, (each.email for each in students)), None),
        frozendict(item for each in reversed(students) for item in each.lms_ids.items()),
    )
