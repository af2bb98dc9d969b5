"""Kernel-smoothed densities and distribution functions."""

from collections.abc import Callable
from typing import Literal, Self

from srmgen.kinds import Asks, Kind, Number, Random, Vector, given, number, require
from srmgen.kinds.core.rounding_error import compute_rounding_error
from srmgen.kinds.estimation import _samples as samples
from srmgen.kinds.estimation._samples import Coverage
from srmgen.stats.exact import exact, mean, total, vector
from srmgen.stats.inference.estimation import evaluate_kernel_cdf, evaluate_kernel_density

type Variant = Literal["density", "cdf", "missing", "kernels", "empirical"]
type Shape = Literal["uniform", "triangular"]

DESIGNS_BY_LEVEL: tuple[tuple[tuple[Variant, Shape], ...], ...] = (
    (("density", "uniform"),),
    (("density", "triangular"), ("cdf", "uniform"), ("cdf", "triangular"), ("missing", "uniform")),
    (("kernels", "triangular"), ("empirical", "triangular")),
)
BANDWIDTHS = (2, 4, 5, 10)
SAMPLE_SIZES = (4, 5, 8)
POINT_RANGE = (25, 60)
MAX_DISTANCE = 20  # in tenths of the bandwidth


class Kernel(Kind):
    """Variants: a density, a cdf, a missing loss, or the gap to the uniform kernel or the empirical cdf."""

    coverage: Coverage = given(samples.COVERAGE_DESCRIPTION)
    variant: Variant = given("What is asked")
    kernel: Shape = given("The kernel")
    losses: Vector = given(
        "The losses; 'missing' hides the first within a bandwidth of x",
        above=0,
        maximum=samples.MAX_LOSS,
        length=samples.LOSS_COUNT_BOUNDS,
    )
    bandwidth: Number = given("The kernel's half-width", minimum=0.1, maximum=samples.MAX_LOSS)
    x: Number = given("Where the estimate is evaluated", above=0, maximum=samples.MAX_LOSS)

    @classmethod
    def draw(cls, rng: Random, level: int) -> Self:
        coverage, (variant, kernel) = samples.draw_coverage(rng), rng.choice(DESIGNS_BY_LEVEL[level - 1])
        bandwidth, x = exact(rng.choice(BANDWIDTHS)), rng.number(*POINT_RANGE)
        candidates = [
            tenths for tenths in range(-MAX_DISTANCE, MAX_DISTANCE + 1) if abs(tenths) not in (0, 5, 10)
        ]
        distances = sorted(rng.sample(candidates, rng.choice(SAMPLE_SIZES)))
        require(distances[0] < -10 and sum(abs(tenths) < 10 for tenths in distances) > 1)
        losses = vector(x + bandwidth * tenths / 10 for tenths in distances)
        return cls(coverage=coverage, variant=variant, kernel=kernel, losses=losses, bandwidth=bandwidth, x=x)

    def validate_givens(self) -> None:
        expected = {"missing": "uniform", "kernels": "triangular"}.get(self.variant, self.kernel)
        self.require_given("kernel", self.kernel == expected, f"must be {expected} for '{self.variant}'")

    def solve(self) -> Asks:
        self.n, self.distances = len(self.losses), [(self.x - loss) / self.bandwidth for loss in self.losses]
        self.inside = [index for index, distance in enumerate(self.distances) if abs(distance) < 1]
        self.require_given(
            "x",
            self.inside and 1 not in map(abs, self.distances),
            "must be within 'bandwidth' of a loss, and exactly that far from none",
        )
        evaluate = evaluate_kernel_density if self.variant in ("density", "kernels") else evaluate_kernel_cdf
        self.contributions = self._evaluate_kernels(evaluate, 1)
        self.narrow_contributions = self._evaluate_kernels(evaluate, 2)
        solvers = {
            "density": self._solve_density,
            "kernels": self._solve_density,
            "missing": self._solve_missing,
        }
        yield from solvers.get(self.variant, self._solve_cdf)()

    def _evaluate_kernels(self, evaluate: Callable[[str, Number], Number], factor: int) -> list[Number]:
        """Return `evaluate` for each loss, with the bandwidth divided by `factor`."""
        return [evaluate(self.kernel, factor * distance) for distance in self.distances]

    def _solve_density(self) -> Asks:
        self.estimate = estimate = mean(self.contributions) / self.bandwidth
        inside_count, is_gap = len(self.inside), self.variant == "kernels"
        self.baseline = inside_count / (2 * self.n * self.bandwidth) if is_gap else 0
        estimates = {
            "bandwidth-as-full-width": 2 * mean(self.narrow_contributions) / self.bandwidth,
            "divided-by-points-in-window": estimate * self.n / inside_count,
            "bandwidth-omitted": estimate * self.bandwidth,
            "height-halved": estimate / 2,
        }
        self.answer = estimate - self.baseline
        self.prefer(self.answer != 0)
        mistakes = {name: value - self.baseline for name, value in estimates.items()}
        tolerance = compute_rounding_error(estimate, self.baseline)
        yield number(
            self.variant, self.answer, low=None if is_gap else 0, within=tolerance, mistakes=mistakes
        )

    def _solve_cdf(self) -> Asks:
        self.estimate = estimate = mean(self.contributions)
        self.below_count, is_gap = (
            sum(1 for loss in self.losses if loss <= self.x),
            self.variant == "empirical",
        )
        self.baseline = exact(self.below_count) / self.n if is_gap else 0
        self.inside_sum = total(self.contributions[index] for index in self.inside)
        estimates = {
            "dropped-points-wholly-below": self.inside_sum / self.n,
            "bandwidth-as-full-width": mean(self.narrow_contributions),
            "areas-above": estimate + (len(self.inside) - 2 * self.inside_sum) / self.n,
            "window-counted-whole": estimate + (len(self.inside) - self.inside_sum) / self.n,
        }
        self.answer = estimate - self.baseline
        self.prefer(self.answer != 0)
        mistakes = {name: value - self.baseline for name, value in estimates.items()}
        tolerance = compute_rounding_error(estimate, self.baseline)
        yield number(
            self.variant, self.answer, low=-1 if is_gap else 0, high=1, within=tolerance, mistakes=mistakes
        )

    def _solve_missing(self) -> Asks:
        index, self.estimate = self.inside[0], mean(self.contributions)
        self.others = self.losses[:index] + self.losses[index + 1 :]
        self.other_contributions = self.contributions[:index] + self.contributions[index + 1 :]
        self.area, self.answer = area, answer = self.contributions[index], self.losses[index]
        mistakes = {
            "areas-above": 2 * self.x - answer,
            "bandwidth-as-full-width": (self.x + answer) / 2,
            "gave-lower-edge": self.x - 2 * self.bandwidth * area,
            "area-over-half-width": self.x + self.bandwidth * (1 - area),
        }
        yield number("missing", answer, low=0, mistakes=mistakes)
