"""Turning the marks of a page into the value of each field."""

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from srmgen.export.bubble_sheets.geometry import Field, FieldType, PageLayout, Panel
from srmgen.scanning.recognition.ink import Ink, has_writing, measure_bubbles
from srmgen.scanning.recognition.marks import (
    MarkStyle,
    UnclearMarkError,
    estimate_style,
    find_marks,
    is_strong_mark,
)
from srmgen.scanning.recognition.panel_images import PanelImage, Pixels

_DECIMAL = r"(?:\d+\.?\d*|\.\d+)"
_NUMBER = re.compile(rf"-?{_DECIMAL}(?:/(?=.*[1-9]){_DECIMAL})?")


class FieldMeasurement(NamedTuple):
    """A `field` of `panel`, with the `inks` of each group and the `shifts` of the groups' first bubbles."""

    field: Field
    panel: Panel
    panel_image: PanelImage
    inks: list[list[Ink]]
    shifts: list[Pixels]


def measure_fields(page: PageLayout, panel_images: Sequence[PanelImage]) -> Iterator[FieldMeasurement]:
    """Yield the measurement of each field of `page`, whose panels are `panel_images`."""
    page_inks = iter(measure_bubbles(page, panel_images))
    for panel, panel_image in zip(page, panel_images, strict=True):
        bubble_index = 0
        for field in panel.fields:
            inks, shifts = [], []
            for group in field.groups:
                inks.append([next(page_inks) for _ in group.bubbles])
                shifts.append(panel_image.shifts[bubble_index])
                bubble_index += len(group.bubbles)
            yield FieldMeasurement(field, panel, panel_image, inks, shifts)


def _join_columns(field: Field, columns: list[str]) -> str:
    """Return the text of the grid `field`, given the character, or "", marked in each of its `columns`."""
    sign, columns = (columns[0], columns[1:]) if field.type is FieldType.NUMBER else ("", columns)
    text = sign + "".join(character or " " for character in columns).strip()
    if " " in text:
        raise UnclearMarkError("There is an empty column between two characters.")
    if field.type is FieldType.ID:
        return text
    if text and not _NUMBER.fullmatch(text):
        raise UnclearMarkError(f"The bubbles spell {text}, which is not a number.")
    return re.sub(r"\.(?!\d)", "", re.sub(r"(?<!\d)\.", "0.", text))


def _read_value(measurement: FieldMeasurement, style: MarkStyle, marks: Sequence[complex]) -> str:
    """Return the value of a field, or raise UnclearMarkError. `marks` are its panel's strong marks."""
    field, values = measurement.field, []
    for group, inks, shift in zip(field.groups, measurement.inks, measurement.shifts, strict=True):
        indices = find_marks(field, group, inks, style, marks)
        if not indices and group.box and has_writing(measurement.panel_image, group.box, shift):
            raise UnclearMarkError("Something is written in a box, and no bubble is filled for it.")
        values.append(",".join(group.bubbles[index].value for index in indices))
    match field.type:
        case FieldType.NUMBER | FieldType.ID:
            return _join_columns(field, values)
        case FieldType.SCORE if any(values):
            return str(sum(Fraction(value) for value in values if value))
    return values[0]


def read_fields(
    measurements: Sequence[FieldMeasurement], *, is_bilevel: bool
) -> Iterator[str | UnclearMarkError]:
    """Yield the value of each of a page's `measurements`, or the reason why it is unclear.

    `is_bilevel` says whether the page was scanned in black and white.
    """
    # The marker's pen is not the student's.
    styles = {
        is_marker: estimate_style(
            [
                inks
                for measurement in measurements
                if (measurement.field.type is FieldType.SCORE) == is_marker
                for inks in measurement.inks
            ],
            is_bilevel=is_bilevel,
        )
        for is_marker in (False, True)
    }
    marks_by_panel: dict[tuple[float, float], list[complex]] = {}
    for measurement in measurements:
        marks_by_panel.setdefault(measurement.panel.origin, []).extend(
            complex(bubble.x, bubble.y)
            for group, inks in zip(measurement.field.groups, measurement.inks, strict=True)
            for bubble, ink in zip(group.bubbles, inks, strict=True)
            if is_strong_mark(ink)
        )
    for measurement in measurements:
        style = styles[measurement.field.type is FieldType.SCORE]
        try:
            yield _read_value(measurement, style, marks_by_panel[measurement.panel.origin])
        except UnclearMarkError as error:
            yield error
