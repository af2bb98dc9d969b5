"""Figures as plain data: kinds build them, set.json stores them, and each format renders them.

Layers are distinguished by `style`, never by color, so that figures are legible in grayscale.
"""

from collections.abc import Iterable
from typing import Literal, SupportsFloat

from msgspec import Struct

type Numbers = Iterable[SupportsFloat]
type Shape = Literal["points", "line", "band", "bars", "arrows", "labels"]


class Layer(Struct, frozen=True, omit_defaults=True):
    """One series of a panel, drawn as `shape` at the coordinates `x` and `y`."""

    shape: Shape
    x: list[float]
    y: list[float]
    top: list[float] = []  # the upper edge of a band, whose lower edge is y
    texts: list[str] = []  # one per point: the text of a label, or the label of a point or arrowhead
    name: str = ""  # the legend entry
    style: int = 0  # lines: solid, dashed, dotted, dash-dot, thin gray; points: dot, ring, square, cross
    width: float = 0.8  # of bars, in x units


class Panel(Struct, frozen=True, omit_defaults=True):
    """One set of axes and its `layers`. Labels are plain Unicode text, not TeX."""

    layers: list[Layer]
    x_label: str = ""
    y_label: str = ""
    title: str = ""
    x_ticks: list[tuple[float, str]] = []
    y_ticks: list[tuple[float, str]] = []
    x_range: tuple[float, float] | None = None
    y_range: tuple[float, float] | None = None
    axes: bool = True  # False for a diagram such as a tree
    grid: bool = False  # True if the student reads values from the plot
    square: bool = False  # equal units on both axes


class RasterImage(Struct, frozen=True, omit_defaults=True):
    """An image file that a custom question embeds. Its resolution metadata gives its printed size."""

    digest: str  # identifies `content`
    format: Literal["png", "jpg"]
    width_inches: float
    height_inches: float
    content: bytes = b""  # set.json stores it only with the first image that has this `digest`


class Figure(Struct, frozen=True, omit_defaults=True):
    """Up to six `panels`, three per row; four panels form a 2 × 2 grid. An `image` replaces the panels."""

    panels: list[Panel]
    text: str = ""  # if set, a terminal prints this text instead of the plot
    image: RasterImage | None = None


def floats(values: Numbers) -> list[float]:
    """Round `values` to six significant digits, so that a stored figure is platform-independent."""
    return [float(f"{float(value):.6g}") for value in values]


def points(x: Numbers, y: Numbers, *, texts: Iterable[str] = (), name: str = "", style: int = 0) -> Layer:
    """Build markers at `x` and `y`, with labels `texts`, legend entry `name` and marker `style`."""
    return Layer("points", floats(x), floats(y), texts=list(texts), name=name, style=style)


def line(x: Numbers, y: Numbers, *, name: str = "", style: int = 0) -> Layer:
    """Build a polyline through `x` and `y`, with legend entry `name` and line `style`."""
    return Layer("line", floats(x), floats(y), name=name, style=style)


def band(x: Numbers, low: Numbers, high: Numbers, *, name: str = "") -> Layer:
    """Build a shaded region between `low` and `high` over `x`, with legend entry `name`."""
    return Layer("band", floats(x), floats(low), top=floats(high), name=name)


def bars(x: Numbers, y: Numbers, *, width: float = 0.8) -> Layer:
    """Build bars of height `y` centered on `x`; `width` is in x units."""
    return Layer("bars", floats(x), floats(y), width=width)


def arrows(x: Numbers, y: Numbers, *, texts: Iterable[str] = ()) -> Layer:
    """Build arrows from the origin to `x` and `y`, with `texts` at the arrowheads."""
    return Layer("arrows", floats(x), floats(y), texts=list(texts))


def labels(x: Numbers, y: Numbers, texts: Iterable[str], *, boxed: bool = False) -> Layer:
    """Build `texts` centered on `x` and `y`, on a white background with a border if `boxed`."""
    return Layer("labels", floats(x), floats(y), texts=list(texts), style=int(boxed))


def grid(low: SupportsFloat, high: SupportsFloat, count: int = 41) -> list[float]:
    """Return `count` evenly spaced values from `low` to `high` inclusive, for sampling a curve."""
    start, step = float(low), (float(high) - float(low)) / (count - 1)
    return [start + step * index for index in range(count)]


def plot(layers: list[Layer], x_label: str, y_label: str) -> Figure:
    """Build a single-panel figure of `layers`, with axis labels `x_label` and `y_label`."""
    return Figure([Panel(layers, x_label, y_label)])
