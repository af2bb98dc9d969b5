"""Rendering the templates in templates/web, and the filters that turn Markdown into safe HTML."""

from collections.abc import Mapping
from datetime import datetime
from functools import cache
from typing import NamedTuple

from flask import get_flashed_messages, request, url_for
from jinja2 import Environment, FileSystemLoader
from markupsafe import Markup

from srmgen.answers.formatting.keys import format_answer_markdown
from srmgen.catalog.registry import BUNDLED_REGISTRY
from srmgen.catalog.templating import create_environment
from srmgen.common.text import format_count
from srmgen.figures import Figure
from srmgen.render.layouts.html_page import render_html_fragment
from srmgen.render.markdown.problems import append_instruction, format_mistakes_markdown, get_part_letter
from srmgen.study.history.questions import MAX_NOTE_LENGTH
from srmgen.study.terminal.formatting import format_duration, format_percent, format_points, format_score
from srmgen.web.answer_inputs import build_answer_input
from srmgen.web.assets import WEB_DIRECTORY, build_asset_url
from srmgen.web.links import build_lesson_url


class NavigationItem(NamedTuple):
    """A link to `path`, which is current on the pages of the blueprint `name`. `name` is also its icon."""

    name: str
    label: str
    path: str


PRIMARY_NAVIGATION = (  # the tab bar on a phone
    NavigationItem("today", "Today", "/"),
    NavigationItem("practice", "Practice", "/practice"),
    NavigationItem("mock", "Mock", "/mock"),
    NavigationItem("review", "Review", "/review"),
    NavigationItem("learn", "Learn", "/learn"),
)
SECONDARY_NAVIGATION = (
    NavigationItem("progress", "Progress", "/progress"),
    NavigationItem("print", "Print", "/print"),
)


def render_markdown(markdown: str, figures: Mapping[str, Figure] | None = None) -> Markup:
    """Return `markdown` as a block of HTML with MathML. Only the `figures` that it refers to are included."""
    if not markdown.strip():
        return Markup()
    return Markup(f'<div class="srmgen prose">{render_html_fragment(markdown, figures)}</div>')


def render_inline_markdown(markdown: str, figures: Mapping[str, Figure] | None = None) -> Markup:
    """Return `markdown` and its `figures` as inline HTML, or as a block if it is not one paragraph."""
    html = render_html_fragment(markdown, figures)
    if html.startswith("<p>") and html.endswith("</p>") and html.count("<p>") == 1:
        return Markup(f'<span class="srmgen">{html.removeprefix("<p>").removesuffix("</p>")}</span>')
    return render_markdown(markdown, figures)


def format_date(timestamp: float) -> str:
    """Format the Unix time `timestamp` as a local date, such as "7 Jan 2027"."""
    local_time = datetime.fromtimestamp(timestamp)
    return f"{local_time.day} {local_time:%b %Y}"


@cache
def get_environment() -> Environment:
    """Return the environment of templates/web. It has the delimiters of every template, and autoescapes."""
    environment = create_environment(FileSystemLoader(WEB_DIRECTORY), BUNDLED_REGISTRY, autoescape=True)
    environment.filters.update(
        markdown=render_markdown,
        inline_markdown=render_inline_markdown,
        count_of=format_count,
        date=format_date,
        duration=format_duration,
        percent=format_percent,
        points=format_points,
    )
    environment.globals.update(
        MAX_NOTE_LENGTH=MAX_NOTE_LENGTH,
        PRIMARY_NAVIGATION=PRIMARY_NAVIGATION,
        SECONDARY_NAVIGATION=SECONDARY_NAVIGATION,
        append_instruction=append_instruction,
        build_answer_input=build_answer_input,
        build_asset_url=build_asset_url,
        build_lesson_url=build_lesson_url,
        format_answer_markdown=format_answer_markdown,
        format_mistakes_markdown=format_mistakes_markdown,
        format_score=format_score,
        get_flashed_messages=get_flashed_messages,
        get_part_letter=get_part_letter,
        request=request,
        url_for=url_for,
    )
    return environment


def render_page(template_name: str, /, **variables: object) -> str:
    """Render `template_name`, such as "practice.html.j2", with `variables`."""
    return get_environment().get_template(template_name).render(variables)
