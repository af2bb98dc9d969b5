"""Compose a lesson or a formula sheet as Markdown."""

from collections.abc import Callable, Sequence
from shlex import quote
from typing import assert_never

from srmgen.common.text import format_count, join_with_conjunction
from srmgen.figures import Figure
from srmgen.model.lessons import (
    Block,
    Exercise,
    Formula,
    FormulaSheet,
    Illustration,
    Lesson,
    Prose,
    Section,
    WorkedExample,
    WrittenQuestion,
)
from srmgen.model.problems import Exam, Problem
from srmgen.render.markdown.parser import FIGURE_SCHEME, escape_markdown
from srmgen.render.markdown.problems import format_mistake_markdown, format_question_markdown, join_paragraphs

# A typeset part, such as (b), indents what follows it until a rule, a heading or a wholly bold paragraph.
# Every label here is therefore a paragraph of its own.
HORIZONTAL_RULE = "---"


def format_lesson_markdown(lesson: Lesson) -> tuple[str, dict[str, Figure]]:
    """Return the Markdown of `lesson`, without its title, and the figures that it shows by name."""
    writer = _LessonWriter()
    sections = [writer.format_section(section) for section in lesson.sections]
    answers = [
        join_paragraphs(f"**Answer to {label}**", writer.format_answer(exercise))
        for section in lesson.sections
        for label, exercise in _label_exercises(section)
    ]
    heading = join_paragraphs(HORIZONTAL_RULE, "## Answers") if answers else ""
    return join_paragraphs(_format_introduction(lesson), *sections, heading, *answers), writer.figures


def format_sheet_markdown(sheet: FormulaSheet) -> str:
    """Return the Markdown of `sheet`, without its title."""
    blocks = []
    for title, formulas in sheet.formulas_by_title.items():
        lesson_exams = sheet.exams or sorted({exam for formula in formulas for exam in formula.exams})
        blocks.append(f"## {escape_markdown(title)}")
        blocks += [_format_formula(formula, lesson_exams) for formula in formulas]
    return join_paragraphs(*blocks)


def _format_introduction(lesson: Lesson) -> str:
    is_whole = len(lesson.sections) == lesson.section_count
    option = "" if is_whole else f" --section {lesson.sections[0].number}"
    command = f"srmgen learn {lesson.topic}{option} --seed {quote(' '.join(lesson.seed.split()))}"
    fence = "`" * (command.count("`") + 1)
    seed_note = f"Each copy has its own numbers. To see this one again: {fence}{command}{fence}"
    if not is_whole:
        return f"Section {lesson.sections[0].number} of {lesson.section_count}. {seed_note}"
    minutes = sum(section.minutes for section in lesson.sections)
    return join_paragraphs(
        f"{format_count(lesson.section_count, 'section')}, about {minutes} minutes in all. {seed_note}",
        "\n".join(f"{section.number}. {escape_markdown(section.title)}" for section in lesson.sections),
    )


def _label_exercises(section: Section) -> list[tuple[str, Exercise | WrittenQuestion]]:
    return [(f"{section.number}.{index}", item) for index, item in enumerate(section.exercises, 1)]


def _format_exam_note(exams: Sequence[Exam], context_exams: Sequence[Exam]) -> str:
    """Return " (MAS-I only)" or the like if `exams` omits one of `context_exams`, and otherwise ""."""
    return "" if set(context_exams) <= set(exams) else f" ({join_with_conjunction(exams)} only)"


def _format_formula(formula: Formula, context_exams: Sequence[Exam]) -> str:
    title = escape_markdown(formula.title) + _format_exam_note(formula.exams, context_exams)
    markdown = join_paragraphs(f"**{title}**", formula.display, formula.convention)
    return "\n".join(f"> {line}".rstrip() for line in markdown.split("\n"))


class _LessonWriter:
    """Formats sections in reading order, and collects their `figures` under unique names."""

    def __init__(self) -> None:
        self.figures: dict[str, Figure] = {}
        self._illustration_count = 0
        self._example_count = 0

    def format_section(self, section: Section) -> str:
        self._illustration_count = self._example_count = 0
        exams = f"Exam{'s' * (len(section.exams) > 1)} {join_with_conjunction(section.exams)}."
        reading = f" Reading: {escape_markdown(section.reading)}." if section.reading else ""
        blocks = [
            HORIZONTAL_RULE,
            f"## {section.number}. {escape_markdown(section.title)}",
            f"*About {format_count(section.minutes, 'minute')}. {exams}{reading}*",
        ]
        for previous, block in zip([None, *section.blocks], section.blocks, strict=False):
            markdown = self._format_block(block, section)
            if isinstance(previous, WorkedExample) and not markdown.startswith("#"):
                blocks.append(HORIZONTAL_RULE)
            blocks.append(markdown)
        if section.exercises:
            blocks.append("### Check your understanding")
        for label, exercise in _label_exercises(section):
            if isinstance(exercise, WrittenQuestion):
                blocks.append(join_paragraphs(f"**Exercise {label}**", exercise.question))
            else:
                note = _format_exam_note(exercise.exams, section.exams)
                question = self._format_problem(exercise.problem, format_question_markdown)
                blocks.append(join_paragraphs(f"**Exercise {label}{note}**", question))
        if section.kinds:
            blocks += ["**More practice**", f"`srmgen quiz {' '.join(section.kinds)}`"]
        return join_paragraphs(*blocks)

    def format_answer(self, exercise: Exercise | WrittenQuestion) -> str:
        if isinstance(exercise, WrittenQuestion):
            return exercise.answer
        return self._format_problem(exercise.problem, lambda problem: problem.solution)

    def _format_block(self, block: Block, section: Section) -> str:
        match block:
            case Prose():
                return block.markdown
            case Formula():
                return _format_formula(block, section.exams)
            case Illustration():
                self._illustration_count += 1
                label = f"Figure {section.number}.{self._illustration_count}"
                image = f"![{label}]({FIGURE_SCHEME}{self._add_figure(block.figure)})"
                return join_paragraphs(image, f"*{label}.* {block.caption}")
            case WorkedExample():
                return self._format_example(block, section)
            case _:
                assert_never(block)

    def _format_example(self, example: WorkedExample, section: Section) -> str:
        self._example_count += 1
        title = escape_markdown(example.title) + _format_exam_note(example.exams, section.exams)
        mistakes = [
            join_paragraphs("**Common mistake**", format_mistake_markdown(part, mistake))
            for part in example.problem.parts
            for mistake in part.mistakes
        ]
        return join_paragraphs(
            f"### Example {section.number}.{self._example_count}: {title}",
            self._format_problem(example.problem, format_question_markdown),
            "**Solution**",
            self._format_problem(example.problem, lambda problem: problem.solution),
            example.check and join_paragraphs("**Check**", example.check),
            *mistakes,
        )

    def _format_problem(self, problem: Problem, format_text: Callable[[Problem], str]) -> str:
        """Return `format_text(problem)`, with each figure renamed to its name in `self.figures`."""
        markdown = format_text(problem)
        for name, figure in problem.figures.items():
            if (reference := f"]({FIGURE_SCHEME}{name})") in markdown:
                markdown = markdown.replace(reference, f"]({FIGURE_SCHEME}{self._add_figure(figure)})")
        return markdown

    def _add_figure(self, figure: Figure) -> str:
        name = f"lesson-{len(self.figures) + 1}"
        self.figures[name] = figure
        return name
