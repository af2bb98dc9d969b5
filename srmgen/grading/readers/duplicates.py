"""Detection of students who have more than one row in a class sheet."""

from collections import defaultdict
from collections.abc import Container
from dataclasses import replace

from srmgen.catalog.rosters.reader import Student, casefold_name
from srmgen.common.text import format_truncated_list
from srmgen.grading.model import GradingLog, Submission


def flag_duplicates(submissions: list[Submission], roster: Container[Student], log: GradingLog) -> None:
    """Set a warning on the `submissions` that share a student, and record the error in `log`.

    All of them are still graded, because only the instructor can choose an attempt. Students with equal
    names, different emails and no id get their email as id. Students in `roster` may share an email.
    """
    by_identifier, by_name = defaultdict(list), defaultdict(list)
    for submission in submissions:
        student = submission.student
        by_name[casefold_name(student.name)].append(submission)
        is_rostered = student in roster  # Students on a roster may share an email.
        for value in {student.id, None if is_rostered else student.email} - {None}:
            by_identifier[casefold_name(value or "")].append(submission)
    groups = list(by_identifier.values())
    for group in (group for group in by_name.values() if len(group) > 1):
        if not all(submission.student.id or submission.student.email for submission in group):
            groups.append(group)
        elif submissions_without_id := [submission for submission in group if not submission.student.id]:
            for (
                submission
            ) in submissions_without_id:  # The gradebook and overrides distinguish equal names by id.
                submission.student = replace(submission.student, id=submission.student.email)
            log.notes.append(
                f"{_format_row_numbers(group)}: {group[0].student.name} has different emails, "
                "so these were marked as different students."
            )
    for rows, group in {_format_row_numbers(group): group for group in groups if len(group) > 1}.items():
        log.errors.append(
            f"{rows}: {group[0].student} is repeated. Each row was marked; delete all but one, "
            "or give namesakes different ids."
        )
        for submission in group:
            submission.warning = f"repeated: {rows}"


def _format_row_numbers(submissions: list[Submission]) -> str:
    return format_truncated_list([f"row {submission.row_number}" for submission in submissions])
