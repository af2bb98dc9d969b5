"""Render a solution with the template solve.md.j2."""

from heapq import nlargest

from jinja2 import Environment, FileSystemLoader

from srmgen.catalog.registry import BUNDLED_REGISTRY, TEMPLATES_DIRECTORY
from srmgen.catalog.templating import create_environment
from srmgen.figures import Figure
from srmgen.render.markdown.parser import escape_markdown
from srmgen.solve.fitting.fit import Fit
from srmgen.solve.fitting.gaussian import GaussianFit
from srmgen.solve.formula.expressions import format_cell_value
from srmgen.solve.reporting import plots
from srmgen.solve.reporting.decimals import format_decimal_markdown, format_p_value_markdown
from srmgen.solve.reporting.working import build_working_context, is_small_fit
from srmgen.solve.solution import Solution

MAX_FULL_INFLUENCE_ROWS = 20
INFLUENTIAL_ROW_COUNT = 5  # of a longer table, by each measure


def _select_influential_rows(fit: Fit) -> list[int]:
    """Return the index of every row of a small `fit`, or else those with most leverage or Cook's distance."""
    influences, indices = fit.influences, range(len(fit.influences))
    if len(indices) <= MAX_FULL_INFLUENCE_ROWS:
        return list(indices)
    by_leverage = nlargest(INFLUENTIAL_ROW_COUNT, indices, lambda index: influences[index].leverage)
    by_distance = nlargest(
        INFLUENTIAL_ROW_COUNT, indices, lambda index: influences[index].cooks_distance or 0
    )
    return sorted({*by_leverage, *by_distance})


def _build_environment() -> Environment:
    environment = create_environment(FileSystemLoader(TEMPLATES_DIRECTORY / "shared"), BUNDLED_REGISTRY)
    environment.filters |= {
        "cell_text": lambda value: escape_markdown(format_cell_value(value)),
        "decimal": format_decimal_markdown,
        "p_value": format_p_value_markdown,
    }
    return environment


def render_report(solution: Solution, *, with_plots: bool = True) -> tuple[str, dict[str, Figure]]:
    """Return the Markdown of `solution` and its figures by name. There are no figures unless `with_plots`."""
    fit, model = solution.fit, solution.fit.model
    is_gaussian, response = isinstance(fit, GaussianFit), model.response.source
    figures, reference_values = {}, plots.compute_reference_values(model)
    if with_plots and model.predictors:
        figures = plots.build_fit_figures(
            fit, reference_values, "probability" if solution.family == "binomial" else response
        )
        figures["residuals"] = plots.build_residual_figure(
            fit, "residual" if is_gaussian else "deviance residual"
        )
    working = None
    if isinstance(fit, GaussianFit) and is_small_fit(fit) and not model.offset_nodes:
        working = build_working_context(fit, solution.prediction_rows)
    markdown = (
        _build_environment()
        .get_template("solve.md.j2")
        .render(
            solution=solution,
            model=model,
            fit=fit,
            summary=fit.build_summary(),
            is_gaussian=is_gaussian,
            working=working,
            influence_indices=_select_influential_rows(fit),
            figures=figures,
            reference_values=reference_values,
        )
    )
    return markdown, figures
