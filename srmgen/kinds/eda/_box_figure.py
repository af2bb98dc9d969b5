"""A horizontal box plot whose features lie on the ticks of its axis."""

from srmgen import figures
from srmgen.kinds import Number, Vector
from srmgen.kinds.core.number_text import format_plain_number

TICK_INTERVAL_COUNT = 16
CHARACTERS_PER_TICK = 4
WHISKER_CAP_Y_RANGE = (-0.4, 0.4)


def plot_box(box: Vector, dots: Vector, tick: Number, label: str) -> figures.Figure:
    """Return the plot of the five values of `box` and of `dots`, with spacing `tick` and axis `label`."""
    start, q1, median, q3, end = box
    layers = [
        figures.line([q1, q3, q3, q1, q1], [-1, -1, 1, 1, -1]),
        figures.line([median, median], [-1, 1]),
        *(figures.line([edge, whisker_end], [0, 0]) for edge, whisker_end in ((q1, start), (q3, end))),
        *(figures.line([whisker_end, whisker_end], WHISKER_CAP_Y_RANGE) for whisker_end in (start, end)),
        *(figures.points([dot], [0], style=1) for dot in dots),
    ]
    values = box + dots
    origin = 0 if min(values) >= 0 and max(values) <= TICK_INTERVAL_COUNT * tick else min(values)
    positions = [origin + tick * step for step in range(TICK_INTERVAL_COUNT + 1)]
    # Labels too long for one interval are written at every second tick, or every third.
    stride = max(len(format_plain_number(position)) for position in positions) // CHARACTERS_PER_TICK + 1
    ticks = [
        (float(position), "" if step % stride else format_plain_number(position))
        for step, position in enumerate(positions)
    ]
    panel = figures.Panel(
        layers,
        label,
        x_ticks=ticks,
        y_ticks=[(0, "")],
        x_range=(float(origin) or 0, ticks[-1][0]),
        y_range=(-2, 2),
        grid=True,
    )
    axis = [
        ("-" * (CHARACTERS_PER_TICK - 1)).join("+" * len(ticks)),
        "".join(text.ljust(CHARACTERS_PER_TICK * stride) for _, text in ticks[::stride]),
    ]
    lines = [*_format_box_as_text(values, origin, tick), *axis, label]
    return figures.Figure([panel], "\n".join(line.rstrip() for line in lines))


def _format_box_as_text(values: Vector, origin: Number, tick: Number) -> list[str]:
    start, q1, median, q3, end, *dot_columns = (
        int(CHARACTERS_PER_TICK * (value - origin) / tick) for value in values
    )
    border_row = dict.fromkeys(range(q1, q3), "-") | dict.fromkeys((q1, median, q3), "+")
    middle_row = dict.fromkeys([*range(start, q1), *range(q3, end)], "-")
    middle_row |= dict.fromkeys((start, q1, median, q3, end), "|") | dict.fromkeys(dot_columns, "o")
    return [
        "".join(row.get(column, " ") for column in range(CHARACTERS_PER_TICK * TICK_INTERVAL_COUNT + 1))
        for row in (border_row, middle_row, border_row)
    ]
