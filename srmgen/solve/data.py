"""Parse the columns of a data file as exact numbers, booleans or text."""

import logging
import re
import unicodedata
from fractions import Fraction
from pathlib import Path
from typing import Any

from srmgen.common.text import format_truncated_list
from srmgen.errors import SrmgenError, UsageError, format_name_suggestion
from srmgen.tables import read_table

# A Fraction, a bool, a str, or None if missing. A column's type is known only at run time.
type CellValue = Any
MAX_ROWS = 50_000
MISSING_VALUE_MARKERS = {"", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", ".", "?"}
BOOLEAN_LITERALS = frozendict({"TRUE": True, "FALSE": False})
_NUMBER_LITERAL = re.compile(
    r"[-+]?(\d{1,40}(\.\d{0,40})?|\.\d{1,40})([eE][-+]?0?\d{1,2})?|[-+]?\d{1,40}/[1-9]\d{0,39}"
)
_DECIMAL_POINT_NUMBER = re.compile(r"[-+]?([1-9]\d{0,2}(,\d{3})+|\d*)(\.\d*)?([eE][-+]?\d+)?")
_SPACE_GROUPED_NUMBER = re.compile(r"[-+]?[1-9]\d{0,2}( \d{3})+([.,]\d+)?")
_SWAP_SEPARATORS = str.maketrans(",.", ".,")
_NUMBER_LIKE = re.compile(r"[-+(]?[.,]?\d[\d.,' ]*([eE][-+]?\d+)?[ %)]*")
_NUMBER_NORMALIZATION = str.maketrans("−－．\xa0\u202f", "--.  ", "$£€")


def parse_decimal(text: str) -> Fraction | None:
    """Parse `text` as a decimal or a fraction of bounded length. Return None if it is neither."""
    return Fraction(text) if _NUMBER_LITERAL.fullmatch(text) else None


def parse_decimal_or_percent(text: str) -> Fraction | None:
    """Parse `text` like `parse_decimal`, dividing by 100 if it ends with "%"."""
    value = parse_decimal(text.removesuffix("%"))
    return value / 100 if value and text.endswith("%") else value


def convert_to_r_name(heading: str) -> str:
    """Convert `heading` as R's read.csv does: "claim size" becomes "claim.size"."""
    return re.sub(r"[^\w.]", ".", heading)


def _are_all_percentages(cells: set[str]) -> bool:
    """Return whether all `cells` end with "%". In a mixed column, 15 could mean 15% or 1500%."""
    return all(cell.endswith("%") for cell in cells)


def _normalize_number_cells(name: str, cells: set[str], separator: str | None) -> dict[str, str]:
    """Map each of `cells` to a number literal, inferring the decimal separator from the whole column."""
    normalized = {cell: cell.translate(_NUMBER_NORMALIZATION).strip() for cell in cells}
    normalized = {
        cell: text.replace(" ", "") if " " in text and _SPACE_GROUPED_NUMBER.fullmatch(text) else text
        for cell, text in normalized.items()
    }
    if _are_all_percentages(cells):
        normalized = {cell: text.removesuffix("%").strip() for cell, text in normalized.items()}
    numbers = [text for text in normalized.values() if _NUMBER_LIKE.fullmatch(text)]
    separated_numbers = sorted(text for text in numbers if "," in text or "." in text)
    allows_decimal_point = all(_DECIMAL_POINT_NUMBER.fullmatch(text) for text in separated_numbers)
    allows_decimal_comma = all(
        _DECIMAL_POINT_NUMBER.fullmatch(text.translate(_SWAP_SEPARATORS)) for text in separated_numbers
    )
    if separated_numbers and allows_decimal_point and allows_decimal_comma:
        # 1.250 is ambiguous only if `separator` is a semicolon, as in decimal-comma locales.
        if not any("$" in cell for cell in cells) and ("," in separated_numbers[0] or separator == ";"):
            raise SrmgenError(
                f"In column '{name}', the mark in '{separated_numbers[0]}' "
                "could be for thousands or decimals. "
                "Save the column without thousands separators, or with another number of decimals."
            )
    elif allows_decimal_comma:
        normalized = {cell: text.translate(_SWAP_SEPARATORS) for cell, text in normalized.items()}
    return {
        cell: text.replace(",", "") if "," in text and _DECIMAL_POINT_NUMBER.fullmatch(text) else text
        for cell, text in normalized.items()
    }


class Dataset:
    """The table in the file at `path`. Columns are parsed on request."""

    def __init__(self, path: Path) -> None:
        table = read_table(path)
        self.header, self.rows, self.separator = table.header, table.rows, table.separator
        self.other_sheets = table.other_sheets
        if warning := table.get_encoding_warning():
            logging.getLogger("srmgen").warning("%s", warning)
        if not self.rows:
            raise SrmgenError(f"{path} has no rows under its header.")
        if len(self.rows) > MAX_ROWS:
            raise SrmgenError(f"{path} has {len(self.rows):,} rows; the limit is {MAX_ROWS:,}.")
        for row in self.rows:
            if error := table.find_overflow_error(row):
                raise SrmgenError(f"{path}, row {row.number}: {error}")

    def _find_column_index(self, name: str) -> int:
        indices = [index for index, heading in enumerate(self.header) if heading == name] or [
            index for index, heading in enumerate(self.header) if convert_to_r_name(heading) == name
        ]
        if len(indices) > 1:
            raise SrmgenError(f"The data has {len(indices)} columns named '{name}'. Rename all but one.")
        if not indices:
            case_matches = [heading for heading in self.header if heading.casefold() == name.casefold()]
            hint = (
                f" Did you mean '{case_matches[0]}'?"
                if case_matches
                else format_name_suggestion(name, self.header)
            )
            if self.other_sheets:
                hint += f" Only the first sheet is read, not '{self.other_sheets[0]}'."
            raise UsageError(
                f"The data has no column '{name}'.{hint} "
                f"Its columns: {format_truncated_list(self.header, 20)}."
            )
        return indices[0]

    def resolve_column_name(self, name: str) -> str:
        """Return the heading that equals `name`, as written or as an R name."""
        return self.header[self._find_column_index(name)]

    def parse_column(self, name: str, *, is_categorical: bool = False) -> list[CellValue]:
        """Return the values of the column `name`, with None for missing cells.

        A mix of numbers and text is an error unless `is_categorical`, in which case all cells are text.
        """
        index = self._find_column_index(name)
        cells = [unicodedata.normalize("NFC", row.cells[index]) for row in self.rows]
        nonmissing_cells = set(cells) - MISSING_VALUE_MARKERS
        if nonmissing_cells and all(cell.upper() in BOOLEAN_LITERALS for cell in nonmissing_cells):
            return [BOOLEAN_LITERALS.get(cell.upper()) for cell in cells]
        normalized = (
            {cell: cell for cell in nonmissing_cells}
            if is_categorical
            else _normalize_number_cells(name, nonmissing_cells, self.separator)
        )
        values: dict[str, CellValue] = {cell: parse_decimal(text) for cell, text in normalized.items()}
        text_cells = {cell for cell, value in values.items() if value is None}
        if text_cells and not is_categorical:
            if text_cells != nonmissing_cells or any(map(_NUMBER_LIKE.fullmatch, normalized.values())):
                row, cell = next(pair for pair in zip(self.rows, cells, strict=True) if pair[1] in text_cells)
                raise SrmgenError(
                    f"Column '{name}' holds numbers, but row {row.number} has '{cell[:50]}', which is not a "
                    f"plain number. Correct it, or write factor({name}) if the column holds categories."
                )
            _check_spellings(name, text_cells)
        if text_cells:
            values = {cell: cell for cell in nonmissing_cells}
        elif _are_all_percentages(nonmissing_cells):
            values = {cell: value / 100 for cell, value in values.items()}
        return list(map(values.get, cells))


def _check_spellings(name: str, text_cells: set[str]) -> None:
    cells_by_spelling: dict[str, str] = {}
    for cell in sorted(text_cells):
        normalized = " ".join(unicodedata.normalize("NFKC", cell).casefold().split()).rstrip(".")
        if (other := cells_by_spelling.setdefault(normalized, cell)) != cell:
            raise SrmgenError(
                f"Column '{name}' has both '{other}' and '{cell}'. "
                f"Spell them alike, or write factor({name}) if they are different categories."
            )
