from fractions import Fraction

import pytest
from openpyxl import Workbook

from srmgen.errors import SrmgenError
from srmgen.solve.data import Dataset, parse_decimal_or_percent


def parse_cells(tmp_path, *cells):
    path = tmp_path / "data.csv"
    path.write_text("x;y\n" + "".join(f"1;{cell}\n" for cell in cells), encoding="utf-8")
    return Dataset(path).parse_column("y")


def test_currency_and_percent_cells_keep_their_stored_values(tmp_path):
    workbook = Workbook()
    for row in (["cost", "rate"], [1200.5, 0.125], [-1410, 1.5]):
        workbook.active.append(row)
    for cost, rate in workbook.active.iter_rows(min_row=2):
        cost.number_format, rate.number_format = '"$"#,##0.00_);("$"#,##0.00)', "0.0%"
    workbook.save(tmp_path / "data.xlsx")
    data = Dataset(tmp_path / "data.xlsx")
    assert (data.parse_column("cost"), data.parse_column("rate")) == ([1200.5, -1410], [0.125, 1.5])


def test_numbers_as_a_french_spreadsheet_saves_them(tmp_path):
    assert parse_cells(tmp_path, "1\xa0200,5", "-12 000", "3,25") == [1200.5, -12000, 3.25]
    assert parse_cells(tmp_path, "12,5 %", "NA", "3 %") == [0.125, None, Fraction(3, 100)]


def test_a_bare_number_among_percentages_is_rejected(tmp_path):
    with pytest.raises(SrmgenError, match="row 2 has '12%'"):
        parse_cells(tmp_path, "12%", "15")


def test_text_is_normalized_to_nfc(tmp_path):
    assert parse_cells(tmp_path, "Pe\u00f1a", "Pen\u0303a") == ["Pe\u00f1a"] * 2


def test_a_point_to_predict_at_may_be_a_percentage():
    assert [parse_decimal_or_percent(text) for text in ("7%", "7", "%")] == [Fraction(7, 100), 7, None]


def test_data_on_a_later_sheet_is_named_in_the_error(tmp_path):
    workbook = Workbook()
    for sheet, rows in ((workbook.active, ["Notes", "None"]), (workbook.create_sheet("Claims"), ["cost", 5])):
        for cell in rows:
            sheet.append([cell])
    workbook.save(tmp_path / "data.xlsx")
    with pytest.raises(SrmgenError, match="first sheet is read, not 'Claims'"):
        Dataset(tmp_path / "data.xlsx").parse_column("cost")


def test_a_question_mark_is_missing(tmp_path):
    assert parse_cells(tmp_path, "130", "?", "95") == [130, None, 95]


def test_fullwidth_digits_are_numbers(tmp_path):
    assert parse_cells(tmp_path, "１８．５", "－２") == [Fraction(37, 2), -2]


def test_non_unicode_data_logs_a_warning(tmp_path, caplog):
    (tmp_path / "data.csv").write_text("town,y\nKöln,1\n", encoding="cp1252")
    assert Dataset(tmp_path / "data.csv").parse_column("town") == ["Köln"]
    assert "read as Windows-1252, which gives 'Köln'" in caplog.text
