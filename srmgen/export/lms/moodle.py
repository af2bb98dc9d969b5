"""A question bank in Moodle XML."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from html import escape
from itertools import batched, chain, islice
from typing import NamedTuple
from xml.etree.ElementTree import Element

from srmgen.common.parallel import map_in_parallel
from srmgen.common.progress import ProgressCallback, collect_results, ignore_progress
from srmgen.common.text import format_markdown_table
from srmgen.export.lms.markup import (
    XML_DECLARATION,
    add_element,
    format_import_title,
    format_tables,
    group_question_versions,
    serialize_element,
)
from srmgen.export.lms.moodle_essays import separate_essays
from srmgen.export.lms.moodle_questions import add_rich_text, build_question
from srmgen.export.lms.moodle_text import MoodleTextRenderer
from srmgen.model.problems import Problem, ProblemSet
from srmgen.render.markdown.parser import escape_markdown
from srmgen.render.markdown.problems import (
    format_points,
    join_paragraphs,
)

BATCH_SIZE = 50  # problems per worker task
MAX_CATEGORY_NAME_LENGTH = 150  # Moodle stores 255 characters


class BankQuestion(NamedTuple):
    """The `versions` of the question at the 1-based position `number`, and their `category`."""

    number: int
    category: tuple[str, ...]  # the path below the set's title
    versions: list[Problem]


def build_moodle_xml(problem_set: ProblemSet, progress: ProgressCallback = ignore_progress) -> bytes:
    """Return `problem_set` as a Moodle question bank with a category for each kind.

    If a kind has several questions with versions, each question gets a subcategory. `progress` counts
    the batches of questions.
    """
    questions = _list_bank_questions(problem_set)
    named_problems = []
    for number, _, versions in questions:
        for version, problem in enumerate(versions, 1):
            prefix = f"{number:0{len(str(len(questions)))}}{f'.{version}' if versions[1:] else ''}"
            named_problems.append((f"{prefix} {problem.title or problem.kind}", problem))
    batches = list(batched(named_problems, BATCH_SIZE, strict=False))
    results = map_in_parallel(_serialize_questions, batches, use_processes=len(batches) > 2)
    serialized = chain.from_iterable(collect_results(results, len(batches), progress))
    categories: dict[tuple[str, ...], list[tuple[BankQuestion, list[bytes]]]] = {}
    for question in questions:
        serialized_versions = list(islice(serialized, len(question.versions)))
        categories.setdefault(question.category, []).append((question, serialized_versions))
    items, title = [], format_import_title(problem_set)
    for category, members in categories.items():
        description = _describe_points([question for question, _ in members])
        items.append(_serialize_category((title, *category), description))
        items += chain.from_iterable(serialized_versions for _, serialized_versions in members)
    if tables := format_tables(problem_set):
        items.append(_serialize_category((title, "Tables"), "Add this item to the quiz. It has no points."))
        items.append(_serialize_description("Statistical tables", tables))
    if problem_set.papers[1:]:
        items.append(_serialize_category((title, "Points"), "For the instructor. Do not add it to the quiz."))
        items.append(_serialize_description("Points for each category", _format_points_table(questions)))
    return b"".join([XML_DECLARATION, b"<quiz>", b"\n".join(items), b"\n</quiz>"])


def _list_bank_questions(problem_set: ProblemSet) -> list[BankQuestion]:
    groups = separate_essays(group_question_versions(problem_set))
    kind_counts = Counter(versions[0].kind for versions in groups)
    questions = []
    for number, versions in enumerate(groups, 1):
        kind = versions[0].kind
        subcategory = [f"Question {number}"] if problem_set.papers[1:] and kind_counts[kind] > 1 else []
        questions.append(BankQuestion(number, (kind, *subcategory), versions))
    return questions


def _format_points(question: BankQuestion) -> str:
    """A quiz slot has one maximum mark, so a question has the points of its first version."""
    return format_points(question.versions[0].total_points)


def _describe_points(questions: list[BankQuestion]) -> str:
    if len(set(map(_format_points, questions))) == 1:
        return f"Maximum mark in the quiz: {_format_points(questions[0])} for each question."
    items = (f"- Question {question.number}: {_format_points(question)}" for question in questions)
    return join_paragraphs("Maximum marks in the quiz:", "\n".join(items))


def _format_points_table(questions: list[BankQuestion]) -> str:
    rows = [
        (question.number, escape_markdown("/".join(question.category)), _format_points(question))
        for question in questions
    ]
    total = sum((question.versions[0].total_points for question in questions), Fraction())
    return join_paragraphs(
        "Moodle gives each random question a mark of 1. Set its maximum mark in the quiz as follows.",
        format_markdown_table(["Question", "Category", "Maximum mark"], "rll", rows),
        f"Total: {format_points(total)}.",
    )


def _serialize_category(path: tuple[str, ...], description: str) -> bytes:
    names = [
        escape(" ".join(name.split())[:MAX_CATEGORY_NAME_LENGTH], quote=False) or "srmgen" for name in path
    ]
    # A slash within a name is doubled, and a space separates it from the slash between names.
    segments = [
        " " * name.startswith("/") + name.replace("/", "//") + " " * name.endswith("/") for name in names
    ]
    category, renderer = Element("question", type="category"), MoodleTextRenderer()
    add_element(category, "category/text", "/".join(["$course$", "top", *segments]))
    add_rich_text(category, "info", renderer.render_blocks(description), renderer)
    return serialize_element(category)


def _serialize_description(name: str, markdown: str) -> bytes:
    question, renderer = Element("question", type="description"), MoodleTextRenderer()
    add_element(question, "name/text", name)
    add_rich_text(question, "questiontext", renderer.render_blocks(markdown), renderer)
    return serialize_element(question)


def _serialize_questions(batch: Sequence[tuple[str, Problem]]) -> list[bytes]:
    return [serialize_element(build_question(name, problem)) for name, problem in batch]
