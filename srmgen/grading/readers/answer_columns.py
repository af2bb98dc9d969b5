"""Assignment of a class sheet's columns to the parts of each paper. A points column is never an answer."""

import re
from collections.abc import Container
from dataclasses import dataclass, field
from functools import cache

from srmgen.catalog.rosters.headings import QUESTION_NUMBER, classify_heading, find_column, is_score_heading
from srmgen.common.text import format_truncated_list
from srmgen.errors import SrmgenError
from srmgen.export.lms.fields import build_fields
from srmgen.grading.labels import parse_heading_label, resolve_label
from srmgen.grading.model import get_parts_by_label
from srmgen.grading.readers.lms_responses import find_question_slots
from srmgen.grading.readers.question_text import AnswerTarget, HeadingMatcher, match_problems
from srmgen.grading.readers.scan_columns import parse_marker_heading
from srmgen.model.part import AnswerType
from srmgen.model.problems import Paper, ProblemSet
from srmgen.tables import Table
from srmgen.tables.table import format_column_letters

CANVAS_QUESTION = re.compile(r"[0-9]+: (.*)", re.DOTALL)
CANVAS_ANALYSIS_HEADINGS = ("n correct", "sis id", "section id")
GRADEBOOK_HEADINGS = ("sis user id", "sis login id", "current score", "last downloaded from this course")
GRADE_ITEM = re.compile(r".* \(([0-9]+|Percentage|Letter)\)", re.DOTALL)  # in Canvas and Moodle gradebooks
POINTS_POSSIBLE = re.compile(r"[0-9]+([.,][0-9]+)?")
LOCALIZED_SCORE_SUFFIX = re.compile(r"\s\[[^\]]{3,}\]$")
SCORE_WORD = re.compile(
    r"(?<![0-9] )\b(?:points|pts|score|marks?|grade|feedback|comments?)(?: earned| awarded)?\W*$", re.I
)


@dataclass
class ColumnLayout:
    """The columns that answer one paper. A form with a section per version repeats its headings."""

    columns: dict[str, list[tuple[int, AnswerTarget]]]  # by part label
    other_paper_indexes: list[int] = field(default_factory=list)  # answer columns for other papers only


def _find_score_columns(header: list[str]) -> set[int]:
    is_gradebook = find_column(header, GRADEBOOK_HEADINGS) is not None
    headings = set(header)
    indexes = set()
    for index, heading in enumerate(header):
        base_heading = LOCALIZED_SCORE_SUFFIX.sub("", heading)
        label_text = SCORE_WORD.sub("", heading).rstrip(" -–—:([")
        if (
            is_score_heading(heading)
            or (base_heading != heading and base_heading in headings)
            or (SCORE_WORD.search(heading) and _is_bare_label(label_text))
            or (is_gradebook and GRADE_ITEM.fullmatch(heading))
        ):
            indexes.add(index)
    return indexes


def _is_bare_label(text: str) -> bool:
    """Return whether `text` is a label such as "1(a)", with no question text after it."""
    return bool(parse_heading_label(text)) and not re.search(r"[0-9].*\b(?!part\b)[^\W\d]{2}", text, re.I)


def _find_canvas_questions(header: list[str]) -> dict[int, str]:
    """Return question texts by index in `header`. In a Student Analysis, each precedes a points column."""
    questions = {
        index: match[1]
        for index, heading in enumerate(header[:-1])
        if (match := CANVAS_QUESTION.fullmatch(heading)) and POINTS_POSSIBLE.fullmatch(header[index + 1])
    }
    has_canvas_ids = any(header[index].index(":") > 2 for index in questions)
    return questions if has_canvas_ids or find_column(header, CANVAS_ANALYSIS_HEADINGS) is not None else {}


def has_answer_heading(header: list[str], problem_set: ProblemSet) -> bool:
    """Return whether `header` has a part label, a Moodle response or a question of `problem_set`."""
    return (
        any(map(parse_heading_label, header))
        or any(map(parse_marker_heading, header))
        or bool(find_question_slots(header))
        or any(map(HeadingMatcher(problem_set.papers[0]).match_heading, header))
    )


class AnswerColumns:
    """The columns of `table` that hold responses to `problem_set`, excluding `reserved_indexes`."""

    def __init__(self, table: Table, problem_set: ProblemSet, reserved_indexes: Container[int]) -> None:
        self._table, self._papers = table, problem_set.papers
        header = table.header
        if {"out_of", "percent", "to_review"} <= set(header):
            raise SrmgenError(f"{table.path} is a gradebook: its columns hold points, not answers.")
        self.slots = find_question_slots(header)
        canvas_questions = _find_canvas_questions(header)
        self._is_canvas = bool(canvas_questions)
        score_indexes = _find_score_columns(header)
        self._texts = {  # of the columns that may hold answers, by index
            index: text
            for index, text in (canvas_questions or dict(enumerate(header))).items()
            if not (
                self.slots or index in score_indexes or index in reserved_indexes or classify_heading(text)
            )
        }
        self._matchers: dict[str, HeadingMatcher] = {}
        labels = {
            index: label
            for index, text in self._texts.items()
            if not self._is_canvas and (label := parse_heading_label(text))
        }
        self.text_indexes = self._find_text_columns(labels)
        self.labels = {index: label for index, label in labels.items() if index not in self.text_indexes}
        self.indexes = [*self.labels, *self.text_indexes, *(slot.response_index for slot in self.slots)]
        self._layouts: dict[str, ColumnLayout] = {}
        self.is_known_question = cache(self._is_known_question)

    def _find_text_columns(self, labels: dict[int, str]) -> list[int]:
        """Return the indexes of columns headed by question text, which may resemble a label: "10 - 3 = ?"."""
        first_labels = get_parts_by_label(self._papers[0])
        if {resolve_label(label, first_labels) for label in labels.values()} >= set(first_labels):
            return []
        return [
            index
            for index, text in self._texts.items()
            if any(self._match_heading(text, paper) for paper in self._papers)
        ]

    def _match_heading(self, text: str, paper: Paper) -> list[AnswerTarget]:
        if paper.id not in self._matchers:
            self._matchers[paper.id] = HeadingMatcher(paper)
        return self._matchers[paper.id].match_heading(text)

    def _is_known_question(self, question: str) -> bool:
        return any(match_problems(question, paper.problems) for paper in self._papers)

    def get_layout(self, paper: Paper) -> ColumnLayout:
        """Return the columns for each part of `paper`.

        Raises SrmgenError if the columns headed by question text do not determine its parts.
        """
        if paper.id not in self._layouts:
            layout = ColumnLayout({label: [] for label in get_parts_by_label(paper)})
            for index in (*self.labels, *self.text_indexes):
                if target := self._find_target(index, paper, layout):
                    layout.columns[target.label].append((index, target))
                else:
                    layout.other_paper_indexes.append(index)
            if self.text_indexes or self._is_canvas:
                self._check_complete(paper, layout)
            self._layouts[paper.id] = layout
        return self._layouts[paper.id]

    def _find_target(self, index: int, paper: Paper, layout: ColumnLayout) -> AnswerTarget | None:
        text = self._texts[index]
        if index not in self.labels:
            targets = self._match_heading(text, paper)
            if len(targets) > 1:
                labels = format_truncated_list([target.label for target in targets])
                raise self._build_error(
                    f"{self._describe_column(index)} is the text of more than one part: {labels}."
                )
            return targets[0] if targets else None
        label = resolve_label(self.labels[index], layout.columns)
        # A form's numbering may differ from the paper's, so quoted question text must match the label.
        number_match = QUESTION_NUMBER.match(text)
        quoted_labels = (
            [target.label for target in self._match_heading(text[number_match.end() :], paper)]
            if number_match
            else []
        )
        if quoted_labels and label not in quoted_labels:
            raise self._build_error(
                f"{self._describe_column(index)} has the text of {format_truncated_list(quoted_labels)} "
                f"on paper {paper.id} but another number."
            )
        return AnswerTarget(label) if label else None

    def _check_complete(self, paper: Paper, layout: ColumnLayout) -> None:
        missing_labels = []
        for label, part in get_parts_by_label(paper).items():
            if part.type == AnswerType.MANUAL:
                continue  # It may be answered on paper.
            field_indexes = {target.field_index for _, target in layout.columns[label]}
            if field_indexes != {None} and field_indexes != set(range(len(build_fields(part)))):
                missing_labels.append(label)
        if missing_labels:
            unmatched_columns = [
                self._describe_column(index) for index in self._texts if index not in self.indexes
            ]
            detail = (
                f" No part has the text of {format_truncated_list(unmatched_columns)}."
                if unmatched_columns
                else ""
            )
            raise self._build_error(
                f"no column has the question text of {format_truncated_list(missing_labels)} "
                f"on paper {paper.id}.{detail}"
            )

    def check_not_empty(self) -> None:
        """Raise SrmgenError if the table has no answer column."""
        if not self.indexes:
            headings = (
                format_truncated_list([self._describe_column(index) for index in self._texts])
                or "its columns"
            )
            raise self._build_error(
                f"no answer column was found. No part has the label or question text of {headings}; "
                "columns of points are not answers."
            )

    def _describe_column(self, index: int) -> str:
        return f"column {format_column_letters(index)} ({' '.join(self._texts[index].split())[:60]!r})"

    def _build_error(self, message: str) -> SrmgenError:
        example_label = self._papers[0].problems[0].parts[0].label
        advice = f"Head each answer column with its part's label, such as '{example_label}'"
        advice += ", and delete the columns of points." if self._is_canvas else "."
        return SrmgenError(f"{self._table.path}, row {self._table.header_row_number}: {message} {advice}")
