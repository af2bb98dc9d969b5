"""Draw figures with characters. Ticks fall exactly on rows and columns, so values can be read."""

import itertools
import math
from collections.abc import Iterator
from typing import assert_never

lazy import wcwidth

from srmgen.figures import Figure, Layer, Panel, Shape
from srmgen.render.plots.scales import compute_scales
from srmgen.render.terminal.canvas import (
    ASCII_GLYPHS,
    UNICODE_GLYPHS,
    AxisTransform,
    Canvas,
    GridPoint,
    interpolate_points,
)
from srmgen.render.terminal.captions import LINE_STYLE_NAMES, Caption, normalize_label
from srmgen.render.terminal.text_layout import (
    align_text,
    join_horizontally,
    join_vertically,
    measure_max_width,
    wrap_text,
)

MAX_PLOT_WIDTH = 76
DRAW_ORDER: tuple[Shape, ...] = ("band", "bars", "line", "arrows", "points", "labels")


def render_figure_lines(figure: Figure, width: int, ascii: bool) -> list[str]:
    """Render `figure` in lines of at most `width` cells, using only ASCII if `ascii`.

    Panels are placed two per row, unless `width` is too small or a panel has a grid for reading values.
    """
    panels_per_row = (
        2 if len(figure.panels) > 1 and width >= 72 and not any(panel.grid for panel in figure.panels) else 1
    )
    panel_width = min(MAX_PLOT_WIDTH, (width - 3 * (panels_per_row - 1)) // panels_per_row)
    plots = [
        _Plot(panel, panel_width, ascii, compact=panels_per_row > 1).render_lines() for panel in figure.panels
    ]
    rows = [
        join_horizontally(plots[index : index + panels_per_row], "   ")
        for index in range(0, len(plots), panels_per_row)
    ]
    return join_vertically(rows)


class _Plot:
    def __init__(self, panel: Panel, width: int, ascii: bool, compact: bool) -> None:
        self.panel, self.width, self.ascii = panel, width, ascii
        self.glyphs = ASCII_GLYPHS if ascii else UNICODE_GLYPHS
        x_scale, y_scale = compute_scales(panel, 8 if compact or width < 50 else 9)
        self.margin = (
            min(
                measure_max_width([normalize_label(text, self.ascii) for _, text in y_scale.ticks]),
                width // 2,
            )
            if panel.axes
            else -2
        )
        column_count, row_count = width - self.margin - 2, 14 if compact else 23 if panel.grid else 19
        if panel.square:  # A cell is about twice as tall as it is wide.
            unit = min(column_count / abs(x_scale.span), 2 * (row_count + 4) / abs(y_scale.span))
            column_count, row_count = round(unit * abs(x_scale.span)), round(unit * abs(y_scale.span) / 2)
        self.canvas = Canvas(
            AxisTransform.from_scale(x_scale, max(3, column_count - 1)),
            AxisTransform.from_scale(y_scale, max(3, row_count)),
            self.glyphs,
        )
        self.caption = Caption(panel, self.canvas, ascii)

    def render_lines(self) -> list[str]:
        canvas, panel = self.canvas, self.panel
        if panel.grid:
            crossings = itertools.product(canvas.x.scale.ticks, canvas.y.scale.ticks)
            canvas.characters |= {canvas.locate_cell(x, y): self.glyphs.grid for (x, _), (y, _) in crossings}
        layers = sorted(panel.layers, key=lambda layer: (DRAW_ORDER.index(layer.shape), -layer.style))
        for layer in layers:
            self._draw_layer(layer)
        for layer in layers:
            self._draw_labels(layer)
        rows = {
            row: "".join(canvas.characters.get((column, row), " ") for column in range(canvas.x.size))
            for row in reversed(range(canvas.y.size))
        }
        plot = (
            self._add_axes(rows)
            if panel.axes
            else "\n".join(line.rstrip() for line in rows.values()).strip("\n").split("\n")
        )
        title = [
            align_text(line, measure_max_width(plot), "center") for line in self._wrap_label(panel.title)
        ]
        caption = [line for text in self.caption.list_paragraphs() for line in wrap_text(text, self.width)]
        return title + plot + caption

    def _wrap_label(self, label: str) -> list[str]:
        return wrap_text(normalize_label(label, self.ascii), self.width) if label else []

    def _draw_layer(self, layer: Layer) -> None:
        canvas, glyphs = self.canvas, self.glyphs
        grid_points = list(map(canvas.transform_point, layer.x, layer.y, strict=True))
        match layer.shape:
            case "band":
                edges = zip(
                    grid_points, map(canvas.transform_point, layer.x, layer.top, strict=True), strict=True
                )
                for (low, high), (next_low, next_high) in itertools.pairwise(edges):
                    for (column, lower_row), upper_row in _interpolate_band(
                        low, next_low, high[1], next_high[1]
                    ):
                        self._fill_columns(
                            range(round(column), round(column) + 1), lower_row, upper_row, glyphs.band
                        )
            case "bars":
                half_width = max(0, int((abs(layer.width * canvas.x.unit) - 1) / 2))
                for column, row in grid_points:
                    columns = range(round(column) - half_width, round(column) + half_width + 1)
                    self._fill_columns(columns, canvas.y.transform_value(0), row, glyphs.bar)
            case "line":
                for start, end in itertools.pairwise(grid_points):
                    canvas.draw_segment(start, end, layer.style % len(LINE_STYLE_NAMES))
            case "arrows":
                for x, y in zip(layer.x, layer.y, strict=True):
                    canvas.draw_segment(canvas.transform_point(0, 0), canvas.transform_point(x, y), 0)
                    self._draw_marker(x, y, glyphs.arrowheads[round(math.atan2(y, x) * 4 / math.pi) % 8])
            case "points":
                for x, y in zip(layer.x, layer.y, strict=True):
                    self._draw_marker(x, y, glyphs.points[layer.style % len(glyphs.points)])
            case "labels":
                pass  # _draw_labels runs after every marker is drawn.
            case _:
                assert_never(layer.shape)

    def _fill_columns(self, columns: range, start_row: float, end_row: float, glyph: str) -> None:
        low, high = sorted((round(start_row), round(end_row)))
        rows = range(max(0, low), min(high + 1, self.canvas.y.size))
        self.canvas.characters |= dict.fromkeys(itertools.product(columns, rows), glyph)

    def _draw_marker(self, x: float, y: float, glyph: str) -> None:
        cell = self.canvas.locate_cell(x, y)
        if cell in self.canvas.reserved and self.canvas.characters[cell] != glyph:
            self.caption.add_hidden_marker(glyph, x, y)
        else:
            self.canvas.characters[cell] = glyph
            self.canvas.reserved.add(cell)

    def _draw_labels(self, layer: Layer) -> None:
        for x, y, label in zip(layer.x, layer.y, layer.texts, strict=False):
            text = (
                f"[{normalize_label(label, self.ascii)}]"
                if layer.shape == "labels" and layer.style
                else normalize_label(label, self.ascii)
            )
            column, row = self.canvas.locate_cell(x, y)
            centered_column = max(
                0, min(column - wcwidth.width(text) // 2, self.canvas.x.size - wcwidth.width(text))
            )
            side_positions = [(column + 1, row), (column - wcwidth.width(text), row)]
            vertical_positions = [(centered_column, row + 1), (centered_column, row - 1)]
            is_drawn = (
                self.canvas.draw_text(text, [(centered_column, row)])
                or self.canvas.draw_text(text, vertical_positions)
                if layer.shape == "labels"
                else self.canvas.draw_text(text, side_positions + vertical_positions)
            )
            if not is_drawn:
                self.caption.add_omitted_label(text, x, y)

    def _add_axes(self, rows: dict[int, str]) -> list[str]:
        canvas = self.canvas
        y_axis, y_tick, corner, x_axis, x_tick = list(self.glyphs.frame)
        y_ticks = {
            round(canvas.y.transform_value(value)): normalize_label(text, self.ascii)
            for value, text in canvas.y.scale.ticks
        }
        x_ticks = {
            round(canvas.x.transform_value(value)): normalize_label(text, self.ascii)
            for value, text in sorted(canvas.x.scale.ticks)
        }
        lines = self._wrap_label(self.panel.y_label)
        for row, content in rows.items():
            label = align_text(y_ticks.get(row, ""), self.margin, "right")
            lines.append(f"{label} {y_tick if row in y_ticks else y_axis}{content}")
        rule = "".join(x_tick if column in x_ticks else x_axis for column in range(canvas.x.size))
        lines.append(" " * (self.margin + 1) + corner + rule)
        # A tick label that would touch the previous one moves to an additional line.
        label_lines: list[str] = []
        for column, text in x_ticks.items():
            start = max(
                0, min(self.margin + 2 + column - wcwidth.width(text) // 2, self.width - wcwidth.width(text))
            )
            line_index = next(
                (index for index, line in enumerate(label_lines) if wcwidth.width(line) < start),
                len(label_lines),
            )
            label_lines[line_index : line_index + 1] = [
                wcwidth.ljust("".join(label_lines[line_index : line_index + 1]), start) + text
            ]
        centering_width = 2 * (self.margin + 2) + canvas.x.size
        return (
            lines
            + label_lines
            + [
                align_text(line, min(centering_width, self.width), "center")
                for line in self._wrap_label(self.panel.x_label)
            ]
        )


def _interpolate_band(
    low: GridPoint, next_low: GridPoint, high: float, next_high: float
) -> Iterator[tuple[GridPoint, float]]:
    """Yield the lower point and the upper row of a band at each step from `low` to `next_low`."""
    lower_points = list(interpolate_points(low, next_low))
    for index, lower_point in enumerate(lower_points):
        yield lower_point, high + (next_high - high) * index / (len(lower_points) - 1)
