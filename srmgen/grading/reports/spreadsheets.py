"""Encoding of rows as CSV or XLSX, such that a spreadsheet never evaluates a string as a formula."""

import csv
import io
from collections.abc import Sequence

lazy from openpyxl import Workbook
lazy from openpyxl.cell import Cell as WorksheetCell
lazy from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, WriteOnlyCell
lazy from openpyxl.styles import Font
lazy from openpyxl.utils import get_column_letter

from srmgen.common.progress import ProgressCallback, ignore_progress, track_progress

type Cell = str | float | None
type Rows = Sequence[Sequence[Cell]]

FORMULA_PREFIXES = ("=", "+", "-", "@")
MAX_COLUMN_WIDTH = 60
WIDTH_SAMPLE_ROW_COUNT = 200  # the leading rows that determine the column widths


def encode_csv(rows: Rows, encoding: str = "utf-8-sig") -> bytes:
    """Return `rows` as CSV. A string that starts like a formula is prefixed with an apostrophe.

    The default `encoding` has the byte order mark that Excel needs to detect UTF-8.
    """

    def format_cell(cell: Cell) -> str:
        if isinstance(cell, str):
            return f"'{cell}" if cell.startswith(FORMULA_PREFIXES) else cell
        return "" if cell is None else f"{cell:.12g}"

    buffer = io.StringIO()
    csv.writer(buffer).writerows(map(format_cell, row) for row in rows)
    return buffer.getvalue().encode(encoding)


def encode_xlsx(title: str, rows: Rows, progress: ProgressCallback = ignore_progress) -> bytes:
    """Return a workbook with `rows` on one sheet named `title`. `progress` counts those after the header."""
    workbook = Workbook(write_only=True)
    sheet = workbook.create_sheet(title)
    sheet.freeze_panes = "B2"
    for number, column in enumerate(zip(*rows[:WIDTH_SAMPLE_ROW_COUNT], strict=True), 1):
        max_length = max(len(str(cell or "")) for cell in column)
        sheet.column_dimensions[get_column_letter(number)].width = min(
            MAX_COLUMN_WIDTH, max(4, max_length) + 2
        )

    def create_text_cell(text: str) -> WorksheetCell:
        cell = WriteOnlyCell(
            sheet, ILLEGAL_CHARACTERS_RE.sub("", text).replace("\ufffe", "").replace("\uffff", "")
        )
        cell.data_type, cell.number_format = "s", "@"
        return cell

    header = [create_text_cell(str(heading)) for heading in rows[0]]
    for cell in header:
        cell.font = Font(bold=True)
    sheet.append(header)
    for row in track_progress(rows[1:], progress):
        sheet.append([create_text_cell(cell) if isinstance(cell, str) else cell for cell in row])
    buffer = io.BytesIO()
    workbook.save(buffer)
    return buffer.getvalue()
