"""The parts of a .docx file and their relationships (ECMA-376 part 2), as a reproducible ZIP archive."""

import io
import shutil
import zipfile
from html import escape
from typing import IO
from xml.etree.ElementTree import fromstring

from srmgen.render.writers.docx.paragraphs import ITEM_INDENT

BULLET_NUMBERING_ID = 1
_SCHEMAS = "http://schemas.openxmlformats.org"
_RELATIONSHIPS = f"{_SCHEMAS}/officeDocument/2006/relationships"
_CONTENT_TYPE_PREFIX = "application/vnd.openxmlformats-"
NAMESPACES = frozendict(
    w=f"{_SCHEMAS}/wordprocessingml/2006/main",
    m=f"{_SCHEMAS}/officeDocument/2006/math",
    r=_RELATIONSHIPS,
    wp=f"{_SCHEMAS}/drawingml/2006/wordprocessingDrawing",
    a=f"{_SCHEMAS}/drawingml/2006/main",
    pic=f"{_SCHEMAS}/drawingml/2006/picture",
)
DOCUMENT_PATH = "word/document.xml"
_XML_DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
# Without compatibilityMode 15, Word opens the file in its compatibility mode.
_SETTINGS = (
    '<w:compat><w:compatSetting w:name="compatibilityMode" w:uri="http://schemas.microsoft.com/office/word" '
    'w:val="15"/></w:compat><m:mathPr><m:mathFont m:val="Cambria Math"/><m:dispDef/>'
    '<m:defJc m:val="centerGroup"/></m:mathPr>'
)


def _format_part(root_tag: str, content: str) -> bytes:
    declarations = " ".join(f'xmlns:{prefix}="{uri}"' for prefix, uri in NAMESPACES.items())
    return f"{_XML_DECLARATION}<w:{root_tag} {declarations}>{content}</w:{root_tag}>".encode()


def _write_document_part(archive: zipfile.ZipFile, body_file: IO[bytes]) -> None:
    """Write the main part to `archive`, streaming the body from `body_file`."""
    head, _, tail = _format_part("document", "<w:body>\0</w:body>").partition(b"\0")
    info = zipfile.ZipInfo(DOCUMENT_PATH)
    info.compress_type = zipfile.ZIP_DEFLATED
    info.file_size = body_file.seek(0, io.SEEK_END)  # It decides whether the entry needs ZIP64.
    body_file.seek(0)
    with archive.open(info, "w") as part:
        part.write(head)
        shutil.copyfileobj(body_file, part)
        part.write(tail)


def _format_relationships(types_by_target: dict[str, str]) -> bytes:
    entries = "".join(
        f'<Relationship Id="rId{number}" Type="{relationship_type}" Target="{target}"/>'
        for number, (target, relationship_type) in enumerate(types_by_target.items(), 1)
    )
    namespace = f"{_SCHEMAS}/package/2006/relationships"
    return f'{_XML_DECLARATION}<Relationships xmlns="{namespace}">{entries}</Relationships>'.encode()


class Package:
    """Collects the images, footers and list definitions that a document's body references."""

    def __init__(self) -> None:
        self._parts: dict[str, tuple[str, bytes]] = {}  # type and content, by path relative to word/
        self._image_ids: dict[bytes, str] = {}
        self._list_starts: list[int] = []
        self._last_id = 0

    def allocate_id(self) -> int:
        """Return an unused id for a drawing or a bookmark."""
        self._last_id += 1
        return self._last_id

    def _add_part(self, path: str, part_type: str, content: bytes) -> str:
        self._parts[path] = part_type, content
        return f"rId{len(self._parts)}"

    def add_image(self, content: bytes, extension: str) -> str:
        """Store the image `content` once, with `extension` "png" or "jpeg". Return its relationship id."""
        if content not in self._image_ids:
            path = f"media/image{len(self._image_ids) + 1}.{extension}"
            self._image_ids[content] = self._add_part(path, "image", content)
        return self._image_ids[content]

    def add_footer(self, paragraphs: str) -> str:
        """Store a footer with the markup `paragraphs`, and return its relationship id."""
        return self._add_part(f"footer{len(self._parts) + 1}.xml", "footer", _format_part("ftr", paragraphs))

    def add_numbering(self, start: int | None) -> int:
        """Return the numbering id of a new list that counts from `start`, or has bullets if that is None."""
        if start is None:
            return BULLET_NUMBERING_ID
        self._list_starts.append(start)
        return len(self._list_starts) + 1

    def _format_numbering(self) -> str:
        definitions = "".join(
            f'<w:abstractNum w:abstractNumId="{index}"><w:lvl w:ilvl="0"><w:start w:val="1"/>'
            f'<w:numFmt w:val="{number_format}"/><w:lvlText w:val="{label}"/>'
            f'<w:pPr><w:ind w:left="{ITEM_INDENT}" w:hanging="{ITEM_INDENT}"/></w:pPr>'
            "</w:lvl></w:abstractNum>"
            for index, (number_format, label) in enumerate([("bullet", "•"), ("decimal", "%1.")])
        )
        numbered_lists = "".join(
            f'<w:num w:numId="{number}"><w:abstractNumId w:val="1"/><w:lvlOverride w:ilvl="0">'
            f'<w:startOverride w:val="{start}"/></w:lvlOverride></w:num>'
            for number, start in enumerate(self._list_starts, 2)
        )
        return f'{definitions}<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>{numbered_lists}'

    def _format_content_types(self) -> bytes:
        defaults = {
            "rels": f"{_CONTENT_TYPE_PREFIX}package.relationships+xml",
            "xml": "application/xml",
            "png": "image/png",
            "jpeg": "image/jpeg",
        }
        overrides = {
            "docProps/core.xml": "package.core-properties",
            DOCUMENT_PATH: "officedocument.wordprocessingml.document.main",
        } | {
            f"word/{path}": f"officedocument.wordprocessingml.{part_type}"
            for path, (part_type, _) in self._parts.items()
            if part_type != "image"
        }
        entries = [f'<Default Extension="{name}" ContentType="{value}"/>' for name, value in defaults.items()]
        entries += [
            f'<Override PartName="/{path}" ContentType="{_CONTENT_TYPE_PREFIX}{value}+xml"/>'
            for path, value in overrides.items()
        ]
        namespace = f"{_SCHEMAS}/package/2006/content-types"
        return f'{_XML_DECLARATION}<Types xmlns="{namespace}">{"".join(entries)}</Types>'.encode()

    def serialize(self, body_file: IO[bytes], *, styles: str, title: str) -> bytes:
        """Return the file with the markup in `body_file` and `styles`. `title` is its only metadata."""
        fromstring(_format_part("styles", styles))  # Raises ParseError if a layout's styles are malformed.
        for name, content in (
            ("styles", styles),
            ("numbering", self._format_numbering()),
            ("settings", _SETTINGS),
        ):
            self._add_part(f"{name}.xml", name, _format_part(name, content))
        core_properties = (
            f"{_XML_DECLARATION}<cp:coreProperties "
            f'xmlns:cp="{_SCHEMAS}/package/2006/metadata/core-properties" '
            f'xmlns:dc="http://purl.org/dc/elements/1.1/"><dc:title>{escape(title)}</dc:title>'
            "</cp:coreProperties>"
        )
        files = {
            "[Content_Types].xml": self._format_content_types(),
            "_rels/.rels": _format_relationships(
                {
                    DOCUMENT_PATH: f"{_RELATIONSHIPS}/officeDocument",
                    "docProps/core.xml": f"{_SCHEMAS}/package/2006/relationships/metadata/core-properties",
                }
            ),
            "docProps/core.xml": core_properties.encode(),
            DOCUMENT_PATH: b"",
            "word/_rels/document.xml.rels": _format_relationships(
                {path: f"{_RELATIONSHIPS}/{part_type}" for path, (part_type, _) in self._parts.items()}
            ),
        } | {f"word/{path}": content for path, (_, content) in self._parts.items()}
        output = io.BytesIO()
        with zipfile.ZipFile(output, "w") as archive:
            for path, data in files.items():
                if path == DOCUMENT_PATH:
                    _write_document_part(archive, body_file)
                else:
                    archive.writestr(zipfile.ZipInfo(path), data, zipfile.ZIP_DEFLATED)  # The date is fixed.
        return output.getvalue()
