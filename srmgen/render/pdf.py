"""Compile Typst to PDF, checking font coverage first, and concatenate PDFs."""

from collections.abc import Iterable, Mapping
from functools import cache
from io import BytesIO
from pathlib import Path
from typing import Any, Literal

lazy import typst
lazy from pypdfium2 import PdfDocument

import srmgen.common.parallel as parallel
from srmgen.errors import SrmgenError

FONT_ADVICE = (
    "Install a font that has them (the Noto fonts cover every script) and run the command again, "
    "or use --format html."
)
# Typst evicts a cache entry that the last 10 compilations did not use, and has no call that evicts directly.
CACHE_AGING_COMPILATIONS = 7


@cache
def _create_compiler(system_fonts: bool) -> typst.Compiler:
    parallel.may_fork = False  # Typst starts threads, after which fork is unsafe.
    # System fonts are slow to enumerate and make the output machine-dependent.
    return typst.Compiler(font_paths=typst.Fonts(include_system_fonts=system_fonts))


@cache
def _has_glyph(character: str, system_fonts: bool) -> bool:
    """Return whether a font has `character`. Typst reports a missing glyph only for PDF/A output."""
    try:
        probe = f'#"\\u{{{ord(character):x}}}"'.encode()
        _create_compiler(system_fonts).compile(probe, format="pdf", pdf_standards=["a-2b"], timestamp=0)
    except typst.TypstError as error:
        return "could not be displayed" not in error.message
    return True


def _find_missing_glyphs(text: Iterable[str], system_fonts: bool) -> list[str]:
    # The built-in fonts have all of Latin Extended-A and the usual punctuation.
    candidates = (
        character for character in set(text) if character > "\u017f" and character not in "−–—‘’“”…≈"
    )
    return sorted(character for character in candidates if not _has_glyph(character, system_fonts))


def find_unprintable_characters(text: str) -> list[str]:
    """Return the characters of `text` that are in neither the built-in nor the system fonts."""
    return _find_missing_glyphs(_find_missing_glyphs(text, False), True)


def describe_characters(characters: list[str]) -> str:
    """Format the first eight `characters` with their code points, for an error message."""
    return ", ".join(f"{character} (U+{ord(character):04X})" for character in characters[:8])


def compile_pdf(source: str, images: Mapping[str, bytes]) -> bytes:
    """Compile the Typst `source` to PDF; `images` maps the paths that it references to their content.

    Raise SrmgenError if a character has no font or compilation fails.
    """
    text = "".join([source, *(content.decode() for content in images.values())])  # Figures have text too.
    if missing := find_unprintable_characters(text):
        raise SrmgenError(
            f"No font on this computer has these characters: {describe_characters(missing)}. {FONT_ADVICE}"
        )
    files: Any = {"main.typ": source.encode(), **images}
    try:
        pdf = _create_compiler(bool(_find_missing_glyphs(text, False))).compile(
            files, format="pdf", pdf_tags=False
        )
    except typst.TypstError as error:
        raise SrmgenError(f"The PDF could not be typeset: {error.message}\n{error.diagnostic}") from None
    assert isinstance(pdf, bytes)
    return pdf


def trim_layout_cache() -> None:
    """Release what Typst has cached for all but the latest documents, which is about 40 MB for 60 pages."""
    for _ in range(CACHE_AGING_COMPILATIONS):
        _create_compiler(False).compile(b"", format="pdf")


def convert_svg(svg: str, format: Literal["pdf", "png"], dpi: float | None = None) -> bytes:
    """Return the document `svg` as one page of its own size in `format`, rasterized at `dpi` for a PNG."""
    page = (
        b'#set document(date: none)\n#set page(width: auto, height: auto, margin: 0pt)\n#image("figure.svg")'
    )
    files: Any = {"main.typ": page, "figure.svg": svg.encode()}
    compiler = _create_compiler(bool(_find_missing_glyphs(svg, False)))
    content = compiler.compile(files, format=format, ppi=dpi, pdf_tags=False)
    assert isinstance(content, bytes)
    return content


def concatenate_pdfs(sources: Iterable[bytes], *, pad_to_even_pages: bool = False) -> bytes:
    """Return the PDFs `sources` as one.

    With `pad_to_even_pages`, a blank page follows each source with an odd page count, so that in duplex
    printing each source starts on a new sheet.
    """
    joined, content = PdfDocument.new(), BytesIO()
    for source in sources:
        document = PdfDocument(source)
        joined.import_pages(document)
        if pad_to_even_pages and len(document) % 2:
            joined.new_page(*document.get_page_size(0))
        document.close()
    # Save to memory: pdfium's write callback would suppress an OSError, such as a full disk.
    joined.save(content)
    joined.close()
    return content.getvalue()


def join_pdfs(sources: Iterable[Path], target: Path, *, pad_to_even_pages: bool) -> None:
    """Concatenate the files `sources` into `target`. `concatenate_pdfs` defines `pad_to_even_pages`."""
    target.write_bytes(concatenate_pdfs(map(Path.read_bytes, sources), pad_to_even_pages=pad_to_even_pages))
