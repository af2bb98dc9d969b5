"""Parsing of delimited text tables, with separator detection."""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from srmgen.errors import SrmgenError
from srmgen.tables.decoding import DecodedText
from srmgen.tables.table import (
    MAX_HEADER_SEARCH_ROWS,
    HeaderNotFoundError,
    HeaderPredicate,
    Row,
    Table,
    build_table,
    collect_nonempty_rows,
    find_header_index,
)

SEPARATORS = ("\t", ";", ",", "|")  # the first wins a tie: commas also occur inside cells
# Excel's separator hint, and the code fence around a table pasted from Markdown.
IGNORED_LINE = re.compile(r'\A"?sep=.*|^```\w*$', re.IGNORECASE | re.MULTILINE)
TEXT_FORMULA = re.compile(r'="([^"]*)"')  # exports use this to preserve an id's leading zeros


def parse_delimited_table(path: Path, decoded: DecodedText, is_header: HeaderPredicate | None) -> Table:
    """Parse `decoded`, the content of `path`, into a table. `is_header` is as in `read_table`."""
    text = IGNORED_LINE.sub("", decoded.text)
    separator = _detect_separator(path, text, is_header)
    if not separator and is_header and not _has_header(path, text, is_header):
        # Read as one column, a row of quoted cells would be reported as a quoting error.
        separator = _detect_separator(path, text, None)
    rows = collect_nonempty_rows(path, _parse_rows(path, text, separator))
    index = find_header_index(rows, is_header)
    if index is None:
        raise HeaderNotFoundError(path, rows[0].cells if rows else [])
    return replace(build_table(path, rows, index, separator), is_unicode=decoded.is_unicode)


def _detect_separator(path: Path, text: str, is_header: HeaderPredicate | None) -> str:
    """Return the separator that gives the most rows the header's column count; "" for one column."""
    scores: dict[str, tuple[int, int]] = {}
    for separator in (*SEPARATORS, " "):
        # Spaces separate the columns of R output, but also the words of a name.
        if separator == " " and (scores or (is_header and _has_header(path, text, is_header))):
            break
        rows = _parse_leading_rows(path, text, separator)
        index = find_header_index(rows, is_header)
        if index is not None and (column_count := len(rows[index].cells)) > 1:
            matching_row_count = sum(len(row.cells) == column_count for row in rows[index:])
            if separator != " " or matching_row_count == len(rows) - index > 1:
                scores[separator] = (matching_row_count, column_count)
    return max(scores, key=scores.__getitem__, default="")


def _has_header(path: Path, text: str, is_header: HeaderPredicate) -> bool:
    return find_header_index(_parse_leading_rows(path, text, ""), is_header) is not None


def _parse_leading_rows(path: Path, text: str, separator: str) -> list[Row]:
    rows = []
    with suppress(SrmgenError):  # an incorrect separator can cause a quoting error
        for row in _parse_rows(path, text, separator):
            if any(row.cells):
                rows.append(row)
            if len(rows) == 2 * MAX_HEADER_SEARCH_ROWS:
                break
    return rows


def _parse_rows(path: Path, text: str, separator: str) -> Iterator[Row]:
    reader = csv.reader(io.StringIO(text), delimiter=separator or "\x1f", skipinitialspace=True, strict=True)
    line_number = 1
    try:
        for cells in reader:
            yield Row(line_number, [_unwrap_text_formula(cell.strip()) for cell in cells])
            line_number = reader.line_num + 1
    except csv.Error as error:
        raise SrmgenError(
            f"{path}, row {line_number}: a cell is too long, or its quotation marks do not pair up ({error})."
        ) from error


def _unwrap_text_formula(text: str) -> str:
    match = text.startswith('="') and TEXT_FORMULA.fullmatch(text)
    return match[1] if match else text
