"""The table of output formats. `srmgen --help` imports this module, so each implementation is lazy."""

from collections.abc import Callable, Collection
from dataclasses import dataclass

from srmgen.common.progress import ProgressCallback
from srmgen.errors import UsageError, format_name_suggestion
lazy from srmgen.export.bubble_sheets.printing import build_bubble_sheets
lazy from srmgen.export.lms.canvas import build_canvas_zip
lazy from srmgen.export.lms.moodle import build_moodle_xml
lazy from srmgen.model.problems import ProblemSet
lazy from srmgen.render.writers.base import Writer
lazy from srmgen.render.writers.docx.writer import DocxWriter
lazy from srmgen.render.writers.html import HtmlWriter
lazy from srmgen.render.writers.latex import LatexWriter
lazy from srmgen.render.writers.markdown import GitHubWriter, MarkdownWriter
lazy from srmgen.render.writers.typst import TypstWriter

# A dataclass evaluates its annotations, which would resolve the lazy imports. An alias defers that.
type WriterFactory = Callable[[str], Writer]
type FileBuilder = Callable[[ProblemSet, ProgressCallback], bytes]


@dataclass(frozen=True, kw_only=True)
class DocumentFormat:
    """A format in which the problems, solutions and key of each paper are rendered from layouts."""

    extension: str
    create_writer: WriterFactory  # takes the prefix of the document's image file names
    requires_fonts: bool = False  # whether student names must be printable in an installed font
    cost_per_problem: float = 1  # rendering time relative to PDF; decides whether to start workers


@dataclass(frozen=True, kw_only=True)
class SingleFileFormat:
    """A format in which the whole set is one file."""

    path: str  # relative to the set's directory, under student/ or instructor/
    build_file: FileBuilder


# The keys are the values of --format. Each lambda defers its import until the format is used.
OUTPUT_FORMATS: frozendict[str, DocumentFormat | SingleFileFormat] = frozendict(
    md=DocumentFormat(
        extension="md", create_writer=lambda prefix: MarkdownWriter(prefix), cost_per_problem=0.002
    ),
    gfm=DocumentFormat(
        extension="md", create_writer=lambda prefix: GitHubWriter(prefix), cost_per_problem=0.002
    ),
    tex=DocumentFormat(
        extension="tex", create_writer=lambda prefix: LatexWriter(prefix), requires_fonts=True
    ),
    pdf=DocumentFormat(
        extension="pdf", create_writer=lambda prefix: TypstWriter(prefix), requires_fonts=True
    ),
    html=DocumentFormat(extension="html", create_writer=lambda prefix: HtmlWriter(prefix)),
    docx=DocumentFormat(extension="docx", create_writer=lambda prefix: DocxWriter(prefix)),
    bubble=SingleFileFormat(
        path="student/bubble-sheets.pdf", build_file=lambda *arguments: build_bubble_sheets(*arguments)
    ),
    moodle=SingleFileFormat(
        path="instructor/moodle.xml", build_file=lambda *arguments: build_moodle_xml(*arguments)
    ),
    canvas=SingleFileFormat(
        path="instructor/canvas.zip", build_file=lambda *arguments: build_canvas_zip(*arguments)
    ),
)
DOCUMENT_FORMATS = frozendict(
    {name: entry for name, entry in OUTPUT_FORMATS.items() if isinstance(entry, DocumentFormat)}
)
SINGLE_FILE_FORMATS = frozendict(
    {name: entry for name, entry in OUTPUT_FORMATS.items() if isinstance(entry, SingleFileFormat)}
)


def validate_format_name(format_name: str, known_names: Collection[str] = OUTPUT_FORMATS) -> None:
    """Raise UsageError, with the nearest match, unless `format_name` is in `known_names`."""
    if format_name not in known_names:
        suggestion = format_name_suggestion(format_name, known_names)
        raise UsageError(f"There is no format '{format_name}'.{suggestion}")


def choose_extension(format_name: str, requested_names: Collection[str]) -> str:
    """Return the file extension of the document format `format_name`.

    If a format in `requested_names` precedes it in the table with the same extension, the result is
    prefixed with `format_name`, as in "gfm.md".
    """
    extension = DOCUMENT_FORMATS[format_name].extension
    first_name = next(
        name
        for name, entry in DOCUMENT_FORMATS.items()
        if entry.extension == extension and (name == format_name or name in requested_names)
    )
    return extension if first_name == format_name else f"{format_name}.{extension}"
