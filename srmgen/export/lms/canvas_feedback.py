"""Solutions and named mistakes as Canvas question comments, which have a length limit."""

import re
from itertools import pairwise

from msgspec.structs import replace

from srmgen.errors import SrmgenError
from srmgen.export.lms.markup import RichTextRenderer
from srmgen.model.problems import Problem
from srmgen.model.solutions import SolutionSection, compose_solution
from srmgen.render.markdown.parser import tokenize_markdown
from srmgen.render.markdown.problems import format_mistakes_markdown, format_reading_markdown

# Canvas routes feedback by these identifiers.
GENERAL_FEEDBACK_ID = "general_fb"
INCORRECT_FEEDBACK_ID = "general_incorrect_fb"
MAX_COMMENT_LENGTH = 5_120  # characters of HTML; Canvas refuses to save a question with a longer comment
TARGET_LENGTH = MAX_COMMENT_LENGTH - 200  # Canvas rewrites entities, line breaks and image URLs.
OMISSION_NOTE = "<p><em>[Text omitted to fit Canvas.]</em></p>"
_CELL_LAYOUT = re.compile(r'(?<=<t[dh]) style="[^"]*"|<span style="padding-left:[^"]*"></span>')


def build_feedback(
    title: str, problem: Problem, part_index: int, renderer: RichTextRenderer
) -> dict[str, str]:
    """Return the comments, as HTML by identifier, for the part of `problem` at `part_index`.

    The general comment is the solution, the mistakes and the reading. If they are too long together, that
    part's mistakes become the comment on an incorrect response, and each comment is truncated as needed.
    `renderer` collects the images, and `title` names the question in an error.
    """
    reading = renderer.render_blocks(format_reading_markdown(problem))
    html = (
        "".join(map(renderer.render_blocks, (problem.solution, format_mistakes_markdown(problem)))) + reading
    )
    if len(html) <= TARGET_LENGTH:
        return {GENERAL_FEEDBACK_ID: html}
    mistakes = format_mistakes_markdown(replace(problem, parts=[problem.parts[part_index]]))
    solution = _truncate_comment(
        problem.method, problem.solution_sections, part_index, renderer, TARGET_LENGTH - len(reading)
    )
    if len(solution) > MAX_COMMENT_LENGTH:
        raise SrmgenError(
            f"The answers of {title} are {len(solution):,} characters long in HTML, and a Canvas comment "
            f"takes at most {MAX_COMMENT_LENGTH:,}. Split the question, or leave it out of the Canvas export."
        )
    if len(solution) + len(reading) <= TARGET_LENGTH:  # The answers have priority over the reading.
        solution += reading
    return {
        GENERAL_FEEDBACK_ID: solution,
        INCORRECT_FEEDBACK_ID: _truncate_comment(
            "", [SolutionSection(mistakes, "")], 0, renderer, TARGET_LENGTH
        ),
    }


def _render_compact(markdown: str, renderer: RichTextRenderer) -> str:
    """Render `markdown` without a style on each table cell, which is most of a table's length."""
    html = _CELL_LAYOUT.sub("", renderer.render_blocks(markdown))
    return html.replace('<table style="', '<table cellpadding="6" style="text-align:right;')


def _split_blocks(markdown: str) -> list[str]:
    """Split before each top-level block and list item, so that no formula or table is divided."""
    lines = re.split(r"\r\n?|\n", markdown)
    starts = {
        token.map[0]
        for token in tokenize_markdown(markdown)
        if token.map and token.level == (1 if token.type == "list_item_open" else 0)
    }
    return ["\n".join(lines[start:end]) for start, end in pairwise([*sorted(starts), len(lines)])]


def _truncate_comment(
    method: str,
    sections: list[SolutionSection],
    priority_index: int,
    renderer: RichTextRenderer,
    max_length: int,
) -> str:
    """Keep every answer, and as many leading blocks of each part's working as fit in `max_length`.

    The part at `priority_index` has priority. Each truncated working ends in `OMISSION_NOTE`.
    """
    html = _render_compact(compose_solution(method, sections), renderer)
    if len(html) <= max_length:
        return html
    workings = [
        [_render_compact(block, renderer) for block in _split_blocks(section.working)] for section in sections
    ]
    workings[0][:0] = [_render_compact(block, renderer) for block in _split_blocks(method)]
    answers = [_render_compact(section.answer, renderer) for section in sections]
    available_length = max_length - sum(map(len, answers)) - len(OMISSION_NOTE) * sum(map(bool, workings))
    for index in sorted(range(len(workings)), key=lambda index: index != priority_index):
        for block_index, block in enumerate(workings[index]):
            if len(block) > available_length:
                workings[index][block_index:] = [OMISSION_NOTE]
                break
            available_length -= len(block)
    return "".join("".join(working) + answer for working, answer in zip(workings, answers, strict=True))
