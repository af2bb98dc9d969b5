"""Measuring the ink that a student added to each bubble and write-in box of a page."""

import statistics
from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from srmgen.export.bubble_sheets.geometry import PageLayout, Rectangle
from srmgen.scanning.recognition.blank_model import (
    PATCH_SIZE,
    PIXELS_PER_MM,
    Array,
    get_glyph_mask,
    predict_blanks,
)
from srmgen.scanning.recognition.panel_images import (
    PanelImage,
    Pixels,
    compute_pixel_offsets,
    convert_to_pixels,
    extract_patches,
)

INTERIOR_RADIUS_MM = 1.45
GLYPH_ERROR_QUANTILE, GLYPH_ERROR_OFFSET = 0.9, 0.05
PRINT_TOLERANCE = 1.15  # printed ink may be this many times as dark as the model predicts
BLANK_MEAN_MARGIN = 0.03  # the spread of the mean darkness among unmarked bubbles
PEAK_PIXEL_COUNT = 16  # 0.64 square millimeters, which is larger than a speck of toner
MAX_HIDDEN_FRACTION = 0.25  # of the bubbles of a panel; with more, its position is in doubt
MIN_HIDING_MEAN = 0.06
MIN_OUTLINE_RATIO = 0.1  # of the panel's median outline strength
MIN_OUTLINE_STRENGTH = 0.008
MAX_NOISE_TO_PEAK_RATIO = 1.2  # of the largest peak among the unmarked bubbles
MIN_GLYPH_SAMPLES, MIN_GROUP_SAMPLES = 5, 4  # unmarked bubbles, to estimate a baseline from
MIN_RESIDUAL_DEVIATION = 0.002
NORMAL_QUANTILE_90 = 1.28
STRIKE_WEIGHT = 0.6  # The neighbors' outlines add to the darkness of a horizontal stroke.
SHORT_STROKE_WEIGHT = 0.55
CROSS_WEIGHT = 1.3  # Three arms are better evidence than two.
BOX_INSET_MM = 1.0
MIN_WRITING_DARKNESS, MIN_WRITING_PIXELS = 0.18, 12
_XS, _YS = compute_pixel_offsets(PATCH_SIZE)
_RADII = np.hypot(_XS, _YS)
_INTERIOR = np.flatnonzero(_RADII <= INTERIOR_RADIUS_MM)


class Ink(NamedTuple):
    """The darkness of one bubble in excess of its printing, where 0 is none and 1 is black."""

    mean: float  # over the interior
    centroid: complex  # x + iy, in millimeters from the center of the bubble
    spread: float  # the root mean square distance from `centroid`, in millimeters
    peak: float  # the mean of the darkest PEAK_PIXEL_COUNT pixels
    floor: float  # the lower quartile, which is near `peak` only in a filled bubble
    overhang: float  # the darkness of strokes that leave the bubble on opposite sides
    halo: float  # the darkness all around the outside of the bubble
    inflow: float  # the darkness of a stroke that reaches the bubble from the side of `centroid`
    noise: float  # the largest `peak` that an unmarked bubble near this one is expected to have
    z_score: float  # of the interior's total darkness among unmarked bubbles; it reveals the faintest ink
    is_visible: bool  # whether the printed outline is where it should be


def _sample_rays(panel: PanelImage, degrees: Array, radii: Sequence[float]) -> Array:
    """Return, for each bubble of `panel` and each of `degrees`, the mean darkness at `radii` millimeters."""
    offsets = np.multiply.outer(np.array(radii) * PIXELS_PER_MM, np.exp(1j * np.radians(degrees)))
    width = panel.darkness.shape[1]
    flat_offsets = (np.floor(offsets.imag) * width + np.floor(offsets.real)).astype(np.intp)
    samples = panel.darkness.take(np.add.outer(panel.centers @ (1, width), flat_offsets))
    return samples.sum(axis=1) / len(radii)


def _measure_surroundings(panel: PanelImage) -> tuple[Array, Array]:
    """Return `Ink.overhang` and `Ink.halo` for each bubble of `panel`."""
    # The diagonal sectors are clear of the neighboring bubbles. A stroke darkens part of a sector, whereas
    # an oversized fill darkens all of it. The ragged edge of such a fill resembles a short stroke, so
    # the darkness just outside the outline is deducted from short strokes, and not from long ones.
    sectors = np.arange(45, 360, 90, dtype=np.float32)[:, None] + np.arange(-24, 25, 6, dtype=np.float32)
    overflow = np.median(_sample_rays(panel, sectors.ravel(), (2.15, 2.35)), axis=1)
    short_strokes = np.ptp(_sample_rays(panel, sectors, (2.35, 2.55)), axis=2)
    rays = _sample_rays(panel, sectors, (2.55, 2.75, 2.95))
    long_strokes = rays[..., 1:-1].max(axis=2) - rays.min(axis=2)
    crosses = CROSS_WEIGHT * np.sort(long_strokes, axis=1)[:, 1]
    strokes = np.maximum(long_strokes, SHORT_STROKE_WEIGHT * short_strokes - overflow[:, None])
    sides = np.array([[0], [180]], np.float32) + np.arange(-18, 19, 6, dtype=np.float32)
    gaps = _sample_rays(panel, sides, (2.3, 2.45))
    strikes = np.ptp(gaps, axis=2).min(axis=1)
    diagonals = np.minimum(strokes[:, :2], strokes[:, 2:]).max(axis=1)
    rings = np.maximum.reduce([_sample_rays(panel, sectors[:, 2:-2], (r,)) for r in (2.2, 2.5, 2.8, 3.1)])
    halo = np.sort(rings.mean(axis=2), axis=1)[:, 1]
    return np.maximum.reduce([diagonals, crosses, STRIKE_WEIGHT * strikes - overflow]), halo - np.median(halo)


def _measure_inflows(panels: Sequence[PanelImage], centroids: NDArray[np.complex64]) -> Array:
    """Return `Ink.inflow` for each bubble of `panels`, given the `centroids` of their ink."""
    degrees = np.arange(0, 360, 10, dtype=np.float32)
    is_facing = np.cos(np.radians(degrees) - np.angle(centroids)[:, None]) > 0.6
    rings = (np.vstack([_sample_rays(panel, degrees, (r,)) for panel in panels]) for r in (2.3, 2.7))
    return np.minimum(*((ring * is_facing).max(axis=1) for ring in rings))


def _compute_excess(
    patches: Array, blanks: Array, glyph_allowances: Array | float = 0
) -> tuple[Array, Array]:
    """Return the darkness that `blanks` does not explain in the interior pixels of `patches`, and its mean.

    `glyph_allowances` is the darkness by which a printed glyph may exceed `blanks` at each of those pixels.
    """
    printed = np.clip(PRINT_TOLERANCE * blanks[:, _INTERIOR] + glyph_allowances, 0, 1)
    added = np.maximum(patches[:, _INTERIOR] - printed, 0)
    return added / np.maximum(1 - printed, 0.6), added.sum(axis=1) / np.maximum((1 - printed).sum(axis=1), 1)


def _estimate_noise(peaks: Array) -> float:
    """Return an upper limit for the `peaks` of unmarked bubbles, from their median and upper tail."""
    median, upper = np.quantile(peaks, [0.5, 0.9])
    # A copier's streak through one column lengthens the tail, which the extrapolation would triple.
    return float(min(median + 3 * (upper - median), MAX_NOISE_TO_PEAK_RATIO * peaks.max()))


def _compute_z_scores(
    residuals: Array, glyphs: list[str], group_sizes: list[int], is_blank: NDArray[np.bool_]
) -> Array:
    """Return each bubble's mean residual, in standard deviations of those where `is_blank` is true.

    `residuals` has an item for each bubble. The model's bias for each of `glyphs` is removed, and then the
    local bias of each run of `group_sizes` bubbles.
    """
    residuals = residuals - np.median(residuals[is_blank])
    glyph_array = np.array(glyphs)
    for glyph in set(glyphs):
        is_member = glyph_array == glyph
        if len(samples := residuals[is_member & is_blank]) >= MIN_GLYPH_SAMPLES:
            residuals[is_member] -= samples.mean()
    for start, stop in pairwise(accumulate(group_sizes, initial=0)):
        if len(samples := residuals[start:stop][is_blank[start:stop]]) >= MIN_GROUP_SAMPLES:
            residuals[start:stop] -= statistics.median(samples.tolist())
    deviation = float(np.quantile(np.abs(residuals[is_blank]), 0.8)) / NORMAL_QUANTILE_90
    return residuals / max(deviation, MIN_RESIDUAL_DEVIATION)


def _find_visible_bubbles(panel: PanelImage, is_blank: NDArray[np.bool_], means: Array) -> NDArray[np.bool_]:
    """Return whether each bubble of `panel` is in view and in position. `means` is the ink in each."""
    strengths = panel.outline_strengths
    typical_strength = np.median(strengths[is_blank]) if is_blank.any() else 0
    has_outline = strengths > max(MIN_OUTLINE_STRENGTH, MIN_OUTLINE_RATIO * typical_strength)
    # A mark may hide its own outline.
    is_visible = has_outline | (means > MIN_HIDING_MEAN)
    is_trusted = panel.is_anchored and np.count_nonzero(~is_visible) <= 1 + MAX_HIDDEN_FRACTION * len(means)
    return is_visible & is_trusted


def measure_bubbles(page: PageLayout, panels: Sequence[PanelImage]) -> list[Ink]:
    """Return the ink of each bubble of `page`, in order. `panels` are the images of its panels."""
    groups = [group.bubbles for panel in page for field in panel.fields for group in field.groups]
    glyphs = [bubble.glyph for group in groups for bubble in group]
    patches = np.vstack([extract_patches(panel.darkness, panel.centers, PATCH_SIZE) for panel in panels])
    panel_indices = np.repeat(np.arange(len(panels)), [len(panel.centers) for panel in panels])
    # The lightest bubbles give a first model, which identifies all the unmarked ones for the second.
    gap_darkness = patches[:, (_RADII > 1) & (_RADII < INTERIOR_RADIUS_MM)].mean(axis=1)
    # Most bubbles of a short page may be marked, so the quantile alone is not a safe limit.
    lightest, lighter = np.quantile(gap_darkness, [0.05, 0.3], method="lower")
    is_blank = gap_darkness <= min(lighter, lightest + BLANK_MEAN_MARGIN)
    _, means = _compute_excess(patches, predict_blanks(patches, glyphs, panel_indices, is_blank))
    is_blank = means <= 2 * np.median(means[is_blank]) + BLANK_MEAN_MARGIN
    blanks = predict_blanks(patches, glyphs, panel_indices, is_blank)
    # Photocopying and thresholding thicken some glyphs and erase others.
    glyph_masks = np.array([get_glyph_mask(glyph) for glyph in glyphs])[:, _INTERIOR]
    residuals = (patches - blanks)[:, _INTERIOR]
    glyph_error = float(np.quantile((residuals * glyph_masks)[is_blank].max(axis=1), GLYPH_ERROR_QUANTILE))
    excess, means = _compute_excess(patches, blanks, max(glyph_error - GLYPH_ERROR_OFFSET, 0) * glyph_masks)
    peaks = np.sort(excess, axis=1)[:, -PEAK_PIXEL_COUNT:].mean(axis=1)
    page_noise = _estimate_noise(peaks[is_blank])
    noise, is_visible = np.empty(len(peaks)), np.empty(len(peaks), bool)
    for index, panel in enumerate(panels):
        is_member = panel_indices == index
        blank_peaks = peaks[is_member & is_blank]
        noise[is_member] = _estimate_noise(blank_peaks) if len(blank_peaks) >= 30 else page_noise
        is_visible[is_member] = _find_visible_bubbles(panel, is_blank[is_member], means[is_member])
    overhangs, halos = np.hstack([_measure_surroundings(panel) for panel in panels])
    weights = excess**2 / ((excess**2).sum(axis=1, keepdims=True) + 1e-6)
    centroids = weights @ _XS[_INTERIOR] + 1j * (weights @ _YS[_INTERIOR])
    spreads = np.sqrt(np.maximum(weights @ _RADII[_INTERIOR] ** 2 - np.abs(centroids) ** 2, 0))
    inflows = _measure_inflows(panels, centroids)
    z_scores = _compute_z_scores(residuals.mean(axis=1), glyphs, list(map(len, groups)), is_blank)
    floors = np.sort(residuals / np.maximum(1 - blanks[:, _INTERIOR], 0.2), axis=1)[:, len(_INTERIOR) // 4]
    columns = (
        means,
        centroids,
        spreads,
        peaks,
        floors,
        overhangs,
        halos,
        inflows,
        noise,
        z_scores,
        is_visible,
    )
    return list(map(Ink, *(column.tolist() for column in columns), strict=True))


def has_writing(panel: PanelImage, box: Rectangle, shift: Pixels) -> bool:
    """Return whether the write-in `box` of `panel`, displaced by `shift`, holds handwriting."""
    is_name_box = box.width > 3 * box.height
    inset = np.array([3 if is_name_box else BOX_INSET_MM, BOX_INSET_MM])
    left, top = convert_to_pixels(box[:2] + inset) + shift
    right, bottom = convert_to_pixels(np.add(box[:2], box[2:]) - inset) + shift
    interior = panel.darkness[top:bottom, left:right]
    # A name box is far from any bubble, so its border may be misplaced into the interior.
    background = (
        np.median(interior, axis=1, keepdims=True)
        if is_name_box
        else np.sort(interior, None)[interior.size // 3]
    )
    pixel_count = np.count_nonzero(interior - background > MIN_WRITING_DARKNESS)
    return bool(pixel_count >= MIN_WRITING_PIXELS * (10 if is_name_box else 1))
