"""One reader for answer sheets, rosters and data files: CSV, TSV or XLSX in, rows of text out."""

from pathlib import Path

from srmgen.errors import SrmgenError
from srmgen.tables.decoding import DecodedText, decode_text
from srmgen.tables.delimited import parse_delimited_table
from srmgen.tables.table import (
    MAX_BYTES,
    MAX_ROWS,
    HeaderNotFoundError,
    HeaderPredicate,
    Row,
    Table,
    normalize_heading,
)
lazy from srmgen.tables.workbook import parse_workbook_table

__all__ = [
    "MAX_BYTES",
    "MAX_ROWS",
    "HeaderNotFoundError",
    "Row",
    "Table",
    "normalize_heading",
    "read_table",
    "read_text",
]

ZIP_SIGNATURE, OLE_SIGNATURE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


def read_table(path: Path, is_header: HeaderPredicate | None = None) -> Table:
    """Read the table at `path`. Its header is the first row that `is_header` accepts, or the first full
    row.

    Raises `HeaderNotFoundError` if no leading row qualifies, and `SrmgenError` if the file is invalid.
    """
    content = _read_bytes(path)
    if content.startswith(ZIP_SIGNATURE):
        return parse_workbook_table(path, content, is_header)
    return parse_delimited_table(path, decode_text(path, content), is_header)


def read_text(path: Path) -> DecodedText | None:
    """Return the decoded content of the file at `path`; None if it is a workbook."""
    content = _read_bytes(path)
    return None if content.startswith(ZIP_SIGNATURE) else decode_text(path, content)


def _read_bytes(path: Path) -> bytes:
    with path.open("rb") as file:
        content = file.read(MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        raise SrmgenError(f"{path} is over the limit of {MAX_BYTES // 10**6} MB. Split it.")
    if content.startswith(OLE_SIGNATURE):
        raise SrmgenError(f"{path} is an old or password-protected Office file. Save it as XLSX or CSV.")
    return content
