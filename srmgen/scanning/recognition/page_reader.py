"""Reading one scanned page, from its file to the values of its fields."""

from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from io import BytesIO
from typing import NamedTuple

import msgspec
import numpy as np
from PIL import Image

from srmgen.answers.formatting.numerals import format_short_decimal
from srmgen.errors import SrmgenError
from srmgen.export.bubble_sheets import geometry
from srmgen.export.bubble_sheets.codes import PageCode
from srmgen.export.bubble_sheets.geometry import FieldType, Rectangle
from srmgen.grading.model import get_parts_by_label
from srmgen.grading.readers.scanned_sheet import format_marker_heading
from srmgen.model.problems import Paper
from srmgen.scanning.model import FieldReading, ScannedPage
from srmgen.scanning.recognition.fields import measure_fields, read_fields
from srmgen.scanning.recognition.marks import UnclearMarkError
from srmgen.scanning.recognition.page_images import (
    BILEVEL_INFO_KEY,
    PageSource,
    create_thumbnail,
    load_page_image,
)
from srmgen.scanning.recognition.panel_images import compute_darkness, rectify_panel
from srmgen.scanning.recognition.registration import PageMapping, find_corner_codes, register_page

CROP_PIXELS_PER_MM, HEADER_PIXELS_PER_MM, CROP_MARGIN_MM = 7, 4, 2
ROSTER_HEADER, ID_HEADER = Rectangle(19, -2, 152, 23), Rectangle(0, -2, 171, 38)
THUMBNAIL_SIZE = 440
JPEG_QUALITY = 60
MAX_BLANK_INK_FRACTION, MIN_INK_DARKNESS = 0.001, 0.15


class SheetCatalog(NamedTuple):
    """The sheets that were printed for one `revision` of the set `set_id`."""

    set_id: str
    revision: int
    # By paper id: the JSON of the paper and of its earlier forms, whose corrected keys had other types.
    papers: dict[str, list[bytes]]


def _encode_jpeg(image: Image.Image) -> bytes:
    buffer = BytesIO()
    image.save(buffer, "JPEG", quality=JPEG_QUALITY)
    return buffer.getvalue()


@lru_cache(maxsize=16)
def _lay_out_stored_paper(
    content: bytes, grid_width: int, id_format: str
) -> tuple[Paper, list[geometry.PageLayout]]:
    paper = msgspec.json.decode(content, type=Paper)
    return paper, geometry.lay_out_paper(paper, grid_width, id_format)


def _find_layout(catalog: SheetCatalog, code: PageCode) -> tuple[Paper, list[geometry.PageLayout]]:
    """Return the paper that the page `code` was printed from, and its pages, or raise SrmgenError."""
    if code.set_id != catalog.set_id:
        raise SrmgenError(f"It belongs to another set, {code.set_id}; this set is {catalog.set_id}.")
    if code.revision != catalog.revision:
        advice = (
            f"instructor/revision-{code.revision}" if code.revision < catalog.revision else "that revision"
        )
        raise SrmgenError(
            f"It belongs to revision {code.revision}, not {catalog.revision}. Scan it with {advice} as SET."
        )
    if code.layout_version != geometry.LAYOUT_VERSION:
        raise SrmgenError("It was printed by a newer srmgen. Upgrade srmgen to read it.")
    for content in catalog.papers.get(code.paper_id, ()):
        paper, pages = _lay_out_stored_paper(
            content, min(code.grid_width, geometry.MAX_GRID_WIDTH), code.id_format
        )
        if code.page_number <= len(pages) and (
            geometry.compute_layout_digest(pages[code.page_number - 1]) == code.layout_digest
        ):
            return paper, pages
    raise SrmgenError(f"This copy of the set has no paper {code.paper_id} with the parts on this page.")


def _format_score(value: str, max_points: str) -> str | UnclearMarkError:
    """Return the marker's score `value` as a decimal, or an error if it exceeds `max_points`."""
    text = format_short_decimal(Fraction(value)) or value
    if Fraction(value) > Fraction(max_points):
        return UnclearMarkError(f"The score, {text}, is more than the part's points.")
    return text


def _read_sheet(
    page: ScannedPage, image: Image.Image, mapping: PageMapping, paper: Paper, layout: geometry.PageLayout
) -> None:
    """Store in `page` the fields of `layout`, a page of `paper` that `mapping` locates in `image`."""
    measurements = list(measure_fields(layout, [rectify_panel(image, mapping, panel) for panel in layout]))
    page.is_bilevel = image.info[BILEVEL_INFO_KEY]
    results = read_fields(measurements, is_bilevel=page.is_bilevel)
    parts, readings = get_parts_by_label(paper), []
    for measurement, result in zip(measurements, results, strict=True):
        field, (x, y) = measurement.field, measurement.panel.origin
        reading = FieldReading(field.label, is_endpoint=bool(field.caption))
        if field.type is FieldType.SCORE:
            reading.heading = format_marker_heading(field.label)
            if result and isinstance(result, str):
                result = _format_score(result, parts[field.label].points)
        if isinstance(result, str):
            reading.value = result
        else:
            reading.reason = str(result)
        if reading.reason or (reading.is_endpoint and not reading.value):
            left, top, width, height = field.bounds
            margin = CROP_MARGIN_MM
            region = Rectangle(x + left - margin, y + top - margin, width + 2 * margin, height + 2 * margin)
            reading.crop = _encode_jpeg(mapping.rectify_region(image, region, CROP_PIXELS_PER_MM))
        readings.append(reading)
    page.identity, *page.readings = readings
    header = ROSTER_HEADER if paper.student else ID_HEADER
    page.crop = _encode_jpeg(mapping.rectify_region(image, header, HEADER_PIXELS_PER_MM))


def _is_blank(thumbnail: Image.Image) -> bool:
    """Return whether `thumbnail` is light and has no ink, apart from its edges."""
    height, width = thumbnail.height, thumbnail.width
    interior = compute_darkness(thumbnail)[height // 25 : -height // 25, width // 25 : -width // 25]
    is_light = np.median(np.asarray(thumbnail)) > 127
    return bool(
        is_light and np.count_nonzero(interior > MIN_INK_DARKNESS) < MAX_BLANK_INK_FRACTION * interior.size
    )


def _read_image(page: ScannedPage, image: Image.Image, source: PageSource, catalog: SheetCatalog) -> None:
    """Fill in `page` from its `image`, or raise SrmgenError. A blank page is left as it is."""
    if _is_blank(create_thumbnail(image, THUMBNAIL_SIZE)):
        return
    outlines_by_code = find_corner_codes(image)
    if all(len(outlines) < 2 for outlines in outlines_by_code.values()):
        with suppress(SrmgenError):  # The sheet may fill only a small part of a photograph.
            if (larger_image := load_page_image(source, zoom=2)).width > image.width:
                image, outlines_by_code = larger_image, find_corner_codes(larger_image, enhance=False)
    if not outlines_by_code:
        page.has_no_code = True
        raise SrmgenError("No corner code can be read. If it is a bubble sheet, scan it again.")
    code, outlines = max(outlines_by_code.items(), key=lambda item: len(item[1]))
    code_count = sum(len(found) for other in outlines_by_code.values() for found in other.values())
    if code_count - len(outlines) >= 2:  # One more may be the corner of a sheet underneath.
        raise SrmgenError("The image shows more than one sheet. Scan each page on its own.")
    paper, layouts = _find_layout(catalog, code)
    description = f"It is page {code.page_number} of paper {code.paper_id}"
    if not (mapping := register_page(image, outlines)):
        raise SrmgenError(f"{description}, but too much of it is hidden or distorted. Scan it again.")
    _read_sheet(page, image, mapping, paper, layouts[code.page_number - 1])
    page.paper_id, page.page_number, page.page_count = code.paper_id, code.page_number, len(layouts)


def read_page(catalog: SheetCatalog, source: PageSource) -> ScannedPage:
    """Return what the page `source` holds. A page that is not a readable sheet of `catalog` has an error."""
    page, image = ScannedPage(key=source.key, name=source.name), None
    try:
        image = load_page_image(source)
        _read_image(page, image, source, catalog)
    except SrmgenError as error:
        page.error = str(error)
        page.crop = _encode_jpeg(create_thumbnail(image, THUMBNAIL_SIZE)) if image else b""
    return page
