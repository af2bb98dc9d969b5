"""Concatenate .docx files that `sections.py` built, without converting their markup again."""

import re
from collections.abc import Sequence
from pathlib import Path, PurePosixPath
from tempfile import TemporaryFile
from xml.etree.ElementTree import fromstring
from zipfile import ZipFile

from srmgen.common.progress import ProgressCallback, ignore_progress, track_progress
from srmgen.render.writers.docx.package import BULLET_NUMBERING_ID, NAMESPACES, Package
from srmgen.render.writers.docx.sections import BOOKMARK_PREFIX

# Text cannot match these patterns, because each starts with a tag and "<" is escaped in text.
_RELATIONSHIP_ID = re.compile(r'(<a:blip r:embed="|<w:footerReference w:type="default" r:id=")(\w+)')
_NUMBERING_ID = re.compile(r'(<w:numId w:val=")(\d+)')
_OBJECT_ID = re.compile(r'(<(?:wp:docPr |pic:cNvPr |w:bookmarkStart w:|w:bookmarkEnd w:)id=")(\d+)')
_BOOKMARK_NUMBER = re.compile(
    rf'(<(?:w:bookmarkStart [^<]*?"|w:instrText [^<]*?> PAGEREF ){BOOKMARK_PREFIX})(\d+)'
)
_TOTAL_PAGES_FIELD = "> NUMPAGES </w:instrText>"


def join_documents(
    sources: Sequence[Path], target: Path, *, title: str, progress: ProgressCallback = ignore_progress
) -> None:
    """Write the sections of the files `sources` to `target`, with `title` and the styles of the first.

    `progress` counts the sources.
    """
    package = Package()
    with TemporaryFile() as body_file:  # The body has about 1 MB for each source.
        for index, source in enumerate(track_progress(sources, progress)):
            with ZipFile(source) as archive:
                body = _import_body(archive, package)
            body_file.write((body if index == len(sources) - 1 else _end_section(body)).encode())
        with ZipFile(sources[0]) as archive:
            styles = _read_content(archive, "styles.xml")
        target.write_bytes(package.serialize(body_file, styles=styles, title=title))


def _read_content(archive: ZipFile, path: str) -> str:
    """Return the markup inside the root element of the part at `path`, which is relative to word/."""
    _, _, content = archive.read(f"word/{path}").decode().split(">", 2)
    return content.rpartition("</")[0]


def _import_body(archive: ZipFile, package: Package) -> str:
    """Add the footers, images and lists of `archive` to `package`, and return its body with the new ids."""
    body = _read_content(archive, "document.xml").removeprefix("<w:body>").removesuffix("</w:body>")
    object_ids = {
        old_id: str(package.allocate_id())
        for old_id in sorted({match[2] for match in _OBJECT_ID.finditer(body)}, key=int)
    }
    numbering_ids = {str(BULLET_NUMBERING_ID): str(BULLET_NUMBERING_ID)}
    numbering = fromstring(archive.read("word/numbering.xml"))
    for number, start in enumerate(numbering.iterfind(".//w:startOverride", dict(NAMESPACES)), 2):
        first_number = int(start.attrib[f"{{{NAMESPACES['w']}}}val"])
        numbering_ids[str(number)] = str(package.add_numbering(first_number))
    relationship_ids = {}
    for relationship in fromstring(archive.read("word/_rels/document.xml.rels")):
        old_id, path = relationship.attrib["Id"], relationship.attrib["Target"]
        if path.startswith("media/"):
            extension = PurePosixPath(path).suffix.removeprefix(".")
            relationship_ids[old_id] = package.add_image(archive.read(f"word/{path}"), extension)
        elif path.startswith("footer"):
            # A file with one section counts all of its pages. The bookmark of that section has id 1.
            footer = _read_content(archive, path).replace(
                _TOTAL_PAGES_FIELD, _TOTAL_PAGES_FIELD.replace("NUMPAGES", f"PAGEREF {BOOKMARK_PREFIX}1")
            )
            relationship_ids[old_id] = package.add_footer(_replace_ids(_BOOKMARK_NUMBER, object_ids, footer))
    for pattern, new_ids in (
        (_OBJECT_ID, object_ids),
        (_BOOKMARK_NUMBER, object_ids),
        (_NUMBERING_ID, numbering_ids),
        (_RELATIONSHIP_ID, relationship_ids),
    ):
        body = _replace_ids(pattern, new_ids, body)
    return body


def _replace_ids(pattern: re.Pattern[str], new_ids: dict[str, str], markup: str) -> str:
    """Return `markup` with the second group of each match of `pattern` mapped through `new_ids`."""
    return pattern.sub(lambda match: match[1] + new_ids[match[2]], markup)


def _end_section(body: str) -> str:
    """Move the final section properties of `body` into its last paragraph, so that a section can follow."""
    blocks, start_tag, properties = body.rpartition("<w:sectPr>")
    before, end_tag, runs = blocks.rpartition("</w:pPr>")
    return f"{before}{start_tag}{properties}{end_tag}{runs}"
