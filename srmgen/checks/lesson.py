"""Check several copies of one lesson."""

from collections.abc import Iterator
from math import ceil

from srmgen.catalog.lessons import find_lesson_reference, format_lesson_id, load_outline
from srmgen.catalog.registry import KindRegistry
from srmgen.checks.kind import load_exemptions
from srmgen.checks.results import CheckReport, Violation
from srmgen.checks.rules.arithmetic import check_arithmetic
from srmgen.checks.rules.typography import find_formatting_violations
from srmgen.common.progress import ProgressCallback, ignore_progress, track_progress
from srmgen.errors import SrmgenError
from srmgen.generation.lessons.drawing import draw_lesson
from srmgen.generation.lessons.formulas import list_formulas
from srmgen.model.lessons import (
    Exercise,
    Formula,
    Illustration,
    Prose,
    Section,
    WorkedExample,
    WrittenQuestion,
)
from srmgen.model.problems import Problem

DRAWS_PER_COPY = 4  # a copy costs about as much as this many draws of a kind at every level and style


def check_lesson(
    topic: str, draw_count: int, registry: KindRegistry, progress: ProgressCallback = ignore_progress
) -> CheckReport:
    """Check one copy of the lesson on `topic` in `registry` per DRAWS_PER_COPY of `draw_count`.

    `progress` counts the sections.
    """
    report = CheckReport(format_lesson_id(topic), command_format=f"srmgen learn {topic} {{}}")
    try:
        outline = load_outline(topic, registry)
        list_formulas(outline, registry)
    except SrmgenError as error:
        report.add_violations([Violation("draws.error", str(error))], None)
        return report
    for number in track_progress(range(1, len(outline.sections) + 1), progress):
        for seed in map(str, range(1, ceil(draw_count / DRAWS_PER_COPY) + 1)):
            options = f"--section {number} --seed {seed}"
            try:
                lesson = draw_lesson(topic, registry, seed=seed, section_number=number)
            except SrmgenError as error:
                report.add_violations([Violation("draws.error", str(error), str(number))], options)
                break
            violations = _find_section_violations(lesson.sections[0], report, registry)
            if seed == "1" and lesson != draw_lesson(topic, registry, seed=seed, section_number=number):
                message = "one seed gave two copies; take all randomness from `rng`"
                violations.append(Violation("draws.repeatable", message, str(number)))
            report.add_violations(violations, options)
    report.notes += [
        f"no section lists {kind_id}"
        for kind_id in registry.find_kind_ids(topic)
        if not find_lesson_reference(kind_id, registry)
    ]
    return report


def _find_section_violations(
    section: Section, report: CheckReport, registry: KindRegistry
) -> list[Violation]:
    """Return the violations in the text and the problems of `section`, and add its counts to `report`."""
    violations = []
    for text in _iterate_texts(section):
        # The lesson's own text is held to the rules of a solution that has no parts.
        for violation in _find_text_violations(Problem(kind="", question="", method=text, parts=[]), report):
            violations.append(violation._replace(message=violation.message.removeprefix("solution: ")))
    for item in (*section.blocks, *section.exercises):
        if isinstance(item, WorkedExample | Exercise):
            report.draw_count += 1
            kind_report = CheckReport(item.problem.kind, load_exemptions(item.problem.kind, registry))
            violations += [
                violation._replace(message=f"{item.problem.kind}: {violation.message}")
                for violation in _find_text_violations(item.problem, report)
                if not kind_report.is_exempt(violation.rule)
            ]
    return [
        Violation(rule, f"section {section.number}: {message}", f"{section.number} {location}")
        for rule, message, location in violations
    ]


def _find_text_violations(problem: Problem, report: CheckReport) -> list[Violation]:
    arithmetic = check_arithmetic(problem, [])
    report.add_arithmetic_counts(
        arithmetic.link_count, arithmetic.unevaluated_count, arithmetic.unevaluated_example
    )
    return arithmetic.violations + find_formatting_violations(problem)


def _iterate_texts(section: Section) -> Iterator[str]:
    """Yield each Markdown text of `section` that the lesson's template wrote."""
    for item in (*section.blocks, *section.exercises):
        match item:
            case Prose():
                yield item.markdown
            case Formula():
                yield from (item.display, item.convention)
            case Illustration():
                yield item.caption
            case WorkedExample():
                yield item.check
            case WrittenQuestion():
                yield from (item.question, item.answer)
