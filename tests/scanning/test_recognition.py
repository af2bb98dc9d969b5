"""Reading one page image."""

from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageChops, ImageDraw, ImageOps

from srmgen.errors import SrmgenError
from srmgen.scanning.batch import build_catalog
from srmgen.scanning.recognition import page_images
from srmgen.scanning.recognition.page_images import list_pages, load_page_image
from srmgen.scanning.recognition.page_reader import read_page
from tests.scanning.samples import DPI, PARTS, ROSTER, build_set, fill_sheet
from tools.sheet_simulator import SHAPES, Pen, simulate_photocopy

SET = build_set()
ENTRIES = {
    "id": "0412",
    "1": "B",
    "2": "A,C",
    "3": "N",
    "4": "-25/2",
    "5 lower end": ".5",
    "5 upper end": "3.",
    "6": "7,½",
}
EXPECTED_VALUES = ["0412", "B", "A,C", "no", "-25/2", "0.5", "3", "7.5"]


@pytest.fixture
def read_image(tmp_path):
    def read_saved_image(image, problem_set=SET, backups=()):
        image.save(tmp_path / "page.tif")
        return read_page(build_catalog(problem_set, backups), list_pages([tmp_path / "page.tif"])[0])

    return read_saved_image


def list_results(page):
    return [reading.reason or reading.value for reading in (page.identity, *page.readings)]


def cover_corner(image):
    ImageDraw.Draw(image).rectangle((0, 0, 190, 130), 60)
    return image


def apply_perspective_and_shadow(image):
    quad = (-60, -30, -110, 1420, 1100, 1370, 1070, -70)
    pixels = np.array(image.transform((1200, 1500), Image.Transform.QUAD, quad, Image.BILINEAR, fillcolor=70))
    pixels[:, 430:] //= 2
    return Image.fromarray(pixels)


DEGRADATIONS = [
    lambda image: simulate_photocopy(image, np.random.default_rng(0)),
    ImageOps.mirror,
    lambda image: image.rotate(187, Image.BILINEAR, expand=True, fillcolor=255),
    cover_corner,
    apply_perspective_and_shadow,
]


@pytest.mark.parametrize(("shape", "degrade"), list(zip(SHAPES, DEGRADATIONS, strict=True)), ids=SHAPES)
def test_marks_are_read_from_degraded_page(read_image, shape, degrade):
    image = degrade(fill_sheet(SET, ENTRIES, pen=Pen(shape)).render())
    assert list_results(read_image(image)) == EXPECTED_VALUES


def test_sheet_printed_with_layout_1_stays_readable():
    (source,) = list_pages([Path(__file__).parents[1] / "formats/bubble-sheet-1.png"])
    assert list_results(read_page(build_catalog(SET), source)) == EXPECTED_VALUES


def test_doubtful_marks_have_a_reason_and_a_crop(read_image):
    entries = {"id": "12 4", "1": "A,D", "2": "A,C", "4": "1.2.3", "5 lower end": "12", "6": "8,½"}
    sheet = fill_sheet(SET, entries)
    sheet.mark("2", 0, "C", "cross-out")
    sheet.mark("3", 0, "Y", darkness=0.25)
    sheet.write_in_box("5 lower end", 3, "5")
    sheet.mark("5 upper end", 1, "4", "circle")
    page = read_image(sheet.render())
    phrases = ["empty column", "More than one", "crossed out", "faint", "1.2.3", "written", "circled", "8.5"]
    for reading, phrase in zip((page.identity, *page.readings), phrases, strict=True):
        assert phrase in reading.reason
        assert reading.crop.startswith(b"\xff\xd8")
        assert not reading.value


def test_clean_erasure_beside_a_mark_is_ignored(read_image):
    sheet = fill_sheet(SET, ENTRIES)
    sheet.mark("1", 0, "E", darkness=0.13)
    assert list_results(read_image(sheet.render())) == EXPECTED_VALUES


@pytest.mark.parametrize(
    ("id_format", "student_id", "parts"),
    [("AA9999A", "KZ0412A", PARTS[3:4]), ("9" * 11, "12345678901", [("count", "1234567890", "1")])],
)
def test_id_format_is_read_from_the_sheet_even_if_the_bank_changes(read_image, id_format, student_id, parts):
    image = fill_sheet(build_set(parts, id_format=id_format), {"id": student_id, "1": "25"}).render()
    assert list_results(read_image(image, build_set(parts))) == [student_id, "25"]


def draw_on_bubble(sheet, image, name, index, points, tone=40, width=0.45):
    """Draw a line through `points`, in millimeters as x + iy from the bubble at `index` of field `name`."""
    field, origin = sheet.fields[name]
    center = complex(*origin + field.groups[0].bubbles[index][:2])
    scale = DPI / 25.4
    vertices = [(point.real, point.imag) for point in (center + np.array(points)) * scale]
    layer = Image.new("L", image.size, 255)
    ImageDraw.Draw(layer).line(vertices, tone, round(width * scale))
    image.paste(ImageChops.multiply(image, layer))


def test_oversized_ragged_fill_is_not_a_cross_out(read_image):
    sheet = fill_sheet(SET, ENTRIES)
    image = sheet.render()
    angles = np.radians(np.arange(15, 375, 30))
    draw_on_bubble(sheet, image, "1", 1, np.outer(np.exp(1j * angles), [2.55, 0]).ravel(), width=0.6)
    assert list_results(read_image(image)) == EXPECTED_VALUES


def test_one_sided_fill_near_another_mark_is_not_a_blank(read_image):
    sheet = fill_sheet(SET, ENTRIES | {"1": ""})
    image = sheet.render()
    draw_on_bubble(sheet, image, "1", 0, [-1 + 1.1j, 1 + 1.1j], width=0.6)  # above the mark at A of row 2
    assert list_results(read_image(image))[1] != ""


def test_barely_visible_tick_is_not_a_blank(read_image):
    sheet = fill_sheet(SET, ENTRIES | {"1": ""})
    sheet.mark("1", 0, "D", "tick", darkness=0.11)
    assert "faint" in list_results(read_image(sheet.render()))[1]


def test_speckle_on_a_black_and_white_scan_is_not_a_blank(read_image):
    sheet = fill_sheet(SET, ENTRIES | {"1": ""})
    image = sheet.render()
    for point in (-1.1, 1.0):
        draw_on_bubble(sheet, image, "1", 2, [point, point + 0.2], width=0.2)
    assert "lost a faint mark" in list_results(read_image(image.convert("1", dither=Image.Dither.NONE)))[1]


def test_copier_streak_does_not_hide_marked_rows(read_image):
    problem_set, letters = build_set(PARTS[:1] * 10), "ABCDEABCDE"
    sheet = fill_sheet(
        problem_set, {"id": "41"} | {str(row): letter for row, letter in enumerate(letters, 1)}
    )
    image = sheet.render()
    draw_on_bubble(sheet, image, "1", 2, [1 - 30j, 1 + 200j], tone=175, width=0.2)
    assert list_results(read_image(image, problem_set)) == ["41", *letters]


def test_hidden_row_is_not_read_as_blank(read_image):
    image = fill_sheet(SET, ENTRIES).render()
    ImageDraw.Draw(image).rectangle((325, 187, 470, 210), 255)  # all but the top of row 1
    assert "hidden" in list_results(read_image(image))[1]


def test_page_whose_bubbles_are_nearly_all_marked(read_image):
    problem_set = build_set(PARTS[1:2], ROSTER[:1], "a4")
    page = read_image(fill_sheet(problem_set, {"1": "A,B,C,D,E"}).render(), problem_set)
    assert list_results(page) == ["", "A,B,C,D,E"]


def test_sheet_is_readable_after_a_key_correction_changes_its_layout(read_image):
    printed_set, corrected_set = build_set([("count", "1234567890", "1")]), build_set(PARTS[5:])
    image = fill_sheet(printed_set, {"id": "5", "1": "1234567890"}).render()
    assert "has no paper A with the parts" in read_image(image, corrected_set).error
    assert list_results(read_image(image, corrected_set, [printed_set])) == ["5", "1234567890"]


@pytest.mark.parametrize(
    ("fields", "expected_error"), [({"id": "SBBBBBBBB"}, "another set"), ({"revision": 2}, "revision-1")]
)
def test_page_of_another_key_is_not_read(read_image, fields, expected_error):
    page = read_image(fill_sheet(SET, {}).render(), build_set(**fields))
    assert expected_error in page.error
    assert not page.readings


def test_image_of_two_sheets_is_refused(read_image):
    pixels = np.asarray(fill_sheet(SET, {}).render())
    assert "more than one sheet" in read_image(Image.fromarray(np.hstack([pixels, pixels]))).error


@pytest.mark.parametrize(
    ("name", "convert"),
    [
        ("bilevel.tif", lambda image: image.convert("1")),
        ("bilevel.pdf", lambda image: image.convert("1")),
        ("color.pdf", lambda image: image.convert("RGB")),
        ("cmyk.jpg", lambda image: image.convert("CMYK")),
        ("16-bit.png", lambda image: Image.fromarray(np.asarray(image) * np.uint16(200) + np.uint16(999))),
        (
            "transparent.png",
            lambda image: Image.merge("LA", [Image.new("L", image.size), ImageOps.invert(image)]),
        ),
    ],
)
def test_pixel_formats_decode_to_black_on_white(tmp_path, name, convert):
    image = Image.new("L", (64, 64), 255)
    image.paste(0, (24, 24, 40, 40))
    convert(image).save(tmp_path / name)
    decoded = load_page_image(list_pages([tmp_path])[0])
    assert decoded.getpixel((decoded.width // 2, decoded.height // 2)) < 20
    assert decoded.getpixel((4, 4)) > 235


@pytest.mark.parametrize(
    ("content", "expected_error"),
    [(b"\0\0\0\x18ftypheic", "HEIC"), (b"", "not a PDF"), (b"%PDF-1.7 truncated", "could not be decoded")],
)
def test_unsupported_file_is_named(tmp_path, content, expected_error):
    (tmp_path / "scan.jpg").write_bytes(content)
    with pytest.raises(SrmgenError, match=f"scan.jpg.*{expected_error}"):
        list_pages([tmp_path])


@pytest.mark.parametrize(
    ("limit", "value", "unit"), [("MAX_PAGES", 2, "pages"), ("MAX_PIXELS", 99, "pixels")]
)
def test_limits_are_checked_before_decoding(tmp_path, monkeypatch, limit, value, unit):
    image = Image.new("L", (10, 10))
    image.save(tmp_path / "scan.tif", save_all=True, append_images=[image, image])
    monkeypatch.setattr(page_images, limit, value)
    with pytest.raises(SrmgenError, match=f"over {value} {unit}"):
        list_pages([tmp_path])
