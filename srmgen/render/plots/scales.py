"""Compute the axis limits, ticks and legend entries that images and terminal plots share."""

import math
from typing import NamedTuple

from srmgen.figures import Figure, Layer, Panel

MAX_TICKS = 8
AXIS_MARGIN = 0.06  # fraction of the data range, added at each end


class Scale(NamedTuple):
    """The limits and ticks of one axis. `low` exceeds `high` on a reversed axis."""

    low: float
    high: float
    ticks: list[tuple[float, str]]  # value and label

    @property
    def span(self) -> float:
        """The signed length of the axis, `high - low`."""
        return self.high - self.low

    def normalize_value(self, value: float) -> float:
        """Map `value` linearly so that `low` is 0 and `high` is 1."""
        return (value - self.low) / self.span


def count_panels_per_row(figure: Figure) -> int:
    """Return the number of columns in the panel grid of `figure`."""
    return 2 if len(figure.panels) == 4 else min(3, len(figure.panels))


def list_legend_layers(panels: list[Panel]) -> list[Layer]:
    """Return one layer for each distinct legend entry in `panels`."""
    named_layers = [layer for panel in panels for layer in panel.layers if layer.name]
    return list({(layer.shape, layer.style, layer.name): layer for layer in named_layers}.values())


def compute_scales(panel: Panel, max_ticks: int = MAX_TICKS) -> tuple[Scale, Scale]:
    """Return the x and y scales of `panel`; `max_ticks` limits the intervals between automatic ticks."""
    x_values: list[float] = []
    y_values: list[float] = []
    for layer in panel.layers:
        x_values += layer.x
        y_values += layer.y + layer.top
        if layer.shape == "bars":
            x_values += [x + side * layer.width / 2 for x in layer.x for side in (-1, 1)]
        if layer.shape == "arrows":
            x_values.append(0)
        if layer.shape in ("bars", "arrows"):
            y_values.append(0)
    margin = 2 * AXIS_MARGIN if any(layer.texts for layer in panel.layers) else AXIS_MARGIN
    x_limits = panel.x_range or _compute_limits(x_values + [value for value, _ in panel.x_ticks], margin)
    y_limits = panel.y_range or _compute_limits(y_values + [value for value, _ in panel.y_ticks], margin)
    if not panel.y_range and any(layer.shape == "bars" for layer in panel.layers) and min(y_values) == 0:
        y_limits = (0, y_limits[1])
    has_integer_x = all(float(x).is_integer() for layer in panel.layers for x in layer.x)
    return (
        _build_scale(x_limits, panel.x_ticks, max_ticks, integer_ticks=has_integer_x),
        _build_scale(y_limits, panel.y_ticks, max_ticks, integer_ticks=False),
    )


def _compute_limits(values: list[float], margin: float) -> tuple[float, float]:
    finite_values = [value for value in values if math.isfinite(value)]
    low, high = min(finite_values, default=0), max(finite_values, default=1)
    padding = margin * (high - low) or max(1, abs(low) / 10)
    return low - padding, high + padding


def _build_scale(
    limits: tuple[float, float], ticks: list[tuple[float, str]], max_ticks: int, *, integer_ticks: bool
) -> Scale:
    low, high = sorted(limits)
    visible_ticks = [tick for tick in ticks if low <= tick[0] <= high]
    return Scale(*limits, visible_ticks if ticks else _compute_ticks(low, high, max_ticks, integer_ticks))


def _compute_ticks(low: float, high: float, max_ticks: int, integer_ticks: bool) -> list[tuple[float, str]]:
    """Return ticks from `low` to `high` at a step of 1, 2 or 5 times a power of ten.

    With `integer_ticks`, the step is at least 1 if the range is longer than 2.
    """
    min_step = (high - low) / max_ticks
    if integer_ticks and high - low > 2:
        min_step = max(min_step, 1)
    exponent = math.floor(math.log10(min_step))
    step = next(
        mantissa * 10.0**exponent for mantissa in (1, 2, 5, 10) if mantissa * 10.0**exponent >= min_step
    )
    decimal_places = max(0, -math.floor(math.log10(step) + 1e-9))
    multiples = range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)
    return [
        (multiple * step, f"{multiple * step:.{decimal_places}f}".replace("-", "−")) for multiple in multiples
    ]
