"""Rectifying a panel, removing its lighting, and locating each of its bubbles to a pixel."""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from PIL import Image

from srmgen.export.bubble_sheets.geometry import BUBBLE_RADIUS, Panel, Rectangle
from srmgen.scanning.recognition.blank_model import PATCH_SIZE, PIXELS_PER_MM, Array
from srmgen.scanning.recognition.registration import PageMapping

type Pixels = NDArray[np.intp]  # one (x, y) row for each point

MARGIN_MM = 3
MIN_PANEL_ANCHORS = 2
MAX_SHIFT_PIXELS = 7  # well under half the pitch of a grid, so a bubble cannot match its neighbor
SHIFT_SMOOTHING_MM = 7
TONE_BLOCK_PIXELS, TONE_WINDOW_BLOCKS = 3, 13  # the window, 7.8 mm, is wider than any mark
_QUADRANT_PATCH_SIZE = 26
_WINDOW_SIZE = PATCH_SIZE + 2 + 2 * MAX_SHIFT_PIXELS


class PanelImage(NamedTuple):
    """A rectified panel with a margin of MARGIN_MM. The arrays after `darkness` have a row per bubble."""

    darkness: Array  # 0 for the surrounding paper and 1 for black
    centers: Pixels
    shifts: Pixels  # from the nominal centers
    outline_strengths: Array  # of the weakest quadrant
    is_anchored: bool  # whether enough of its anchors were found to rule out a shift by a whole row


def convert_to_pixels(millimeters: object) -> Pixels:
    """Return the pixel coordinates in a `PanelImage` of the panel coordinates `millimeters`."""
    return np.rint((np.asarray(millimeters) + MARGIN_MM) * PIXELS_PER_MM).astype(np.intp)


def extract_patches(darkness: Array, centers: Pixels, size: int) -> Array:
    """Return the flattened square of `size` pixels around each of `centers` in `darkness`."""
    windows = sliding_window_view(darkness, (size, size))
    return windows[centers[:, 1] - size // 2, centers[:, 0] - size // 2].reshape(len(centers), -1)


def compute_pixel_offsets(size: int) -> tuple[Array, Array]:
    """Return the x and y offsets in millimeters of each pixel of a flattened patch of `size` pixels."""
    ys, xs = (np.indices((size, size), dtype=np.float32).reshape(2, -1) - (size - 1) / 2) / PIXELS_PER_MM
    return xs, ys


def _filter_extremes(pixels: NDArray[np.uint8], extreme: np.ufunc) -> NDArray[np.uint8]:
    """Return the `extreme`, np.maximum or np.minimum, of the window around each of `pixels`."""
    pixels = np.pad(pixels, TONE_WINDOW_BLOCKS // 2, mode="edge")
    for _ in range(2):
        length = len(pixels) - TONE_WINDOW_BLOCKS + 1
        pixels = extreme.reduce([pixels[start : start + length] for start in range(TONE_WINDOW_BLOCKS)]).T
    return pixels


def compute_darkness(image: Image.Image) -> Array:
    """Return the darkness of `image` relative to the local paper tone.

    The tone is a morphological closing, which removes marks and keeps the sharp edge of a shadow.
    """
    blocks = np.asarray(image.reduce(TONE_BLOCK_PIXELS))
    tone = Image.fromarray(_filter_extremes(_filter_extremes(blocks, np.maximum), np.minimum))
    box = (0, 0, image.width / TONE_BLOCK_PIXELS, image.height / TONE_BLOCK_PIXELS)
    paper = np.asarray(tone.resize(image.size, Image.Resampling.BILINEAR, box), dtype=np.float32)
    return 1 - (np.asarray(image, dtype=np.float32) + 1) / (paper + 1)


@cache
def _build_outline_filters() -> tuple[Array, Pixels]:
    """Return a matched filter for a bubble's outline at each shift, one in each column, and the shifts."""
    steps = range(-MAX_SHIFT_PIXELS, MAX_SHIFT_PIXELS + 1)
    shifts = np.array([(x, y) for y in steps for x in steps])
    xs, ys = compute_pixel_offsets(_WINDOW_SIZE)
    distances = np.hypot(
        xs[:, None] - shifts[:, 0] / PIXELS_PER_MM, ys[:, None] - shifts[:, 1] / PIXELS_PER_MM
    )
    inner, outline, outer = (
        np.exp(-(((distances - BUBBLE_RADIUS - offset) / 0.15) ** 2)) for offset in (-0.45, 0, 0.45)
    )
    filters = outline / outline.sum(axis=0) - (inner / inner.sum(axis=0) + outer / outer.sum(axis=0)) / 2
    return filters.astype(np.float32), shifts


@cache
def _build_quadrant_filters() -> Array:
    """Return a filter for each diagonal quadrant of an outline, one in each column."""
    xs, ys = compute_pixel_offsets(_QUADRANT_PATCH_SIZE)
    radii = np.hypot(xs, ys)
    filters = []
    for is_inside in (
        (xs * x_sign > 0.3 * radii) & (ys * y_sign > 0.3 * radii) for x_sign in (1, -1) for y_sign in (1, -1)
    ):
        outline, outside = (
            is_inside & (abs(radii - BUBBLE_RADIUS) < 0.3),
            is_inside & (abs(radii - 2.45) < 0.2),
        )
        filters.append(outline / outline.sum() - outside / outside.sum())
    return np.array(filters, np.float32).T


def _measure_outlines(darkness: Array, centers: Pixels) -> Array:
    """Return how much darker than its surroundings the outline at each of `centers` is, at its weakest."""
    return (extract_patches(darkness, centers, _QUADRANT_PATCH_SIZE) @ _build_quadrant_filters()).min(axis=1)


def rectify_panel(image: Image.Image, mapping: PageMapping, panel: Panel) -> PanelImage:
    """Return `panel` of the page `image`, whose approximate position `mapping` gives."""
    left, top = (coordinate - MARGIN_MM for coordinate in panel.origin)
    region = Rectangle(left, top, panel.width + 2 * MARGIN_MM, panel.height + 2 * MARGIN_MM)
    used_height = max(field.bounds.top + field.bounds.height for field in panel.fields) + 2 * MARGIN_MM
    darkness = compute_darkness(
        mapping.rectify_region(image, region._replace(height=used_height), PIXELS_PER_MM)
    )
    positions = np.array(
        [bubble[:2] for field in panel.fields for group in field.groups for bubble in group.bubbles],
        dtype=np.float32,
    )
    centers = convert_to_pixels(positions)
    filters, shifts = _build_outline_filters()
    responses = extract_patches(darkness, centers, _WINDOW_SIZE) @ filters
    # Neighbors move together, so pooling their responses locates a bubble that a mark hides.
    squared_distances = sum(np.subtract.outer(values, values) ** 2 for values in positions.T)
    # Subnormal numbers would slow the exponential and the product down.
    weights = np.exp(-np.minimum(squared_distances / (2 * SHIFT_SMOOTHING_MM**2), 20))
    best = (weights @ responses).argmax(axis=1)
    centers += shifts[best]
    strengths = _measure_outlines(darkness, centers)
    return PanelImage(
        darkness, centers, shifts[best], strengths, mapping.count_points(region) >= MIN_PANEL_ANCHORS
    )
