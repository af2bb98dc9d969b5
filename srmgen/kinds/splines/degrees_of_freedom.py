"""Degrees of freedom of a piecewise polynomial or spline, and comparisons of such models."""

from collections.abc import Mapping
from typing import Self

from srmgen.kinds import Asks, Kind, Number, Random, Setting, Vector, choice, count, given, number
from srmgen.kinds.core.number_text import format_numbers
from srmgen.kinds.core.pinned_parts import MAX_OPTION_COUNT
from srmgen.kinds.core.pinning import MAX_LIST_LENGTH
from srmgen.kinds.core.validation.inference import MAX_SAMPLE_SIZE
from srmgen.kinds.core.validation.lists import require_distinct, require_distinct_count, require_members
from srmgen.kinds.splines._families import FAMILIES, NATURAL_BASE_DF, SHAPES, Family, Shape
from srmgen.stats.anova import compute_f_ratio
from srmgen.stats.exact import vector

NATURAL_PROBABILITY = 0.4  # above level 1
SPLINE_DEGREES = (1, 2, 3, 3)
PIECEWISE_DEGREES = (2, 3, 3, 4)
KNOT_STEPS = (1, 2, 5)
MAX_KNOT_MULTIPLE = 11  # of the step
INTERIOR_KNOT_COUNT_RANGE = (2, 7)
NATURAL_CONSTRAINT_COUNT = 4  # the square and the cube vanish in each tail
CUBIC_BASE_DF = 4  # with no interior knot
COMPARISON_PROBABILITY = 0.3  # at level 2
FIT_COUNT = 5
ELIGIBLE_COUNTS = (2, 3)  # of the fits that have the required shape
PREDICTOR_RANGE = (1, 10)
LINE_DF = 2
TEST_MISTAKES = ("assumed-spline", "dropped-intercept", "value-constraint-missed", "regions-equal-knots")
SAMPLE_SIZE_RANGE = (80, 160)
ERROR_VARIANCE_RANGE = (2, 9)
F_RANGE = (1.5, 6, 0.1)


def _draw_scenario_and_knots(rng: Random, boundary_knot_count: int = 0) -> tuple[Setting, Vector]:
    step = rng.choice(KNOT_STEPS)
    knot_count = rng.integer(*INTERIOR_KNOT_COUNT_RANGE) + boundary_knot_count
    knots = sorted(step * multiple for multiple in rng.sample(range(1, MAX_KNOT_MULTIPLE + 1), knot_count))
    return Setting.draw(rng, x=knots), vector(knots)


def _draw_test(rng: Random, df: int) -> tuple[int, Vector]:
    """Draw a sample size, and the residual sums of squares of a line and of a model with `df` parameters."""
    n, variance = rng.integer(*SAMPLE_SIZE_RANGE), rng.number(*ERROR_VARIANCE_RANGE)
    rss = variance * (n - df)
    return n, (rss + rng.number(*F_RANGE) * variance * (df - LINE_DF), rss)


def _find_extreme(counts: Mapping[str, int], most: bool) -> str | None:
    """Return the name with the greatest of `counts` if `most`, else the least, or None if there is no one."""
    extreme = (max if most else min)(counts.values(), default=None)
    names = [name for name, value in counts.items() if value == extreme]
    return names[0] if len(names) == 1 else None


class DegreesOfFreedom(Kind):
    """Variants: a regression spline, a natural spline, a piecewise polynomial, or a choice among `fits`."""

    setting: Setting
    degree: int | None = given("Degree of each piece", default=None, minimum=0, maximum=9)
    knots: Vector = given(
        "Knots; for a natural spline, the outermost two are its boundary knots",
        default=(),
        length=(1, MAX_LIST_LENGTH),
    )
    matched: int | None = given(
        "Constraints at each knot: the value, then each derivative in turn", default=None, minimum=0
    )
    natural: bool = given("Whether it is a natural cubic spline", default=False)
    fits: tuple[str, ...] = given(
        "Names of the fits to choose among, such as cubic-spline, in place of one model",
        default=(),
        length=(2, MAX_OPTION_COUNT),
    )
    knot_counts: tuple[int, ...] = given(
        "Interior knots of each of 'fits'", default=(), minimum=1, maximum=30
    )
    shape: Shape = given("The shape required of the chosen fit", default="smooth")
    most: bool = given("Whether the chosen fit has the most parameters, not the fewest", default=True)
    n: int | None = given(
        "Sample size, for an F test against a straight line", default=None, minimum=4, maximum=MAX_SAMPLE_SIZE
    )
    rss: Vector = given(
        "Residual sums of squares of the line and of this model", default=(), above=0, length=2
    )

    @classmethod
    def draw(cls, rng: Random, level: int) -> Self:
        if level == 1:
            return cls._draw_regression_spline(rng)
        if level == 2 and rng.chance(COMPARISON_PROBABILITY):
            return cls._draw_comparison(rng)
        if rng.chance(NATURAL_PROBABILITY):
            return cls._draw_natural_spline(rng, level)
        return cls._draw_piecewise_polynomial(rng, level)

    @classmethod
    def _draw_regression_spline(cls, rng: Random) -> Self:
        degree = rng.choice(SPLINE_DEGREES)
        setting, knots = _draw_scenario_and_knots(rng)
        return cls(setting=setting, degree=degree, knots=knots, matched=degree)

    @classmethod
    def _draw_natural_spline(cls, rng: Random, level: int) -> Self:
        setting, knots = _draw_scenario_and_knots(rng, boundary_knot_count=2)
        n, rss = _draw_test(rng, len(knots)) if level == 3 else (None, ())
        return cls(setting=setting, degree=3, knots=knots, matched=3, natural=True, n=n, rss=rss)

    @classmethod
    def _draw_piecewise_polynomial(cls, rng: Random, level: int) -> Self:
        degree = rng.choice(PIECEWISE_DEGREES)
        matched = rng.integer(0, degree - 1)
        setting, knots = _draw_scenario_and_knots(rng)
        n, rss = (
            _draw_test(rng, Family(degree, matched).count_parameters(len(knots)))
            if level == 3
            else (None, ())
        )
        return cls(setting=setting, degree=degree, knots=knots, matched=matched, n=n, rss=rss)

    @classmethod
    def _draw_comparison(cls, rng: Random) -> Self:
        """Draw fits in which each distractor has either the shape or a more extreme count than the key."""
        shape, most = rng.choice(SHAPES), rng.chance()
        while True:
            fits = tuple(rng.sample(FAMILIES, FIT_COUNT))
            knot_counts = tuple(rng.integer(*INTERIOR_KNOT_COUNT_RANGE) for _ in fits)
            counts = {
                name: FAMILIES[name].count_parameters(k) for name, k in zip(fits, knot_counts, strict=True)
            }
            ranking = sorted(fits, key=counts.__getitem__, reverse=not most)
            has_shape = [FAMILIES[name].has_shape(shape) for name in ranking]
            is_split = sum(has_shape) in ELIGIBLE_COUNTS and has_shape == sorted(has_shape, reverse=True)
            if is_split and len(set(counts.values())) == FIT_COUNT:
                setting = Setting.draw(rng, x=PREDICTOR_RANGE)
                return cls(setting=setting, fits=fits, knot_counts=knot_counts, shape=shape, most=most)

    def validate_givens(self) -> None:
        self.require_variant(("degree", "knots", "matched"), ("fits", "knot_counts"))
        self.require_variant((), ("n", "rss"))
        if self.rss:
            self.require_given(
                "rss", self.degree, "needs a 'degree' of at least 1, so that the model contains a line"
            )
            self.require_given(
                "rss", self.rss[0] > self.rss[1], f"must be decreasing; got {format_numbers(self.rss)}"
            )
        if self.degree is None or self.matched is None:
            require_members("fits", self.fits, FAMILIES)
            require_distinct("fits", self.fits)
            self.require_equal_lengths("fits", "knot_counts")
            return
        require_distinct("knots", self.knots)
        requirement = f"must be at most 'degree' ({self.degree}); got {self.matched}"
        self.require_given("matched", self.matched <= self.degree, requirement)
        if self.natural:
            for name, value in (("degree", self.degree), ("matched", self.matched)):
                self.require_given(name, value == 3, f"must be 3 for a natural cubic spline; got {value}")
            require_distinct_count("knots", self.knots, 3)

    def solve(self) -> Asks:
        if self.degree is None or self.matched is None:
            yield from self._solve_comparison()
        else:
            yield from self._solve_count(self.degree, self.matched)

    def _count_eligible(self, families: Mapping[str, Family]) -> dict[str, int]:
        """Return the degrees of freedom of each fit that has `shape`, with the definitions in `families`."""
        return {
            name: families[name].count_parameters(knot_count)
            for name, knot_count in self.knot_count_by_fit.items()
            if families[name].has_shape(self.shape)
        }

    def _solve_comparison(self) -> Asks:
        self.knot_count_by_fit = knot_counts = dict(zip(self.fits, self.knot_counts, strict=True))
        self.families, self.eligible = FAMILIES, self._count_eligible(FAMILIES)
        self.chosen = _find_extreme(self.eligible, self.most)
        requirement = (
            f"must have exactly one with 'shape' {self.shape} and the extreme count that 'most' selects"
        )
        self.require_given("fits", self.chosen, requirement)
        as_splines = {
            name: family._replace(constraint_count=family.degree) for name, family in FAMILIES.items()
        }
        counts_by_mistake = {
            "piecewise-means-spline": self._count_eligible(as_splines),
            "knots-as-df": {name: knot_counts[name] for name in self.eligible},
            "natural-adds-df": {
                name: df + NATURAL_CONSTRAINT_COUNT * FAMILIES[name].is_natural
                for name, df in self.eligible.items()
            },
            "ignored-shape": {name: FAMILIES[name].count_parameters(k) for name, k in knot_counts.items()},
        }
        mistakes = {name: _find_extreme(counts, self.most) for name, counts in counts_by_mistake.items()}
        mistakes["opposite-extreme"] = _find_extreme(self.eligible, not self.most)
        yield choice("fit", self.chosen, self.fits, mistakes=mistakes)

    def _solve_count(self, degree: int, matched: int) -> Asks:
        knot_count = len(self.knots)
        self.knots = tuple(sorted(self.knots))
        coefficient_count = (knot_count + 1) * (degree + 1)
        self.df = df = coefficient_count - knot_count * matched - NATURAL_CONSTRAINT_COUNT * self.natural
        mistakes = {
            "assumed-spline": knot_count + degree + 1,
            "dropped-intercept": df - 1,
            "one-constraint-per-end": df + 2 if self.natural else None,
            "boundary-knots-not-counted": df - 2 if self.natural else None,
            "value-constraint-missed": df + knot_count if matched > 0 else None,
            "regions-equal-knots": df - degree - 1,
            "intercept-counted-twice": df + 1,
        }
        # ISLR's count for a natural spline is also read as the number of interior knots.
        rivals = [df - 2] if self.natural else []
        is_step = self.level == 3 or self.n is not None
        yield count("df", df, low=1, intermediate=is_step, rivals=rivals, mistakes=mistakes)
        if self.level == 3:
            yield from self._solve_equivalent_knot_count()
        if self.n is not None:
            yield from self._solve_test(self.n, mistakes)

    def _solve_test(self, n: int, mistaken_dfs: Mapping[str, int | None]) -> Asks:
        """Ask for the F statistic against a line with sample size `n`; `mistaken_dfs` give mistakes."""
        df, (line_rss, rss) = self.df, self.rss
        self.require_given("n", n > df, f"must exceed the model's {df} degrees of freedom; got {n}")

        def compute_f(df: Number) -> Number:
            return compute_f_ratio(line_rss - rss, df - LINE_DF, rss, n - df)

        self.f = compute_f(df)
        self.mistaken_dfs = {
            name: value for name in TEST_MISTAKES if (value := mistaken_dfs[name]) and LINE_DF < value < n
        }
        mistakes = {name: compute_f(value) for name, value in self.mistaken_dfs.items()} | {
            "all-df-in-numerator": compute_f_ratio(line_rss - rss, df, rss, n - df),
            "line-in-denominator": compute_f_ratio(line_rss - rss, df - LINE_DF, line_rss, n - LINE_DF),
        }
        rivals = [compute_f(df - 2)] if self.natural and df - 2 > LINE_DF else []
        yield number("f", self.f, low=0, follows=compute_f, rivals=rivals, mistakes=mistakes)

    def _solve_equivalent_knot_count(self) -> Asks:
        """Ask for the interior knots that give the other type of cubic spline the same df, if any do."""
        df = self.df
        self.base_df = base_df = CUBIC_BASE_DF if self.natural else NATURAL_BASE_DF
        self.prefer(df > base_df)
        if df < base_df:
            return
        mistakes = {
            "natural-and-ordinary-swapped": df - (NATURAL_BASE_DF if self.natural else CUBIC_BASE_DF),
            "dropped-intercept": df - base_df + 1,
            "one-knot-per-df": df,
            "intercept-counted-twice": df - base_df - 1,
        }
        yield count(
            "knots",
            df - base_df,
            follows=lambda df: df - base_df,
            intermediate=self.n is not None,
            mistakes=mistakes,
        )
