"""The ridge or lasso objective of candidate fits: its value, the best candidate, and where two tie."""

from collections.abc import Callable
from typing import Self

from srmgen.kinds import Asks, Kind, Matrix, Number, Random, Setting, Vector, best, given, number, require
from srmgen.kinds.core.givens import GivenError
from srmgen.kinds.core.pinning import MAX_LIST_LENGTH
from srmgen.kinds.core.validation.matrices import require_row_length
from srmgen.kinds.core.validation.optional_givens import require_unset
from srmgen.stats.exact import rounded, sqrt, total, vector
from srmgen.stats.shrinkage import METHODS, Method, compute_penalty, get_other_method

NAMES = "123456789"
MAX_COEFFICIENT_COUNT = MAX_LIST_LENGTH

CANDIDATE_COUNT_BY_LEVEL = (1, 4, 2)
WEIGHTS = vector((1.5, 2, 3, 4, 5, 6, 8, 10))
BASE_RSS_RANGE = (40, 160)
OLS_SLOPE_RANGE = (1.5, 4, 0.5)
SLOPE_COUNT = 3
INTERCEPT_RANGE = (2, 6, 0.5)
SHRINKAGE_FACTOR_RANGE = (0.2, 1, 0.1)
OBJECTIVE_EXCESSES = range(2, 9)  # of the other candidates over the best


class Objective(Kind):
    """Variants: the objective of `candidates` at a given `weight`, and the weight at which two tie."""

    setting: Setting
    method: Method = given("The shrinkage method")
    candidates: Matrix = given("Coefficients of each fit, intercept first", length=(1, len(NAMES)))
    rss: Vector = given("RSS of each fit", minimum=0)
    weight: Number | None = given(
        "The penalty weight λ. Omit it to ask where two fits tie", default=None, minimum=0
    )
    compares_methods: bool = given(
        "Whether to ask for the other method's objective at the λ where the fits tie", default=False
    )

    @classmethod
    def draw(cls, rng: Random, level: int) -> Self:
        method, candidate_count = rng.choice(METHODS), CANDIDATE_COUNT_BY_LEVEL[level - 1]
        weight, base_rss = rng.choice(WEIGHTS), rng.number(*BASE_RSS_RANGE)
        ols_slopes = [rng.signed(*OLS_SLOPE_RANGE) for _ in range(SLOPE_COUNT)]
        candidates = [
            (
                rng.number(*INTERCEPT_RANGE),
                *(rounded(2 * b * rng.number(*SHRINKAGE_FACTOR_RANGE), 0) / 2 for b in ols_slopes),
            )
            for _ in range(candidate_count)
        ]
        penalties = [compute_penalty(method, candidate[1:]) for candidate in candidates]
        require(len(set(penalties)) == candidate_count and all(penalties))
        tied_rss = tuple(base_rss + weight * (max(penalties) - penalty) for penalty in penalties)
        if level == 3:
            return cls._draw_tie(rng, method, tuple(candidates), tied_rss)
        return cls._draw_from_weight(
            rng, method=method, candidates=tuple(candidates), tied_rss=tied_rss, weight=weight
        )

    @classmethod
    def _draw_tie(cls, rng: Random, method: Method, candidates: Matrix, tied_rss: Vector) -> Self:
        return cls(
            setting=Setting.draw(rng),
            method=method,
            candidates=candidates,
            rss=tied_rss,
            compares_methods=True,
        )

    @classmethod
    def _draw_from_weight(
        cls, rng: Random, *, method: Method, candidates: Matrix, tied_rss: Vector, weight: Number
    ) -> Self:
        excesses = rng.shuffled([0, *rng.sample(OBJECTIVE_EXCESSES, len(candidates) - 1)])
        rss = tuple(rounded(value + excess, 0) for value, excess in zip(tied_rss, excesses, strict=True))
        return cls(setting=Setting.draw(rng), method=method, candidates=candidates, rss=rss, weight=weight)

    def _compute_losses(self, weight: Number, penalties: list[Number]) -> list[Number]:
        return [rss + weight * penalty for rss, penalty in zip(self.rss, penalties, strict=True)]

    def _find_tie_weight(self, penalties: list[Number]) -> Number | None:
        return (
            (self.rss[0] - self.rss[1]) / (penalties[1] - penalties[0])
            if penalties[0] != penalties[1]
            else None
        )

    def validate_givens(self) -> None:
        self.require_equal_lengths("candidates", "rss")
        require_row_length(self, "candidates", 2, MAX_COEFFICIENT_COUNT)
        if self.compares_methods:
            require_unset(self, "weight", because_of="compares_methods")
        self.require_given(
            "weight",
            self.weight is not None or len(self.rss) == 2,
            "is needed unless there are 2 'candidates'",
        )

    def solve(self) -> Asks:
        method = self.method
        self.names = NAMES[: len(self.rss)]
        self.penalties = [compute_penalty(method, candidate[1:]) for candidate in self.candidates]
        rules: dict[str, Callable[[Vector], Number]] = {
            "penalised-intercept": lambda b: compute_penalty(method, b),
            "norms-swapped": lambda b: compute_penalty(get_other_method(method), b[1:]),
            "signs-kept": lambda b: total(b[1:]) ** (2 if method == "ridge" else 1),
        }
        if method == "ridge":
            rules["root-of-ridge-penalty"] = lambda b: rounded(sqrt(compute_penalty(method, b[1:])), 6)
        mistaken_penalties = {name: list(map(rule, self.candidates)) for name, rule in rules.items()}
        yield from (
            self._solve_tie(mistaken_penalties)
            if self.weight is None
            else self._solve_from_weight(self.weight, mistaken_penalties)
        )

    def _solve_tie(self, mistaken_penalties: dict[str, list[Number]]) -> Asks:
        tie = self._find_tie_weight(self.penalties)
        requirement = f"must be lower for the one of 'candidates' with the larger penalty; got {self.rss}"
        if tie is None or tie <= 0:
            raise GivenError("rss", requirement)
        self.tie_weight = tie
        mistakes = {name: self._find_tie_weight(mistaken) for name, mistaken in mistaken_penalties.items()}
        possible = {
            name: mistaken for name, mistaken in mistakes.items() if mistaken is not None and mistaken > 0
        }
        self.prefer(possible)
        yield number(
            "tie",
            tie,
            low=0,
            intermediate=self.compares_methods,
            mistakes={**possible, "ratio-inverted": 1 / tie},
        )
        if self.compares_methods:
            yield from self._solve_other_objective(tie)

    def _solve_other_objective(self, weight: Number) -> Asks:
        self.other_method = other_method = get_other_method(self.method)
        self.other_penalties = [compute_penalty(other_method, candidate[1:]) for candidate in self.candidates]
        self.losses = losses = self._compute_losses(weight, self.other_penalties)
        self.prefer(losses[0] != losses[1])
        self.best_index = losses.index(min(losses))
        self.losses_with_intercept = self._compute_losses(
            weight, [compute_penalty(other_method, candidate) for candidate in self.candidates]
        )
        mistakes = {
            "kept-first-penalty": self._compute_losses(weight, self.penalties)[0],
            "took-larger-objective": max(losses),
            "intercept-in-second-penalty": min(self.losses_with_intercept),
            "weight-left-out": min(self._compute_losses(1, self.other_penalties)),
        }
        yield number("other", min(losses), low=0, mistakes=mistakes)

    def _solve_from_weight(self, weight: Number, mistaken_penalties: dict[str, list[Number]]) -> Asks:
        names, penalties = self.names, self.penalties
        self.losses = losses = self._compute_losses(weight, penalties)
        self.best_index = losses.index(min(losses))
        mistaken_losses = {
            name: self._compute_losses(weight, mistaken) for name, mistaken in mistaken_penalties.items()
        }
        mistaken_losses["ignored-penalty"] = list(self.rss)
        self.mistaken_losses = mistaken_losses
        if len(names) > 1:
            mistakes = {
                name: names[mistaken.index(min(mistaken))] for name, mistaken in mistaken_losses.items()
            }
            yield best(
                "best",
                dict(zip(names, losses, strict=True)),
                ordered=True,
                intermediate=True,
                mistakes=mistakes,
            )
        yield number(
            "loss",
            min(losses),
            low=0,
            mistakes={name: min(mistaken) for name, mistaken in mistaken_losses.items()},
        )
