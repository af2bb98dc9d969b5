"""Rendering one Markdown text as a titled document that belongs to no set."""

import re
from collections.abc import Mapping
from typing import Literal

from srmgen.catalog.registry import BUNDLED_REGISTRY, KindRegistry
from srmgen.export.formats import DOCUMENT_FORMATS, validate_format_name
from srmgen.figures import Figure
from srmgen.render.layouts.templates import render_file, render_layout

type DocumentStyle = Literal["report", "lesson", "sheet"]


def render_document(
    markdown: str,
    figures: Mapping[str, Figure] | None,
    format_name: str,
    *,
    title: str,
    name: str,
    registry: KindRegistry = BUNDLED_REGISTRY,
    style: DocumentStyle = "report",
) -> dict[str, bytes]:
    """Render `markdown` and its `figures` under `title`, in `format_name` with the layouts of `registry`.

    The `style` "lesson" has prominent sections, and "sheet" is compact.
    Return file contents by relative path: first the document, whose stem is `name`, then its images.
    """
    validate_format_name(format_name, DOCUMENT_FORMATS)
    document_format = DOCUMENT_FORMATS[format_name]
    writer = document_format.create_writer(re.sub("[^A-Za-z0-9]", "-", name))
    body = render_layout(
        "document", writer, registry, title=title, body_markdown=markdown, figures=figures, style=style
    )
    content = render_file([body], writer, registry, title=title, paper_size="letter")
    return {f"{name}.{document_format.extension}": content, **writer.files}
