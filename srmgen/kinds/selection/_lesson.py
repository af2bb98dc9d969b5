"""The figures of the lesson on model selection."""

from itertools import accumulate
from math import log

from srmgen import figures
from srmgen.figures import Figure, Panel
from srmgen.sampling.random import Random, require
from srmgen.stats.exact import Number, Vector

ROW_COUNT = 50
STANDARDIZED_EFFECTS = (4.5, 4, 3.5, 0, 0, 0, 0, 0, 0, 0)  # of orthogonal predictors, in standard errors
REAL_EFFECT_COUNT = 3


def _list_integer_ticks(values: range) -> list[tuple[float, str]]:
    return [(value, str(value)) for value in values]


def draw_criteria_figure(rng: Random) -> Figure:
    """Draw the training error, Cp and BIC of the best model of each size, where BIC finds the true size."""
    gains = sorted((rng.normal(effect) ** 2 for effect in STANDARDIZED_EFFECTS), reverse=True)
    require(gains[REAL_EFFECT_COUNT - 1] > 2 * log(ROW_COUNT) and gains[REAL_EFFECT_COUNT] < log(ROW_COUNT))
    require(gains[-1] < 1)
    # The full model estimates the error variance as 1.
    rss = list(accumulate(gains[:0:-1], initial=float(ROW_COUNT - len(gains) - 1)))[::-1]
    sizes = range(1, len(gains) + 1)
    layers = [
        figures.line(
            sizes,
            [(value + weight * size) / ROW_COUNT for size, value in zip(sizes, rss, strict=True)],
            name=name,
            style=index,
        )
        for index, (name, weight) in enumerate((("RSS / n", 0), ("Cp", 2), ("BIC", log(ROW_COUNT))))
    ]
    return Figure([Panel(layers, "Predictors", "Score", x_ticks=_list_integer_ticks(sizes))])


def build_one_se_figure(errors: Vector, limit: Number) -> Figure:
    """Return the cross-validation `errors` of models of size 1, 2, ..., with a line at `limit`."""
    sizes = range(1, len(errors) + 1)
    layers = [
        figures.line(sizes, errors, style=4),
        figures.points(sizes, errors),
        figures.line((sizes[0], sizes[-1]), (limit, limit), name="Minimum + 1 SE", style=1),
    ]
    return Figure([Panel(layers, "Predictors", "CV error", x_ticks=_list_integer_ticks(sizes))])
