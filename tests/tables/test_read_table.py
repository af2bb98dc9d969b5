import datetime
import zipfile

import pytest
from openpyxl import Workbook

from srmgen.errors import SrmgenError
from srmgen.tables import MAX_BYTES, MAX_ROWS, HeaderNotFoundError, read_table

ROWS = [["Peña", "007", "1.50"], ["O’Neil", "012", "2"]]


def read_content(tmp_path, content, is_header=None):
    path = tmp_path / "table.csv"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return read_table(path, is_header)


def list_cells(table):
    return [row.cells for row in table.rows]


@pytest.mark.parametrize("separator", [",", ";", "\t", "|"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_ending", ["\n", "\r\n", "\r"])
def test_table_is_independent_of_separator_encoding_and_line_ending(
    tmp_path, separator, encoding, line_ending
):
    lines = [["Autumn term"], [], ["name", "id", "x"], ROWS[0], ["", "", ""], ROWS[1]]
    table = read_content(tmp_path, line_ending.join(map(separator.join, lines)).encode(encoding))
    assert (table.header, list_cells(table), table.separator) == (["name", "id", "x"], ROWS, separator)
    assert [row.number for row in table.rows] == [4, 6]


@pytest.mark.parametrize("text", ["√2", "−½", "x²", "≈±×÷√", "β₀=３", "李", "é", "Ñ", "1\u200b2", "Иван"])
def test_utf8_symbols_and_names_are_decoded_as_utf8(tmp_path, text):
    assert list_cells(read_content(tmp_path, f"a,b\n{text},{text}")) == [[text, text]]


def test_decimal_commas_are_not_separators(tmp_path):
    table = read_content(tmp_path, "sep=;\nx;y\n1,5;2,25\n3,5;4,0\n")
    assert (list_cells(table), table.separator) == ([["1,5", "2,25"], ["3,5", "4,0"]], ";")


def test_space_separated_columns(tmp_path):
    assert list_cells(read_content(tmp_path, '"x" "y"\n1   2\n3 4\n')) == [["1", "2"], ["3", "4"]]


def test_a_single_column_is_not_split(tmp_path):
    table = read_content(tmp_path, 'name\nDoe, Jane\n"Roe, Ann"\n', lambda row: "name" in row)
    assert list_cells(table) == [["Doe, Jane"], ["Roe, Ann"]]


def test_short_rows_are_padded_and_long_rows_are_not_truncated(tmp_path):
    table = read_content(tmp_path, 'a,b,\n1\n1,2,3\n="007","two\nlines"\n5,6,\n')
    assert list_cells(table) == [["1", ""], ["1", "2", "3"], ["007", "two\nlines"], ["5", "6"]]
    assert [bool(table.find_overflow_error(row)) for row in table.rows] == [False, True, False, False]
    assert table.format_location(table.rows[3], 1) == "row 6, column B (b)"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ('a,b\n1,2\n"3,4\n5,6\n', "row 3.*quotation marks"),
        (b"\x89PNG\0\0\0", "neither plain text"),
        (b"\xd0\xcf\x11\xe0 and so on", "Save it as XLSX"),
        (b"PK\x03\x04 cut short", "damaged"),
    ],
)
def test_invalid_file_error_states_the_cause(tmp_path, content, message):
    with pytest.raises(SrmgenError, match=message):
        read_content(tmp_path, content)


def test_limits(tmp_path):
    with pytest.raises(SrmgenError, match="20 MB"):
        read_content(tmp_path, b"x" * (MAX_BYTES + 1))
    with pytest.raises(SrmgenError, match="100,000 rows"):
        read_content(tmp_path, "a,b\n" + "1,2\n" * (MAX_ROWS + 1))
    with zipfile.ZipFile(tmp_path / "big.xlsx", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("sheet.xml", bytes(100_000_001))
    with pytest.raises(SrmgenError, match="100 MB"):
        read_table(tmp_path / "big.xlsx")


def test_workbook_cells_are_converted_to_their_input_text(tmp_path):
    cases = [
        (0.1 + 0.2, "General", "0.3"),
        (0.0356, "0%", "3.56%"),
        (42, "00000", "00042"),
        (-1.5, "0.00", "-1.50"),
        (2 / 3, "0.0", "0.666666666666667"),
        (1e-7, "0.00E+00", "0.0000001"),
        (16000, '"$"#,##0', "$16000"),
        (16, "#,##0 [$€-407]", "16"),
        (True, "General", "TRUE"),
        (datetime.datetime(2026, 3, 5), "d-mmm", "2026-03-05"),
        ("=2/3", "General", "=2/3"),
    ]
    workbook = Workbook()
    workbook.active.append(["what", "value"])
    for number, (value, number_format, _) in enumerate(cases, 2):
        workbook.active.cell(number, 1, "case")
        workbook.active.cell(number, 2, value).number_format = number_format
    workbook.save(tmp_path / "book.xlsx")
    table = read_table(tmp_path / "book.xlsx")
    assert [row.cells[1] for row in table.rows] == [text for _, _, text in cases]


def test_first_matching_sheet_is_read_and_other_matches_are_listed(tmp_path):
    workbook = Workbook()
    workbook.active.append(["Read me"])
    for title in ("Monday", "Friday"):
        sheet = workbook.create_sheet(title)
        sheet.append(["name"])
        sheet.append([title])
    workbook.save(tmp_path / "book.xlsx")
    table = read_table(tmp_path / "book.xlsx", lambda row: "name" in row)
    assert (list_cells(table), table.other_sheets) == ([["Monday"]], ["Friday"])
    with pytest.raises(HeaderNotFoundError, match="Read me"):
        read_table(tmp_path / "book.xlsx", lambda row: "id" in row)
