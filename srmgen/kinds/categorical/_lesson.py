"""The figures of the lesson on categorical responses."""

from math import exp
from statistics import NormalDist

from srmgen import figures
from srmgen.figures import Figure, Panel
from srmgen.stats.exact import Matrix, Number, Vector

STANDARD_NORMAL = NormalDist()
LINK_ETA_RANGE = (-4, 4)
X_RANGE = (0, 12)  # where every scenario's predictor is plausible
CLASS_SEPARATIONS = frozendict({"Strong": 2.0, "Weak": 0.8})  # of normal scores, in standard deviations
THRESHOLD_RANGE = (-4, 6)
DENSITY_SD_COUNT = 3  # plotted on each side of a mean


def _compute_logistic(eta: float) -> float:
    return 1 / (1 + exp(-eta))


def build_logistic_figure() -> Figure:
    """Return the logistic curve with its tangent at 0, which leaves the interval from 0 to 1."""
    grid = figures.grid(*LINK_ETA_RANGE)
    layers = [
        *(figures.line(LINK_ETA_RANGE, (bound, bound), style=4) for bound in (0, 1)),
        figures.line(grid, map(_compute_logistic, grid), name="Logistic curve"),
        figures.line((-3, 3), (-0.25, 1.25), name="Straight line", style=1),
    ]
    return figures.plot(layers, "Linear predictor", "Probability")


def build_link_figure() -> Figure:
    """Return the inverses of the logit, probit and complementary log-log links."""
    grid = figures.grid(*LINK_ETA_RANGE)
    layers = [
        figures.line(grid, map(_compute_logistic, grid), name="Logit"),
        figures.line(grid, map(STANDARD_NORMAL.cdf, grid), name="Probit", style=1),
        figures.line(grid, (1 - exp(-exp(eta)) for eta in grid), name="Complementary log-log", style=2),
    ]
    return figures.plot(layers, "Linear predictor", "Probability")


def build_cumulative_figure(cuts: Vector, slope: Number, x_label: str) -> Figure:
    """Return P(y ≤ j) against `x_label`, for the cumulative logits `cuts`[j - 1] + `slope` × x."""
    grid = figures.grid(*X_RANGE)
    layers = [
        figures.line(
            grid,
            (_compute_logistic(float(cut) + float(slope) * x) for x in grid),
            name=f"P(y ≤ {index + 1})",
            style=index,
        )
        for index, cut in enumerate(cuts)
    ]
    return Figure([Panel(layers, x_label, "Cumulative probability", y_range=(0, 1))])


def build_roc_figure() -> Figure:
    """Return the ROC curve of each of `CLASS_SEPARATIONS`, and that of random scores."""
    thresholds = figures.grid(*THRESHOLD_RANGE, count=61)
    layers = [
        figures.line(
            (STANDARD_NORMAL.cdf(-threshold) for threshold in thresholds),
            (STANDARD_NORMAL.cdf(separation - threshold) for threshold in thresholds),
            name=name,
            style=index,
        )
        for index, (name, separation) in enumerate({**CLASS_SEPARATIONS, "Random": 0}.items())
    ]
    return figures.plot(layers, "1 − specificity", "Sensitivity")


def build_density_figure(prior: Number, means: Matrix, variances: Vector, names: tuple[str, str]) -> Figure:
    """Return prior × normal density for the two classes `names`, the first of which has `prior`."""
    normals = [
        NormalDist(float(mean), float(variance) ** 0.5)
        for (mean,), variance in zip(means, variances, strict=True)
    ]
    ends = [normal.mean + sign * DENSITY_SD_COUNT * normal.stdev for normal in normals for sign in (-1, 1)]
    grid = figures.grid(max(min(ends), 0), max(ends), count=81)
    layers = [
        figures.line(grid, (float(weight) * normal.pdf(x) for x in grid), name=name, style=index)
        for index, (weight, normal, name) in enumerate(zip((prior, 1 - prior), normals, names, strict=True))
    ]
    return figures.plot(layers, "x", "Prior × density")
