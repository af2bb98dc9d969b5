"""Independent keys for the exploratory plot kinds."""

import numpy as np
from matplotlib.cbook import boxplot_stats
from scipy import signal, stats

PREDICTORS = {
    "continuous": {"distance", "tenure"},
    "count": {"drivers", "vehicles"},
    "binary": {"garage", "telematics"},
    "ordinal": {"condition", "credit"},
    "nominal": {"body", "channel"},
}


def box_plot(data, box, dots):
    if len(box):
        summary = boxplot_stats(box, whis=99)[0]  # five values are their own five-number summary
        skew = stats.skew([*box, *dots])
        shape = "none" if abs(skew) < 0.01 else "right" if skew > 0 else "left"
        fence = summary["q3"] + 1.5 * summary["iqr"]
        keys = {"median": summary["med"], "iqr": summary["iqr"], "fence": fence, "skew": shape}
        return keys | {"skew:skew-reversed": "left" if skew > 0 else "right"}
    low, median, high = np.quantile(data, [0.25, 0.5, 0.75], method="weibull")
    fence_distance = 1.5 * (high - low)
    inside = data[(low - fence_distance <= data) & (data <= high + fence_distance)]
    keys = {"median": median, "iqr": high - low, "fence": high + fence_distance, "whisker": inside.max()}
    return keys | {"outliers": len(data) - len(inside)}


def histogram_scatter(edges, heights, cutoff, predictor, y):
    if predictor:
        supports = {
            "bernoulli": stats.bernoulli.pmf(y, 0.5),
            "poisson": stats.poisson.pmf(y, 2),
            "gamma": np.isfinite(stats.gamma.logpdf(y, 2)),
            "tweedie": y >= 0,
            "normal": np.isfinite(stats.norm.logpdf(y)),
        }
        family = next(name for name, in_support in supports.items() if in_support.all())
        predictor_type = next(name for name, names in PREDICTORS.items() if predictor in names)
        return {
            "family": family,
            "family:normal-by-default": lambda option: option == "normal" and y.min() >= 0,
            "family:gamma-outside-range": lambda option: option == "gamma" and y.min() <= 0,
            "family:poisson-for-amounts": lambda option: option == "poisson" and any(y % 1),
            "family:zeros-mean-tweedie": lambda option: option == "tweedie" and not any(y % 1),
            "type": predictor_type,
            "type:ordinal-as-continuous": "continuous",
            "type:codes-as-counts": "count",
            "type:order-misjudged": "nominal" if predictor_type == "ordinal" else "ordinal",
        }
    fitted = stats.rv_histogram((heights, edges), density=True)
    skew = stats.rv_histogram((heights, np.arange(len(edges))), density=True).stats(moments="s")
    peaks, _ = signal.find_peaks([0, *heights, 0], prominence=heights.max() / 4)
    if len(peaks) == 2 and heights[peaks[0] - 1 : peaks[1]].min() < heights.max() / 2:
        shape = "two-peaks"
    elif abs(skew) > 0.4:
        shape = "right" if skew > 0 else "left"
    elif stats.variation(heights) < 0.15:
        shape = "flat"
    else:
        shape = "bell"
    return {
        "share": fitted.sf(cutoff),
        "median": fitted.median(),
        "shape": shape,
        "shape:skew-reversed": "left" if skew > 0 else "right",
        "shape:one-peak-means-bell": lambda option: option == "bell" and len(peaks) == 1,
        "shape:symmetric-means-bell": lambda option: option == "bell" and abs(skew) < 0.4,
        "shape:symmetric-means-flat": lambda option: option == "flat" and abs(skew) < 0.4,
        "shape:bumps-as-peaks": "two-peaks",
    }
