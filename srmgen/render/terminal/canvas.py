"""A character grid on which a terminal plot is drawn."""

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass, field

lazy import wcwidth

from srmgen.render.plots.scales import Scale

BRAILLE_BASE = 0x2800  # the code point of the empty Braille pattern
BRAILLE_DOT_BITS = ((1, 8), (2, 16), (4, 32), (64, 128))  # indexed by dot row, then dot column
UP, DOWN, LEFT, RIGHT = 1, 2, 4, 8

type GridPoint = tuple[float, float]  # column and row, with the origin at the bottom left
type Cell = tuple[int, int]  # a GridPoint rounded to a character position


@dataclass(frozen=True)
class GlyphSet:
    """The characters that draw each element of a plot."""

    points: str
    lines: str  # indexed by Layer.style
    vertical_lines: str  # likewise, for vertical segments
    junctions: str  # solid lines, indexed by the bit mask of UP, DOWN, LEFT and RIGHT
    band: str
    bar: str
    grid: str
    arrowheads: str  # counterclockwise from the positive x direction
    frame: str  # y axis, y tick, corner, x axis, x tick


UNICODE_GLYPHS = GlyphSet("●○■×", "─-·~┈", "│╎:~┊", " │││─┘┐┤─└┌├─┴┬┼", "░", "█", "˙", "→↗↑↖←↙↓↘", "│┤└─┬")
ASCII_GLYPHS = GlyphSet("*o#x", "+-.~'", "|!.~'", " |||=+++=+++=+++", ":", "H", " ", ">>^<<<v>", "|++-+")


@dataclass(frozen=True)
class AxisTransform:
    """A linear map from data values to cell coordinates along one axis."""

    scale: Scale
    unit: float  # cells per data unit
    origin: float  # the cell coordinate of the value 0
    size: int  # the number of cells

    @classmethod
    def from_scale(cls, scale: Scale, size: int) -> AxisTransform:
        """Map `scale` to at most about `size` cells, so that ticks fall on integer coordinates."""
        unit = (size - 1) / scale.span
        origin = -scale.low * unit
        if len(scale.ticks) > 1:
            step = min(b - a for (a, _), (b, _) in itertools.pairwise(sorted(scale.ticks)))
            if abs(unit * step) >= 1:
                unit = math.trunc(unit * step) / step
            first_tick = scale.ticks[0][0]
            origin = round((first_tick - scale.low) * unit) - first_tick * unit
        return cls(scale, unit, origin, max(1, round(scale.high * unit + origin) + 1))

    def transform_value(self, value: float) -> float:
        """Return the fractional cell coordinate of the data `value`."""
        return value * self.unit + self.origin


@dataclass
class Canvas:
    """A sparse grid of characters, with the transforms of its `x` and `y` axes."""

    x: AxisTransform
    y: AxisTransform
    glyphs: GlyphSet
    characters: dict[Cell, str] = field(default_factory=dict)
    junctions: dict[Cell, int] = field(default_factory=dict)
    reserved: set[Cell] = field(default_factory=set)  # markers and labels; never overwritten

    def transform_point(self, x: float, y: float) -> GridPoint:
        """Return the fractional grid position of the data point (`x`, `y`)."""
        return self.x.transform_value(x), self.y.transform_value(y)

    def locate_cell(self, x: float, y: float) -> Cell:
        """Return the cell that contains the data point (`x`, `y`)."""
        return round(self.x.transform_value(x)), round(self.y.transform_value(y))

    def contains_cell(self, column: int, row: int) -> bool:
        """Return whether the cell at `column` and `row` is inside the canvas."""
        return 0 <= column < self.x.size and 0 <= row < self.y.size

    def draw_segment(self, start: GridPoint, end: GridPoint, style: int) -> None:
        """Draw a line from `start` to `end` in the line style with index `style`."""
        is_vertical, is_horizontal = start[0] == end[0], start[1] == end[1]
        if not all(map(math.isfinite, start + end)):
            return
        path = list(interpolate_points(start, end))
        if style == 0 and (is_vertical or is_horizontal):
            backward, forward = (DOWN, UP) if is_vertical else (LEFT, RIGHT)
            for first_cell, second_cell in itertools.pairwise(
                sorted({(round(column), round(row)) for column, row in path})
            ):
                for cell, direction in ((first_cell, forward), (second_cell, backward)):
                    self.junctions[cell] = self.junctions.get(cell, 0) | direction
                    self.characters[cell] = self.glyphs.junctions[self.junctions[cell]]
            return
        for column, row in path:
            cell = round(column), round(row)
            if style or self.glyphs is ASCII_GLYPHS:
                self.characters[cell] = (self.glyphs.vertical_lines if is_vertical else self.glyphs.lines)[
                    style
                ]
                continue
            dot_bit = BRAILLE_DOT_BITS[min(3, int((cell[1] + 0.5 - row) * 4))][column >= cell[0]]
            previous_dots = ord(self.characters.get(cell, " ")) - BRAILLE_BASE
            self.characters[cell] = chr(
                BRAILLE_BASE + (dot_bit | previous_dots if 0 <= previous_dots < 256 else dot_bit)
            )

    def draw_text(self, text: str, positions: list[Cell]) -> bool:
        """Draw `text` at one of `positions`, preferring empty cells.

        Return False if every position overlaps a reserved cell or leaves the canvas.
        """
        spans = [
            [(column + offset, row) for offset in range(wcwidth.width(text))] for column, row in positions
        ]
        free_spans = [
            span
            for span in spans
            if all(self.contains_cell(*cell) and cell not in self.reserved for cell in span)
        ]
        if not free_spans or not free_spans[0]:
            return not text
        best_span = min(
            free_spans,
            key=lambda span: any(self.characters.get(cell, "") not in self.glyphs.grid for cell in span),
        )
        self.characters |= dict.fromkeys(best_span, "") | {best_span[0]: text}
        self.reserved |= {
            *best_span,
            (best_span[0][0] - 1, best_span[0][1]),
            (best_span[-1][0] + 1, best_span[0][1]),
        }
        return True


def interpolate_points(start: GridPoint, end: GridPoint) -> Iterator[GridPoint]:
    """Yield evenly spaced points from `start` to `end` inclusive, several per cell."""
    step_count = min(2000, math.ceil(max(5 * abs(end[0] - start[0]), 9 * abs(end[1] - start[1]), 1)))
    for step in range(step_count + 1):
        yield (
            start[0] + (end[0] - start[0]) * step / step_count,
            start[1] + (end[1] - start[1]) * step / step_count,
        )
