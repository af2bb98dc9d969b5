"""Build the figures of the report: the fit with a band of ±2 standard errors, and the residuals."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from fractions import Fraction
from statistics import mode

from srmgen import figures
from srmgen.figures import Figure, Layer, Panel
from srmgen.solve.data import CellValue
from srmgen.solve.fitting.fit import Fit
from srmgen.solve.formula.expressions import Record, UndefinedValueError, find_column_names, format_cell_value
from srmgen.solve.formula.model import Model
from srmgen.solve.formula.variables import sort_levels

MAX_PREDICTORS = 8
GRID_STEPS = 200
MAX_TICK_LABEL_LENGTH = 14
DENSE_SCATTER_ROW_COUNT = 200


def _build_scatter_layer(x: Sequence[float], y: Sequence[float], name: str = "") -> Layer:
    """Return a layer of the points (`x`, `y`), keeping one point per cell of a 120 by 80 grid."""
    width, height = (max(values) - min(values) or 1 for values in (x, y))
    cells = {(round(120 * a / width), round(80 * b / height)): (a, b) for a, b in zip(x, y, strict=True)}
    xs, ys = zip(*cells.values(), strict=True)
    return figures.points(xs, ys, name=name)


def _is_categorical(model: Model, name: str) -> bool:
    return not isinstance(model.records[0][name], Fraction) or any(
        variable.form == "factor" and variable.node.value != "I" and name in find_column_names(variable.node)
        for variable in model.variables
    )


def _find_low_median(values: Iterable[Fraction]) -> Fraction:
    """Return the low median of `values`. Floats compare much faster, so fractions only break their ties."""
    ordered = sorted(values, key=lambda value: (float(value), value))
    return ordered[(len(ordered) - 1) // 2]


def compute_reference_values(model: Model) -> Record:
    """Return the median of each numeric predictor of `model` and the mode of each categorical one."""
    return {
        name: (mode if _is_categorical(model, name) else _find_low_median)(
            record[name] for record in model.records
        )
        for name in model.predictors
    }


def _build_predictor_panels(fit: Fit, name: str, reference_values: Record, y_label: str) -> list[Panel]:
    model = fit.model
    values = [record[name] for record in model.records]
    is_categorical = _is_categorical(model, name)
    positions: dict[CellValue, float]
    if is_categorical:
        positions = {level: index for index, level in enumerate(sort_levels(values))}
    else:
        low, high = min(values), max(values)
        positions = {
            x: float(x) for x in (low + (high - low) * k / GRID_STEPS for k in range(GRID_STEPS + 1))
        }
    curve = []
    for value, position in positions.items():
        record = {**reference_values, name: value}
        with suppress(UndefinedValueError, OverflowError):  # an empty bin, 1/x at 0, or an unbounded band
            band_ends = fit.compute_confidence_band(
                model.build_design_row(record), model.compute_offset(record)
            )
            curve.append((position, *band_ends))
    if not curve:
        return []
    x, lows, fits, highs = zip(*curve, strict=True)
    if is_categorical:
        layers = [figures.line([position, position], [low, high]) for position, low, _, high in curve]
        ticks = [
            (float(position), format_cell_value(level)[:MAX_TICK_LABEL_LENGTH])
            for level, position in positions.items()
        ]
        x_range = (-0.5, len(positions) - 0.5)
        return [Panel([*layers, figures.points(x, fits)], name, y_label, x_ticks=ticks, x_range=x_range)]
    band = [figures.band(x, lows, highs, name="±2 SE")] if lows != highs else []
    line = figures.line(x, fits, name="fit")
    curve_panel = Panel([*band, line], name, y_label)
    if len(model.predictors) > 1:  # the data would show the other predictors' effects too
        return [curve_panel]
    data_layer = _build_scatter_layer(list(map(float, values)), list(map(float, fit.y)), "data")
    data_panel = Panel([*band, data_layer, line], name, y_label)
    # A dense scatter obscures the curve, so add a panel without the data.
    return [data_panel, curve_panel] if len(values) > DENSE_SCATTER_ROW_COUNT else [data_panel]


def build_fit_figures(fit: Fit, reference_values: Record, y_label: str) -> dict[str, Figure]:
    """Return figures of `fit` against each predictor, by name, with the others at `reference_values`.

    `y_label` is on the vertical axis.
    """
    names = fit.model.predictors[:MAX_PREDICTORS]
    panels = (
        panel for name in names for panel in _build_predictor_panels(fit, name, reference_values, y_label)
    )
    return {f"fit-{number}": Figure([panel]) for number, panel in enumerate(panels, 1)}


def build_residual_figure(fit: Fit, y_label: str) -> Figure:
    """Return the plot of the residuals of `fit`, labeled `y_label`, against its fitted values."""
    zero_line = figures.line([min(fit.fitted), max(fit.fitted)], [0, 0], name="zero", style=1)
    return Figure(
        [Panel([_build_scatter_layer(fit.fitted, fit.residuals), zero_line], "fitted value", y_label)]
    )
