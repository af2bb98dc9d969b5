"""The table model, and header detection."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from statistics import median_high

from srmgen.errors import SrmgenError
from srmgen.tables.decoding import format_encoding_warning

MAX_BYTES = 20_000_000
MAX_ROWS = 100_000
MAX_COLUMNS = 2_000
MAX_HEADER_SEARCH_ROWS = 30  # nonempty rows that are searched for the header

type HeaderPredicate = Callable[[list[str]], bool]


@dataclass
class Row:
    """A row of stripped cells, padded to the header's length. A longer row retains all its cells."""

    number: int  # the line of a text file on which it starts, or the row of a sheet
    cells: list[str]
    has_missing_cells: bool = False  # a line of text with fewer cells than the header


@dataclass
class Table:
    """The header and the data rows of a file, as text."""

    path: Path
    header: list[str]
    rows: list[Row]  # none is empty
    # "," ";" "\t" "|" or " "; "" for a single column; None for a workbook, whose numbers use a point.
    separator: str | None = None
    header_row_number: int = 1
    other_sheets: list[str] = field(default_factory=list)  # unread sheets that hold such a table too
    is_unicode: bool = True

    def get_encoding_warning(self, names: Iterable[str] = ()) -> str | None:
        """Return a warning if the file is not Unicode. It quotes one of `names`, or else another cell."""
        if self.is_unicode:
            return None
        cells = (cell for row in self.rows for cell in row.cells)
        return format_encoding_warning(self.path, chain(names, cells, self.header))

    def format_location(self, row: Row, column: int | None = None) -> str:
        """Return the location of `row` and the zero-based `column`, such as "row 7, column C (1a)"."""
        if column is None:
            return f"row {row.number}"
        name = self.header[column] if column < len(self.header) else ""
        return f"row {row.number}, column {format_column_letters(column)}" + (f" ({name})" if name else "")

    def find_overflow_error(self, row: Row) -> str | None:
        """Return an error message if `row` has more cells than the header, otherwise None."""
        if len(row.cells) <= len(self.header):
            return None
        advice = f"Put quotes round any cell that holds {self.separator!r}." if self.separator else ""
        counts = f"it has {len(row.cells)} cells and the header has {len(self.header)}."
        return f"{counts} {advice or 'Give every column a heading.'}"


class HeaderNotFoundError(SrmgenError):
    """The file at `path` has no header row. The message quotes `first_row`."""

    def __init__(self, path: Path, first_row: list[str]) -> None:
        preview = ", ".join(filter(None, first_row))[:100]
        self.first_row_description = f"Its first row is {preview!r}." if preview else "It is empty."
        super().__init__(f"{path} has no header row. {self.first_row_description}")


def format_column_letters(index: int) -> str:
    """Return the spreadsheet name of the zero-based column `index`: "A" for 0, "AA" for 26."""
    return (format_column_letters(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)


def normalize_heading(heading: str) -> str:
    """Return `heading` as lowercase words for comparison: "Student_ID:" gives "student id"."""
    return " ".join(re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", heading).casefold()))


def collect_nonempty_rows(path: Path, rows: Iterable[Row]) -> list[Row]:
    """Return the nonempty `rows` of `path`. Raise `SrmgenError` as soon as a size limit is exceeded."""
    nonempty_rows = []
    for row in rows:
        if any(row.cells):
            nonempty_rows.append(row)
            if len(nonempty_rows) > MAX_ROWS + MAX_HEADER_SEARCH_ROWS:
                raise SrmgenError(f"{path} is over the limit of {MAX_ROWS:,} rows. Split it.")
            if any(row.cells[MAX_COLUMNS:]):
                raise SrmgenError(f"{path}, row {row.number}, is over the limit of {MAX_COLUMNS:,} columns.")
    return nonempty_rows


def find_header_index(rows: list[Row], is_header: HeaderPredicate | None) -> int | None:
    """Return the index of the header in `rows`: the first that `is_header` accepts, or the first full one."""
    leading_rows = [row.cells for row in rows[:MAX_HEADER_SEARCH_ROWS]]
    if is_header:
        index = next((index for index, cells in enumerate(leading_rows) if is_header(cells)), None)
        if index is None or index + 1 == len(leading_rows):
            return index
        # A one-cell title such as "Student names" can satisfy `is_header` too.
        is_title = sum(map(bool, leading_rows[index])) == 1 < sum(map(bool, leading_rows[index + 1]))
        return index + 1 if is_title and is_header(leading_rows[index + 1]) else index
    if not leading_rows:
        return None
    # Titles and comments fill fewer cells than the table; a header may have an empty first cell.
    counts = [0 if cells[0].startswith("# ") else sum(map(bool, cells)) for cells in leading_rows]
    median_count = median_high(counts)
    return next(
        index for index, count in enumerate(counts) if count >= max(median_count - 1, min(median_count, 2))
    )


def build_table(path: Path, rows: list[Row], header_index: int, separator: str | None) -> Table:
    """Build the table of `path` from `rows`, starting at `header_index`. `separator` is None for XLSX."""
    header, body = rows[header_index], rows[header_index + 1 :]
    if len(body) > MAX_ROWS:
        raise SrmgenError(f"{path} is over the limit of {MAX_ROWS:,} rows. Split it.")
    for row in (header, *body):
        cell_count = len(row.cells)
        while not row.cells[-1]:
            row.cells.pop()
        row.has_missing_cells = separator is not None and cell_count < len(header.cells)
    for row in body:
        row.cells += [""] * (len(header.cells) - len(row.cells))
    return Table(path, header.cells, body, separator, header.number)
