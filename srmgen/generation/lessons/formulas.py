"""The named formulas of lessons. They are constant text, so collecting them draws nothing."""

import re
from collections.abc import Sequence

import msgspec
from jinja2 import nodes

from srmgen.catalog.lessons import LessonOutline, list_lesson_topics, list_section_exams, load_outline
from srmgen.catalog.registry import KindRegistry
from srmgen.catalog.syllabus import AREAS
from srmgen.errors import SrmgenError, UsageError, format_name_suggestion
from srmgen.generation.lessons.template import parse_lesson_source, translate_lesson_errors
from srmgen.kinds.core.math_layout import format_display_math
from srmgen.kinds.core.template import create_kind_environment
from srmgen.model.lessons import Formula, FormulaSheet
from srmgen.model.problems import Exam

_FORMULA_BODY = re.compile(r"\s*\$\$(?P<tex>.+?)\$\$\s*(?P<convention>\S.*)", re.DOTALL)


def build_formula(formula_id: str, title: str, exams: Sequence[Exam], body: str) -> Formula:
    """Return the formula `formula_id` named `title`, for `exams`. `body` is a `$$` block and a convention."""
    if not (match := _FORMULA_BODY.fullmatch(body)):
        raise ValueError(f"formula '{formula_id}' must hold a $$ block, then a sentence with its convention")
    return Formula(
        id=formula_id,
        title=title,
        equations=[line.strip() for line in match["tex"].splitlines() if line.strip()],
        display=format_display_math(f"$${match['tex']}$$").strip(),
        convention=match["convention"].strip(),
        exams=msgspec.convert(exams, list[Exam]),
    )


def list_formulas(outline: LessonOutline, registry: KindRegistry) -> list[Formula]:
    """Return the formulas of the lesson `outline` in `registry`, in reading order."""
    source, block_names = parse_lesson_source(outline)
    formulas: dict[str, Formula] = {}
    with translate_lesson_errors(outline):
        tree = create_kind_environment(registry).parse(source, filename=str(outline.path))
        blocks = {block.name: block for block in tree.find_all(nodes.Block)}
        for section in outline.sections:
            for node in blocks[block_names[section.id]].find_all(nodes.CallBlock):
                if isinstance(node.call.node, nodes.Name) and node.call.node.name == "formula":
                    formula = _read_formula(node, list_section_exams(outline, section, registry), outline)
                    if formulas.setdefault(formula.id, formula) is not formula:
                        raise SrmgenError(f"{outline.path} defines the formula '{formula.id}' twice.")
    return list(formulas.values())


def compose_formula_sheet(names: Sequence[str], registry: KindRegistry) -> FormulaSheet:
    """Return the formulas of the topics and exams in `names`, from the lessons of `registry`.

    With no topic in `names`, every lesson is included. With an exam, only that exam's formulas are.
    """
    exams_by_name = {exam.lower(): exam for exam in AREAS}
    lesson_topics = list_lesson_topics(registry)
    normalized_names = list(dict.fromkeys(name.lower() for name in names))
    for name in normalized_names:
        if name not in (*exams_by_name, *lesson_topics, *registry.list_topics()):
            suggestion = format_name_suggestion(name, [*exams_by_name, *lesson_topics])
            raise UsageError(f"'{name}' is not a topic or an exam (srm, mas-i).{suggestion}")
    exams = [exam for name, exam in exams_by_name.items() if name in normalized_names]
    topics = [name for name in normalized_names if name not in exams_by_name]
    formulas_by_title = {}
    for topic in topics or lesson_topics:
        outline = load_outline(topic, registry)
        formulas = list_formulas(outline, registry)
        if selected := [formula for formula in formulas if not exams or set(exams) & set(formula.exams)]:
            formulas_by_title[outline.title] = selected
    if not formulas_by_title:
        raise SrmgenError(f"No formula matches {' and '.join(normalized_names) or 'the lessons'}.")
    return FormulaSheet(exams, formulas_by_title)


def _read_formula(node: nodes.CallBlock, section_exams: list[Exam], outline: LessonOutline) -> Formula:
    """Return the formula that the `call` statement `node` defines, in a section for `section_exams`."""
    location = f"{outline.path}, line {node.lineno}"
    children = [child for statement in node.body for child in statement.iter_child_nodes()]
    texts = [child.data for child in children if isinstance(child, nodes.TemplateData)]
    try:
        if len(texts) < len(children):
            raise nodes.Impossible
        formula_id, title = (argument.as_const() for argument in node.call.args)
        keywords = dict(keyword.as_const() for keyword in node.call.kwargs)
        return build_formula(formula_id, title, keywords.get("exams") or section_exams, "".join(texts))
    except nodes.Impossible as error:
        raise SrmgenError(f"{location}: a formula must be constant text, with no drawn value.") from error
    except ValueError as error:
        raise SrmgenError(f"{location}: {error}.") from error
