"""Reading the responses in one row of a class sheet, once its student and paper are known."""

from collections import defaultdict
from dataclasses import dataclass
from functools import lru_cache

from msgspec.structs import replace

from srmgen.answers.parsing.dates import reject_date
from srmgen.answers.parsing.limits import AnswerParseError
from srmgen.common.text import format_truncated_list
from srmgen.export.lms.moodle_essays import separate_essays
from srmgen.grading.model import GradingLog, Submission, get_parts_by_label
from srmgen.grading.readers.answer_columns import AnswerColumns
from srmgen.grading.readers.lms_responses import (
    ResponseMismatchError,
    join_fields,
    read_slot,
    remove_multiplier,
)
from srmgen.grading.readers.option_letters import has_option_label, is_shuffled_part, translate_option_letters
from srmgen.grading.readers.scan_columns import NOT_APPLICABLE_PLACEHOLDERS
from srmgen.grading.readers.scanned_sheet import UNREAD_CELL
from srmgen.model.problems import Paper
from srmgen.tables import Row, Table
from srmgen.tables.table import format_column_letters


@lru_cache(maxsize=4096)
def _find_date_error(cell: str) -> str | None:
    try:
        reject_date(cell.lower())
    except AnswerParseError as error:
        return str(error)
    return None


def select_nonempty_columns(row: Row, indexes: list[int]) -> list[int]:
    """Return those of `indexes` whose cell in `row` is neither empty nor a placeholder such as "n/a"."""
    return [index for index in indexes if row.cells[index].casefold() not in NOT_APPLICABLE_PLACEHOLDERS]


@dataclass(frozen=True, kw_only=True)
class ResponseReader:
    """A reader of the `answer_columns` of `table`. Input errors are recorded in `log`."""

    table: Table
    answer_columns: AnswerColumns
    log: GradingLog
    has_versions: bool  # whether the order of a part's options can differ between students
    may_be_scanned: bool  # whether `UNREAD_CELL` can be the scanner's, and not a student's response

    def read_responses(self, submission: Submission, row: Row) -> None:
        """Record the responses of `row` in `submission`. Raise ResponseMismatchError for another paper's."""
        (self._read_slots if self.answer_columns.slots else self._read_columns)(submission, row)

    def _translate_choice(self, response: str, paper: Paper, label: str) -> str:
        """Return `response` with the letters of `paper`, if it is a choice like "(B) Lasso" from Canvas."""
        if not self.has_versions or not has_option_label(response):
            return response
        for problem in paper.problems:
            for part in problem.parts:
                if part.label == label and is_shuffled_part(problem, part):
                    return translate_option_letters(response, part) or response
        return response

    def _read_slots(self, submission: Submission, row: Row) -> None:
        slots = self.answer_columns.slots
        # Moodle has a question of its own for each manually graded part of a longer problem.
        questions = separate_essays([[problem] for problem in submission.paper.problems])
        moodle_paper = replace(submission.paper, problems=[problem for (problem,) in questions])
        responses = [
            read_slot(
                slot,
                row.cells,
                moodle_paper,
                self.answer_columns.is_known_question,
                has_versions=self.has_versions,
            )
            for slot in slots
        ]
        for slot, response_by_label in zip(slots, responses, strict=True):
            for label, response in response_by_label.items():
                self._record_response(submission, row, label, slot.response_index, response)
        # A blank slot is not matched to a problem, so a part lacks a column only if there are too few slots.
        problems, numbers = submission.paper.problems, {slot.number for slot in slots}
        for number, problem in enumerate(problems, 1):
            for part in problem.parts if len(slots) >= len(problems) or number in numbers else ():
                submission.responses.setdefault(part.label, "")

    def _read_columns(self, submission: Submission, row: Row) -> None:
        paper, cells = submission.paper, row.cells
        layout = self.answer_columns.get_layout(paper)
        other_paper_indexes = select_nonempty_columns(row, layout.other_paper_indexes)
        if other_question_indexes := [
            index for index in other_paper_indexes if index in self.answer_columns.text_indexes
        ]:
            raise ResponseMismatchError(
                f"column {format_column_letters(other_question_indexes[0])} answers a question "
                f"that is not on paper {paper.id}."
            )
        for label, columns in layout.columns.items():
            if not columns:
                continue  # Another sheet may have the part, so it is reported after merging.
            if columns[0][1].field_index is None:
                for index, target in columns:
                    if len(columns) == 1 or select_nonempty_columns(row, [index]):
                        response = remove_multiplier(cells[index], target.multiplier)
                        response = self._translate_choice(response, paper, label)
                        self._record_response(submission, row, label, index, response)
                submission.responses.setdefault(label, "")
            else:
                values: defaultdict[int | None, str] = defaultdict(str)
                for index, target in columns:
                    values[target.field_index] += remove_multiplier(cells[index], target.multiplier)
                response = join_fields(
                    get_parts_by_label(paper)[label], [values[index] for index in range(len(values))]
                )
                self._record_response(submission, row, label, columns[0][0], response)
        if other_paper_indexes:
            headings = format_truncated_list(
                [self.answer_columns.labels[index] for index in other_paper_indexes]
            )
            submission.warning = submission.warning or f"answers to {headings}, not on this paper"
            self.log.notes.append(
                f"{self.table.format_location(row, other_paper_indexes[0])}: "
                f"paper {paper.id} has no {headings}. Check which paper {submission.student} sat."
            )

    def _record_response(
        self, submission: Submission, row: Row, label: str, index: int, response: str
    ) -> None:
        first_column = submission.locations.setdefault(label, f"column {format_column_letters(index)}")
        if self.may_be_scanned and response.casefold() == UNREAD_CELL:
            response = UNREAD_CELL
            submission.unread_labels.add(label)
        if not submission.record_response(label, response):
            self.log.errors.append(
                f"{self.table.format_location(row, index)}: {first_column} has a different answer."
            )
        if date_error := _find_date_error(response):
            self.log.notes.append(f"{self.table.format_location(row, index)}: {response!r}. {date_error}")
