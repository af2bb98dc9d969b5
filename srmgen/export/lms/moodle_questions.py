"""One problem as a Moodle question: numerical, multiple choice, cloze or essay."""

import math
from base64 import b64encode
from fractions import Fraction
from html import escape
from xml.etree.ElementTree import Element

from srmgen.answers.formatting.numerals import count_decimal_places, format_fixed
from srmgen.answers.values import CATEGORICAL_TYPES, parse_stored_value
from srmgen.export.lms.fields import (
    DECIMALS_NOTE,
    ChoiceField,
    build_choice_fields,
    build_combination_field,
    format_entry_instructions,
)
from srmgen.export.lms.markup import (
    add_element,
)
from srmgen.export.lms.moodle_numerical import NumericalField, build_numerical_fields
from srmgen.export.lms.moodle_text import MoodleTextRenderer, escape_cloze_text
from srmgen.model.part import AnswerType, Part
from srmgen.model.problems import Problem
from srmgen.render.markdown.problems import (
    format_options_markdown,
    format_reading_markdown,
    get_part_letter,
    join_paragraphs,
)

GRADE_DECIMALS = 7  # the precision of Moodle's grade columns
# A student types the proof, or attaches photographs of it.
ESSAY_SETTINGS = frozendict(
    penalty="0",
    responseformat="editor",
    responserequired="0",
    responsefieldlines="15",
    attachments="3",
    attachmentsrequired="0",
)

type MoodleField = NumericalField | ChoiceField


def _build_fields(part: Part) -> list[MoodleField]:
    # Moodle sums the grades of check boxes, so they cannot be all-or-nothing.
    if part.type == AnswerType.CHOICES:
        return [build_combination_field(part)]
    return [*build_choice_fields(part)] if part.type in CATEGORICAL_TYPES else [*build_numerical_fields(part)]


def _render_feedback(problem: Problem, renderer: MoodleTextRenderer) -> str:
    """Render the solution of `problem`, then its lesson section and reading, with `renderer`."""
    return renderer.render_blocks(join_paragraphs(problem.solution, format_reading_markdown(problem)))


def _build_essay(name: str, problem: Problem) -> Element:
    question, renderer = Element("question", type="essay"), MoodleTextRenderer(figures=problem.figures)
    add_element(question, "name/text", escape(name, quote=False))
    text = join_paragraphs(problem.question, _format_prompt(problem.parts[0]))
    add_rich_text(question, "questiontext", renderer.render_blocks(text), renderer)
    for tag in ("generalfeedback", "graderinfo"):
        add_rich_text(question, tag, _render_feedback(problem, renderer), renderer)
    add_element(question, "defaultgrade", _format_decimal(round(problem.total_points, GRADE_DECIMALS)))
    for tag, value in ESSAY_SETTINGS.items():
        add_element(question, tag, value)
    add_element(question, "tags/tag/text", f"level {problem.level}")
    return question


def build_question(name: str, problem: Problem) -> Element:
    """Return the <question> element of `problem`, with the plain-text `name`."""
    if problem.parts[0].type == AnswerType.MANUAL:
        return _build_essay(name, problem)
    renderer = MoodleTextRenderer(figures=problem.figures)
    part_fields = [(part, _build_fields(part)) for part in problem.parts]
    fields = [field for _, fields_of_part in part_fields for field in fields_of_part]
    # Only a cloze question has drop-down lists.
    single_field = fields[0] if len(fields) == 1 and problem.parts[0].type != AnswerType.CHOICES else None
    if single_field is None:
        question, body = Element("question", type="cloze"), _render_cloze(part_fields, renderer)
    else:
        question_type = "numerical" if isinstance(single_field, NumericalField) else "multichoice"
        question = Element("question", type=question_type)
        body = renderer.render_blocks(_format_prompt(problem.parts[0], single_field.name))
    add_element(question, "name/text", escape(name, quote=False))
    if any(part.type not in (*CATEGORICAL_TYPES, AnswerType.COUNT) for part in problem.parts):
        body += f"<p><em>{DECIMALS_NOTE}</em></p>"
    add_rich_text(question, "questiontext", renderer.render_blocks(problem.question) + body, renderer)
    add_rich_text(question, "generalfeedback", _render_feedback(problem, renderer), renderer)
    add_element(question, "defaultgrade", _format_decimal(round(problem.total_points, GRADE_DECIMALS)))
    add_element(question, "penalty", "0.3333333")
    if isinstance(single_field, NumericalField):
        _add_numerical_answers(question, single_field, renderer)
    elif single_field is not None:
        _add_choices(question, single_field, renderer)
    if hint := problem.get_hint(problem.parts[0]) if len(problem.parts) == 1 else problem.hint:
        add_rich_text(question, "hint", renderer.render_blocks(hint), renderer)
    add_element(question, "tags/tag/text", f"level {problem.level}")
    return question


def _format_prompt(part: Part, field_name: str = "") -> str:
    letter = f"**({get_part_letter(part)})** " if get_part_letter(part) else ""
    options = format_options_markdown(part) if part.type == AnswerType.CHOICES else ""
    return join_paragraphs(
        letter + part.prompt, options, f"{field_name} {format_entry_instructions(part)}".strip()
    )


def add_rich_text(
    parent: Element, tag: str, html: str, renderer: MoodleTextRenderer, **attributes: str
) -> Element:
    """Append `html` to `parent` as `tag`, with `attributes` and the images of `renderer` that it uses."""
    element = add_element(parent, tag, format="html", **attributes)
    add_element(element, "text", html)
    for name, content in renderer.images.items():
        if name in html:
            add_element(element, "file", b64encode(content).decode(), name=name, path="/", encoding="base64")
    return element


def _format_decimal(value: Fraction) -> str:
    """Format a terminating `value` exactly."""
    return format_fixed(value, count_decimal_places(value) or 0)


def _add_numerical_answers(question: Element, field: NumericalField, renderer: MoodleTextRenderer) -> None:
    for percent, value, margin, feedback in field.answers:
        answer = add_element(question, "answer", fraction=str(percent))
        add_element(answer, "text", _format_decimal(value))
        add_element(answer, "tolerance", _format_decimal(margin))
        add_rich_text(answer, "feedback", renderer.render_blocks(feedback), renderer)


def _add_choices(question: Element, field: ChoiceField, renderer: MoodleTextRenderer) -> None:
    add_element(question, "single", "true")
    add_element(question, "shuffleanswers", "false")  # The solution refers to the letters.
    add_element(question, "answernumbering", "ABCD" if field.choices[0].letter else "none")
    for choice in field.choices:
        html = renderer.render_inline(choice.text or choice.letter)
        answer = add_rich_text(
            question, "answer", html, renderer, fraction="100" if choice.is_correct else "0"
        )
        add_rich_text(answer, "feedback", renderer.render_blocks(choice.feedback), renderer)


def _render_cloze(part_fields: list[tuple[Part, list[MoodleField]]], renderer: MoodleTextRenderer) -> str:
    # Weights are integers, so the points per field are scaled by their common denominator.
    field_points = [Fraction(part.points) / len(fields) for part, fields in part_fields]
    scale = math.lcm(*(points.denominator for points in field_points))
    html = []
    for (part, fields), points in zip(part_fields, field_points, strict=True):
        inputs = [_render_cloze_field(part, field, int(points * scale), renderer) for field in fields]
        html.append(renderer.render_blocks(_format_prompt(part)))
        if part.type == AnswerType.MATRIX:
            columns = parse_stored_value(part.type, part.exact).shape[1]
            rows = [
                "</td><td>".join(inputs[start : start + columns]) for start in range(0, len(inputs), columns)
            ]
            html += ["<table>", *(f"<tr><td>{row}</td></tr>" for row in rows), "</table>"]
        else:
            labels = [f"{renderer.render_inline(field.name)}: " if field.name else "" for field in fields]
            html += [f"<div>{label}{markup}</div>" for label, markup in zip(labels, inputs, strict=True)]
    return "\n".join(html)


def _render_cloze_field(part: Part, field: MoodleField, weight: int, renderer: MoodleTextRenderer) -> str:
    if isinstance(field, NumericalField):
        field_type = "NUMERICAL"
        answers = [
            (f"%{percent}%{_format_decimal(value)}:{_format_decimal(margin)}", feedback)
            for percent, value, margin, feedback in field.answers
        ]
    else:
        # MULTICHOICE is a drop-down list, and MCV is a column of radio buttons.
        field_type = "MULTICHOICE" if part.type == AnswerType.CHOICES else "MCV"
        answers = [
            (
                ("=" if choice.is_correct else "%0%") + escape_cloze_text(renderer.render_choice(choice)),
                choice.feedback,
            )
            for choice in field.choices
        ]
    # Feedback on a radio button is part of the page. The other fields show theirs in a pop-over.
    render_feedback = renderer.render_inline if field_type == "MCV" else renderer.render_popover
    alternatives = [
        f"{answer}#{escape_cloze_text(render_feedback(feedback))}" if feedback else answer
        for answer, feedback in answers
    ]
    return f"{{{weight}:{field_type}:{'~'.join(alternatives)}}}"
