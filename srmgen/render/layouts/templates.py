"""Rendering the layouts in templates/layouts/. docs/layouts.md lists their variables and filters."""

from collections.abc import Mapping, Sequence
from functools import cache

from jinja2 import Environment, pass_context
from jinja2.runtime import Context

from srmgen.catalog.registry import KindRegistry
from srmgen.catalog.templating import TEMPLATE_ERRORS, create_layout_environment
from srmgen.errors import SrmgenError
from srmgen.figures import Figure
from srmgen.render.writers.base import Writer
lazy from srmgen.render.layouts.html_page import render_html_page
lazy from srmgen.render.math.font_subset import COMMON_GLYPHS


@pass_context
def _render_text(context: Context, value: object) -> str:
    writer: Writer = context["writer"]
    return writer.render_text(str(value))


@pass_context
def _render_markdown(context: Context, markdown: str, figures: Mapping[str, Figure] | None = None) -> str:
    writer: Writer = context["writer"]
    return writer.render_markdown(markdown, figures)


LAYOUT_FILTERS = frozendict(render_text=_render_text, render_markdown=_render_markdown)


@cache
def _create_environment(registry: KindRegistry) -> Environment:
    environment = create_layout_environment(registry, keep_trailing_newline=True)
    environment.filters.update(LAYOUT_FILTERS)
    return environment


def render_layout(layout_name: str, writer: Writer, registry: KindRegistry, /, **variables: object) -> str:
    """Render the layout `layout_name` of `registry` with `variables`, in the markup of `writer`."""
    file_name = f"{layout_name}.{writer.layout_extension}.j2"
    try:
        return _create_environment(registry).get_template(file_name).render(writer=writer, **variables)
    except TEMPLATE_ERRORS as error:
        location = f", line {error.lineno}" if hasattr(error, "lineno") else ""
        raise SrmgenError(f"The layout {file_name}{location} has a fault: {error}") from error


def render_file(
    bodies: Sequence[str], writer: Writer, registry: KindRegistry, *, title: str, paper_size: str
) -> bytes:
    """Return the content of a file that holds `bodies`, which are layouts rendered by `writer`.

    The `file` layout of `registry` adds the preamble, with the plain-text `title` and `paper_size`.
    """
    markup = render_layout("file", writer, registry, bodies=bodies, title=title, paper_size=paper_size)
    if writer.layout_extension == "html":
        markup = render_html_page(markup, title=title, registry=registry, extra_glyphs=COMMON_GLYPHS)
    return writer.encode_document(markup)
