"""The rows and the letter grid that the key layouts receive."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from srmgen.answers.formatting.accepted_ranges import format_accepted_ranges
from srmgen.answers.formatting.entries import format_categorical_answer
from srmgen.answers.formatting.keys import format_answer_text, format_decimal_text
from srmgen.answers.formatting.marking import MarkingKey, format_decimal_markdown, list_marking_keys
from srmgen.answers.formatting.numerals import format_point_value
from srmgen.answers.scoring.follow_through import follows_from
from srmgen.answers.scoring.tolerances import IMPRECISE_SIGNIFICANT_DIGITS
from srmgen.answers.values import CATEGORICAL_TYPES
from srmgen.catalog.custom_text import remove_images
from srmgen.common.text import format_markdown_table, join_with_conjunction
from srmgen.export.part_summary import summarize_part
from srmgen.model.part import AnswerType, Exact, Mistake, Part
from srmgen.model.problems import Paper, Problem
from srmgen.model.solutions import BLOCK_PREFIXES
from srmgen.render.markdown.parser import escape_markdown
from srmgen.render.markdown.problems import join_paragraphs

MAX_GRID_COLUMNS = 20
MAX_GRID_ROWS = 30
MAX_LISTED_MISTAKES = 3
MAX_LISTED_ARRAY_MISTAKES = 2  # for a part whose values have several entries
# In characters of Markdown. A longer correct option is a note, and a longer wrong one is only a letter.
MAX_INLINE_OPTION_LENGTH = 30
MARKING_NOTE = (
    "Tolerances are rounded down. An answer that misses only because it is rounded to "
    f"{IMPRECISE_SIGNIFICANT_DIGITS} significant digits earns half marks. "
    "Follow through: give full marks for an answer that is right given the student's own earlier one."
)
_TABLE_HEADER = ("Part", "Asks for", "Answer", "Accept", "Common wrong answers", "Points")


@dataclass
class KeyRow:
    """The row of the key for `part` of `problem`. Its Markdown is inline, except `rubric_markdown`."""

    problem: Problem
    part: Part

    @property
    def label(self) -> str:
        """The part's label, such as "1b"."""
        return self.part.label

    @property
    def is_first_part(self) -> bool:
        """Whether the row starts a problem."""
        return self.part is self.problem.parts[0]

    @property
    def points_text(self) -> str:
        """The points, without a unit."""
        return format_point_value(Fraction(self.part.points))

    @property
    def summary_markdown(self) -> str:
        """A few words on what the part asks."""
        return summarize_part(self.problem, self.part)

    @property
    def answer_markdown(self) -> str:
        """The key in decimals with its unit, or the correct option's letter and text."""
        return self._keys[0].value

    @property
    def tolerance_markdown(self) -> str:
        """The accepted distance from `answer_markdown`; empty if the key is not numeric."""
        return self._keys[0].tolerance

    @property
    def note_items(self) -> list[str]:
        """The exact form or a long option, other accepted answers, and the sources of follow-through."""
        key, *other_keys = self._keys
        items = [key.note] if key.note else []
        items += [f"Also accept {other.value} {other.tolerance}".strip() for other in other_keys]
        sources = [source.label for source in self.problem.parts if follows_from(self.part, source.id)]
        return [*items, f"*Follow through from {join_with_conjunction(sources)}*"] if sources else items

    @property
    def mistake_items(self) -> list[str]:
        """The value and the name of each of the likeliest mistakes."""
        is_array = self.part.type in (AnswerType.VECTOR, AnswerType.MATRIX, AnswerType.POLYNOMIAL)
        mistakes = self.part.mistakes[: MAX_LISTED_ARRAY_MISTAKES if is_array else MAX_LISTED_MISTAKES]
        return [
            f"{self._format_wrong_value(mistake)}\N{NO-BREAK SPACE} *{_format_mistake_name(mistake)}*"
            for mistake in mistakes
        ]

    @property
    def rubric_markdown(self) -> str:
        """The solution of a manually graded part, as blocks; empty for any other part."""
        if self.part.type != AnswerType.MANUAL:
            return ""
        first_manual_part = next(part for part in self.problem.parts if part.type == AnswerType.MANUAL)
        method = self.problem.method if self.part is first_manual_part else ""
        return join_paragraphs(method, self.part.solution.working)

    @property
    def key_text(self) -> str:
        """The key as plain text, such as "2/3 ≈ 0.6667"."""
        part = self.part
        exact, decimal = format_answer_text(part), format_decimal_text(part)
        key_text = f"{exact} ≈ {decimal}" if decimal and decimal != exact else exact
        option_text = "".join(option.text for option in part.options if option.letter == part.exact)
        number = re.fullmatch(r"\$(-?[\d.]+)\$", option_text.replace("{,}", ""))
        return f"{key_text}: {number[1]}" if number else key_text

    @property
    def tolerance_text(self) -> str:
        """The accepted ranges as plain text, such as "0.6634 to 0.6700"."""
        return format_accepted_ranges(self.part)

    @cached_property
    def _keys(self) -> list[MarkingKey]:
        if self.part.type not in CATEGORICAL_TYPES:
            return list_marking_keys(self.part)
        keys = []
        for exact in (self.part.exact, *self.part.accepted):
            answer, text = format_categorical_answer(self.part.type, exact), self._get_option_text(exact)
            if len(text) > MAX_INLINE_OPTION_LENGTH:
                keys.append(MarkingKey(answer, text, ""))
            else:
                keys.append(MarkingKey(f"{answer}: {text}" if text else answer, "", ""))
        return keys

    def _get_option_text(self, letter: Exact) -> str:
        """Return the first paragraph of option `letter` of a single-choice part, if it fits in a cell."""
        options = self.part.options if self.part.type == AnswerType.CHOICE else []
        text = remove_images("".join(option.text for option in options if option.letter == letter))
        return "" if text.startswith(BLOCK_PREFIXES) else " ".join(text.partition("\n\n")[0].split())

    def _format_wrong_value(self, mistake: Mistake) -> str:
        if self.part.type not in CATEGORICAL_TYPES:
            return format_decimal_markdown(self.part, mistake.exact)
        answer, text = (
            format_categorical_answer(self.part.type, mistake.exact),
            self._get_option_text(mistake.exact),
        )
        return f"{answer}: {text}" if 0 < len(text) <= MAX_INLINE_OPTION_LENGTH else answer


def _format_mistake_name(mistake: Mistake) -> str:
    """A set of format 1 stores no titles, so its ids are spelled out."""
    return escape_markdown(mistake.title or mistake.id.replace("-", " ").capitalize())


def build_key_rows(paper: Paper) -> list[KeyRow]:
    """Return a row for each part of `paper`."""
    return [KeyRow(problem, part) for problem in paper.problems for part in problem.parts]


def format_key_table(rows: Sequence[KeyRow]) -> str:
    """Return `rows` as one Markdown table, without their rubrics."""
    cells = (
        [
            f"**{row.label}**",
            row.summary_markdown,
            ". ".join([row.answer_markdown, *row.note_items]),
            row.tolerance_markdown,
            "; ".join(row.mistake_items),
            row.points_text,
        ]
        for row in rows
    )
    escaped_cells = ([cell.replace("|", r"\|") for cell in row] for row in cells)
    return format_markdown_table(_TABLE_HEADER, "lllllr", escaped_cells)


def is_all_choice(paper: Paper) -> bool:
    """Return whether every problem of `paper` consists of one single-choice part."""
    return all([part.type for part in problem.parts] == [AnswerType.CHOICE] for problem in paper.problems)


def format_key_grid(papers: Sequence[Paper], *, include_names: bool = True) -> str:
    """Return the keys of `papers` as Markdown tables, with a row per paper and a column per problem.

    With `include_names`, a paper's id is followed by its student's name.
    """
    tables = []
    problem_count = max(len(paper.problems) for paper in papers)
    table_count = math.ceil(problem_count / MAX_GRID_COLUMNS)
    column_count = math.ceil(problem_count / table_count)  # The tables have equal widths.
    for first_row in range(0, len(papers), MAX_GRID_ROWS):
        for start in range(0, problem_count, column_count):
            end = min(start + column_count, problem_count)
            rows = []
            for paper in papers[first_row : first_row + MAX_GRID_ROWS]:
                label = (
                    f"**{escape_markdown(paper.id)}** {escape_markdown(paper.student or '') * include_names}"
                )
                rows.append([label, *(str(problem.parts[0].exact) for problem in paper.problems[start:end])])
            header = ["Paper", *range(start + 1, end + 1)]
            tables.append(format_markdown_table(header, "l" + "c" * (end - start), rows))
    return join_paragraphs(*tables)
