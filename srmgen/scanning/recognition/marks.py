"""Deciding which bubbles are marked, by comparing their ink with the same writer's other marks."""

from collections.abc import Iterable, Sequence
from statistics import median
from typing import NamedTuple

from srmgen.export.bubble_sheets.geometry import BubbleGroup, Field, FieldType
from srmgen.scanning.recognition.ink import Ink

# Darkness runs from 0 for paper to 1 for black. A ratio compares a mark with the writer's typical mark.
MIN_TRACE_PEAK = 0.09  # less is invisible
# A trace with a smaller mean is a speck of toner or dust. The limit grows with the writer's typical mean.
MIN_SPECK_LIMIT, MAX_SPECK_LIMIT, SPECK_RATIO = 0.025, 0.05, 0.13
MIN_STROKE_PEAK, MIN_FILL_PEAK = 0.2, 0.27  # less is too faint, whatever the other marks
MIN_UNCOMPARED_FILL_PEAK = 0.45  # applies where there are too few marks to compare with
MIN_COMPARED_MARKS = 3
MIN_STROKE_RATIO, MIN_FILL_RATIO = 0.42, 0.65  # blur lightens a thin stroke more than a fill
MIN_FILL_TO_STROKE_RATIO = 0.85  # for a fill among ticks or crosses
MIN_DIFFUSE_COVERAGE = 0.55  # `Ink.mean` over `Ink.peak`; less is a tick or a cross
MAX_CROSS_MEAN_RATIO = 1.8  # a cross with more ink was drawn over another mark
MIN_MARK_COVERAGE = 0.19  # `Ink.mean` over `Ink.peak`; less is a dot or a thin tick
MIN_TICK_SPREAD_MM = 0.6  # less is a dot
MIN_FILL_UNIFORMITY = 0.45  # `Ink.floor` over `Ink.peak`
MAX_ERASURE_RATIO = 0.36  # of the peak of the mark that replaced it
MAX_UNSELECTED_RATIO = 0.22  # the same, in a row that may have several marks
# Ink from a neighbor's mark is slight, and has its centroid at least this far toward that neighbor.
MIN_SPILL_OFFSET_MM, MAX_SPILL_COVERAGE = 0.75, 0.3
MIN_SPILL_INFLOW_RATIO = 0.5  # of its peak; a neighbor's stroke also crosses the gap between the bubbles
NEIGHBOR_DISTANCE_MM = 7
MAX_SMALL_MARK_RATIO = 0.55  # of the typical mean
MIN_OVERHANG_RATIO = 0.28  # of the mark's own peak
MAX_OVERHANG_TO_STYLE_RATIO = 4  # more is not the writer's usual cross
MAX_CROSS_COVERAGE = 0.44  # `MarkStyle.mean` over `MarkStyle.peak`; more is a writer of partial fills
MIN_HALO, HALO_NOISE_WEIGHT = 0.15, 0.4
# The largest `Ink.z_score` of an unmarked bubble. A grid has many bubbles, so its limit is higher.
MAX_ROW_Z_SCORE, MAX_GRID_Z_SCORE = 4.5, 6.0
# Thresholding leaves only a few pixels of a faint mark, so a black-and-white scan has lower limits.
MAX_BILEVEL_EMPTY_ROW_Z_SCORE, MAX_BILEVEL_ROW_Z_SCORE, MAX_BILEVEL_GRID_Z_SCORE = 2.0, 2.7, 3.8
MAX_NOISE_RATIO = 0.7  # more noise could conceal a mark
_FAINT_REASON = "A mark is faint or partly erased."
_CIRCLED_REASON = "A bubble is circled, not filled."


class UnclearMarkError(Exception):
    """A field cannot be read with certainty. The message is the reason that the review page shows."""


class MarkStyle(NamedTuple):
    """The typical `peak`, `mean` and `overhang` of one writer's `mark_count` marks, as they were scanned."""

    peak: float
    mean: float
    overhang: float
    mark_count: int
    is_bilevel: bool  # whether the scan is black and white


def _is_trace(ink: Ink, speck_limit: float = MIN_SPECK_LIMIT) -> bool:
    is_stroke = ink.peak > max(MIN_TRACE_PEAK, ink.noise + 0.03) and ink.mean > speck_limit
    return is_stroke or ink.floor > MIN_TRACE_PEAK


def _is_fill(ink: Ink) -> bool:
    return ink.floor > MIN_FILL_UNIFORMITY * ink.peak


def is_strong_mark(ink: Ink) -> bool:
    """Return whether `ink` is a dark, centered mark."""
    return ink.peak > MIN_STROKE_PEAK and _is_trace(ink) and abs(ink.centroid) < MIN_SPILL_OFFSET_MM


def _is_small(ink: Ink, style: MarkStyle) -> bool:
    return style.mark_count < MIN_COMPARED_MARKS or ink.mean < MAX_SMALL_MARK_RATIO * style.mean


def _is_spill(ink: Ink, style: MarkStyle, mark_offsets: Iterable[complex]) -> bool:
    """Return whether `ink` is the edge of a mark at one of `mark_offsets` from its bubble."""
    return (
        ink.mean < MAX_SPILL_COVERAGE * ink.peak
        and ink.inflow > MIN_SPILL_INFLOW_RATIO * ink.peak
        and _is_small(ink, style)
        and any(
            (ink.centroid / offset).real * abs(offset) > MIN_SPILL_OFFSET_MM
            for offset in mark_offsets
            if 0 < abs(offset) < NEIGHBOR_DISTANCE_MM
        )
    )


def estimate_style(groups: Sequence[Sequence[Ink]], *, is_bilevel: bool) -> MarkStyle:
    """Return the style of the darkest mark in each of `groups`, which one person filled in."""
    darkest = (max(group, key=lambda ink: ink.peak) for group in groups)
    marks = list(filter(is_strong_mark, darkest))
    if not marks:
        return MarkStyle(MIN_UNCOMPARED_FILL_PEAK, 0, 0, 0, is_bilevel)
    peaks, means, overhangs = zip(*((ink.peak, ink.mean, ink.overhang) for ink in marks), strict=True)
    return MarkStyle(median(peaks), median(means), median(overhangs), len(marks), is_bilevel)


def _validate_mark(ink: Ink, style: MarkStyle) -> None:
    """Raise UnclearMarkError unless `ink` is a deliberate mark by the writer with `style`."""
    is_diffuse = ink.mean > MIN_DIFFUSE_COVERAGE * ink.peak or _is_fill(ink)
    is_style_diffuse = style.mean > MIN_DIFFUSE_COVERAGE * style.peak
    if not is_diffuse:
        min_peak = max(MIN_STROKE_PEAK, MIN_STROKE_RATIO * style.peak)
    elif style.mark_count < MIN_COMPARED_MARKS:
        min_peak = max(MIN_UNCOMPARED_FILL_PEAK, MIN_FILL_RATIO * style.peak)
    else:
        is_among_strokes = not is_style_diffuse and ink.floor > MIN_DIFFUSE_COVERAGE * ink.peak
        min_peak = max(
            MIN_FILL_PEAK, (MIN_FILL_TO_STROKE_RATIO if is_among_strokes else MIN_FILL_RATIO) * style.peak
        )
    if ink.peak < max(min_peak, ink.noise):
        raise UnclearMarkError(_FAINT_REASON)
    is_peripheral = abs(ink.centroid) > MIN_SPILL_OFFSET_MM and ink.mean < MAX_SPILL_COVERAGE * ink.peak
    is_usual_tick = ink.spread > MIN_TICK_SPREAD_MM and 0 < style.mean < MAX_SPILL_COVERAGE * style.peak
    is_dot = ink.mean < MIN_MARK_COVERAGE * ink.peak and not is_usual_tick
    if _is_small(ink, style) and (is_peripheral or is_dot):
        raise UnclearMarkError("A mark is too small to be sure of.")
    covers_other_mark = _is_fill(ink) or (
        is_diffuse if is_style_diffuse else ink.mean > MAX_CROSS_MEAN_RATIO * style.mean
    )
    is_unusual_cross = (
        ink.overhang > MAX_OVERHANG_TO_STYLE_RATIO * style.overhang
        and style.mean > MAX_CROSS_COVERAGE * style.peak
    )
    if (covers_other_mark or is_unusual_cross) and ink.overhang > MIN_OVERHANG_RATIO * ink.peak:
        raise UnclearMarkError("A mark seems to be crossed out.")


def _get_max_z_score(field: Field, style: MarkStyle, mark_count: int) -> float:
    """Return the limit on `Ink.z_score` in a group of `field` that has `mark_count` marks."""
    if field.type is not FieldType.CHOICE:
        return MAX_BILEVEL_GRID_Z_SCORE if style.is_bilevel else MAX_GRID_Z_SCORE
    if not style.is_bilevel:
        return MAX_ROW_Z_SCORE
    return MAX_BILEVEL_ROW_Z_SCORE if mark_count else MAX_BILEVEL_EMPTY_ROW_Z_SCORE


def _validate_unmarked(inks: Iterable[Ink], style: MarkStyle, min_peak: float, max_z_score: float) -> None:
    """Raise UnclearMarkError if one of `inks`, which are not marks, exceeds `max_z_score` or is circled.

    Ink with a peak under `min_peak` is a clean erasure, unless thresholding may have lightened it.
    """
    for ink in inks:
        if ink.halo > MIN_HALO + HALO_NOISE_WEIGHT * ink.noise:
            raise UnclearMarkError(_CIRCLED_REASON)
        if ink.z_score > max_z_score and style.is_bilevel:
            raise UnclearMarkError("The black-and-white scan may have lost a faint mark. Look at the paper.")
        if ink.z_score > max_z_score and ink.peak >= min_peak:
            raise UnclearMarkError(_FAINT_REASON)


def find_marks(
    field: Field, group: BubbleGroup, inks: Sequence[Ink], style: MarkStyle, strong_marks: Sequence[complex]
) -> list[int]:
    """Return the indices of the marked bubbles of `group` of `field`, or raise UnclearMarkError.

    `inks` has an item for each bubble, `style` describes the writer, and `strong_marks` are the positions
    of the panel's dark marks.
    """
    hidden = [ink for ink in inks if not ink.is_visible]
    if len(hidden) == 1 and hidden[0].halo > MIN_HALO:
        raise UnclearMarkError(_CIRCLED_REASON)
    if hidden or any(ink.noise > max(MIN_STROKE_PEAK, MAX_NOISE_RATIO * style.peak) for ink in inks):
        raise UnclearMarkError("Some bubbles are hidden, blurred or out of position.")
    speck_limit = min(MAX_SPECK_LIMIT, max(MIN_SPECK_LIMIT, SPECK_RATIO * style.mean))
    traces = {index: ink for index, ink in enumerate(inks) if _is_trace(ink, speck_limit)}
    spills = {
        index
        for index, ink in traces.items()
        if _is_spill(ink, style, (mark - complex(*group.bubbles[index][:2]) for mark in strong_marks))
    }
    traces = {index: ink for index, ink in traces.items() if index not in spills}
    darkest_peak = max((ink.peak for ink in traces.values()), default=0)
    min_peak = (MAX_UNSELECTED_RATIO if field.allows_multiple else MAX_ERASURE_RATIO) * darkest_peak
    traces = {index: ink for index, ink in traces.items() if ink.peak >= min_peak}
    if not traces or field.allows_multiple:
        unmarked = (ink for index, ink in enumerate(inks) if index not in traces and index not in spills)
        _validate_unmarked(unmarked, style, min_peak, _get_max_z_score(field, style, len(traces)))
    if len(traces) > 1 and not field.allows_multiple:
        raise UnclearMarkError("More than one bubble is marked, or a mark is not fully erased.")
    for ink in traces.values():
        _validate_mark(ink, style)
    return list(traces)
