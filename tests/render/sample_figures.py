"""Sample figures that together use every layer shape and panel option."""

import math

from srmgen.figures import Figure, Panel, arrows, band, bars, grid, labels, line, points

X_VALUES = grid(0, 10)
FIT = Panel(
    [
        band(X_VALUES, [x - 1.5 for x in X_VALUES], [x + 1.5 for x in X_VALUES], name="95% band"),
        line(X_VALUES, X_VALUES, name="Linear fit"),
        line(X_VALUES, [x * x / 10 for x in X_VALUES], name="Quadratic fit", style=1),
        points([0, 2, 5, 8, 10], [1, 6, 4, 9, 11.5], texts="ABCDE"),
    ],
    x_label="Age (years)",
    y_label="Claim cost ($ thousands)",
    grid=True,
)
ACF = Panel(
    [
        bars(range(1, 9), [0.8, 0.55, 0.3, -0.1, -0.35, 0.15, 0.05, -0.02], width=0.3),
        *(line([0.5, 8.5], [limit, limit], style=1) for limit in (-0.2, 0.2)),
    ],
    x_label="Lag",
    y_label="Autocorrelation",
    title="I",
)
BIPLOT = Panel(
    [
        points([-2, -1, 1, 2], [1, -1.5, 0.5, -1], texts="1234", style=1),
        arrows([1.5, 1.2, -0.6], [1.2, -0.4, 1.6], texts=["Premium", "Age", "Claims"]),
    ],
    x_label="PC1",
    y_label="PC2",
    square=True,
)
TREE = Panel(
    [
        line([1, 1, 2.5, 2.5], [0, 2, 2, 1]),
        line([2, 2, 3, 3], [0, 1, 1, 0]),
        labels([1.75, 2.5], [2, 1], ["Age < 30", "Miles < 12"]),
        labels([1, 2, 3], [0, 0, 0], ["410", "250", "320"], boxed=True),
    ],
    axes=False,
)
GROUPS = Panel(
    [
        points([1, 2, 3], [style + 1, style + 1.4, style + 0.8], name=f"Class {style + 1}", style=style)
        for style in range(4)
    ],
    x_ticks=[(1, "Urban"), (2, "Suburban"), (3, "Rural")],
    y_range=(0, 5),
)
CURVES = Panel(
    [
        line(X_VALUES, [2 * style + math.sin(x) for x in X_VALUES], name=f"λ = {style}", style=style)
        for style in range(5)
    ],
    x_label="x₁",
    y_label="ŷ",
)
FIGURES = {
    "fit": Figure([FIT]),
    "acf": Figure([ACF]),
    "biplot": Figure([BIPLOT]),
    "tree": Figure([TREE]),
    "curves": Figure([CURVES]),
    "two": Figure([GROUPS, ACF]),
    "five": Figure([ACF, GROUPS, ACF, BIPLOT, TREE]),
}
