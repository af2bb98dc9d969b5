"""A quiz as a QTI 1.2 package for Canvas Classic Quizzes."""

import io
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from functools import partial
from math import ceil
from typing import NamedTuple
from xml.etree.ElementTree import Element

from srmgen.answers.formatting.numerals import split_points
from srmgen.common.parallel import map_in_parallel
from srmgen.common.progress import ProgressCallback, collect_results, ignore_progress
from srmgen.export.lms.canvas_feedback import GENERAL_FEEDBACK_ID, build_feedback
from srmgen.export.lms.canvas_items import (
    ResponseSpec,
    add_metadata,
    assign_identifier,
    build_item,
    choose_scale,
    compute_identifier,
    format_decimal,
)
from srmgen.export.lms.fields import DECIMALS_NOTE, NumberField, build_fields, format_entry_instructions
from srmgen.export.lms.markup import (
    RichTextRenderer,
    add_element,
    format_import_title,
    format_tables,
    group_question_versions,
    serialize_element,
    serialize_xml,
)
from srmgen.model.part import AnswerType, Part
from srmgen.model.problems import Problem, ProblemSet
from srmgen.render.markdown.instructions import convert_instructions
from srmgen.render.markdown.problems import format_part_markdown, get_part_letter, join_paragraphs

PROBLEMS_PER_TASK = 50
FILE_BASE = "%24IMS-CC-FILEBASE%24/images"
QTI_NAMESPACE = "http://www.imsglobal.org/xsd/ims_qtiasiv1p2"
MANIFEST_NAMESPACE = "http://www.imsglobal.org/xsd/imsccv1p1/imscp_v1p1"
SETTINGS_NAMESPACE = "http://canvas.instructure.com/xsd/cccv1p0"
SETTINGS_TYPE = "associatedcontent/imscc_xmlv1p1/learning-application-resource"


class _Question(NamedTuple):
    """The serialized items or groups of one question, with their `points` and the `images` that they show."""

    content: bytes
    points: Fraction
    images: dict[str, bytes]


def build_canvas_zip(problem_set: ProblemSet, progress: ProgressCallback = ignore_progress) -> bytes:
    """Return `problem_set` as a zipped QTI package that holds one quiz. `progress` counts the questions.

    Each part of a question with several versions is a group, from which Canvas draws one item.
    """
    title, groups = format_import_title(problem_set), group_question_versions(problem_set)
    problem_count = sum(map(len, groups))
    results = map_in_parallel(
        partial(_serialize_question, quiz_title=title),
        list(enumerate(groups, 1)),
        use_processes=problem_count > 2 * PROBLEMS_PER_TASK,
        chunk_size=ceil(PROBLEMS_PER_TASK * len(groups) / problem_count),
    )
    questions = collect_results(results, len(groups), progress)
    points = sum((question.points for question in questions), Fraction(0))
    images = {name: content for question in questions for name, content in question.images.items()}
    identifier, quiz = _serialize_quiz(title, b"".join(question.content for question in questions))
    files = {
        "imsmanifest.xml": serialize_xml(_build_manifest(identifier, list(images))),
        f"{identifier}/{identifier}.xml": quiz,
        f"{identifier}/assessment_meta.xml": serialize_xml(_build_settings(identifier, problem_set, points)),
        **{f"images/{name}": content for name, content in images.items()},
    }
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w") as archive:
        for name, content in files.items():
            archive.writestr(
                zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED
            )  # ZipInfo has a fixed date.
    return output.getvalue()


def _serialize_question(numbered_versions: tuple[int, list[Problem]], quiz_title: str) -> _Question:
    """Return the question of the quiz `quiz_title` whose number and versions are `numbered_versions`."""
    number, versions = numbered_versions
    renderer, contents, points = RichTextRenderer(FILE_BASE), [], Fraction(0)
    build_elements = _build_groups if versions[1:] else _build_items
    for element, element_points in build_elements(f"Question {number}", versions, renderer):
        for item in element.findall("item"):
            assign_identifier(item, quiz_title)
        contents.append(serialize_element(assign_identifier(element, quiz_title)))
        points += element_points
    return _Question(b"".join(contents), points, renderer.images)


def _serialize_quiz(title: str, questions: bytes) -> tuple[str, bytes]:
    """Return the identifier and the QTI document of the quiz `title` with the serialized `questions`."""
    root = Element("questestinterop", xmlns=QTI_NAMESPACE)
    assessment = add_element(root, "assessment", title=title)
    add_metadata(add_element(assessment, "qtimetadata"), "cc_maxattempts", "1")
    add_element(add_element(assessment, "section", ident="root_section"), "questions")
    placeholder = b"<questions />"
    identifier = compute_identifier(serialize_element(assessment).replace(placeholder, questions), title)
    assessment.set("ident", identifier)
    return identifier, serialize_xml(root).replace(placeholder, questions)


def _build_items(
    title: str, versions: list[Problem], quiz_renderer: RichTextRenderer
) -> Iterator[tuple[Element, Fraction]]:
    """Yield (item, points) for the stem of the only problem in `versions`, then for each field."""
    problem = versions[0]
    renderer = replace(quiz_renderer, figures=problem.figures)
    part_fields = [build_fields(part) for part in problem.parts]
    item_count = sum(map(len, part_fields))
    stem = renderer.render_blocks(problem.question)
    if item_count != 1:
        yield build_item(title, stem, None, renderer), Fraction(0)
        stem = ""
    number = 0
    for part_index, (part, fields) in enumerate(zip(problem.parts, part_fields, strict=True)):
        scale, feedback = choose_scale(fields), build_feedback(title, problem, part_index, renderer)
        for field, points in zip(
            fields, split_points(round(Fraction(part.points), 2), len(fields)), strict=True
        ):
            number += 1
            # Only the last item carries the solution.
            response = ResponseSpec(
                field, scale, points, feedback | ({} if number == item_count else {GENERAL_FEEDBACK_ID: ""})
            )
            name = f"{title}.{number}" if item_count > 1 else title
            yield (
                build_item(name, stem + _render_prompt(part, response, renderer), response, renderer),
                points,
            )


def _build_groups(
    title: str, versions: list[Problem], quiz_renderer: RichTextRenderer
) -> Iterator[tuple[Element, Fraction]]:
    """Yield (group, points) for each part. Groups draw independently, so each item repeats the stem."""
    for part_index in range(max(len(problem.parts) for problem in versions)):
        problems = [problem for problem in versions if problem.parts[part_index:]]
        first_part = problems[0].parts[part_index]
        name, points = title + get_part_letter(first_part), Fraction(first_part.points)
        group = Element("section", title=name)
        selection = add_element(group, "selection_ordering/selection")
        add_element(selection, "selection_number", "1")
        add_element(selection, "selection_extension/points_per_item", format_decimal(points))
        for problem in problems:
            renderer, part = replace(quiz_renderer, figures=problem.figures), problem.parts[part_index]
            stem = renderer.render_blocks(problem.question)
            if part_index:
                note = f"*Enter only the answer to part ({get_part_letter(part)}).*"
                stem += renderer.render_blocks(
                    join_paragraphs(*map(format_part_markdown, problem.parts[:part_index]), note)
                )
            fields = build_fields(part)
            scale, feedback = choose_scale(fields), build_feedback(title, problem, part_index, renderer)
            for field in fields:
                response = ResponseSpec(field, scale, points, feedback)
                html = stem + _render_prompt(part, response, renderer)
                group.append(build_item(f"{name}, version {len(group)}", html, response, renderer))
        yield group, points


def _render_prompt(part: Part, response: ResponseSpec, renderer: RichTextRenderer) -> str:
    letter = f"**({get_part_letter(part)})** " if get_part_letter(part) else ""
    label, notes = response.field.name, [format_entry_instructions(part)]
    if isinstance(response.field, NumberField):
        label = label and f"**Enter only this:** {label}."
        notes += [f"**Multiply your answer by {response.scale:,} before you enter it.**"] * (
            response.scale > 1
        )
        notes += [f"*{DECIMALS_NOTE}*"] * (part.type != AnswerType.COUNT)
    return renderer.render_blocks(join_paragraphs(letter + part.prompt, label, " ".join(notes).strip()))


def _build_settings(identifier: str, problem_set: ProblemSet, points: Fraction) -> Element:
    layout = problem_set.layout
    description = join_paragraphs(convert_instructions(layout.instructions), format_tables(problem_set))
    quiz = Element("quiz", xmlns=SETTINGS_NAMESPACE, identifier=identifier)
    settings = {
        "title": format_import_title(problem_set),
        "description": RichTextRenderer(FILE_BASE).render_blocks(description),
        "shuffle_answers": "false",  # The solutions refer to the letters.
        "scoring_policy": "keep_highest",
        # Otherwise the first student to submit sees the solutions while the quiz is open.
        "hide_results": "always",
        "quiz_type": "assignment",
        "points_possible": format_decimal(points),
        "allowed_attempts": "1",
        "available": "false",
        **({"time_limit": str(layout.minutes)} if layout.minutes else {}),
    }
    for name, value in settings.items():
        add_element(quiz, name, value)
    return quiz


def _build_manifest(identifier: str, images: list[str]) -> Element:
    manifest = Element("manifest", xmlns=MANIFEST_NAMESPACE, identifier=f"{identifier}_manifest")
    metadata = add_element(manifest, "metadata")
    add_element(metadata, "schema", "IMS Content")
    add_element(metadata, "schemaversion", "1.1.3")
    add_element(manifest, "organizations")
    resources = add_element(manifest, "resources")
    quiz = add_element(resources, "resource", identifier=identifier, type="imsqti_xmlv1p2")
    add_element(quiz, "file", href=f"{identifier}/{identifier}.xml")
    add_element(quiz, "dependency", identifierref=f"{identifier}_settings")
    dependencies = [(f"{identifier}_settings", SETTINGS_TYPE, f"{identifier}/assessment_meta.xml")]
    dependencies += [(f"i{name.partition('.')[0]}", "webcontent", f"images/{name}") for name in images]
    for identifier, resource_type, path in dependencies:
        add_element(
            add_element(resources, "resource", identifier=identifier, type=resource_type, href=path),
            "file",
            href=path,
        )
    return manifest
