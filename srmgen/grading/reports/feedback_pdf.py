"""Feedback as PDFs: a student's grades, followed by the questions and worked solutions of their paper.

The solutions are the slow part, so they are typeset once for each batch of students with equal papers.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache

from srmgen.catalog.registry import BUNDLED_REGISTRY
from srmgen.errors import SrmgenError
from srmgen.grading.reports.feedback_content import (
    Line,
    StudentFeedback,
    build_problem_content,
    format_problem_heading,
)
from srmgen.model.problems import Problem
from srmgen.render.characters import replace_control_characters
from srmgen.render.layouts.templates import render_layout
from srmgen.render.math.typst import quote_string
from srmgen.render.pdf import concatenate_pdfs, find_unprintable_characters, trim_layout_cache
from srmgen.render.writers.typst import TypstWriter

MISSING_GLYPH = "□"
# A long response may have no space, so it is set in boxes, between which a line can break.
# Compiling the pattern is slower than laying out a response, so it is compiled once.
GRADES_PREAMBLE = """
#let outcome-colors = (full: rgb("#2e7d32"), some: rgb("#b26a00"), "none": rgb("#b3261e"), blank: luma(136))
#let unbroken-run = regex("\\S{40}")
#let response(value) = {
  show unbroken-run: box
  text(font: "DejaVu Sans Mono", size: 8.5pt, value.split("\\n").join(linebreak()))
}
#let grade-block(outcome, breakable, body) = block(
  width: 100%, breakable: breakable, spacing: 0.7em, inset: (left: 0.8em, y: 0.3em),
  stroke: (left: 2.5pt + outcome-colors.at(outcome)), { set par(spacing: 0.7em); body },
)
"""
# A block with more of a user's text may be broken across pages.
MAX_UNBREAKABLE_LENGTH, MAX_UNBREAKABLE_LINES = 600, 10


@dataclass
class PdfOutput:
    """The `pdfs` of a batch, their `missing_characters` and the `errors` of failed ones, by result index."""

    pdfs: dict[int, bytes] = field(default_factory=dict)
    errors: dict[int, str] = field(default_factory=dict)
    missing_characters: dict[int, set[str]] = field(default_factory=dict)  # printed as `MISSING_GLYPH`


def typeset_feedback(
    title: str, paper_size: str, problems: list[Problem], students: dict[int, StudentFeedback]
) -> PdfOutput:
    """Return the PDFs of `students`, who all had `problems`, under `title` and in `paper_size`."""
    output = PdfOutput()
    writer = TypstWriter("feedback")

    def compile_body(body: str) -> tuple[bytes, list[str]]:
        source = render_layout(
            "file", writer, BUNDLED_REGISTRY, bodies=[body], title=title, paper_size=paper_size
        )
        missing_characters = find_unprintable_characters(source)
        for character in missing_characters:
            source = source.replace(character, MISSING_GLYPH)
        return writer.encode_document(source), missing_characters

    solutions = None
    for index, student in students.items():
        try:
            solutions = solutions or compile_body(_render_solutions(title, problems, writer))
            grades_pdf, missing_characters = compile_body(_render_grades(title, problems, student, writer))
            output.pdfs[index] = concatenate_pdfs([grades_pdf, solutions[0]])
            output.missing_characters[index] = {*missing_characters, *solutions[1]}
        except SrmgenError as error:  # The scores must be written even if a formula has no PDF form.
            output.errors[index] = str(error)
    trim_layout_cache()
    return output


def _render_footer(title: str, section: str) -> str:
    return f"#set page(footer: page-footer({quote_string(title)}, {quote_string(section)}))"


def _render_solutions(title: str, problems: list[Problem], writer: TypstWriter) -> str:
    blocks = [_render_footer(title, "Solutions"), "#title-block[Questions and worked solutions]"]
    for number, problem in enumerate(problems, 1):
        content = build_problem_content(number, problem)
        blocks += [
            writer.render_heading(2, writer.render_text(content.heading)),
            writer.render_markdown(content.question_markdown, problem.figures),
        ]
        if content.solution_markdown:
            blocks += [
                writer.render_heading(3, "Worked solution"),
                writer.render_markdown(content.solution_markdown, problem.figures),
            ]
    return "\n\n".join(blocks)


def _render_grades(title: str, problems: list[Problem], student: StudentFeedback, writer: TypstWriter) -> str:
    blocks = [
        GRADES_PREAMBLE,
        _render_footer(title, "Marks"),
        f"#title-block({quote_string(title)}, below: [{_render_lines(student.score_lines)}])",
    ]
    for number, (problem, feedback) in enumerate(zip(problems, student.problems, strict=True), 1):
        blocks.append(writer.render_heading(3, writer.render_text(format_problem_heading(number, problem))))
        for part in feedback.parts:
            body = "\n\n".join([_render_lines(part.lines), *map(_render_markdown, part.markdown_blocks)])
            text = "".join(span.text for line in part.lines for span in line)
            is_breakable = len(text) > MAX_UNBREAKABLE_LENGTH or text.count("\n") > MAX_UNBREAKABLE_LINES
            blocks.append(f'#grade-block("{part.outcome}", {str(is_breakable).lower()})[{body}]')
    return "\n\n".join(blocks)


@lru_cache(maxsize=8192)
def _render_markdown(markdown: str) -> str:
    """Return the markup of `markdown`, which has no figure. Diagnoses and keys repeat across students."""
    return TypstWriter("feedback").render_markdown(markdown)


def _render_lines(lines: Iterable[Line]) -> str:
    functions = {None: "", "strong": "strong", "code": "response"}
    return "\n\n".join(
        "".join(
            f"#{functions[style]}({quote_string(replace_control_characters(text.replace('\r', '')))});"
            for text, style in line
        )
        for line in lines
    )
