"""The base class of the document writers."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from functools import lru_cache
from typing import Literal

from srmgen.errors import SrmgenError
from srmgen.figures import Figure
from srmgen.render.markdown.parser import FIGURE_SCHEME
lazy from srmgen.render.plots.images import choose_image_format, render_figure_image

FIGURES_DIRECTORY = "figures"  # holds a document's images; relative to the document


class Writer(ABC):
    """Converts Markdown and plain text to one format's markup, and collects the images that it references.

    `name` is the prefix of the image file names.
    """

    layout_extension: str  # "tex" selects layouts such as key.tex.j2
    supports_raster_files = True  # If False, a raster image is converted like a plot.
    is_cacheable = False  # whether Markdown without figures always gives the same markup, and adds no file

    def __init__(self, name: str) -> None:
        self.name = name
        self.files: dict[str, bytes] = {}  # files that the markup references, keyed by relative path
        self.figures: Mapping[str, Figure] = {}

    def render_markdown(self, markdown: str, figures: Mapping[str, Figure] | None = None) -> str:
        """Return `markdown` as markup, resolving its `figure:` images in `figures`."""
        if self.is_cacheable and FIGURE_SCHEME not in markdown:
            return _convert_with_cache(type(self), markdown)
        self.figures = figures or {}
        return self.convert_markdown(markdown)

    @abstractmethod
    def convert_markdown(self, markdown: str) -> str:
        """Return `markdown` as markup, resolving its `figure:` images in `self.figures`."""

    @abstractmethod
    def render_text(self, text: str) -> str:
        """Return the plain `text` as markup, with special characters escaped."""

    def encode_document(self, markup: str) -> bytes:
        """Return the file content for the complete document `markup`."""
        return markup.encode()

    def add_figure_file(self, name: str, format: Literal["svg", "pdf", "png"]) -> str:
        """Render the figure `name` in `format`, add it to `self.files` and return its path.

        A raster image keeps its own format. The path is numbered, because `name` could reveal a key.
        """
        if name not in self.figures:
            raise SrmgenError(f"There is no figure '{name}'.")
        image_format = (
            choose_image_format(self.figures[name], format) if self.supports_raster_files else format
        )
        path = f"{FIGURES_DIRECTORY}/{self.name}-{len(self.files) + 1}.{image_format}"
        self.files[path] = render_figure_image(self.figures[name], image_format)
        return path


@lru_cache(maxsize=1024)  # Solutions repeat the questions, and every paper has the same exam tables.
def _convert_with_cache(writer_class: type[Writer], markdown: str) -> str:
    return writer_class("").convert_markdown(markdown)
