"""Helpers shared by the Moodle and Canvas exports: question versions, HTML with TeX, and XML."""

import hashlib
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from html import escape
from xml.etree.ElementTree import Element, SubElement, tostring

from msgspec.structs import replace

from srmgen.catalog.exam_tables import format_exam_table
from srmgen.export.lms.fields import Choice
from srmgen.figures import Figure
from srmgen.model.part import AnswerType
from srmgen.model.problems import Problem, ProblemSet
from srmgen.model.slots import group_problems_by_slot
from srmgen.render.markdown.problems import append_instruction, join_paragraphs
from srmgen.render.plots.images import PNG_DPI, choose_image_format, render_figure_image
from srmgen.render.writers.html_fragments import Dialect, write_html

XML_DECLARATION = b'<?xml version="1.0" encoding="UTF-8"?>\n'
TABLE_STYLE = "margin:0.6em auto;border-collapse:collapse;border-top:1px solid;border-bottom:1px solid"
_INVALID_XML_CHARACTER = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def group_question_versions(problem_set: ProblemSet) -> list[list[Problem]]:
    """Return the distinct versions of each question of `problem_set`, in the first paper's order."""
    groups = []
    for problems in group_problems_by_slot(problem_set).values():
        versions: list[Problem] = []
        for problem in problems.values():
            if not any(_is_same_version(problem, version) for version in versions):
                versions.append(problem)
        groups.append(list(map(_add_selection_instructions, versions)))
    return groups


def format_import_title(problem_set: ProblemSet) -> str:
    """Return the title of `problem_set` with any revision, so that an import never mixes two revisions."""
    revision = problem_set.revision
    return f"{problem_set.title}, revision {revision}" if revision > 1 else problem_set.title


def _add_selection_instructions(problem: Problem) -> Problem:
    """Add "Select all that apply." where it is missing. Other parts show their form through their inputs."""
    parts = [
        append_instruction(part, problem.question) if part.type == AnswerType.CHOICES else part
        for part in problem.parts
    ]
    return replace(problem, parts=parts)


def _is_same_version(first: Problem, second: Problem) -> bool:
    def get_content(problem: Problem) -> object:
        return [(part.prompt, part.exact, part.options) for part in problem.parts], problem.figures

    return first.question == second.question and get_content(first) == get_content(second)


def format_tables(problem_set: ProblemSet) -> str:
    """Return, as Markdown, the statistical tables that any problem of `problem_set` needs."""
    names = {name for paper in problem_set.papers for problem in paper.problems for name in problem.tables}
    return join_paragraphs(*(format_exam_table(name, problem_set.exam) for name in sorted(names)))


def compute_digest(content: bytes) -> str:
    """Return the first 24 hexadecimal digits of the SHA-256 digest of `content`."""
    return hashlib.sha256(content).hexdigest()[:24]


def _render_tex(tex: str, is_display: bool) -> str:
    source = escape(tex, quote=False)
    return f"<p>$${source}$$</p>" if is_display else rf"\({source}\)"


def escape_lms_markup(text: str) -> str:
    """Escape `text` so that neither MathJax nor Moodle's cloze parser interprets it."""
    text = escape(text, quote=False).replace("{", "&#123;").replace("@@", "@&#64;")
    return text.replace("\\", "<span>\\</span>").replace("$$", "<span>$</span><span>$</span>")


@dataclass
class RichTextRenderer:
    """Renders Markdown as HTML with TeX for MathJax, and collects the images that it refers to."""

    file_base: str  # the URL prefix of an attached file
    figures: Mapping[str, Figure] = field(default_factory=dict)
    images: dict[str, bytes] = field(default_factory=dict)
    render_math: Callable[[str, bool], str] = _render_tex

    def render_blocks(self, markdown: str) -> str:
        """Render `markdown` as block-level HTML, and add its figures to `images`."""
        dialect = Dialect(
            self.render_math, self._add_image, escape_lms_markup, TABLE_STYLE, "padding:2px 9px;"
        )
        return write_html(markdown, self.figures, dialect) if markdown else ""

    def render_inline(self, markdown: str) -> str:
        """Render `markdown`, without the <p> element if it is a single paragraph."""
        html = self.render_blocks(markdown)
        return html[3:-4] if html.startswith("<p>") and html.find("</p>") == len(html) - 4 else html

    def render_choice(self, choice: Choice) -> str:
        """Render `choice` with its letter, by which the solution refers to it."""
        html = self.render_inline(choice.text)
        return f"({choice.letter}) {html}".strip() if choice.letter else html

    def _add_image(self, figure: Figure) -> str:
        image_format = choose_image_format(figure, "png")
        content = render_figure_image(figure, image_format)
        name = f"{compute_digest(content)}.{image_format}"
        self.images[name] = content
        width_inches = figure.image.width_inches if figure.image else int.from_bytes(content[16:20]) / PNG_DPI
        width = round(width_inches * 115)  # slightly above its printed size
        return f'src="{self.file_base}/{name}" width="{width}" style="max-width:100%;height:auto"'


def add_element(parent: Element, path: str, text: str | None = None, /, **attributes: str) -> Element:
    """Append nested elements to `parent` along `path`, as in "name/text".

    Return the innermost element, which gets `text` and `attributes`.
    """
    for tag in path.split("/"):
        parent = SubElement(parent, tag)
    parent.text = text
    parent.attrib.update(attributes)
    return parent


def serialize_element(element: Element) -> bytes:
    """Return `element` in UTF-8, without the characters that XML 1.0 forbids."""
    return _INVALID_XML_CHARACTER.sub("", tostring(element, "unicode")).encode()


def serialize_xml(root: Element) -> bytes:
    """Return `root` as a UTF-8 document."""
    return XML_DECLARATION + serialize_element(root)
