"""Drawing one copy of a lesson."""

import secrets

from srmgen.catalog.lessons import LessonOutline, list_section_exams, load_outline
from srmgen.catalog.registry import KindRegistry
from srmgen.errors import UsageError
from srmgen.generation.lessons.template import (
    load_lesson_functions,
    render_section_text,
    translate_lesson_errors,
)
from srmgen.generation.lessons.vocabulary import SectionBuilder, list_statement_calls
from srmgen.model.lessons import Lesson, Section

FRESH_SEED_LIMIT = 10**6  # a lesson holds no secret, so its seed is short enough to type


def draw_lesson(
    topic: str, registry: KindRegistry, *, seed: str | None = None, section_number: int | None = None
) -> Lesson:
    """Return the copy for `seed`, or a fresh copy, of the lesson on `topic` in `registry`.

    `section_number` selects one section, which is the same as in the whole copy for that seed.
    """
    outline = load_outline(topic, registry)
    section_count = len(outline.sections)
    if section_number is not None and not 1 <= section_number <= section_count:
        raise UsageError(f"The lesson on {topic} has sections 1 to {section_count}; got {section_number}.")
    seed = str(secrets.randbelow(FRESH_SEED_LIMIT)) if seed is None else seed
    numbers = [section_number] if section_number else range(1, section_count + 1)
    with translate_lesson_errors(outline):
        sections = [_draw_section(outline, number, seed, registry) for number in numbers]
    return Lesson(topic=topic, title=outline.title, seed=seed, section_count=section_count, sections=sections)


def _draw_section(outline: LessonOutline, number: int, seed: str, registry: KindRegistry) -> Section:
    section = outline.sections[number - 1]
    exams = list_section_exams(outline, section, registry)
    statement_calls = list_statement_calls(outline.path.read_text(encoding="utf-8"))
    builder = SectionBuilder(outline.topic, section.id, exams, seed, registry, statement_calls)
    variables = builder.build_variables(load_lesson_functions(outline.path.parent.name, registry))
    output = "".join(render_section_text(outline, section.id, variables, registry))
    return Section(
        id=section.id,
        number=number,
        title=section.title,
        reading=section.reading,
        minutes=section.minutes,
        exams=exams,
        kinds=section.kinds,
        blocks=builder.list_blocks(output),
        exercises=builder.exercises,
    )
