"""The printed bubble sheets."""

import pytest
import zxingcpp

from srmgen.errors import SrmgenError
from srmgen.export.bubble_sheets.geometry import lay_out_paper
from srmgen.export.bubble_sheets.grid_width import choose_grid_width
from srmgen.export.bubble_sheets.printing import build_bubble_sheets
from tests.export.sample_papers import extract_pdf_pages
from tests.scanning.samples import PARTS, ROSTER, build_set
from tools.sheet_simulator import render_page


def test_pages_follow_paper_order_with_labels_and_letters_as_text():
    pages = extract_pdf_pages(build_bubble_sheets(build_set(PARTS[:3], ROSTER)))
    for page, (name, _) in zip(pages, ROSTER, strict=True):
        text = "".join(page.split())
        assert name.replace(" ", "") in text
        assert "1ABCDE2ABCDE3YN" in text


def test_sheet_is_independent_of_keys_and_seed():
    first = build_set([("number", "1", "1"), ("choices", "A", "1"), ("vector", ["1", "2"], "1")])
    second = build_set(
        [("number", "-98765.4", "1"), ("choices", "B,C,E", "1"), ("vector", ["1", "2", "3"], "1")], seed="2"
    )
    assert build_bubble_sheets(first) == build_bubble_sheets(second)


def test_corner_codes_name_set_revision_paper_and_page():
    image = render_page(build_bubble_sheets(build_set(PARTS[:1], ROSTER, "a4", revision=3)), 1, 100)
    texts = sorted(barcode.text[:-5] for barcode in zxingcpp.read_barcodes(image))
    assert texts == [f"SG1.{corner_index}.SAAAAAAAA.3.B.1.8" for corner_index in range(4)]


@pytest.mark.parametrize(
    ("answer_type", "key", "expected_width"),
    [
        ("count", "12345678", 8),
        ("count", "123456789", 18),
        ("number", "-0.0000123", 8),
        ("number", "0.00000123", 18),
        ("number", "sqrt(2)", 8),
    ],
)
def test_grid_is_wide_enough_for_every_key(answer_type, key, expected_width):
    assert choose_grid_width(build_set([(answer_type, key, "1")])) == expected_width


def test_key_that_fits_no_grid_is_refused():
    with pytest.raises(SrmgenError, match="part 1 does not fit"):
        choose_grid_width(build_set([("count", "1" * 19, "1")]))


@pytest.mark.parametrize(
    ("points", "expected_glyphs"),
    [("3/2", "0 1 ½"), ("10/3", "0 1 2 3 all ½"), ("25", "10 20 0 1 2 3 4 5 6 7 8 9 ½")],
)
def test_score_row_expresses_half_and_full_points(points, expected_glyphs):
    ((_, panel),) = lay_out_paper(build_set([("manual", "", points)]).papers[0])
    glyphs = [bubble.glyph for group in panel.fields[0].groups for bubble in group.bubbles]
    assert glyphs == expected_glyphs.split()


@pytest.mark.parametrize("id_format", ["A1234", "9" * 17, "A" * 7])
def test_id_format_that_fits_no_grid_is_refused(id_format):
    with pytest.raises(ValueError, match=f"id_format must.*got '{id_format}'"):
        build_set(id_format=id_format)


def test_sheets_that_are_typeset_in_batches_look_the_same_and_report_progress(monkeypatch):
    problem_set, steps = build_set(PARTS[:3], ROSTER), []
    expected = build_bubble_sheets(problem_set)
    monkeypatch.setattr("srmgen.export.bubble_sheets.printing.PAGES_PER_BATCH", len(ROSTER) - 1)
    actual = build_bubble_sheets(problem_set, lambda *step: steps.append(step))
    assert steps == [(1, 2), (2, 2)]
    assert extract_pdf_pages(actual) == extract_pdf_pages(expected)
    last_index = len(ROSTER) - 1
    assert render_page(actual, last_index, 50).tobytes() == render_page(expected, last_index, 50).tobytes()
