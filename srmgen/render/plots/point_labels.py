"""Position the labels of points and arrowheads in a figure image, minimizing overlap."""

import itertools
from collections.abc import Iterator

from srmgen.figures import Layer, Panel
from srmgen.render.plots.layout import Rectangle, estimate_text_size
from srmgen.render.plots.scales import Scale

# The signs of the x and y offsets of a label from its point, in order of preference.
LABEL_DIRECTIONS = ((1, 1), (-1, 1), (1, -1), (-1, -1), (0, 1), (0, -1), (1, 0), (-1, 0))


def position_point_labels(
    panel: Panel, x_scale: Scale, y_scale: Scale, box: Rectangle
) -> Iterator[tuple[str, float, float]]:
    """Yield each point or arrow label of `panel`, and its center in inches from the lower left of `box`.

    `x_scale` and `y_scale` locate the points. Each label takes the position beside its point with the least
    overlap; area outside `box` costs ten times as much as overlap.
    """
    labeled_layers = [layer for layer in panel.layers if layer.texts and layer.shape in ("points", "arrows")]
    if not labeled_layers:
        return

    def to_inches(x: float, y: float) -> tuple[float, float]:
        return x_scale.normalize_value(x) * box.width, y_scale.normalize_value(y) * box.height

    frame = Rectangle(0.02, 0.02, box.width - 0.04, box.height - 0.04)
    occupied = [
        Rectangle(x_inches - size / 2, y_inches - size / 2, size, size)
        for layer in panel.layers
        for size in [0.09 if layer.shape == "points" else 0.03]
        for x_inches, y_inches in itertools.starmap(to_inches, _sample_layer_points(layer))
    ]
    for layer in labeled_layers:
        for x, y, text in zip(layer.x, layer.y, layer.texts, strict=False):
            if not text:
                continue
            candidates = _list_label_positions(*to_inches(x, y), *estimate_text_size(text))
            area = _compute_bounding_box(candidates)
            neighbors = list(filter(area.has_overlap, occupied))
            costs = [
                10 * (candidate.compute_overlap_area(candidate) - candidate.compute_overlap_area(frame))
                + sum(map(candidate.compute_overlap_area, neighbors))
                for candidate in candidates
            ]
            best = candidates[min(range(len(candidates)), key=lambda index: round(costs[index], 5))]
            occupied.append(best)
            yield text, best.left + best.width / 2, best.bottom + best.height / 2


def _compute_bounding_box(rectangles: list[Rectangle]) -> Rectangle:
    """Return the smallest rectangle that contains `rectangles`, which have equal sizes."""
    lefts, bottoms, (width, *_), (height, *_) = zip(*rectangles, strict=True)
    left, bottom = min(lefts), min(bottoms)
    return Rectangle(left, bottom, max(lefts) + width - left, max(bottoms) + height - bottom)


def _list_label_positions(x: float, y: float, width: float, height: float) -> list[Rectangle]:
    return [
        Rectangle(
            x - width / 2 + x_sign * (width / 2 + (0.03 if y_sign else 0.06)),
            y - height / 2 + y_sign * (height / 2 + (0.01 if x_sign else 0.04)),
            width,
            height,
        )
        for x_sign, y_sign in LABEL_DIRECTIONS
    ]


def _sample_layer_points(layer: Layer) -> list[tuple[float, float]]:
    """Return the points of `layer`, with its line segments sampled densely enough for overlap tests."""
    points = list(zip(layer.x, layer.y, strict=True))
    if layer.shape not in ("line", "arrows"):
        return points
    segments = (
        list(itertools.pairwise(points)) if layer.shape == "line" else [((0, 0), point) for point in points]
    )
    step_count = 30 if layer.shape == "arrows" else max(1, 60 // max(1, len(segments)))
    return [
        (x0 + (x1 - x0) * step / step_count, y0 + (y1 - y0) * step / step_count)
        for (x0, y0), (x1, y1) in segments
        for step in range(step_count)
    ]
