"""The URLs by which one page leads to another."""

from flask import redirect
from werkzeug import Response

from srmgen.catalog.lessons import find_lesson_reference, load_outline
from srmgen.model.problems import Problem
from srmgen.web.context import get_registry


def build_lesson_url(problem: Problem) -> str | None:
    """Return the URL of the lesson section that teaches `problem`, or None if there is none."""
    registry = get_registry()
    if not (lesson := find_lesson_reference(problem.kind, registry)):
        return None
    section = load_outline(lesson.topic, registry).sections[lesson.section_number - 1]
    return f"/learn/{lesson.topic}#{section.id}"


def redirect_after_post(url: str) -> Response:
    """Return a 303 redirect to `url`, so that a reload does not submit the form again."""
    return redirect(url, 303)
