"""Parsing of XLSX tables. Each cell is converted to the text that was most likely entered."""

import io
import re
import warnings
from collections.abc import Iterator
from datetime import date, datetime, time
from decimal import Decimal
from functools import cache
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from openpyxl import load_workbook

from srmgen.errors import SrmgenError
from srmgen.tables.table import (
    HeaderNotFoundError,
    HeaderPredicate,
    Row,
    Table,
    build_table,
    collect_nonempty_rows,
    find_header_index,
)

MAX_UNCOMPRESSED_BYTES = 100_000_000


def parse_workbook_table(path: Path, content: bytes, is_header: HeaderPredicate | None) -> Table:
    """Return the table on the first visible sheet of `content` that has one.

    `path` is used in error messages, and `is_header` is as in `read_table`.
    """
    try:
        with warnings.catch_warnings(action="ignore"):  # openpyxl lists the features that it skips
            sheets = _read_sheets(path, content)
    except SrmgenError:
        raise
    except Exception as error:  # zipfile, zlib, the XML parser and openpyxl share no exception type
        raise SrmgenError(f"{path} is damaged, or is not an XLSX file. Save it as XLSX or CSV.") from error
    tables = {
        name: build_table(path, rows, index, None)
        for name, rows in sheets.items()
        if (index := find_header_index(rows, is_header)) is not None
    }
    if not tables:
        raise HeaderNotFoundError(path, next((rows[0].cells for rows in sheets.values() if rows), []))
    first, *others = [name for name, table in tables.items() if table.rows] or list(tables)[:1]
    tables[first].other_sheets = others
    return tables[first]


def _read_sheets(path: Path, content: bytes) -> dict[str, list[Row]]:
    if sum(entry.file_size for entry in ZipFile(io.BytesIO(content)).infolist()) > MAX_UNCOMPRESSED_BYTES:
        raise SrmgenError(
            f"{path} unpacks to over the limit of {MAX_UNCOMPRESSED_BYTES // 10**6} MB. Split it."
        )

    def load_sheets(*, data_only: bool) -> dict[str, list[Row]]:
        workbook = load_workbook(io.BytesIO(content), read_only=True, data_only=data_only)
        visible = [sheet for sheet in workbook.worksheets if sheet.sheet_state == "visible"]
        return {sheet.title: collect_nonempty_rows(path, _read_rows(sheet)) for sheet in visible}

    sheets = load_sheets(data_only=False)
    if not any(cell[:1] == "=" for rows in sheets.values() for row in rows for cell in row.cells):
        return sheets
    # A formula is replaced by its cached result. Without one, its text is retained.
    for name, rows in load_sheets(data_only=True).items():
        rows_by_number = {row.number: row for row in sheets[name]}
        for row in rows:
            merged = rows_by_number[row.number]
            merged.cells = [result or text for result, text in zip(row.cells, merged.cells, strict=True)]
        sheets[name] = collect_nonempty_rows(path, sheets[name])
    return sheets


def _read_rows(sheet: Any) -> Iterator[Row]:
    sheet.reset_dimensions()  # some programs record incorrect dimensions
    for number, cells in enumerate(sheet.iter_rows(), 1):
        yield Row(number, ["" if cell.value is None else _format_cell(cell) for cell in cells])


def _format_cell(cell: Any) -> str:
    value = cell.value
    if isinstance(value, str):
        return value.replace("_x000D_", "").strip()
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        return _format_number(value, cell.number_format or "")
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    if isinstance(value, date | time):
        return value.isoformat()
    return str(getattr(value, "text", value))  # an array formula, or a duration


def _format_number(value: float, number_format: str) -> str:
    """Format `value` with all stored digits, and the padding and symbols of `number_format`."""
    digits, places, is_percent, is_currency = _parse_number_format(number_format)
    # Spreadsheets keep 15 digits; later digits are floating-point error.
    exact = Decimal(value) if isinstance(value, int) else Decimal(f"{value:.15g}")
    integer_part, _, decimals = f"{abs(exact.scaleb(2) if is_percent else exact):f}".partition(".")
    text = f"{integer_part.zfill(digits)}.{decimals.ljust(places, '0')}".rstrip(".")
    return "-" * (value < 0) + "$" * is_currency + text + "%" * is_percent


@cache
def _parse_number_format(number_format: str) -> tuple[int, int, bool, bool]:
    """Return (minimum integer digits, decimal places, is percent, is currency) for `number_format`."""
    positive_format = re.sub(r"\[\$-[^\]]*\]", "", number_format.split(";")[0])  # without locale codes
    code = re.sub(r'"[^"]*"|\[[^\]]*\]|[\\_*].', "", positive_format)
    decimals = re.search(r"\.(0+)(?![0#]*E)", code)
    digits = len(code) if set(code) == {"0"} else 0
    is_currency = "$" in positive_format.replace("[$", "")
    return digits, len(decimals[1]) if decimals else 0, "%" in code, is_currency
