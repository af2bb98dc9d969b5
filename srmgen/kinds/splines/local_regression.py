"""A local constant or local linear fit at one point, and what changing the span does."""

from typing import Self

from sympy import Rational

from srmgen.kinds import Asks, Kind, Number, Random, Setting, Vector, boolean, given, number, require
from srmgen.kinds.core.number_text import format_number
from srmgen.kinds.core.validation.lists import require_distinct_count, require_members
from srmgen.sampling.residuals import draw_residuals
from srmgen.stats.exact import vector
from srmgen.stats.splines import LocalFit

SAMPLE_SIZE = 10
INCREASES_WITH_SPAN = frozendict({"smoother": True, "rougher": False, "bias": True, "variance": False})
NEIGHBOR_COUNT_RANGE = (3, 4)  # one more at level 3
MIN_NEIGHBOR_COUNT = 3
NEIGHBOR_INCREASE_RANGE = (2, 4)  # for a larger second span
BANDWIDTH_RANGE = (4, 5)
OFFSETS = range(-9, 10)  # of x from x0
X0_RANGE = (10, 16)
LOCAL_INTERCEPT_RANGE = (16, 45)
LOCAL_SLOPE_RANGE = (1, 2)
MAX_RESIDUAL = 5
MIN_DISTANT_DEVIATION = 3  # from the local trend, so that a fit to all points differs


def _draw_responses(rng: Random, degree: int, neighbor_count: int) -> dict[int, Number]:
    """Draw responses by offset from x0. The nearest `neighbor_count` have an integer local fit."""
    bandwidth = rng.integer(*BANDWIDTH_RANGE)
    near = rng.sample(range(1 - bandwidth, bandwidth), neighbor_count)
    distant = [bandwidth * rng.sign()]
    distant += rng.sample([u for u in OFFSETS if abs(u) > bandwidth], SAMPLE_SIZE - neighbor_count - 1)
    design = [[(bandwidth - abs(u)) * u**power for power in range(degree + 1)] for u in near]
    intercept, slope = rng.number(*LOCAL_INTERCEPT_RANGE), rng.signed(*LOCAL_SLOPE_RANGE) * degree
    curvature_sign = rng.sign()
    residuals = draw_residuals(rng, design, MAX_RESIDUAL)
    responses = {u: intercept + slope * u + e for u, e in zip(near, residuals, strict=True)}
    for u in distant:
        deviation = curvature_sign * rng.integer(MIN_DISTANT_DEVIATION, MIN_DISTANT_DEVIATION + abs(u))
        responses[u] = intercept + slope * u // 2 + deviation
    return responses


class LocalRegression(Kind):
    """The fit at `x0`, then the effect of `new_span` (level 2) or the fit with it (level 3)."""

    setting: Setting
    x: Vector = given("Predictor values, in any order and with any repeats")
    y: Vector = given("Responses")
    x0: Number = given("Target value of x")
    degree: int = given("0 for a local constant, 1 for a local line", minimum=0, maximum=1)
    span: Number = given("Fraction of the points used", above=0, below=1)
    new_span: Number = given("A second span, used above level 1", above=0, maximum=1)
    effect: str = given(
        "Consequence of 'new_span' that level 2 asks about: smoother, rougher, bias or variance",
        default="smoother",
    )

    @classmethod
    def draw(cls, rng: Random, level: int) -> Self:
        degree = 0 if level == 1 else 1
        neighbor_count = rng.integer(*NEIGHBOR_COUNT_RANGE) + (level == 3)
        y_by_offset = _draw_responses(rng, degree, neighbor_count)
        x0 = rng.integer(*X0_RANGE)
        x = vector(x0 + u for u in sorted(y_by_offset))
        y = tuple(y_by_offset[u] for u in sorted(y_by_offset))
        if level == 3:
            new_count = MIN_NEIGHBOR_COUNT
        else:
            new_count = rng.choice(
                (neighbor_count - 1, neighbor_count + rng.integer(*NEIGHBOR_INCREASE_RANGE))
            )
        require(new_count >= MIN_NEIGHBOR_COUNT)
        effect = rng.choice(list(INCREASES_WITH_SPAN))
        return cls(
            setting=Setting.for_points(rng, x, y),
            x=x,
            y=y,
            x0=x0,
            degree=degree,
            span=Rational(neighbor_count, SAMPLE_SIZE),
            new_span=Rational(new_count, SAMPLE_SIZE),
            effect=effect,
        )

    def _fit_locally(self, span_name: str) -> tuple[LocalFit, Number]:
        """Return the fit for the given `span_name`, with weights D - d, and the distance D."""
        neighbor_count, n = getattr(self, span_name) * len(self.x), len(self.x)
        requirement = (
            f"must select a whole number of the {n} points, fewer than all;"
            f" got {format_number(neighbor_count)}"
        )
        self.require_given(span_name, neighbor_count % 1 == 0 and neighbor_count < n, requirement)
        distances = sorted(map(abs, self.offsets))
        bandwidth = distances[int(neighbor_count)]
        # A point tied with the first excluded one has weight 0.
        self.prefer(distances[int(neighbor_count) - 1] < bandwidth)
        points = [(u, y) for u, y in zip(self.offsets, self.y, strict=True) if abs(u) < bandwidth]
        distinct_count = len({u for u, _ in points})
        requirement = f"must give a positive weight to more distinct 'x' than 'degree'; got {distinct_count}"
        self.require_given(span_name, distinct_count > self.degree, requirement)
        u, y = zip(*points, strict=True)
        return LocalFit(u, y, [bandwidth - abs(offset) for offset in u], self.degree), bandwidth

    def _compute_mistakes(self, fit: LocalFit) -> dict[str, Number | None]:
        distances = [abs(u) for u in fit.u]
        can_weight_by_distance = len(set(fit.u) - {0}) > self.degree
        return {
            "ignored-weights": LocalFit(fit.u, fit.y, [1] * len(fit.u), self.degree).value,
            "used-all-points": LocalFit(self.offsets, self.y, [1] * len(self.y), self.degree).value,
            "weighted-by-distance": LocalFit(fit.u, fit.y, distances, self.degree).value
            if can_weight_by_distance
            else None,
            "mean-for-line": fit.sum_wy / fit.sum_w,
            "nearest-response": fit.y[distances.index(min(distances))],
        }

    def validate_givens(self) -> None:
        self.require_equal_lengths("x", "y")
        require_distinct_count("x", self.x, 2)
        require_members("effect", [self.effect], INCREASES_WITH_SPAN)

    def solve(self) -> Asks:
        self.offsets = [x - self.x0 for x in self.x]
        self.fit, self.bandwidth = self._fit_locally("span")
        unit, mistakes = self.setting.unit, self._compute_mistakes(self.fit)
        # Omitting the weights or the slope must not give the key.
        self.prefer(mistakes["ignored-weights"] != self.fit.value)
        self.prefer(self.degree == 0 or mistakes["mean-for-line"] != self.fit.value)
        yield number("fit", self.fit.value, unit=unit, mistakes=mistakes)
        if self.level == 2:
            self.require_given("new_span", self.new_span != self.span, "must differ from 'span' at level 2")
            self.is_wider = bool(self.new_span > self.span)
            self.is_effect_expected = self.is_wider == INCREASES_WITH_SPAN[self.effect]
            yield boolean(
                "effect",
                self.is_effect_expected,
                mistakes={"span-direction-reversed": not self.is_effect_expected},
            )
        elif self.level == 3:
            self.refit, self.new_bandwidth = self._fit_locally("new_span")
            yield number(
                "refit",
                self.refit.value,
                unit=unit,
                standalone=True,
                mistakes=self._compute_mistakes(self.refit),
            )
