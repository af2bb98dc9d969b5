"""Compute the sizes and margins of a figure's panels, in inches.

Margins are estimated from label lengths, because the font depends on the program that displays the figure.
"""

import itertools
import math
import textwrap
from typing import NamedTuple

from srmgen.figures import Figure, Panel
from srmgen.render.plots.scales import Scale, compute_scales, count_panels_per_row, list_legend_layers

# All sizes are in inches. Panel width and height, keyed by the number of panels per row:
PANEL_SIZES = frozendict({1: (4.2, 2.6), 2: (3.15, 2.25), 3: (2.1, 1.9)})
MAX_PANEL_WIDTH = 6.3
MIN_DIAGRAM_WIDTH = 3.0  # of a panel without axes; it fits a 360 px viewport without scaling
MAX_LEGEND_ROW_HEIGHT = 0.25
DIGIT_WIDTH, LINE_HEIGHT = 0.071, 0.15


class Rectangle(NamedTuple):
    """An axis-aligned rectangle, in inches."""

    left: float
    bottom: float
    width: float
    height: float

    def has_overlap(self, other: Rectangle) -> bool:
        """Return whether the intersection with `other` has an area."""
        left, bottom, width, height = other
        return -width < left - self.left < self.width and -height < bottom - self.bottom < self.height

    def compute_overlap_area(self, other: Rectangle) -> float:
        """Return the area of the intersection with `other`."""
        overlap_width = min(self.left + self.width, other.left + other.width) - max(self.left, other.left)
        overlap_height = min(self.bottom + self.height, other.bottom + other.height) - max(
            self.bottom, other.bottom
        )
        return max(0, overlap_width) * max(0, overlap_height)


def compute_panel_size(panel: Panel, column_count: int) -> tuple[float, float]:
    """Return the width and height of `panel` in a grid with `column_count` columns."""
    width, height = PANEL_SIZES[column_count]
    if column_count > 1:
        return width, height
    if panel.square:
        return 3.6, 3.2
    if not panel.axes:
        width = MIN_DIAGRAM_WIDTH
    return min(MAX_PANEL_WIDTH, max(width, _compute_min_width_for_labels(panel))), height


def estimate_max_figure_height(figure: Figure) -> float:
    """Return a height that `figure` does not exceed."""
    if figure.image:
        return figure.image.height_inches
    column_count = count_panels_per_row(figure)
    _, panel_height = compute_panel_size(figure.panels[0], column_count)
    legend_height = MAX_LEGEND_ROW_HEIGHT * len(list_legend_layers(figure.panels))
    return math.ceil(len(figure.panels) / column_count) * panel_height + legend_height


def _compute_min_width_for_labels(panel: Panel) -> float:
    """Return the smallest width at which labels of `panel` with equal y do not overlap."""
    x_scale, _ = compute_scales(panel)
    labels = sorted(
        (y, x, estimate_text_size(text)[0])
        for layer in panel.layers
        if layer.shape == "labels"
        for x, y, text in zip(layer.x, layer.y, layer.texts, strict=True)
    )
    return max(
        (
            ((width + next_width) / 2 + 0.15) * abs(x_scale.span) / (next_x - x)
            for (y, x, width), (next_y, next_x, next_width) in itertools.pairwise(labels)
            if y == next_y and x < next_x
        ),
        default=0,
    )


def estimate_text_size(text: str) -> tuple[float, float]:
    """Return the approximate width and height of `text`, which may have several lines."""
    lines = text.split("\n")
    return DIGIT_WIDTH * max(map(len, lines)), 0.13 * len(lines)


def wrap_label(text: str, available_width: float) -> str:
    """Insert newlines in `text` so that it fits in `available_width` inches."""
    return "\n".join(textwrap.fill(line, max(8, int(available_width / 0.062))) for line in text.split("\n"))


def _count_wrapped_lines(text: str, available_width: float) -> int:
    return wrap_label(text, available_width).count("\n") + 1 if text else 0


def needs_rotated_labels(x_scale: Scale, width: float) -> bool:
    """Return whether the tick labels of `x_scale` would overlap in a panel of `width` inches."""
    return any(
        abs(x_scale.normalize_value(next_value) - x_scale.normalize_value(value)) * (width - 0.5)
        < 0.42 * (estimate_text_size(label)[0] + estimate_text_size(next_label)[0])
        for (value, label), (next_value, next_label) in itertools.pairwise(sorted(x_scale.ticks))
    )


def compute_tick_label_height(x_scale: Scale, width: float) -> float:
    """Return the height that the tick labels of `x_scale` need in a panel of `width` inches."""
    sizes = [estimate_text_size(text) for _, text in x_scale.ticks]
    is_rotated = needs_rotated_labels(x_scale, width)
    return 0.09 + max(
        (
            0.7 * (text_width + text_height) if is_rotated else text_height
            for text_width, text_height in sizes
        ),
        default=0,
    )


def compute_tick_label_width(y_scale: Scale) -> float:
    """Return the width that the tick labels of `y_scale` need."""
    return 0.1 + max(
        (estimate_text_size(text)[0] + 0.025 * text.count("−") for _, text in y_scale.ticks), default=0
    )


def compute_panel_margins(
    panel: Panel, x_scale: Scale, y_scale: Scale, width: float
) -> tuple[float, float, float, float]:
    """Return the left, bottom, right and top margins of `panel`, given its scales and `width`."""
    top = 0.08 + LINE_HEIGHT * _count_wrapped_lines(panel.title, width - 0.5)
    if not panel.axes:
        return 0.08, 0.08, 0.08, top
    left = (
        0.05
        + compute_tick_label_width(y_scale)
        + LINE_HEIGHT * _count_wrapped_lines(panel.y_label, 0.7 * width)
    )
    bottom = (
        0.04
        + compute_tick_label_height(x_scale, width)
        + LINE_HEIGHT * _count_wrapped_lines(panel.x_label, width - 0.5)
    )
    overhangs = [
        estimate_text_size(text)[0] / 2 - (1 - x_scale.normalize_value(value)) * (width - 0.8)
        for value, text in x_scale.ticks
    ]
    return left, bottom, max([0.08, *overhangs]) + 0.02, top


def fit_equal_aspect(box: Rectangle, x_scale: Scale, y_scale: Scale) -> Rectangle:
    """Return the largest rectangle centered in `box` with equal units on `x_scale` and `y_scale`."""
    unit = min(box.width / abs(x_scale.span), box.height / abs(y_scale.span))
    width, height = unit * abs(x_scale.span), unit * abs(y_scale.span)
    return Rectangle(
        box.left + (box.width - width) / 2, box.bottom + (box.height - height) / 2, width, height
    )
