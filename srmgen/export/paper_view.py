"""The objects that the problems, solutions and key layouts receive. docs/layouts.md documents them."""

import textwrap
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from srmgen.answers.formatting.keys import PRECISION_NOTE
from srmgen.answers.values import CATEGORICAL_TYPES
from srmgen.common.text import pluralize
from srmgen.export.key_view import (
    MARKING_NOTE,
    KeyRow,
    build_key_rows,
    format_key_grid,
    format_key_table,
    is_all_choice,
)
from srmgen.export.question_height import estimate_question_height
from srmgen.model.part import AnswerType, Part
from srmgen.model.problems import Exam, Layout, Paper, Problem, ProblemSet
from srmgen.model.versions import group_papers_by_version, list_distinct_papers
from srmgen.render.markdown.instructions import convert_instructions
from srmgen.render.markdown.parser import escape_markdown
from srmgen.render.markdown.problems import (
    format_mistakes_markdown,
    format_points,
    format_question_markdown,
    format_reading_markdown,
    format_solution_markdown,
)
lazy from srmgen.catalog.exam_tables import format_exam_table, list_table_names

MAX_RUNNING_TITLE_LENGTH = 60
MAX_WORK_SPACE_CM = 10
STATEMENTS_WORK_SPACE_CM, OPTIONS_WORK_SPACE_CM = 0.1, 1  # for a problem that is one part with options
MANUAL_PART_WORK_SPACE_CM, MAX_MANUAL_WORK_SPACE_CM = 8, 18
USABLE_PAGE_HEIGHT_CM = 22.5  # of US Letter, which is shorter than A4


def _format_total_points(parts: Iterable[Part]) -> str:
    return format_points(sum((Fraction(part.points) for part in parts), Fraction(0)))


@dataclass
class QuestionView:
    """The `problem` at the 1-based position `number` on a paper that is printed with `layout`."""

    number: int
    problem: Problem
    layout: Layout

    @cached_property
    def markdown(self) -> str:
        """The stem, followed by each part's prompt, points and options."""
        return format_question_markdown(self.problem, show_points=True)

    @property
    def mistakes_markdown(self) -> str:
        """The list of mistakes and their feedback; empty if there are none."""
        return format_mistakes_markdown(self.problem)

    @property
    def reading_markdown(self) -> str:
        """The lesson section and the reading that teach the problem; empty if there are none."""
        return format_reading_markdown(self.problem)

    @property
    def solution_markdown(self) -> str:
        """The worked solution, the mistakes, the reading and the problem code."""
        return format_solution_markdown(self.problem)

    @property
    def points_text(self) -> str:
        """The total of the parts, as in "3 points"."""
        return _format_total_points(self.problem.parts)

    @property
    def fits_on_page(self) -> bool:
        """Whether the question and its work space are certain to fit on one page."""
        height_cm = estimate_question_height(self.markdown, self.problem.figures)
        return height_cm + self.work_space_cm < USABLE_PAGE_HEIGHT_CM

    @property
    def work_space_cm(self) -> float:
        """The height of the blank space below the question."""
        if self.layout.spacing == "compact":
            return 0
        if len(self.problem.parts) == 1 and self.problem.parts[0].options:
            # No working is handed in, and the rest of each page is divided among its questions.
            return STATEMENTS_WORK_SPACE_CM if self.problem.ideas else OPTIONS_WORK_SPACE_CM
        heights_cm = [
            1 if part.options or part.type == AnswerType.BOOLEAN else 2 for part in self.problem.parts
        ]
        manual_part_count = sum(part.type == AnswerType.MANUAL for part in self.problem.parts)
        height_cm = (
            min(MAX_WORK_SPACE_CM, 2 + sum(heights_cm)) + MANUAL_PART_WORK_SPACE_CM * manual_part_count
        )
        return min(MAX_MANUAL_WORK_SPACE_CM, height_cm)


@dataclass
class PaperView:
    """One `paper` of the set named `title`, with the text that `layout` adds to its problems.

    `revision` and `exam` are the set's. If `paper` is a version, `recipients` are its students' papers.
    """

    title: str
    layout: Layout
    paper: Paper
    revision: int = 1
    recipients: tuple[Paper, ...] = ()
    exam: Exam | None = None

    @cached_property
    def questions(self) -> list[QuestionView]:
        """The problems, in order."""
        return [
            QuestionView(number, problem, self.layout)
            for number, problem in enumerate(self.paper.problems, 1)
        ]

    @property
    def parts(self) -> list[Part]:
        """The parts of all problems, in order."""
        return [part for problem in self.paper.problems for part in problem.parts]

    @property
    def running_title(self) -> str:
        """The title, truncated for a page footer."""
        if len(self.title) <= MAX_RUNNING_TITLE_LENGTH:
            return self.title
        return textwrap.wrap(self.title, MAX_RUNNING_TITLE_LENGTH - 3)[0] + "…"

    @property
    def revision_text(self) -> str:
        """The revision, as in "revision 2"; empty for a set that was never edited."""
        return f"revision {self.revision}" if self.revision > 1 else ""

    @property
    def paper_reference(self) -> str:
        """The paper within a sentence, as in "paper A", "version B" or "paper A, revision 2"."""
        name = f"{'version' if self.recipients else 'paper'} {self.paper.id}"
        return f"{name}, {self.revision_text}" if self.revision_text else name

    @property
    def paper_label(self) -> str:
        """`paper_reference` with a capital, for a header or a footer."""
        return self.paper_reference[0].upper() + self.paper_reference[1:]

    @property
    def recipients_text(self) -> str:
        """A sentence that lists the students who have this version; empty if `paper` is not a version."""
        names = "; ".join(f"{paper.student} ({paper.id})" for paper in self.recipients)
        return f"Given to {names}." if names else ""

    @property
    def student_label(self) -> str:
        """The student's name and id; empty without a roster."""
        name, student_id = self.paper.student or "", self.paper.student_id
        return f"{name} ({student_id})" if name and student_id else name

    @property
    def total_points_text(self) -> str:
        """The total of all parts, as in "25 points"."""
        return _format_total_points(self.parts)

    @property
    def header_items(self) -> list[str]:
        """The date, duration, problem count and total points, omitting any that is not set."""
        count, minutes = len(self.paper.problems), self.layout.minutes
        count_text = f"{count} {pluralize(count, 'problem')}"
        items = [
            self.layout.date,
            f"{minutes} minutes" if minutes else "",
            count_text,
            self.total_points_text,
        ]
        return [item for item in items if item]

    @property
    def instruction_blocks(self) -> list[str]:
        """The bank's instructions and, if any key is numeric, the precision note, as Markdown."""
        is_categorical = all(part.type in CATEGORICAL_TYPES for part in self.parts)
        note = "" if is_categorical else escape_markdown(PRECISION_NOTE)
        return [block for block in (convert_instructions(self.layout.instructions), note) if block]

    @property
    def exam_tables(self) -> list[str]:
        """The exam tables that the problems need, as Markdown."""
        table_names = {name for problem in self.paper.problems for name in problem.tables}
        if not table_names and not self.layout.all_tables:
            return []
        return [
            format_exam_table(name, self.exam)
            for name in list_table_names(self.exam, table_names)
            if name in table_names or self.layout.all_tables
        ]

    @cached_property
    def key_rows(self) -> list[KeyRow]:
        """A row for each part."""
        return build_key_rows(self.paper)

    @property
    def key_table_markdown(self) -> str:
        """`key_rows` as one Markdown table, without their rubrics."""
        return format_key_table(self.key_rows)

    @property
    def key_grid_markdown(self) -> str:
        """The correct letters as Markdown tables; empty unless every problem is one single-choice part."""
        return format_key_grid([self.paper], include_names=False) if is_all_choice(self.paper) else ""

    @property
    def key_note(self) -> str:
        """The rules for marking numeric answers by hand; empty if there are none."""
        return "" if all(part.type in CATEGORICAL_TYPES for part in self.parts) else MARKING_NOTE


def list_paper_views(problem_set: ProblemSet, *, per_version: bool = False) -> list[PaperView]:
    """Return a view of each paper of `problem_set`. With `per_version`, a version's papers share one view."""
    papers = list_distinct_papers(problem_set.papers) if per_version else problem_set.papers
    groups = group_papers_by_version(problem_set.papers)
    return [
        PaperView(
            problem_set.title,
            problem_set.layout,
            paper,
            problem_set.revision,
            tuple(groups[paper.id]) if paper.id == paper.version else (),
            problem_set.exam,
        )
        for paper in papers
    ]
