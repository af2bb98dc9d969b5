"""The text below a terminal plot: its legend, and the values that a character grid cannot show."""

import itertools
import math
from dataclasses import dataclass, field
from typing import assert_never

from srmgen.figures import Layer, Panel
from srmgen.render.characters import NO_BREAK_SPACE, replace_control_characters, to_ascii
from srmgen.render.plots.scales import list_legend_layers
from srmgen.render.terminal.canvas import AxisTransform, Canvas

MAX_LISTED_VALUES = 24  # a layer with more values is not listed
LINE_STYLE_NAMES = ("solid", "dashed", "dotted", "dash-dot", "thin")  # indexed by Layer.style


def normalize_label(label: str, ascii: bool) -> str:
    """Return `label` on one line without control characters, transliterated if `ascii`."""
    label = " ".join(replace_control_characters(label).split())
    return to_ascii(label) if ascii else label


def _get_line_style_name(layer: Layer) -> str:
    return LINE_STYLE_NAMES[layer.style % len(LINE_STYLE_NAMES)]


def _is_curve(layer: Layer) -> bool:
    """Return whether `layer` is a line other than an unnamed thin, horizontal or vertical reference line."""
    is_reference_line = _get_line_style_name(layer) == "thin" or 1 in (len({*layer.x}), len({*layer.y}))
    return layer.shape == "line" and (bool(layer.name) or not is_reference_line)


@dataclass
class Caption:
    """The caption of `panel` as drawn on `canvas`, using only ASCII if `ascii`."""

    panel: Panel
    canvas: Canvas
    ascii: bool
    notes: list[str] = field(default_factory=list)

    def add_hidden_marker(self, glyph: str, x: float, y: float) -> None:
        """Record that another marker occupies the cell of the marker `glyph` at (`x`, `y`)."""
        self.notes.append(f"{glyph} is hidden at {self._format_coordinates(x, y)}.")

    def add_omitted_label(self, label: str, x: float, y: float) -> None:
        """Record that `label` did not fit near (`x`, `y`)."""
        self.notes.append(f"{label} is at {self._format_coordinates(x, y)}.")

    def list_paragraphs(self) -> list[str]:
        """Return the legend, the recorded notes and the value lists, omitting empty ones."""
        layer_values = map(self._format_layer_values, self.panel.layers)
        paragraphs = [self._format_legend(), *self.notes, *layer_values, self._format_step_heights()]
        return [paragraph for paragraph in paragraphs if paragraph]

    def _format_coordinates(self, x: float, y: float) -> str:
        """Format (`x`, `y`) to about the precision that the image version of the plot shows."""
        x_text, y_text = self._format_axis_value(self.canvas.x, x), self._format_axis_value(self.canvas.y, y)
        return f"({x_text},{NO_BREAK_SPACE}{y_text})"

    def _format_axis_value(self, axis: AxisTransform, value: float) -> str:
        decimal_places = max(0, 2 - math.floor(math.log10(abs(axis.scale.span))))
        tick_label = dict(axis.scale.ticks).get(value)
        return normalize_label(
            tick_label or f"{round(value, decimal_places) + 0:.10g}".replace("-", "−"), self.ascii
        )

    def _format_layer_values(self, layer: Layer) -> str:
        """List the points of `layer` if values must be read from it; text rows are too coarse for that."""
        is_series = layer.shape == "line" and 2 < len(layer.x) <= 12 and layer.x == sorted(set(layer.x))
        is_listable = layer.shape == "bars" or (
            self.panel.grid and (is_series or layer.shape in ("points", "arrows"))
        )
        points = list(zip(layer.x, layer.y, strict=True))
        marker_points = [
            pair
            for other in self.panel.layers
            if other.shape == "points"
            for pair in zip(other.x, other.y, strict=True)
        ]
        if (
            not is_listable
            or not 0 < len(points) <= MAX_LISTED_VALUES
            or (is_series and set(points) <= set(marker_points))
        ):
            return ""
        labels = [normalize_label(label, self.ascii) + NO_BREAK_SPACE for label in layer.texts] or [""] * len(
            points
        )
        values = ", ".join(
            label + self._format_coordinates(*point) for label, point in zip(labels, points, strict=False)
        )
        return f"{normalize_label(layer.name, self.ascii) or self._get_legend_symbol(layer)}: {values}"

    def _format_step_heights(self) -> str:
        """List the y values of horizontal segments, if the panel has a grid and only step lines."""
        lines = [layer for layer in self.panel.layers if layer.shape == "line" and len(layer.x) > 2]
        segments = [
            pair for layer in lines for pair in itertools.pairwise(zip(layer.x, layer.y, strict=True))
        ]
        if not self.panel.grid or not all(x0 == x1 or y0 == y1 for (x0, y0), (x1, y1) in segments):
            return ""
        heights = sorted({y0 for (x0, y0), (x1, _) in segments if x0 != x1})
        formatted_heights = ", ".join(self._format_axis_value(self.canvas.y, height) for height in heights)
        return (
            f"Heights of the level lines: {formatted_heights}"
            if 0 < len(heights) <= MAX_LISTED_VALUES
            else ""
        )

    def _get_legend_symbol(self, layer: Layer) -> str:
        glyphs = self.canvas.glyphs
        match layer.shape:
            case "points":
                return glyphs.points[layer.style % len(glyphs.points)]
            case "line":
                return glyphs.lines[layer.style % len(LINE_STYLE_NAMES)] * 3
            case "band":
                return glyphs.band * 3
            case "bars":
                return glyphs.bar
            case "arrows" | "labels":
                return glyphs.arrowheads[0]
            case _:
                assert_never(layer.shape)

    def _format_legend(self) -> str:
        """Format the legend. It names line styles, because a question may refer to "the dashed line"."""
        entries = list_legend_layers([self.panel])
        lines = {layer.style: layer for layer in self.panel.layers if _is_curve(layer)}
        has_multiple_styles = len(lines) > 1
        if has_multiple_styles:
            named_styles = {layer.style for layer in entries if layer.shape == "line"}
            entries += [layer for style, layer in lines.items() if style not in named_styles]
        entry_texts = []
        for layer in entries:
            style = (
                _get_line_style_name(layer)
                if layer.shape == "line" and (has_multiple_styles or layer.style)
                else ""
            )
            name = f"{layer.name} ({style})" if layer.name and style else layer.name or style
            entry_texts.append(
                f"{self._get_legend_symbol(layer)} {normalize_label(name, self.ascii)}".replace(
                    " ", NO_BREAK_SPACE
                )
            )
        return f"{NO_BREAK_SPACE * 2} ".join(entry_texts)
